// The data tables of a model that is written in the page. Each is a file beside it, as it would be on a disk.

import { h, patch } from '../dom.js';
import { button, labelled, VERBATIM } from '../widgets/controls.js';
import { openDialog } from '../widgets/dialog.js';
import { acceptDrops, download, fileButton, fileStem } from '../widgets/files.js';
import { toast } from '../widgets/notices.js';

/** @import {App, Part} from '../types.js' */
/** @import {Editor} from './editor.js' */

/**
 * @param {string} file
 * @param {string} rules
 * @returns {string} a name for its table that the rules do not use yet
 */
function tableName(file, rules) {
  const words = fileStem(file.replace(/\.[^.]*$/, '')).split('-');
  const base = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('').replace(/^(?=\d|D\d)/, 'Table');
  /** @type {string[]} */
  const taken = rules.replace(/#.*/g, '').match(/[\p{L}\p{N}_]+(?=\s*(?:[=:(]|from\b))/gu) ?? [];
  let name = base;
  for (let n = 2; taken.includes(name); n++) name = base + n;
  return name;
}

/**
 * @param {string} given the name of a file that has been opened
 * @returns {string} one that the rules can quote. A workbook has become CSV by now
 */
export function keptName(given) {
  return given.replace(/\.xlsx$/i, '.csv').replace(/["\\{}/]/g, '_');
}

/**
 * @param {App} app
 * @param {Editor} editor
 * @returns {Part & {add: (text: string, file: string) => void}}
 */
export function tableShelf({ state, engine }, editor) {
  const element = h('div', { class: 'actions files' });

  /**
   * Keeps a file, and has the rules read it if they do not yet.
   * @param {string} text
   * @param {string} given its name
   */
  function add(text, given) {
    const file = keptName(given);
    const rules = editor.box.value;
    const key = `file.${file}`;
    const changes = { text: rules, [key]: text };
    if (rules.includes(`"${file}"`)) {
      state.keep({ text: rules });
      state.setUndoably({ [key]: text }, `The rules now read this ${file}.`);
      return;
    }
    const name = tableName(file, rules);
    state.keep(changes);
    editor.apply([{ start: rules.length, end: rules.length, text: `${/(^|\n)$/.test(rules) ? '' : '\n'}data ${name} from "${file}"\n` }]);
    toast(`Added as ${name}. Try: input row: ${name}`);
  }

  /** @returns {string} one that no file has yet, so that a new table replaces none */
  function freeName() {
    const taken = Object.keys(state.under('file.')).map((file) => file.replace(/\.[^.]*$/, ''));
    let name = 'items';
    for (let n = 2; taken.includes(name); n++) name = `items${n}`;
    return name;
  }

  /** @param {string} [file] one to change; without it, a new one is made */
  function openTable(file) {
    const name = h('input', { type: 'text', name: 'table.name', value: file ?? freeName(), readonly: file !== undefined, ...VERBATIM });
    const box = h('textarea', { name: 'table.text', class: 'code', rows: 10, wrap: 'off', placeholder: 'name,damage\nSword,14\nAxe,19', ...VERBATIM });
    box.value = state.get(`file.${file}`) ?? '';
    /** @type {(text: string, named: string) => void} */
    const take = (text, named) => {
      dialog.close();
      add(text, file ?? named);
    };
    const takeTyped = () => {
      const extension = /^\s*[[{]/.test(box.value) ? 'json' : box.value.includes('\t') ? 'tsv' : 'csv';
      const stem = name.value.trim() || freeName();
      if (box.value.trim()) take(box.value, stem.includes('.') ? stem : `${stem}.${extension}`);
      else toast('Paste a table first.');
    };
    const remove = () => {
      dialog.close();
      state.setUndoably({ [`file.${file}`]: undefined }, `${file} is removed.`);
    };
    const dialog = openDialog(file ?? 'Add a data table',
      !file && labelled('Name', name), labelled('Paste cells from a spreadsheet, CSV or JSON, under a row of headings', box),
      h('div', { class: 'actions' },
        file && button('Remove', remove, { kind: 'quiet' }),
        file && button('Download', () => download(file, state.get(`file.${file}`) ?? ''), { icon: 'download', kind: 'bare', name: 'table.download' }),
        fileButton(engine, 'Open a file', 'table.open', take),
        button(file ? 'Keep changes' : 'Add', takeTyped, { kind: 'primary', name: 'table.keep' })));
    acceptDrops(engine, dialog, take);
  }

  function update() {
    patch(element, ...Object.keys(state.under('file.')).map((file) => button(file, () => openTable(file), { icon: 'table', kind: 'quiet', name: `file.${file}` })),
      button('Data table', () => openTable(), { icon: 'plus', kind: 'quiet' }));
  }
  return { element, update, add };
}
