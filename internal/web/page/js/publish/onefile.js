// Writes the calculator as one HTML file. onefile.go describes that file, and makes its shell.

import { fetchPacked, FULL_ENGINE } from '../assets.js';
import { toBase64 } from '../link.js';
import { UNTITLED } from '../source.js';
import { fileStem } from '../widgets/files.js';

/** @import {Catalog, Entry, Source} from '../types.js' */

const SHELL = 'shell.html';

/**
 * @param {Source} source
 * @param {string} title
 * @returns {Entry} in which any text that was written in the page is a file, so that no link has to carry it
 */
export function entryFor({ name, files = {}, text, reading }, title) {
  const entry = { name, files, reading, label: title, help: '' };
  if (text === undefined) return entry;
  const stem = name === UNTITLED && !Object.hasOwn(files, `${fileStem(title)}.savant`) ? fileStem(title) : name.replace(/\.savant$/, '');
  const file = Object.hasOwn(files, name) ? name : `${stem}.savant`;
  return { ...entry, name: file, files: { ...files, [file]: toBase64(new TextEncoder().encode(text)) } };
}

/**
 * @param {string} name
 * @param {Blob} content
 * @returns {Promise<string>}
 */
function held(name, content) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(`<script type="text/plain" data-file="${name}">${reader.result}</script>\n`);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(content);
  });
}

/**
 * @param {Catalog} catalog
 * @returns {Promise<Blob>}
 */
export async function oneFile(catalog) {
  const [shell, engine] = await Promise.all([fetchPacked(SHELL), fetchPacked(FULL_ENGINE)]);
  const files = await Promise.all([
    held('catalog.json', new Blob([JSON.stringify(catalog)])),
    held(`${SHELL}.gz`, await shell.packed()),
    held(`${FULL_ENGINE}.gz`, await engine.packed()),
  ]);
  return new Blob([await shell.unpacked(), ...files]);
}
