import { figureCaption, figureValue, inexactness, inWords } from '../calculator/figure.js';
import { PREFIXES } from '../calculator/session.js';
import { h, patch } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { button } from '../widgets/controls.js';
import { markFreshness } from '../widgets/freshness.js';
import { scrolling } from '../widgets/sheet.js';

/** @import {Figures, Shown} from '../calculator/figures.js' */
/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Part, Result} from '../types.js' */

/**
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 * @returns {HTMLElement}
 */
function table(headings, rows) {
  const head = h('tr', {}, ...headings.map((heading, i) => h('th', { scope: 'col', class: i === 0 && 'words' }, heading)));
  return scrolling(`${headings[0]}s of both set-ups`, h('table', { class: 'comparison' }, h('thead', {}, head), h('tbody', {}, ...rows)));
}

/**
 * @param {Shown} shown
 * @returns {HTMLElement}
 */
function figureCell(shown) {
  const hasCaption = shown.freshness === 'stopped' || inexactness(shown.figure) !== '';
  return markFreshness(h('td', {}, figureValue(shown.figure), hasCaption && figureCaption(shown, inexactness)), shown.freshness);
}

/**
 * Two set-ups side by side.
 * @param {Session} session
 * @returns {Part}
 */
export function compareTool(session) {
  const { state, figures: { a, b } } = session;
  const element = h('div', { class: 'tool' });
  /** @type {Latest<{differences: Record<string, string>, unclear: string[]}>} */
  const differences = new Latest(session.engine, session.refresh);

  function begin() {
    const copied = Object.entries(session.values('a')).map(([name, value]) => [PREFIXES.b + name, value]);
    state.set({ ...state.removing(PREFIXES.b), ...Object.fromEntries(copied), compare: 'b' });
  }

  /** @param {Result} result */
  function change(result) {
    const [from, to] = [a.of(result), b.of(result)].map(({ figure, freshness }) => (freshness === 'current' ? figure : undefined));
    if (!from?.number || !to?.number) return [];
    const inexact = from.accuracy !== 'exact' || to.accuracy !== 'exact';
    return [{ result: result.name, from: from.number, to: to.number, inexact, margin: (from.margin ?? 0) + (to.margin ?? 0) }];
  }

  /**
   * @param {Result} result
   * @returns {HTMLElement} which is empty unless both figures are current
   */
  function changeCell(result) {
    const [asked] = change(result);
    const answered = /** @type {object[]} */ (differences.answered?.changes ?? []);
    const found = differences.reply?.result;
    if (!asked) return h('td');
    if (!found || !answered.some((other) => JSON.stringify(other) === JSON.stringify(asked))) return markFreshness(h('td'), differences.freshness);
    if (found.unclear.includes(result.name)) return h('td', { class: 'unclear' }, 'Too close to tell');
    const text = found.differences[result.name];
    if (text === '') return h('td', {}, 'Same');
    return h('td', { class: 'differs' }, asked.inexact ? `≈ ${text}` : text);
  }

  /** @param {Result} result */
  function resultRow(result) {
    const sides = [a.of(result), b.of(result)];
    return h('tr', { 'data-result': result.name },
      h('th', { scope: 'row', class: 'words' }, result.label + (sides[0].figure?.average ? ', on average' : '')),
      ...sides.map(figureCell), changeCell(result));
  }

  /**
   * @param {Figures} figures
   * @param {string} name
   * @returns {string} as it was typed, if the engine has not taken it
   */
  function inputValue(figures, name) {
    const typed = state.get(PREFIXES[figures.side] + name);
    return (figures.failure || !figures.settled ? typed : undefined) ?? figures.inputs.get(name) ?? '';
  }

  /** @returns {Child[]} */
  function comparison() {
    const { inputs, results } = session.description;
    differences.want(session.request('differences', { changes: results.flatMap(change) }, []));
    const changed = inputs.filter(({ name }) => b.inputs.has(name) && inputValue(a, name) !== inputValue(b, name));
    const stop = () => state.setUndoably({ ...state.removing(PREFIXES.b), compare: undefined }, 'Set-up B is put away.');
    return [
      h('div', { class: 'actions spread' },
        h('p', { class: 'lead' }, `The inputs now change set-up ${session.side.toUpperCase()}.${changed.length > 0 ? '' : ' So far, the two are the same.'}`),
        button('Stop comparing', stop, { name: 'comparing' })),
      changed.length > 0 && table(['Input', 'A', 'B'], changed.map(({ name, label }) => h('tr', {},
        h('th', { scope: 'row', class: 'words' }, label), ...[a, b].map((figures) => h('td', {}, inWords(inputValue(figures, name))))))),
      table(['Result', 'A', 'B', 'Change'], results.map(resultRow)),
    ];
  }

  function update() {
    if (session.comparing) {
      patch(element, ...comparison());
      return;
    }
    patch(element, h('div', { class: 'empty' },
      h('p', {}, 'Keep this set-up as A, and try changes on a copy of it, B. Results and charts then show both.'),
      button('Start comparing', begin, { kind: 'primary', name: 'comparing' })));
  }
  return { element, update, rest: () => differences.want(null) };
}
