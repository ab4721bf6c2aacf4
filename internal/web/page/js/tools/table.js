import { h } from '../dom.js';
import { button, fold, labelled, select, stateBox, tickBox } from '../widgets/controls.js';
import { axisChoice, axisText, readAxes, resultChoice, suggestAxis } from './choices.js';
import { tableView } from './export.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Part, Request, Result, Table} from '../types.js' */
/** @import {Option} from '../widgets/controls.js' */
/** @import {Axis} from './choices.js' */
/** @typedef {'rows' | 'cols' | 'pages'} Place */

/** @type {Record<Place, string>} */
const PLACES = { rows: 'Rows', cols: 'Columns', pages: 'Separate tables' };
const PLACE_KEYS = /** @type {Place[]} */ (Object.keys(PLACES));
const SWITCHES = {
  transpose: 'Headings down the side',
  shade: 'Shade the figures',
  colour: 'Colour the headings',
  names: 'Short names as headings',
};
const POINTS = { cheap: 40, costly: 12 };

/**
 * @param {Session} session
 * @returns {Result[]}
 */
function chosenResults(session) {
  const names = session.state.list('table');
  if (!names) return session.ranked.filter((result) => result.inputs.length > 0).slice(0, 1);
  return session.description.results.filter((result) => names.includes(result.name));
}

/**
 * @param {Session} session
 * @returns {Record<Place, Axis[]>}
 */
function chosenAxes(session) {
  const inputs = session.inputsOf(chosenResults(session));
  const [rows, cols, pages] = PLACE_KEYS.map((place) => readAxes(session.state.list(`table.${place}`), inputs));
  const suggestion = rows.length + cols.length === 0 && suggestAxis(inputs, pages);
  return { rows: suggestion ? [suggestion] : rows, cols, pages };
}

/**
 * @param {Session} session
 * @returns {Child[]}
 */
function axisControls(session) {
  const inputs = session.inputsOf(chosenResults(session));
  const axes = chosenAxes(session);
  const all = Object.values(axes).flat();
  /** @type {(place: Place, change: (list: Axis[]) => Axis[]) => void} */
  const edit = (place, change) => {
    const now = chosenAxes(session);
    now[place] = change(now[place]);
    session.state.set(Object.fromEntries(PLACE_KEYS.map((key) => [`table.${key}`, now[key].length > 0 ? now[key].map(axisText) : undefined])));
  };
  const choices = PLACE_KEYS.flatMap((place) => axes[place].map((axis, i) => axisChoice({
    name: `table.${place}.${i}`, label: PLACES[place], axis,
    inputs: inputs.filter((input) => input.name === axis.name || !all.some(({ name }) => name === input.name)),
    onChange: (changed) => edit(place, (list) => list.with(i, changed)),
  }, all.length > 1 && button(`Remove ${session.labelOf(axis.name)}`, () => edit(place, (list) => list.toSpliced(i, 1)), { icon: 'close', kind: 'bare' }))));
  const next = suggestAxis(inputs, all);
  const adders = next && h('div', { class: 'actions full', role: 'group', 'aria-label': 'Add an input', 'data-next': next.name },
    ...PLACE_KEYS.map((place) => button(place === 'pages' ? 'Tables' : PLACES[place], () => edit(place, (list) => [...list, next]), { icon: 'plus', kind: 'quiet', name: `add.${place}` })));
  return [...choices, adders];
}

/**
 * @param {Session} session
 * @returns {Child[]}
 */
function optionControls(session) {
  const { state, description } = session;
  const chosen = chosenResults(session);
  /** @type {(result: Result, included: boolean) => void} */
  const include = (result, included) => {
    const others = chosenResults(session).filter((other) => other !== result);
    state.set({ table: (included ? [...others, result] : others).map(({ name }) => name) });
  };
  /** @type {(key: string, label: string, placeholder: string) => HTMLElement} */
  const box = (key, label, placeholder) => labelled(label, stateBox(state, key, { placeholder }), 'wide');
  return [
    fold('Results to include', h('div', { class: 'ticks' }, ...description.results.map((result) =>
      tickBox(`include.${result.name}`, result.label, chosen.includes(result), (included) => include(result, included))))),
    fold('Layout and colour',
      h('div', { class: 'controls' },
        box('table.caption', 'Caption', 'None'), box('table.places', 'Decimal places', 'As each result has'),
        box('table.wrap', 'Start again after this many values', 'Never')),
      h('div', { class: 'ticks' }, ...Object.entries(SWITCHES).map(([key, label]) =>
        tickBox(`table.${key}`, label, state.get(`table.${key}`) === '1', (on) => state.set({ [`table.${key}`]: on ? '1' : undefined })))),
      h('p', { class: 'footnote' }, 'Colours carry over to wikitext, HTML and Excel.')),
  ];
}

/**
 * @param {Result} result
 * @returns {string} the expression for its cells
 */
function cellOf(result) {
  return (result.random && result.measure) || result.name;
}

/**
 * @param {Session} session
 * @returns {{key: string, label: string, expression: string}[]} the ways to sort the rows by a result
 */
function orders(session) {
  return session.description.results.filter((result) => result.inputs.length > 0 && (result.measure || !result.random)).flatMap((result) => [
    { key: `-${result.name}`, label: `${result.label}, highest first`, expression: `-(${cellOf(result)})` },
    { key: result.name, label: `${result.label}, lowest first`, expression: `(${cellOf(result)})` },
  ]);
}

/**
 * @param {Session} session
 * @returns {HTMLElement}
 */
function selectionControls(session) {
  const { state } = session;
  /** @type {Option[]} */
  const options = [['', 'As they come'], ...orders(session).map(({ key, label }) => /** @type {Option} */ ([key, label]))];
  const example = chosenResults(session)[0];
  return fold('Filter and sort',
    h('div', { class: 'controls' },
      labelled('Sort the rows', select('table.sort', options, state.get('table.sort') ?? '', (key) => state.set({ 'table.sort': key || undefined })), 'wide'),
      labelled('Only rows where', stateBox(state, 'table.where', { placeholder: example && `${cellOf(example)} > 0` }), 'wide'),
      labelled('Only the first', stateBox(state, 'table.top', { placeholder: 'How many', inputmode: 'numeric' }), 'third')),
    h('div', { class: 'ticks' }, tickBox('table.going', 'Go on past cells that fail', state.get('table.going') === '1',
      (on) => state.set({ 'table.going': on ? '1' : undefined }))));
}

/**
 * Reads a table's question from the state.
 * @param {Session} session
 * @returns {{controls: Child[], request: Request | string, about: Result[]}}
 */
export function poseTable(session) {
  const { state } = session;
  /** @param {keyof typeof SWITCHES} key */
  const isOn = (key) => state.get(`table.${key}`) === '1';
  const about = chosenResults(session);
  const { rows, cols, pages } = chosenAxes(session);
  const where = state.list('table.where');
  const order = orders(session).find(({ key }) => key === state.get('table.sort'));
  const request = rows.length + cols.length + pages.length === 0 ? 'Include a result that depends on an input.' : session.request('table', {
    results: about.map(cellOf),
    where, sort: order && [order.expression], top: state.whole('table.top'), keep_going: state.get('table.going') === '1',
    rows: rows.map(axisText), columns: cols.map(axisText), pages: pages.map(axisText),
    points: POINTS[session.isCostly(about) ? 'costly' : 'cheap'],
    caption: state.get('table.caption'), names: isOn('names'), places: state.whole('table.places'),
    transpose: isOn('transpose'), wrap: state.whole('table.wrap'), colour: isOn('colour'), shade: isOn('shade'),
  }, where || order ? undefined : about);
  const lone = about.length === 1 && resultChoice(session, 'table', 'Result', session.ranked.filter((result) => result.inputs.length > 0 || result === about[0]));
  return { controls: [lone, ...axisControls(session), h('div', { class: 'full folds' }, selectionControls(session), ...optionControls(session))], request, about };
}

/**
 * Results over any inputs, as rows, columns and separate tables.
 * @param {Session} session
 * @returns {Part}
 */
export function tableTool(session) {
  return tool(session, () => poseTable(session), (/** @type {Table} */ table, request) => tableView(session, table, request));
}
