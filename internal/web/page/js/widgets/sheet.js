import { h } from '../dom.js';

/** @import {Cell, Sheet} from '../types.js' */

// A shorter text, such as "1 to 56", is kept on one line.
const LONGEST_UNBROKEN = 24;

/**
 * A table that scrolls within the page, by keyboard too.
 * @param {string} label
 * @param {HTMLTableElement} table
 * @returns {HTMLElement}
 */
export function scrolling(label, table) {
  return h('div', { class: 'sheet', tabindex: 0, role: 'group', 'aria-label': label }, table);
}

/**
 * @param {Cell} cell
 * @returns {HTMLElement}
 */
function cellView({ text, heads, rows, columns, words, ground, ink }) {
  const element = h(heads ? 'th' : 'td', { scope: heads, rowspan: rows > 1 && rows, colspan: columns > 1 && columns, class: words && 'words' },
    columns > 1 ? h('span', {}, text) : text);
  element.classList.toggle('wordy', text.length > LONGEST_UNBROKEN && columns === 1 && (text.includes(' ') || Boolean(words)));
  if (ground) Object.assign(element.style, { background: `#${ground}`, color: `#${ink}` });
  return element;
}

/**
 * @param {Sheet} sheet
 * @returns {HTMLElement}
 */
export function sheetView({ title, top, rows }) {
  const lines = rows.map((cells) => h('tr', {}, ...cells.map(cellView)));
  // Where the cells can be paired with their headings, a column is aligned as one: as figures, if it has any.
  if (top === 1 && rows[1]?.length === rows[0].length) {
    const whole = [...rows.keys()].filter((row) => rows[row].length === rows[0].length);
    for (const column of rows[0].keys()) {
      const hasFigures = whole.slice(1).some((row) => rows[row][column].text && !rows[row][column].words);
      for (const row of whole) lines[row].children[column].classList.toggle('words', !hasFigures);
    }
  } else {
    for (const line of lines.slice(0, top)) {
      for (const heading of line.children) heading.classList.remove('words');
    }
  }
  const table = h('table', {}, h('thead', {}, ...lines.slice(0, top)), h('tbody', {}, ...lines.slice(top)));
  return h('figure', {}, title && h('figcaption', {}, title), scrolling(title || 'Table', table));
}
