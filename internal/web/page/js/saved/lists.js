// The dialogs that list saved work, and the earlier versions of one work.

import { h, replace } from '../dom.js';
import { EDITION, isTable, linkTo } from '../link.js';
import { upgrade } from '../upgrade.js';
import { button, fold } from '../widgets/controls.js';
import { openDialog } from '../widgets/dialog.js';
import { count, notice, toast, toastFailure } from '../widgets/notices.js';
import { nameOf, troubleWith } from './keeper.js';
import { allWorks, destroyWork, markWork, versionsOf } from './store.js';

/** @import {Child} from '../dom.js' */
/** @import {App} from '../types.js' */
/** @import {Keeper} from './keeper.js' */
/** @import {Version, Work} from './store.js' */

/**
 * @param {Version} version
 * @returns {string} its date and its size
 */
export function summaryOf({ time, content }) {
  const lines = (content.readings ?? content.text ?? '').trimEnd().split('\n').length;
  const tables = Object.keys(content).filter(isTable).length;
  const date = new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return [date, count(lines, 'line'), tables > 0 && count(tables, 'table')].filter(Boolean).join(' · ');
}

/**
 * @param {Work} work
 * @returns {string}
 */
export function linkToWork({ kind, id }) {
  return linkTo({ view: kind, mine: id });
}

/**
 * @param {HTMLElement} area
 * @param {() => Promise<Child[]>} read
 */
async function showStored(area, read) {
  replace(area, ...await read().catch((error) => [notice('trouble', h('p', {}, troubleWith(error)))]));
}

/**
 * @param {Keeper} keeper
 * @param {Child[]} actions
 */
export function openSavedList(keeper, ...actions) {
  const area = h('div');

  /** @param {() => Promise<void>} write */
  async function change(write) {
    await write().catch((error) => toast(troubleWith(error)));
    await showStored(area, read);
  }

  /**
   * @param {Work} work
   * @param {boolean} deleted
   */
  function setDeleted(work, deleted) {
    return change(async () => {
      await markWork(work.id, { deleted });
      if (keeper.work?.id === work.id) keeper.work.deleted = deleted;
      keeper.onChange();
      if (deleted) toast(`“${nameOf(work)}” is deleted.`, { label: 'Undo', act: () => setDeleted(work, false) });
    });
  }

  /** @param {Work} work */
  function row(work) {
    const name = nameOf(work);
    const words = [h('strong', {}, name), h('span', { class: 'note' }, summaryOf(work))];
    if (!work.deleted) {
      return h('li', {}, h('a', { href: linkToWork(work), 'aria-current': work.id === keeper.work?.id && 'true' }, ...words),
        button(`Delete ${name}`, () => setDeleted(work, true), { icon: 'trash', kind: 'bare' }));
    }
    return h('li', {}, h('div', {}, ...words),
      button('Restore', () => setDeleted(work, false), { name: `Restore ${name}` }),
      button('Delete for good', () => change(() => destroyWork(work.id)), { kind: 'quiet', name: `Destroy ${name}` }));
  }

  async function read() {
    await keeper.written();
    const works = (await allWorks()).filter((work) => work.kind === keeper.kind);
    const kept = works.filter((work) => !work.deleted);
    const deleted = works.filter((work) => work.deleted);
    return [
      kept.length > 0 ? h('ul', { class: 'saved' }, ...kept.map(row)) : h('p', { class: 'empty' }, 'Nothing is saved yet. What you write is saved as you type.'),
      deleted.length > 0 && fold('Deleted', h('ul', { class: 'saved' }, ...deleted.map(row))),
    ];
  }

  openDialog(keeper.kind === 'edit' ? 'Your models' : 'Your readings', area,
    h('p', { class: 'footnote' }, 'These are kept in this browser only. Clearing its site data removes them.'),
    h('div', { class: 'actions' }, ...actions));
  showStored(area, read);
}

/**
 * @param {App} app
 * @param {Keeper} keeper
 */
export function openVersions(app, keeper) {
  const area = h('div');

  /**
   * @param {string} otherwise what to say if a write has failed
   * @returns {Promise<boolean>} whether all is saved, and the reader is still here
   */
  async function isSaved(otherwise) {
    await keeper.written();
    if (keeper.trouble) toast(`${keeper.trouble} ${otherwise}`);
    return keeper.attached && !keeper.trouble;
  }

  /** @param {Version} version */
  async function restore({ content, edition }) {
    const { state } = app;
    const values = new Map(Object.entries(content));
    const { failure } = edition === EDITION ? {} : await upgrade(app, values);
    if (failure) {
      toastFailure(failure);
      return;
    }
    if (!keeper.attached) return;
    keeper.save(true);
    if (!await isSaved('Nothing was restored, as that would lose your changes.')) return;
    const before = keeper.content;
    state.keep(Object.fromEntries(Object.keys(before).map((key) => [key, undefined])));
    state.keep(Object.fromEntries(values));
    keeper.save();
    if (!await isSaved('Nothing was restored.')) {
      if (!keeper.attached) return;
      state.keep({ ...Object.fromEntries([...values.keys()].map((key) => [key, undefined])), ...before });
      keeper.save();
      return;
    }
    await state.go(state.under(''));
    toast('Restored. What it replaced is now an earlier version.');
  }

  /** @type {(version: Version, i: number) => HTMLElement} */
  const row = (version, i) => h('li', {},
    h('details', {}, h('summary', {}, summaryOf(version)), h('pre', { class: 'code', tabindex: 0 }, version.content.readings ?? version.content.text)),
    button('Restore', () => restore(version), { name: `version.${i}` }));

  openDialog(`Earlier versions of “${keeper.name}”`, area);
  showStored(area, async () => {
    await keeper.written();
    const versions = keeper.work ? await versionsOf(keeper.work.id) : [];
    if (versions.length > 0) return [h('ul', { class: 'saved' }, ...versions.map(row))];
    return [h('p', { class: 'empty' }, 'There is none yet. One is kept every few minutes, after Save, and before any large change.')];
  });
}
