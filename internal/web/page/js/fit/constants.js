import { h, patch } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { sourceNamed } from '../source.js';
import { button, labelled, select, stateBox, textBox } from '../widgets/controls.js';
import { footnotes, notice } from '../widgets/notices.js';
import { pasteBox, reading, readingOptions } from '../widgets/paste.js';
import { leftOutView, shareText, typosView } from './finding.js';
import { Outcome } from './outcome.js';

/** @import {Child} from '../dom.js' */
/** @import {App} from '../types.js' */
/** @import {Typo} from './finding.js' */
/** @import {Fitter} from './fit.js' */
/**
 * @typedef {{from: string, to: string}} Range
 * @typedef {object} Constants
 * @property {boolean} fits
 * @property {{name: string, ranges: Range[] | null, simplest: string}[]} unknowns
 * @property {number} rows
 * @property {number} left_out
 * @property {{line: number, column: string, text: string}[]} [skipped]
 * @property {number} matched
 * @property {Typo[] | null} typos
 * @property {number} [ties]
 * @property {string} rounding
 * @property {boolean} [rounding_matters]
 * @property {boolean} finished
 * @property {boolean} complete
 * @property {string} [reach]
 * @property {string[]} notes
 */

const EXAMPLE = {
  text: 'input armour: 0..1000 = 0\nlimit = 100\nhalf = 50\nshow blocked = floor(limit * armour / (armour + half))\n',
  readings: `armour,blocked\n${[5, 10, 20, 35, 50, 75, 110, 160, 250, 400].map((armour) => `${armour},${Math.floor(95 * armour / (armour + 60))}\n`).join('')}`,
  'fit.for': 'limit\nhalf',
};

/**
 * @param {Range} range
 * @returns {string}
 */
function rangeText({ from, to }) {
  if (from === to) return from || 'anything';
  if (from === '') return `at most ${to}`;
  return to === '' ? `at least ${from}` : `${from} to ${to}`;
}

/**
 * @param {Constants} found
 * @returns {Child[]}
 */
function constantsView(found) {
  const { fits, unknowns, typos, ties, rounding, rounding_matters: roundingMatters = false, finished, complete, reach, notes } = found;
  const share = `${shareText(found)}${ties ? ', if the game computes in floating point' : ''}`;
  const tiles = unknowns.map(({ name, ranges, simplest }) => h('li', { class: 'solution' },
    h('div', {}, h('span', { class: 'tile-label' }, name), h('span', { class: 'value' }, simplest)),
    fits && h('div', {}, h('span', { class: 'tile-label' }, 'The readings allow'), h('span', {}, (ranges ?? []).map(rangeText).join(', or ')))));
  return [
    leftOutView(found),
    fits
      ? notice('good', h('p', {}, h('strong', {}, 'These are the simplest values that fit.'), ` They give ${share}.`))
      : notice('trouble', h('p', {}, h('strong', {}, 'No values were found that fit.'), ` These come nearest, and give ${share}.`)),
    h('ul', { class: 'solutions' }, ...tiles),
    typosView(typos ?? []),
    footnotes([
      fits && unknowns.length > 1 && 'each range holds for some values of the other unknowns, not for all',
      fits && roundingMatters && `the readings are taken to be rounded with \`${rounding}\``,
      !finished && 'the time ran out, so other values may fit too',
      finished && !complete && 'the search could not rule out every other value, so it may have missed some that fit',
      complete && `it is proved that ${fits ? 'no other values fit as well' : 'none fit'}${reach ? `, from -${reach} to ${reach}` : ''}`,
      ...notes,
    ]),
  ];
}

/**
 * Finds the constants of a model whose shape is known.
 * @param {App} app
 * @param {() => void} refresh
 * @returns {Fitter}
 */
export function constantsFitter(app, refresh) {
  const { state, catalog } = app;
  /** @type {Latest<Constants>} */
  const search = new Latest(app.engine, refresh);
  const outcome = new Outcome();
  const rules = pasteBox(app, 'text', 'Its rules, with a guess for each unknown', 'input level: 1..99 = 1\nrate = 2\nshow damage = floor(rate * level)');
  const unknowns = textBox('fit.for', state.list('fit.for')?.join(', ') ?? '', (names) => state.set({ 'fit.for': names.match(/[^\s,]+/g) ?? undefined }), {
    class: 'code', placeholder: 'Every input without a column',
  });
  const readings = pasteBox(app, 'readings', 'Your readings, under the model’s names', 'level, damage\n1, 2\n2, 5\n3, 7',
    button('Try an example', () => state.go({ view: 'fit', 'fit.kind': 'constants', ...EXAMPLE }), { kind: 'quiet' }));
  const [which, details] = [h('div', { class: 'controls' }), h('div', { class: 'controls' })];

  function update() {
    const [name, text, table] = ['model', 'text', 'readings'].map((key) => state.get(key));
    /** @type {[string, string][]} */
    const models = catalog.models.map((entry) => [entry.name, entry.label || entry.name]);
    patch(which, labelled('Model', select('model', [['', 'My own'], ...models], name ?? '', (chosen) => state.set({ model: chosen || undefined })), 'full'));
    rules.hidden = name !== undefined;
    patch(details,
      labelled('Column of the readings', stateBox(state, 'fit.target', { placeholder: 'The last one' }), 'third'),
      labelled('Result that it shows', stateBox(state, 'fit.result', { class: 'code', placeholder: 'That of its name' }), 'third'),
      h('div', { class: 'full folds' }, readingOptions(state)));
    const ready = Boolean(table) && (name ?? text) !== undefined;
    search.want(ready ? {
      op: 'constants', model: name === undefined ? { name: 'untitled', text } : sourceNamed(app, name), readings: table, reading: reading(state),
      target: state.get('fit.target'), result: state.get('fit.result'), unknowns: state.list('fit.for'),
    } : null, true);
    if (ready) outcome.follow(search, 'Trying values. This can take 20 seconds.', constantsView);
    else outcome.prompt('If you know the shape of a formula but not its numbers, give a model and some readings. The values that they allow will appear here.');
  }

  return {
    lead: 'Know the formula, but not its numbers? Readings from the game pin them down.',
    form: [which, rules, readings, h('div', { class: 'controls' }, labelled('Unknowns', unknowns, 'full')), details],
    outcome: outcome.element, update, rest: () => search.want(null),
  };
}
