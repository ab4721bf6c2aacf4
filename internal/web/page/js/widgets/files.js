// Text and files on their way in and out.

import { h } from '../dom.js';
import { toBase64 } from '../link.js';
import { button, labelled, select } from './controls.js';
import { openDialog } from './dialog.js';
import { toast, toastFailure } from './notices.js';

/** @import {Engine} from '../engine/engine.js' */
/** @import {Reply} from '../types.js' */

/** @typedef {(text: string, fileName: string, sheets?: string) => void} OnFile a workbook also has its sheets */
/** @typedef {{text: string, name: string, sheets?: string}} OpenedFile */

/**
 * @param {string} title
 * @returns {string} a name for its files, without an extension
 */
export function fileStem(title) {
  return title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? 'model';
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const KEPT_FOR = 60_000;
  const url = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEPT_FOR);
}

/**
 * Where the browser refuses the clipboard, the text is shown for the reader to copy.
 * @param {string} text
 * @param {string} confirmation
 */
export async function copy(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
    toast(confirmation);
  } catch {
    const box = h('textarea', { readonly: true, rows: 8 }, text);
    openDialog('Copy', labelled('Your browser does not let the page copy this. Copy it from here.', box));
    box.select();
  }
}

/**
 * @param {Uint8Array} bytes of text, in UTF-16 or any encoding that extends ASCII
 * @returns {boolean}
 */
function endsLinesWithCRLF(bytes) {
  const [LF, CR] = [10, 13];
  const end = bytes.indexOf(LF);
  return bytes[end - 1] === CR || (bytes[end - 1] === 0 && bytes[end - 2] === CR);
}

/**
 * @param {string} text
 * @returns {string}
 */
export function withCRLF(text) {
  return text.replace(/\r?\n/g, '\r\n');
}

/** @type {[string, string][]} */
const ENCODINGS = [
  ['windows-1252', 'Western European'], ['windows-1250', 'Central European'], ['windows-1251', 'Cyrillic'], ['windows-1253', 'Greek'],
  ['windows-1254', 'Turkish'], ['windows-1255', 'Hebrew'], ['windows-1256', 'Arabic'], ['windows-1257', 'Baltic'], ['windows-874', 'Thai'],
  ['windows-1258', 'Vietnamese'], ['shift_jis', 'Japanese'], ['euc-kr', 'Korean'], ['gb18030', 'Simplified Chinese'], ['big5', 'Traditional Chinese'],
  ['utf-16le', 'Unicode (UTF-16)'],
];

/**
 * @param {string} name of a file
 * @returns {Promise<string>} "" if the reader gives up
 */
function askEncoding(name) {
  const list = select('encoding', ENCODINGS, ENCODINGS[0][0], () => {});
  const dialog = openDialog(name, labelled('This file was not saved as UTF-8. Which alphabet is it in?', list),
    h('div', { class: 'actions' }, button('Open', () => dialog.close(list.value), { kind: 'primary', name: 'encoding.accept' })));
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue)));
}

/**
 * The engine decodes a file, since it may be a workbook, or text in any encoding.
 * @param {Engine} engine
 * @param {File} file
 * @param {string} [encoding] of a file that is not UTF-8
 * @returns {Promise<OpenedFile | undefined>} undefined if it could not be read, which the reader has been told
 */
async function readFile(engine, file, encoding) {
  const GROWTH_IN_BASE64 = 4 / 3;
  if (file.size * GROWTH_IN_BASE64 > engine.largestRequest) {
    toastFailure(engine.tooMuch(`\`${file.name}\` is`));
    return undefined;
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  /** @type {Reply<{text: string, sheets?: string}>} */
  const reply = await engine.ask({ op: 'decode', name: file.name, bytes: toBase64(bytes), encoding });
  if (reply.failure?.undecodable) {
    const chosen = await askEncoding(file.name);
    return chosen ? readFile(engine, file, chosen) : undefined;
  }
  if (reply.failure) {
    toastFailure(reply.failure);
    return undefined;
  }
  const { text, sheets } = reply.result;
  return { text: endsLinesWithCRLF(bytes) ? withCRLF(text) : text, name: file.name, sheets };
}

/**
 * @param {Engine} engine
 * @param {string} label
 * @param {string} name
 * @param {OnFile} onText
 * @returns {HTMLElement}
 */
export function fileButton(engine, label, name, onText) {
  async function open() {
    const picked = picker.files?.[0];
    const file = picked && await readFile(engine, picked);
    picker.value = '';
    if (file) onText(file.text, file.name, file.sheets);
  }
  const picker = h('input', { type: 'file', name: `${name}.file`, hidden: true, onchange: open });
  return h('span', {}, button(label, () => picker.click(), { icon: 'upload', name }), picker);
}

/**
 * @param {Engine} engine
 * @param {HTMLElement} target
 * @param {OnFile} onText called for each file
 */
export function acceptDrops(engine, target, onText) {
  acceptDropsTogether(engine, target, (files) => files.forEach(({ text, name, sheets }) => onText(text, name, sheets)));
}

/**
 * @param {Engine} engine
 * @param {HTMLElement} target
 * @param {(files: OpenedFile[]) => void} onFiles called with all that could be read of one drop
 */
export function acceptDropsTogether(engine, target, onFiles) {
  target.addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    target.classList.add('dropping');
  });
  target.addEventListener('dragleave', () => target.classList.remove('dropping'));
  target.addEventListener('drop', async (event) => {
    target.classList.remove('dropping');
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const files = [];
    for (const file of [...event.dataTransfer.files]) files.push(await readFile(engine, file));
    onFiles(files.filter((file) => file !== undefined));
  });
}
