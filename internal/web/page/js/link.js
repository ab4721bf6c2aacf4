// The address after "#" holds the whole state. Links live for years in other people's pages,
// so version 1 may gain keys but never change. docs/reference/calculator.md describes it.

/** @import {Work} from './saved/store.js' */

const VERSION = '1';
/** The edition of the language. A link from before there were editions does not name one. */
export const EDITION = '2';
const LONGEST_PACKED = 200_000;
const LARGEST_UNPACKED = 16 << 20;

/**
 * @param {string} key
 * @returns {boolean} whether its value is a whole document, and so is compressed
 */
function isPacked(key) {
  return ['text', 'page', 'page.sheets', 'readings', 'patch.file'].includes(key) || isTable(key);
}

/**
 * @param {string} key
 * @returns {boolean} whether its value is a data table, or another file of a model
 */
export function isTable(key) {
  return key.startsWith('data.') || key.startsWith('file.');
}

/** The keys that hold expressions, one to a line. */
const EXPRESSION_KEYS = ['ask', 'need.also', 'need.cost', 'build.also'];
/** The keys whose lines may give an expression after a name and "=": mappings and axes. */
const NAMING_KEYS = ['page.map', 'table.rows', 'table.cols', 'table.pages', 'chart.x', 'chart.y', 'need.for', 'breakpoints.for'];
/** A call, a look-up or a field. Plain names, numbers and ranges mean the same in every edition. */
const BEYOND_PLAIN = /[([]|[\p{L}_]\w*\.[\p{L}_]/u;

/**
 * @param {string} key
 * @param {string} line of its value
 * @returns {string} the end of the line that is written in the language, or "" if none of it can depend on the edition
 */
export function codeIn(key, line) {
  if (EXPRESSION_KEYS.includes(key)) return line;
  let code = '';
  if (key === 'plan' || key.startsWith('plan.with.')) code = line;
  else if (NAMING_KEYS.includes(key)) code = line.replace(/^[^=]*=?/, '');
  return BEYOND_PLAIN.test(code) ? code : '';
}

/**
 * @param {Iterable<[string, string]>} values
 * @returns {boolean} whether any holds something that is written in the language
 */
function holdsCode(values) {
  return [...values].some(([key, value]) => key === 'text' || (!isPacked(key) && value.split('\n').some((line) => codeIn(key, line))));
}

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function toBase64(bytes) {
  const PIECE = 1 << 14; // a call takes only so many arguments
  let letters = '';
  for (let at = 0; at < bytes.length; at += PIECE) letters += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return btoa(letters);
}

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/**
 * @param {string} text
 * @returns {Promise<string>}
 */
async function pack(text) {
  const packed = new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('deflate-raw')));
  return toBase64(new Uint8Array(await packed.arrayBuffer())).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

/**
 * @param {string} packed
 * @returns {Promise<string>}
 */
async function unpack(packed) {
  const bytes = fromBase64(packed.replaceAll('-', '+').replaceAll('_', '/'));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw')).pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    text += piece.value;
    if (text.length > LARGEST_UNPACKED) throw new RangeError('too large');
  }
  return text;
}

/**
 * Escapes all that a wiki or a forum might take for markup, or for the end of a link.
 * @param {string} text
 * @returns {string}
 */
function escape(text) {
  return encodeURIComponent(text.toWellFormed())
    .replace(/[!'()*~]|\.$/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%2F', '/')
    .replaceAll('%20', '+');
}

/**
 * @param {Iterable<[string, string]>} values
 * @returns {Promise<{hash: string, whole: boolean}>} it is not whole if a document was too long for an address
 */
export async function writeLink(values) {
  const parts = [`#v=${VERSION}`];
  const entries = [...values];
  // It comes first, so that a link which is cut off before its code is known to be.
  if (holdsCode(entries)) parts.push(`lang=${EDITION}`);
  let whole = true;
  for (const [key, value] of entries) {
    const text = isPacked(key) ? await pack(value) : escape(value);
    if (text.length > LONGEST_PACKED) {
      whole = false;
    } else {
      parts.push(`${escape(key)}=${text}`);
    }
  }
  return { hash: parts.join('&'), whole };
}

/**
 * @param {Record<string, string>} values none of which may be a document
 * @returns {string}
 */
export function linkTo(values) {
  return [`#v=${VERSION}`, ...Object.entries(values).map(([key, value]) => `${key}=${escape(value)}`)].join('&');
}

/**
 * @typedef {object} Link
 * @property {Map<string, string>} values
 * @property {string} [warning] what is wrong with it
 * @property {boolean} [unusable] it has lost the very thing that it was to show
 * @property {boolean} [old] its code is in the first edition of the language
 * @property {string[]} [upgrades] what was changed to carry that over
 * @property {Work} [work] the saved work that it holds
 * @property {Work} [superseded] the saved work of which it holds another version
 */

/**
 * @param {string} hash
 * @returns {Promise<Link>}
 */
export async function readLink(hash) {
  const values = new Map(new URLSearchParams(hash.slice(1)));
  const edition = values.get('lang');
  if ((values.get('v') ?? VERSION) !== VERSION || Number(edition) > Number(EDITION)) {
    return { values: new Map(), warning: 'This link was made by a newer version of the calculator, so it cannot be opened here.' };
  }
  values.delete('v');
  values.delete('lang');
  const lost = [];
  for (const [key, value] of values) {
    if (!isPacked(key)) continue;
    try {
      values.set(key, await unpack(value));
    } catch {
      values.delete(key);
      lost.push(key);
    }
  }
  const hasCode = holdsCode(values);
  const lacksCode = edition !== undefined && !hasCode && !values.has('mine');
  if (lost.includes('text') || lost.includes('readings') || (lacksCode && !values.has('model'))) {
    return { values, unusable: true, warning: 'This link is damaged or cut off, so it cannot be opened. Ask for it again, whole.' };
  }
  const warning = lost.length > 0 || lacksCode ? 'Part of this link is damaged or cut off, so the figures may not be those that were shared.' : '';
  return { values, warning, old: edition === undefined && hasCode };
}
