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
  element.classList.toggle('wordy', text.length > LONGEST_UNBROKEN && columns === 1 && text.includes(' '));
  if (ground) Object.assign(element.style, { background: `#${ground}`, color: `#${ink}` });
  return element;
}

/**
 * @param {Sheet} sheet
 * @returns {HTMLElement}
 */
export function sheetView({ title, top, rows }) {
  const lines = rows.map((cells) => h('tr', {}, ...cells.map(cellView)));
  // A heading follows the figures under it, where the two can be paired.
  if (top === 1 && rows[1]?.length === rows[0].length) {
    rows[1].forEach((cell, i) => lines[0].children[i].classList.toggle('words', Boolean(cell.words)));
  } else {
    for (const line of lines.slice(0, top)) {
      for (const heading of line.children) heading.classList.remove('words');
    }
  }
  const table = h('table', {}, h('thead', {}, ...lines.slice(0, top)), h('tbody', {}, ...lines.slice(top)));
  return h('figure', {}, title && h('figcaption', {}, title), scrolling(title || 'Table', table));
}
