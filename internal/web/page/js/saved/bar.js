import { h, patch } from '../dom.js';
import { button, VERBATIM } from '../widgets/controls.js';
import { notice, toast } from '../widgets/notices.js';
import { nameOf } from './keeper.js';
import { linkToWork, openSavedList, openVersions } from './lists.js';

/** @import {Child} from '../dom.js' */
/** @import {App, Part} from '../types.js' */
/** @import {Keeper} from './keeper.js' */

/**
 * A work's name, whether it is saved, and the ways to other work.
 * @param {App} app
 * @param {Keeper} keeper
 * @param {object} parts
 * @param {Child} parts.starter begins a new work
 * @param {() => Child} [parts.opener] opens a file
 * @param {() => void} parts.download
 * @returns {Part}
 */
export function savedBar(app, keeper, { starter, opener, download }) {
  const name = h('input', { type: 'text', name: 'name', 'aria-label': 'Name', ...VERBATIM, onchange: () => keeper.rename(name.value.trim()) });
  const status = h('span', { class: 'saved-status' });
  const notices = h('div');

  async function save() {
    navigator.storage?.persist?.(); // so that the browser does not clear it to make room
    keeper.save(true);
    await keeper.written();
    if (!keeper.trouble) toast('Saved in this browser. You can come back to this version.');
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  }

  /** @param {BeforeUnloadEvent} event */
  const warnOfLoss = (event) => keeper.trouble && event.preventDefault();

  function update() {
    const { trouble, superseded } = keeper;
    if (document.activeElement !== name) name.value = keeper.name;
    status.textContent = keeper.status;
    patch(notices,
      trouble && notice('trouble', h('p', {}, h('strong', {}, trouble), ' Your changes are not saved, so download them before you leave.'),
        button('Download', download, { name: 'rescue' })),
      superseded && notice('info', h('p', {}, `“${nameOf(superseded)}” is saved with other changes. If you change this, both are kept.`),
        h('a', { class: 'button', href: linkToWork(superseded) }, 'Open the saved one')));
  }

  addEventListener('keydown', onKey);
  addEventListener('beforeunload', warnOfLoss);
  return {
    element: h('div', { class: 'saved-bar' },
      h('div', { class: 'saved-name' }, name, status),
      h('div', { class: 'actions' }, starter, button('Open', () => openSavedList(keeper, opener?.())), button('Save', save),
        button('Earlier versions', () => openVersions(app, keeper), { icon: 'history', kind: 'bare' }),
        button('Download', download, { icon: 'download', kind: 'bare', name: 'download' })),
      notices),
    update,
    rest() {
      keeper.detach();
      removeEventListener('keydown', onKey);
      removeEventListener('beforeunload', warnOfLoss);
    },
  };
}
