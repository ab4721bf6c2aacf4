// What the panels share: a text to take away, and the choice of markup for a marked one.

import { h } from '../dom.js';
import { button, segments } from '../widgets/controls.js';
import { copy } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { footnotes } from '../widgets/notices.js';

/** @import {Child} from '../dom.js' */
/** @import {Choices} from '../state.js' */
/** @import {Option} from '../widgets/controls.js' */
/** @typedef {{marked: string, plain: string, notes: string[]}} Marked */

/** @type {Option[]} */
export const MARKUPS = [['wikitext', 'Wikitext'], ['markdown', 'Markdown'], ['html', 'HTML']];

/**
 * @param {string} name
 * @param {string} label
 * @param {string} text
 * @param {number} mostRows
 * @param {Child[]} actions
 * @returns {HTMLElement} a text, with a button that copies it
 */
export function copyable(name, label, text, mostRows, ...actions) {
  const lines = text.split('\n', mostRows).length;
  const box = h('textarea', { name, class: 'code', readonly: true, rows: Math.max(lines, 2), wrap: lines > 1 && 'off', 'aria-label': label }, text);
  const copier = whenCurrent(button('Copy', () => copy(text, 'Copied.'), { icon: 'copy', kind: 'primary', name: `${name}.copy` }));
  return h('div', { class: 'output' }, h('div', { class: 'actions' }, copier, ...actions), box);
}

/**
 * @param {Choices} choices
 * @returns {string}
 */
export function chosenMarkup(choices) {
  return choices.get('markup') ?? MARKUPS[0][0];
}

/**
 * @param {Choices} choices
 * @param {Option[]} [options]
 * @returns {HTMLElement}
 */
export function markupChoice(choices, options = MARKUPS) {
  return segments('markup', 'What your page is written in', options, chosenMarkup(choices), (markup) => choices.set({ markup }));
}

/**
 * @param {Marked} piece
 * @returns {Child[]}
 */
export function markedView({ marked, plain, notes }) {
  const unmarked = whenCurrent(button('Copy without the marker', () => copy(plain, 'Copied.'), { kind: 'quiet', name: 'plain.copy' }));
  return [
    copyable('marked', 'The text for your page', marked, 7, unmarked),
    footnotes([...notes, 'readers do not see the marker, which is the pair of comments. With it, “Refresh a page” can bring this up to date when the rules change']),
  ];
}
