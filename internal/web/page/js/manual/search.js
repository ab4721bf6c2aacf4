import { h } from '../dom.js';
import { linkTo } from '../link.js';
import { count } from '../widgets/notices.js';

/** @import {Child} from '../dom.js' */
/** @import {Page} from './book.js' */
/** @typedef {{page: Page, id: string, heading: string, passages: string[]}} Section */

const MOST_FOUND = 30;
const EXCERPT = 200;

/**
 * @param {Page} page
 * @returns {Section[]} in which a passage is a paragraph, an item, a table's row or a block of code
 */
function sectionsOf(page) {
  /** @type {Section[]} */
  const sections = [];
  for (const element of page.body.querySelectorAll('h1, h2, h3, p:not(.caption), li, tbody tr, pre')) {
    const parts = element.matches('tr') ? [...element.children] : [element];
    const text = parts.map((part) => part.textContent).join(' · ').replace(/\s+/g, ' ');
    if (element.matches('h1, h2, h3')) sections.push({ page, id: element.id, heading: text, passages: [] });
    else sections.at(-1)?.passages.push(text);
  }
  return sections;
}

/**
 * @param {string} passage
 * @param {RegExp} sought which captures all that it matches
 * @returns {Child[]} the part around the first match, with each match marked
 */
function excerpt(passage, sought) {
  const start = passage.lastIndexOf(' ', passage.search(sought) - EXCERPT / 3) + 1;
  const text = (start > 0 ? '…' : '') + passage.slice(start, start + EXCERPT) + (start + EXCERPT < passage.length ? '…' : '');
  return text.split(sought).map((part, i) => (i % 2 ? h('mark', {}, part) : part));
}

/**
 * Lists the sections that have every word. Those that have them in a heading, or all in one passage, or often, come first.
 * @param {Page[]} pages
 * @param {string} query
 * @returns {Child[]}
 */
export function searchResults(pages, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const sought = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i');
  const wordsIn = (/** @type {string} */ text) => words.filter((word) => text.toLowerCase().includes(word)).length;
  const found = pages.flatMap(sectionsOf).flatMap((section) => {
    const { page, heading, passages } = section;
    if (wordsIn([heading, ...passages].join(' ')) < words.length) return [];
    const matching = passages.filter(wordsIn).sort((a, b) => wordsIn(b) - wordsIn(a));
    const passage = matching[0] ?? passages[0] ?? '';
    const isDefinition = matching.some((text) => text.toLowerCase().startsWith(`${query.toLowerCase()} ·`));
    const score = 20 * Number(isDefinition) + 10 * wordsIn(heading) + 3 * wordsIn(passage) + wordsIn(page.title) + Math.log1p(matching.length);
    return [{ section, passage, score }];
  });
  found.sort((a, b) => b.score - a.score);
  const items = found.slice(0, MOST_FOUND).map(({ section: { page, id, heading }, passage }) => h('li', {},
    h('a', { href: linkTo({ view: 'manual', topic: page.topic, section: id }) }, heading === page.title ? heading : `${page.title}: ${heading}`),
    h('p', {}, ...excerpt(passage, sought))));
  const summary = found.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${found.length} sections` : count(found.length, 'section');
  return [
    h('h1', {}, 'Search'),
    h('p', { role: 'status' }, found.length > 0 ? summary : 'No section has all those words.'),
    h('ul', { class: 'found' }, ...items),
  ];
}
