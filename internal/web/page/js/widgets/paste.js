import { h } from '../dom.js';
import { fold, labelled, onTyping, select, VERBATIM } from './controls.js';
import { acceptDrops, fileButton, withCRLF } from './files.js';

/** @import {Child} from '../dom.js' */
/** @import {OnFile} from './files.js' */
/** @import {App} from '../types.js' */
/** @import {Choices, State} from '../state.js' */

/** @type {[key: string, label: string, options: [string, string][]][]} */
const READING = [
  ['decimal', 'Decimal mark', [['point', 'Point: 1.5'], ['comma', 'Comma: 1,5']]],
  ['headers', 'Headings', [['top', 'Along the top'], ['left', 'Down the side']]],
  ['delimiter', 'Between cells', [[',', 'Commas'], [';', 'Semicolons'], ['tab', 'Tabs']]],
];

/**
 * A box for a table, which may be pasted, dropped or opened.
 * @param {Pick<App, 'engine'> & {state: Choices}} app
 * @param {string} key where the state keeps it
 * @param {string} label
 * @param {string} placeholder
 * @param {Child[]} actions
 * @returns {HTMLElement}
 */
export function pasteBox({ state, engine }, key, label, placeholder, ...actions) {
  const box = h('textarea', { name: key, class: 'code', rows: 7, wrap: 'off', placeholder, ...VERBATIM });
  // A text box forgets how lines ended, and a corrected page must end them as it did.
  let hasCRLF = false;
  /** @type {(text: string, sheets?: string) => void} a workbook is checked as it is, until its text is changed */
  const keep = (text, sheets) => {
    if (key === 'page') state.keep({ 'page.sheets': sheets });
    state.set({ [key]: text.trim() ? (hasCRLF && withCRLF(text)) || text : undefined });
  };
  /** @param {string} text */
  const load = (text) => {
    hasCRLF = text.includes('\r\n');
    box.value = text;
  };
  /** @type {OnFile} */
  const fill = (text, _, sheets) => {
    if (!box.isConnected) return;
    load(text);
    keep(text, sheets);
  };
  load(state.get(key) ?? '');
  box.addEventListener('paste', (event) => {
    const replacesAll = box.selectionEnd - box.selectionStart === box.value.length;
    if (replacesAll) hasCRLF = event.clipboardData?.getData('text/plain').includes('\r\n') ?? false;
  });
  onTyping(box, keep);
  const element = h('div', { class: 'paste' }, labelled(label, box),
    h('div', { class: 'actions' }, fileButton(engine, 'Open a file', `${key}.open`, fill), ...actions));
  acceptDrops(engine, element, fill);
  return element;
}

/**
 * Settles what a table leaves open.
 * @param {State} state
 * @param {Child[]} more
 * @returns {HTMLElement}
 */
export function readingOptions(state, ...more) {
  const lists = READING.map(([key, label, options]) => labelled(label,
    select(`read.${key}`, [['', 'Work it out'], ...options], state.get(`read.${key}`) ?? '', (value) => state.set({ [`read.${key}`]: value || undefined })), 'third'));
  return fold('How to read it', h('div', { class: 'controls' }, ...lists, ...more));
}

/**
 * @param {State} state
 * @returns {Record<string, string | undefined>}
 */
export function reading(state) {
  return Object.fromEntries(READING.map(([key]) => [key, state.get(`read.${key}`)]));
}
