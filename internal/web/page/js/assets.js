// The page's own files. They come from its host, unless the page is one file that holds them all (see onefile.go).

import { fromBase64 } from './link.js';

/** The build of the engine that has every operation. */
export const FULL_ENGINE = 'savant-full.wasm';

/**
 * @param {string} name
 * @returns {string | undefined} the file as a data URL, if the page itself holds it
 */
function held(name) {
  return document.querySelector(`script[data-file="${CSS.escape(name)}"]`)?.textContent ?? undefined;
}

/** @returns {boolean} */
export function isOneFile() {
  return held('catalog.json') !== undefined;
}

/**
 * @param {string} name
 * @returns {string} for an image, or for a request
 */
export function addressOf(name) {
  return held(name) ?? name;
}

/** @type {Map<string, string>} */
const scripts = new Map();

/**
 * @param {string} name
 * @returns {string} for a worker, which a data URL would cut off from the page
 */
export function scriptAddress(name) {
  const content = held(name)?.split(',')[1];
  if (content && !scripts.has(name)) scripts.set(name, URL.createObjectURL(new Blob([fromBase64(content)], { type: 'text/javascript' })));
  return scripts.get(name) ?? name;
}

/**
 * @param {string} name
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export function fetchFile(name, options) {
  return fetch(addressOf(name), options);
}

/**
 * @param {string} name of a file that is kept compressed, without the .gz
 * @returns {Promise<Record<'packed' | 'unpacked', () => Promise<Blob>>>} its content in either form
 */
export async function fetchPacked(name) {
  const CANNOT_MAKE = 501;
  const GZIP_START = 0x1f;
  let response = await fetchFile(`${name}.gz`);
  if (response.status === CANNOT_MAKE) throw new Error(await response.text());
  if (!response.ok) response = await fetchFile(name); // some hosts refuse a .gz file
  if (!response.ok) throw new Error(`\`${name}.gz\` is missing from this site`);
  const file = new Blob([await response.blob()]);
  const [first] = new Uint8Array(await file.slice(0, 1).arrayBuffer());
  const isPacked = first === GZIP_START; // other hosts unpack it on the way
  /** @param {GenericTransformStream} codec */
  const through = (codec) => new Response(file.stream().pipeThrough(codec)).blob();
  return {
    packed: async () => (isPacked ? file : through(new CompressionStream('gzip'))),
    unpacked: async () => (isPacked ? through(new DecompressionStream('gzip')) : file),
  };
}
