import { h } from '../dom.js';
import { button, labelled, onTyping, VERBATIM } from '../widgets/controls.js';
import { copy } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { count, footnotes, notice } from '../widgets/notices.js';
import { pasteBox, reading, readingOptions } from '../widgets/paste.js';
import { scrolling } from '../widgets/sheet.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Part} from '../types.js' */
/**
 * @typedef {{text: string, expected?: string, cause?: string}} CheckedCell
 * @typedef {{line: number, checked: number, wrong: number, rows: CheckedCell[][], notes: string[]}} CheckedTable
 * @typedef {{checked: number, wrong: number, doubtful: boolean, tables: CheckedTable[], notes: string[], mended?: string}} Verdict
 */

/**
 * @param {CheckedCell} cell
 * @returns {HTMLElement}
 */
function cellView({ text, expected, cause }) {
  if (expected === undefined) return h('td', {}, text);
  return h('td', { class: 'wrong', tabindex: -1 }, h('del', {}, text), h('span', { class: 'unseen' }, ' should be '), h('ins', {}, expected), cause && h('small', {}, cause));
}

/**
 * @param {CheckedTable} table
 * @returns {HTMLElement}
 */
function checkedTableView({ line, checked, wrong, rows, notes }) {
  const title = `The table at line ${line}`;
  const outcome = checked === 0 ? 'not checked' : `${wrong === 0 ? 'all' : `${wrong} wrong of`} ${count(checked, 'figure')}${wrong === 0 ? ' right' : ''}`;
  return h('figure', {}, h('figcaption', {}, `${title}: ${outcome}`),
    rows.length > 0 && scrolling(title, h('table', { class: 'checked' }, h('tbody', {}, ...rows.map((cells) => h('tr', {}, ...cells.map(cellView)))))),
    footnotes(notes));
}

/**
 * @param {Verdict} verdict
 * @returns {HTMLElement}
 */
function headline({ checked, wrong, doubtful, mended }) {
  /** @type {(text: string, more?: string) => HTMLElement} */
  const say = (text, more = '') => h('p', {}, h('strong', {}, text), ` ${more}`);
  if (checked === 0) return notice('info', say('Nothing could be checked.', 'A table’s headings must name this calculator’s inputs and results.'));
  if (wrong > 0) {
    return notice('trouble', say(`${wrong} of ${count(checked, 'figure')} ${wrong === 1 ? 'is' : 'are'} wrong.`),
      mended && h('div', { class: 'actions' }, whenCurrent(button('Copy the corrected text', () => copy(mended, 'Corrected text copied.'), { icon: 'copy' }))));
  }
  return notice(doubtful ? 'info' : 'good', say(`${count(checked, 'figure')} checked, and none is wrong.`, doubtful ? 'Some others could not be judged.' : ''));
}

/**
 * @param {CheckedTable[]} tables
 * @param {HTMLElement[]} views of them
 * @returns {Child} a button for each wrong cell, which goes to it
 */
function wrongCellList(tables, views) {
  const cells = views.flatMap((view) => [...view.querySelectorAll('td.wrong')]);
  const labels = tables.flatMap(({ rows }) => rows.flatMap((row) => row.flatMap(({ text, expected }, column) => {
    const where = [column > 0 && row[0].text, row !== rows[0] && rows[0][column]?.text].filter(Boolean).join(', ');
    return expected === undefined ? [] : [`${where && `${where}: `}${text} should be ${expected}`];
  })));
  /** @param {Element} cell */
  const jump = (cell) => {
    cell.scrollIntoView({ block: 'center', inline: 'center' });
    /** @type {HTMLElement} */ (cell).focus({ preventScroll: true });
  };
  return cells.length > 0 && h('ul', { class: 'jumps', 'aria-label': 'Wrong figures' },
    ...cells.map((cell, i) => h('li', {}, button(labels[i], () => jump(cell), { kind: 'quiet', name: `wrong.${i}` }))));
}

/**
 * @param {Verdict} verdict
 * @returns {Child[]}
 */
function verdictView(verdict) {
  const views = verdict.tables.map(checkedTableView);
  return [headline(verdict), wrongCellList(verdict.tables, views), ...views, footnotes(verdict.notes)];
}

/**
 * Marks the wrong cells of a published table.
 * @param {Session} session
 * @returns {Part}
 */
export function checkTool(session) {
  const { state } = session;
  const paste = pasteBox(session, 'page', 'Paste or drop a table, or a whole page', 'Wikitext, Markdown, HTML, BBCode, CSV, cells from a spreadsheet, or text from a forum');

  function pose() {
    const maps = h('textarea', { name: 'page.map', class: 'code', rows: 2, placeholder: `Heading = ${session.ranked[0]?.name ?? 'result'}`, ...VERBATIM });
    maps.value = state.get('page.map') ?? '';
    onTyping(maps, (text) => state.set({ 'page.map': text || undefined }));
    const page = state.get('page');
    return {
      about: [],
      controls: [h('div', { class: 'full folds' }, readingOptions(state, labelled('What headings mean, one to a line', maps, 'full')))],
      request: page === undefined
        ? 'Every figure is compared with this calculator’s, to as many digits as the table gives. Inputs that the table leaves out are as you have set them.'
        : session.request('check', { page, sheets: state.get('page.sheets'), reading: reading(state), maps: state.list('page.map'), method: undefined }),
    };
  }

  const part = tool(session, pose, verdictView);
  part.element.prepend(paste);
  return part;
}
