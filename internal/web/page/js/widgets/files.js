// Text and files on their way in and out.

import { h } from '../dom.js';
import { toBase64 } from '../link.js';
import { button, labelled, select } from './controls.js';
import { openDialog } from './dialog.js';
import { toast, toastFailure } from './notices.js';

/** @import {Engine} from '../engine/engine.js' */
/** @import {Reply} from '../types.js' */

/** @typedef {(text: string, fileName: string, sheets?: string) => void} OnFile a workbook also has its sheets */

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
 * @param {(encoding: string) => void} onChoose
 */
function askEncoding(name, onChoose) {
  const list = select('encoding', ENCODINGS, ENCODINGS[0][0], () => {});
  const accept = () => {
    dialog.close();
    onChoose(list.value);
  };
  const dialog = openDialog(name, labelled('This file was not saved as UTF-8. Which alphabet is it in?', list),
    h('div', { class: 'actions' }, button('Open', accept, { kind: 'primary', name: 'encoding.accept' })));
}

/**
 * The engine decodes a file, since it may be a workbook, or text in any encoding.
 * @param {Engine} engine
 * @param {File | undefined} file
 * @param {OnFile} onText
 * @param {string} [encoding] of a file that is not UTF-8
 */
async function readFile(engine, file, onText, encoding) {
  if (!file) return;
  const GROWTH_IN_BASE64 = 4 / 3;
  if (file.size * GROWTH_IN_BASE64 > engine.largestRequest) {
    toastFailure(engine.tooMuch(`\`${file.name}\` is`));
    return;
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  /** @type {Reply<{text: string, sheets?: string}>} */
  const reply = await engine.ask({ op: 'decode', name: file.name, bytes: toBase64(bytes), encoding });
  if (reply.failure?.undecodable) askEncoding(file.name, (chosen) => readFile(engine, file, onText, chosen));
  else if (reply.failure) toastFailure(reply.failure);
  else onText(endsLinesWithCRLF(bytes) ? withCRLF(reply.result.text) : reply.result.text, file.name, reply.result.sheets);
}

/**
 * @param {Engine} engine
 * @param {string} label
 * @param {string} name
 * @param {OnFile} onText
 * @returns {HTMLElement}
 */
export function fileButton(engine, label, name, onText) {
  const picker = h('input', {
    type: 'file', name: `${name}.file`, hidden: true,
    onchange: () => readFile(engine, picker.files?.[0], onText).finally(() => (picker.value = '')),
  });
  return h('span', {}, button(label, () => picker.click(), { icon: 'upload', name }), picker);
}

/**
 * @param {Engine} engine
 * @param {HTMLElement} target
 * @param {OnFile} onText
 */
export function acceptDrops(engine, target, onText) {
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
    for (const file of [...event.dataTransfer.files]) await readFile(engine, file, onText);
  });
}
