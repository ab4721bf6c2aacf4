import { h } from '../dom.js';
import { button, labelled } from '../widgets/controls.js';
import { openDialog } from '../widgets/dialog.js';
import { copy } from '../widgets/files.js';
import { notice } from '../widgets/notices.js';

/** @import {Child} from '../dom.js' */
/** @import {App} from '../types.js' */

/**
 * @param {string} name
 * @param {string} label
 * @param {string} text
 * @param {Child[]} actions
 * @returns {HTMLElement}
 */
function copyable(name, label, text, ...actions) {
  return h('section', { class: 'published' }, labelled(label, h('textarea', { name, class: 'code', readonly: true, rows: 3 }, text)),
    h('div', { class: 'actions' }, ...actions, button('Copy', () => copy(text, 'Copied.'), { icon: 'copy', name: `${name}.copy` })));
}

/**
 * @param {string} text
 * @returns {string} as the value of an attribute in HTML
 */
function quoted(text) {
  return `"${text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;')}"`;
}

/** @returns {boolean} whether this page's address leads anywhere on other people's machines */
export function isPublic() {
  return location.protocol !== 'file:' && !/^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/.test(location.hostname);
}

/**
 * Gives the calculator without its editor: as a link, and as a frame for another page.
 * @param {App} app
 * @param {string} title
 * @param {boolean} isOwnTitle the rules give it, so the link need not
 * @param {boolean} hasMistakes
 */
export async function openPublishing({ state, catalog }, title, isOwnTitle, hasMistakes) {
  const forReaders = { view: undefined, title: isOwnTitle ? undefined : title };
  const reader = await state.link(forReaders);
  const frame = await state.link({ ...forReaders, tab: undefined, compact: '1' });
  /** @type {(text: string) => HTMLElement} */
  const warning = (text) => notice('trouble', h('p', {}, text));
  if (!reader.whole) {
    openDialog('Publish', warning('This model’s tables are too large for a link. Download the model and its tables, and make a site of them.'));
    return;
  }
  openDialog('Publish',
    hasMistakes && warning('The rules have a mistake, and readers will see it.'),
    !isPublic() && notice('info', h('p', {}, h('strong', {}, 'These work only on this machine.'), ' For other people, publish from a copy of this page that is on the web.')),
    copyable('reader', 'A link for readers. It opens the calculator as it is set up now, without the editor.', reader.url,
      h('a', { class: 'button quiet', href: reader.url, target: '_blank', rel: 'noopener' }, 'Try it')),
    copyable('embed', 'Code for your own web page. It shows the pinned results and their inputs.',
      `<iframe title=${quoted(title)} width="420" height="640" src=${quoted(frame.url)}></iframe>`),
    catalog.engine === 'server' && h('p', { class: 'footnote' }, 'Other pages can embed a static site of Savant, but not this server.'));
}
