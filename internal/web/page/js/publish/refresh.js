import { h } from '../dom.js';
import { sourceNamed } from '../source.js';
import { tool } from '../tools/tool.js';
import { button, labelled, select } from '../widgets/controls.js';
import { download } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { count, footnotes, notice } from '../widgets/notices.js';
import { pasteBox } from '../widgets/paste.js';
import { copyable, MARKUPS } from './output.js';

/** @import {Child} from '../dom.js' */
/** @import {Part, Source} from '../types.js' */
/** @import {Desk} from './publish.js' */
/**
 * @typedef {{line: number, command: string, before: string, after: string}} Change
 * @typedef {{text: string, markers: number, stale: Change[], notes: string[]}} Refreshed
 */

/**
 * @param {Change} change
 * @returns {HTMLElement}
 */
function changeView({ line, command, before, after }) {
  const isShort = !`${before}${after}`.includes('\n');
  return h('li', {}, h('span', { class: 'note' }, `Line ${line}`), h('code', {}, command),
    isShort && h('span', {}, before && h('del', {}, before), h('span', { class: 'unseen' }, ' becomes '), h('ins', {}, after)));
}

/**
 * @param {Refreshed} page
 * @returns {Child[]}
 */
function refreshedView({ text, markers, stale, notes }) {
  if (markers === 0) return [notice('info', h('p', {}, h('strong', {}, 'This page has no marker. '), 'Copy one into it from Table, Figure or Formula.'))];
  if (stale.length === 0) return [notice('good', h('p', {}, h('strong', {}, 'This page is up to date. '), `It has ${count(markers, 'marker')}.`)), footnotes(notes)];
  const saver = whenCurrent(button('Download', () => download('refreshed.txt', text), { icon: 'download', name: 'refreshed.save' }));
  return [
    notice('good', h('p', {}, h('strong', {}, `${stale.length} of ${count(markers, 'marker')} refreshed. `), 'Nothing else has changed. Put this text in place of your page’s.')),
    copyable('refreshed', 'The refreshed page', text, 7, saver),
    h('ul', { class: 'changes', 'aria-label': 'Changes' }, ...stale.map(changeView)),
    footnotes(notes),
  ];
}

/**
 * Brings the markers of a pasted page up to date.
 * @param {Desk} desk
 * @returns {Part}
 */
export function refreshPanel({ session, choices, title, modelName }) {
  const paste = pasteBox({ state: choices, engine: session.engine }, 'stale', 'Paste or drop the source of a page that has markers', 'Wikitext, Markdown or HTML');

  function pose() {
    const page = choices.get('stale');
    const markup = choices.get('stale.markup') ?? '';
    const names = [/** @type {Source} */ (session.described.model).name, title, modelName];
    const others = session.catalog.models.map(({ name }) => sourceNamed(session, name));
    return {
      about: [],
      controls: [labelled('It is written in', select('stale.markup', [['', 'Work it out'], ...MARKUPS], markup, (chosen) => choices.set({ 'stale.markup': chosen })), 'wide')],
      request: page === undefined
        ? 'Each marked figure, table and formula is worked out again from these rules. The rest of the page stays as it is.'
        : session.request('sync', { page, markup, names, others }, []),
    };
  }

  const part = tool(session, pose, refreshedView);
  part.element.prepend(paste);
  return part;
}
