// Which model the state names, as the engine is to be told.

import { toBase64 } from './link.js';

/** @import {App, Catalog, Source} from './types.js' */

/** The name of a model that began as none of the catalog's. */
export const UNTITLED = 'untitled';

/** @type {Map<string, {text: string, encoded: string}>} the last version of each file, as a large one takes a while to encode */
const encodings = new Map();

/**
 * @param {string} name
 * @param {string} text
 * @returns {string}
 */
function encoded(name, text) {
  let last = encodings.get(name);
  if (last?.text !== text) {
    last = { text, encoded: toBase64(new TextEncoder().encode(text)) };
    encodings.set(name, last);
  }
  return last.encoded;
}

/**
 * @param {{catalog: Catalog}} app
 * @param {string} name
 * @returns {Source} one of the catalog's models, or else the built-in one of that name
 */
export function sourceNamed({ catalog }, name) {
  const { files, reading } = catalog.models.find((entry) => entry.name === name) ?? {};
  return { name, files, reading };
}

/**
 * @param {string} name of a model
 * @returns {string} what the paths of its files start with
 */
export function folderOf(name) {
  return name.slice(0, name.lastIndexOf('/') + 1);
}

/**
 * @param {{catalog: Catalog}} app
 * @param {Record<string, string | undefined>} values the state's
 * @returns {Source} the named model, with the text and the files that were written or added in the page
 */
export function sourceIn(app, values) {
  const usual = values.text === undefined && app.catalog.models.length === 1 ? app.catalog.models[0].name : UNTITLED;
  const source = { ...sourceNamed(app, values.model ?? usual), text: values.text };
  for (const [key, text] of Object.entries(values)) {
    if (!key.startsWith('file.') || text === undefined) continue;
    const path = folderOf(source.name) + key.slice('file.'.length);
    source.files = { ...source.files, [path]: encoded(path, text) };
  }
  return source;
}

/**
 * @param {App} app
 * @returns {Source}
 */
export function currentSource(app) {
  return sourceIn(app, app.state.under(''));
}
