import { h, patch } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { button, labelled, select, tickBox } from '../widgets/controls.js';
import { count } from '../widgets/notices.js';
import { pasteBox, reading, readingOptions } from '../widgets/paste.js';
import { widthOf } from '../widgets/picture.js';
import { findingView } from './finding.js';
import { Outcome } from './outcome.js';

/** @import {Child} from '../dom.js' */
/** @import {App, Failure} from '../types.js' */
/** @import {Finding} from './finding.js' */
/** @import {Fitter} from './fit.js' */
/** @typedef {{headings: string[], target: string, inputs: string[], rows: number, failure?: Failure}} Columns */

// Made from floor(level * (level + 12) / 4) + 5, with two digits swapped at level 9.
const MANA = [8, 12, 16, 21, 26, 32, 38, 45, 25, 60, 68, 77, 86, 96, 106, 117, 128, 140, 152, 165];
const EXAMPLE = `level,mana\n${MANA.map((mana, i) => `${i + 1},${mana}\n`).join('')}`;

/**
 * Finds the formula behind some readings.
 * @param {App} app
 * @param {() => void} refresh
 * @returns {Fitter}
 */
export function formulaFitter(app, refresh) {
  const { state, engine } = app;
  /** @type {Latest<Columns>} */
  const columns = new Latest(engine, refresh);
  /** @type {Latest<Finding>} */
  const search = new Latest(engine, refresh);
  const paste = pasteBox(app, 'readings', 'Your readings, under a row of headings', 'Level, Damage\n1, 12\n2, 15\n3, 19',
    button('Try an example', () => state.go({ view: 'fit', readings: EXAMPLE }), { kind: 'quiet' }));
  const choices = h('div', { class: 'controls' });
  const outcome = new Outcome();
  let width = 0;

  /**
   * @param {Columns} found
   * @returns {Child[]}
   */
  function columnControls({ headings, target, inputs, rows }) {
    /** @type {(heading: string, included: boolean) => void} */
    const include = (heading, included) => {
      const chosen = included ? [...inputs, heading] : inputs.filter((input) => input !== heading);
      state.set({ 'fit.target': target, 'fit.inputs': chosen.length > 0 ? chosen : undefined });
    };
    return [
      labelled(rows > 0 ? `From ${count(rows, 'reading')}, find a formula for` : 'Find a formula for',
        select('fit.target', headings.map((heading) => [heading, heading]), target, (heading) => state.set({ 'fit.target': heading, 'fit.inputs': undefined })), 'full'),
      headings.length > 2 && h('fieldset', { class: 'full' }, h('legend', {}, 'In terms of'), ...headings.filter((heading) => heading !== target)
        .map((heading) => tickBox(`fit.input.${heading}`, heading, inputs.includes(heading), (included) => include(heading, included)))),
    ];
  }

  function update() {
    const readings = state.get('readings') || undefined;
    // A column chosen for earlier readings may not be in these.
    const known = (/** @type {string | undefined} */ heading) => heading !== undefined && (columns.reply?.result?.headings.includes(heading) ?? true);
    const [target] = [state.get('fit.target')].filter(known);
    const question = { readings, reading: reading(state), target, inputs: state.list('fit.inputs')?.filter(known) };
    columns.want(readings === undefined ? null : { op: 'columns', ...question });
    const found = readings === undefined ? undefined : columns.reply?.result;
    const failure = columns.reply?.failure ?? found?.failure;
    width ||= widthOf(outcome.element); // once, so that turning a phone does not start the search again
    search.want(found && !failure && !columns.busy ? { op: 'fit', ...question, width } : null, true);
    patch(choices, ...(found ? columnControls(found) : []), h('div', { class: 'full folds' }, readingOptions(state)));

    const searching = 'Searching, from simple formulas to intricate ones. This can take 20 seconds.';
    if (readings === undefined) outcome.prompt('The formula will appear here, drawn against your readings. Twenty or more, spread over the whole range, work best.');
    else if (columns.busy) outcome.wait(searching);
    else if (failure) outcome.fail(failure);
    else outcome.follow(search, searching, (finding) => findingView(state, finding));
  }

  return {
    lead: 'Paste what the game showed you, and get the exact formula behind it, roundings and all.',
    form: [paste, choices], outcome: outcome.element, update, rest: () => [columns, search].forEach((lane) => lane.want(null)),
  };
}
