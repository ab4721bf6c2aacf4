import { h, patch, replace } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { fromBase64 } from '../link.js';
import { button, fold, labelled, textBox } from '../widgets/controls.js';
import { openDialog } from '../widgets/dialog.js';
import { download, fileButton } from '../widgets/files.js';
import { markFreshness, whenCurrent } from '../widgets/freshness.js';
import { failureNotice, footnotes, toastFailure, waiting } from '../widgets/notices.js';
import { sheetView } from '../widgets/sheet.js';

/** @import {Part, Reply, Table} from '../types.js' */
/** @import {Session} from './session.js' */

/**
 * Shows a data table as the model has read it. The engine searches it, so it may have any number of rows.
 * @param {Session} session
 * @param {string} table
 */
function showTable(session, table) {
  /** @type {Latest<Table>} */
  const rows = new Latest(session.engine, show);
  const content = h('div', { class: 'answer' }, waiting());

  /** @param {string} find */
  function search(find) {
    rows.want(session.request('data', { table, show: true, find }, []));
    markFreshness(content, rows.freshness);
  }

  function show() {
    markFreshness(content, rows.freshness);
    if (!rows.reply) return;
    const { result, failure } = rows.reply;
    const sheet = result?.sheets?.[0];
    if (failure) replace(content, failureNotice(failure));
    else if (!sheet || sheet.rows.length === sheet.top) replace(content, h('p', { class: 'empty' }, 'No row matches.'));
    else replace(content, sheetView(sheet), footnotes([result.notes.length > 0 && 'only the first rows are shown; search to find the others']));
  }

  const box = textBox('data.find', '', search, { placeholder: 'A name, or any other words in the row' });
  const dialog = openDialog(table, labelled('Search', box), content);
  dialog.classList.add('broad');
  dialog.addEventListener('close', () => rows.want(null));
  search('');
}

/**
 * Lets the reader see each data table, and put a file of their own in its place.
 * @param {Session} session
 * @returns {Part}
 */
export function dataSection(session) {
  const { state, engine } = session;
  const list = h('div');

  /** @param {string} table */
  async function save(table) {
    /** @type {Reply<Table>} */
    const reply = await engine.ask(session.request('data', { table }, []));
    if (reply.failure) toastFailure(reply.failure);
    else download(table + reply.result.extension, fromBase64(reply.result.file ?? ''));
  }

  /** @param {string} table */
  function row(table) {
    const key = `data.${table}`;
    const isOwn = state.get(key) !== undefined;
    return h('div', { class: 'field', role: 'group', 'aria-label': table },
      h('div', { class: 'field-head' }, h('strong', {}, table), isOwn && h('span', { class: 'badge' }, 'Your own')),
      h('div', { class: 'actions' },
        whenCurrent(button('Show', () => showTable(session, table), { icon: 'table', name: `${key}.show` })),
        whenCurrent(button(`Download ${table}`, () => save(table), { icon: 'download', kind: 'bare', name: `${key}.save` })),
        fileButton(engine, 'Replace', key, (text) => state.set({ [key]: text })),
        isOwn && button(`Restore ${table}`, () => state.setUndoably({ [key]: undefined }, `${table} is as it was.`), { icon: 'reset', kind: 'bare' })));
  }

  return {
    element: fold('Data tables', h('p', { class: 'footnote' }, 'Download a table, change it, and put your file in its place.'), list),
    update: () => patch(markFreshness(list, session.freshness), ...session.description.tables.map(row)),
  };
}
