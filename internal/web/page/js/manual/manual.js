import { h, icon, replace } from '../dom.js';
import { linkTo } from '../link.js';
import { colour, tokenizer } from '../playground/highlight.js';
import { stateBox } from '../widgets/controls.js';
import { notice, waiting } from '../widgets/notices.js';
import { manualPages } from './book.js';
import { searchResults } from './search.js';

/** @import {Child} from '../dom.js' */
/** @import {App, Part} from '../types.js' */
/** @import {Page} from './book.js' */

const CONTENTS = 'contents';

/**
 * @param {string} place a topic, perhaps with `#` and a section
 * @returns {string} its address
 */
export function linkToManual(place) {
  const [topic, section] = place.split('#');
  return linkTo({ view: 'manual', topic, ...(section && { section }) });
}

/**
 * @param {Page} page
 * @param {string[]} keywords
 * @returns {Child[]} a copy, with its models in colour, and with what may scroll sideways in reach of the keyboard
 */
function pageContent({ body }, keywords) {
  const copy = document.importNode(body, true);
  const tokens = tokenizer(keywords);
  for (const code of copy.querySelectorAll('code.language-savant')) {
    code.replaceChildren(...tokens(code.textContent ?? '').map((token) => colour(token)));
    code.className = 'coloured';
  }
  for (const wide of copy.querySelectorAll('pre, table')) wide.setAttribute('tabindex', '0');
  for (const link of copy.querySelectorAll('a:not([href^="#"])')) link.setAttribute('rel', 'noreferrer');
  return [...copy.childNodes];
}

/**
 * Lists the pages under the headings and in the order of the manual's first page, with the sections of the one that is open.
 * @param {Map<string, Page>} pages
 * @param {Page} open
 * @returns {Child[]}
 */
function contentsList(pages, open) {
  /** @type {(page: Page, title?: string) => HTMLElement} */
  const item = (page, title = page.title) => {
    const sections = page === open && page.topic !== CONTENTS ? [...page.body.querySelectorAll('h2')] : [];
    return h('li', {}, h('a', { href: linkToManual(page.topic), 'aria-current': page === open && 'page' }, title),
      sections.length > 0 && h('ul', {}, ...sections.map(({ id, textContent }) => h('li', {}, h('a', { href: linkToManual(`${page.topic}#${id}`) }, textContent)))));
  };
  const first = /** @type {Page} */ (pages.get(CONTENTS));
  const parts = [h('ul', {}, item(first, 'Overview'))];
  const listed = new Set([first]);
  let heading = '';
  for (const element of first.body.querySelectorAll('h2, a')) {
    if (element.matches('h2')) heading = element.textContent ?? '';
    const page = pages.get(new URLSearchParams(element.getAttribute('href') ?? '').get('topic') ?? '');
    if (!page || listed.has(page)) continue;
    listed.add(page);
    if (heading) parts.push(h('ul', { 'aria-label': heading }));
    heading = '';
    parts.at(-1)?.append(item(page));
  }
  return parts.flatMap((list) => [list.ariaLabel && h('h2', {}, list.ariaLabel), list]);
}

/**
 * One page of the manual, beside its contents and a search.
 * @param {App} app
 * @returns {Part}
 */
export function manualView({ state, catalog }) {
  const article = h('article', { tabindex: -1 }, waiting('Opening the manual…'));
  const list = h('nav', { 'aria-label': 'The manual' });
  const contents = h('details', { open: matchMedia('(width >= 900px)').matches }, h('summary', {}, icon('chevron'), 'Contents'), list);
  const search = stateBox(state, 'search', { 'aria-label': 'Search the manual', placeholder: 'Search the manual', enterkeyhint: 'search' });
  const element = h('div', { class: 'page manual' }, h('div', { class: 'finder' }, search, contents), article);
  /** @type {Map<string, Page> | undefined} */
  let pages;
  /** @type {string | undefined} */
  let shownFor;

  function update() {
    const query = state.get('search') ?? '';
    if (!pages || query === shownFor) return;
    shownFor = query;
    const asked = pages.get(state.get('topic') ?? CONTENTS);
    const page = asked ?? /** @type {Page} */ (pages.get(CONTENTS));
    document.title = `${page.title} · Savant`;
    replace(list, ...contentsList(pages, page));
    if (query) replace(article, ...searchResults([...pages.values()], query));
    else replace(article, !asked && notice('info', h('p', {}, 'The manual has no such page. Here is its first.')), ...pageContent(page, catalog.keywords));
  }

  /** Moves the reader, and a screen reader, to the section that the address names. */
  function arrive() {
    const section = article.querySelector(`[id="${CSS.escape(state.get('section') ?? '')}"]`);
    const start = section instanceof HTMLElement ? section : article;
    start.tabIndex = -1;
    if (document.activeElement !== search) start.focus({ preventScroll: true });
    section?.scrollIntoView();
  }

  manualPages().then((loaded) => {
    if (!element.isConnected) return;
    pages = loaded;
    update();
    arrive();
  }, () => replace(article, notice('trouble', h('p', {}, 'The manual could not be loaded. Check your connection, and reload the page.'))));
  return { element, update };
}
