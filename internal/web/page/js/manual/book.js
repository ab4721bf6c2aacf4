// The manual comes as one file, which is fetched when it is first needed.

import { fetchFile } from '../assets.js';

/**
 * @typedef {{pages: {topic: string, html: string}[], examples: Record<string, Record<string, string>>}} Manual
 * @typedef {{topic: string, title: string, body: HTMLElement}} Page
 */

/** @type {Promise<Manual> | null} */
let fetched = null;
/** @type {Map<string, Page> | undefined} */
let pages;

/** @returns {Promise<Manual>} */
export function fetchManual() {
  fetched ??= fetchFile('manual.json').then((response) => response.json()).catch((error) => {
    fetched = null; // the next call tries again
    throw error;
  });
  return fetched;
}

/**
 * This is the only markup that the page reads. It is Savant's own, and holds no text of any user's.
 * @returns {Promise<Map<string, Page>>} by topic
 */
export async function manualPages() {
  const manual = await fetchManual();
  pages ??= new Map(manual.pages.map(({ topic, html }) => {
    const { body } = new DOMParser().parseFromString(html, 'text/html');
    return [topic, { topic, title: body.querySelector('h1')?.textContent ?? topic, body }];
  }));
  return pages;
}
