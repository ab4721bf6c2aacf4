import { ACCURACIES, inWords } from '../calculator/figure.js';
import { h } from '../dom.js';
import { button, fold, labelled, select, stateBox, typedNumber } from '../widgets/controls.js';
import { whenCurrent } from '../widgets/freshness.js';
import { count, footnotes, notice } from '../widgets/notices.js';
import { axisChoice, axisText, chosenResult, readAxes, resultChoice, suggestAxis } from './choices.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Part, Result} from '../types.js' */
/** @import {Axis} from './choices.js' */
/**
 * @typedef {{name: string, from: string, to: string, at_start: boolean, at_end: boolean}} Stretch
 * @typedef {{inputs: Stretch[], objective?: string, undecided?: boolean}} Solution
 * @typedef {{solutions: Solution[], more: number, accuracy: string, values: Record<string, string>, reached?: Record<string, string>, notes?: string[]}} Solutions
 */

/** @type {[key: string, label: string][]} */
const RELATIONS = [['least', 'at least'], ['most', 'at most'], ['exactly', 'exactly']];

/**
 * @param {Session} session
 * @returns {{candidates: Result[], result: Result, axes: Axis[]}}
 */
function chosen(session) {
  const candidates = session.ranked.filter((result) => result.measure && result.inputs.length > 0);
  const result = chosenResult(session, 'need', candidates);
  const inputs = session.inputsOf([result]);
  const axes = readAxes(session.state.list('need.for'), inputs);
  return { candidates, result, axes: axes.length > 0 ? axes : [suggestAxis(inputs) ?? { name: inputs[0].name, values: '' }] };
}

/**
 * @param {Session} session
 * @returns {Child[]}
 */
function unknownControls(session) {
  const { result, axes } = chosen(session);
  const inputs = session.inputsOf([result]);
  /** @param {(list: Axis[]) => Axis[]} change */
  const edit = (change) => session.state.set({ 'need.for': change(chosen(session).axes).map(axisText) });
  const next = suggestAxis(inputs, axes);
  return [
    ...axes.map((axis, i) => axisChoice({
      name: `need.for.${i}`, label: i === 0 ? 'By changing' : 'And', axis,
      inputs: inputs.filter((input) => input.name === axis.name || !axes.some(({ name }) => name === input.name)),
      onChange: (changed) => edit((list) => list.with(i, changed)),
    }, axes.length > 1 && button(`Remove ${session.labelOf(axis.name)}`, () => edit((list) => list.toSpliced(i, 1)), { icon: 'close', kind: 'bare' }))),
    next && h('div', { class: 'actions full', 'data-next': next.name },
      button('Change another input too', () => edit((list) => [...list, next]), { icon: 'plus', kind: 'quiet' })),
  ];
}

/**
 * @param {Session} session
 * @param {Stretch} stretch
 * @param {boolean} isBest it is one best value, not a stretch that may run to an end
 * @returns {string}
 */
function stretchText(session, { name, from, to, at_start: atStart, at_end: atEnd }, isBest) {
  const input = session.description.inputs.find((other) => other.name === name);
  if (from === to || isBest) return inWords(from);
  if (atStart && atEnd && input?.control !== 'number') return input?.control === 'range' ? `${from} to ${to}` : 'Any';
  if (input?.choices) return input.choices.slice(input.choices.indexOf(from), input.choices.indexOf(to) + 1).join(', ');
  // Only the input's own limits justify "or more": a narrower search says nothing of what lies beyond it.
  if (to === input?.max) return `${from} or more`;
  if (from === input?.min) return `${to} or less`;
  return `${from} to ${to}`;
}

/**
 * @param {Session} session
 * @param {Solution} solution
 * @param {number} index
 * @returns {HTMLElement}
 */
function solutionView(session, { inputs, objective, undecided }, index) {
  // The end that does not merely touch the limit is the one that was asked for.
  const values = inputs.map(({ name, from, to, at_start: atStart, at_end: atEnd }) => [name, atStart && !atEnd ? to : from]);
  return h('li', { class: 'solution' },
    ...inputs.map((stretch) => h('div', {}, h('span', { class: 'tile-label' }, session.labelOf(stretch.name)),
      h('span', { class: 'value' }, stretchText(session, stretch, objective !== undefined)))),
    objective && h('div', {}, h('span', { class: 'tile-label' }, 'Cost'), h('span', { class: 'value' }, objective)),
    undecided && h('span', { class: 'badge' }, 'Too close to tell'),
    whenCurrent(button('Use this', () => session.setInputs(Object.fromEntries(values)), { name: `use.${index}` }), false));
}

/**
 * Finds the inputs that bring a result to a target.
 * @param {Session} session
 * @returns {Part}
 */
export function needTool(session) {
  const { state } = session;

  function pose() {
    const { candidates, result, axes } = chosen(session);
    const [relation] = RELATIONS.find(([key]) => key === state.get('need.is')) ?? RELATIONS[0];
    const target = typedNumber(state.get('need.target') ?? '');
    const total = axes.map(({ name }) => name).join(' + ');
    const also = state.get('need.also');
    const controls = [
      resultChoice(session, 'need', result.random ? 'I want, on average' : 'I want', candidates),
      h('div', { class: 'pair' },
        labelled('To be', select('need.is', RELATIONS, relation, (key) => state.set({ 'need.is': key }))),
        labelled(result.percent ? 'Target (%)' : 'Target', stateBox(state, 'need.target', { placeholder: 'A number' }))),
      ...unknownControls(session),
      axes.length > 1 && labelled('At the least cost, counted as', stateBox(state, 'need.cost', { class: 'code', placeholder: total }), 'full'),
      h('div', { class: 'full folds' }, fold('A further condition',
        labelled('This must hold too', stateBox(state, 'need.also', { class: 'code', placeholder: `${axes[0].name} <= 20` }), 'full'))),
    ];
    const request = target === undefined ? 'Type the figure that you are after.' : session.request('solve', {
      goal: { result: result.name, is: relation, target },
      condition: also,
      for: axes.map(axisText),
      costly: session.isCostly([result]),
      objective: axes.length > 1 ? state.get('need.cost') ?? total : undefined,
    });
    return { controls, request, about: [result] };
  }

  return tool(session, pose, (/** @type {Solutions} */ { solutions, more, accuracy, values, reached = {}, notes = [] }) => [
    solutions.length === 0 && notice('info', h('p', {}, h('strong', {}, 'None of these values gets there.'), ' Try another input, or change two at once.')),
    h('ul', { class: 'solutions' }, ...solutions.map((solution, i) => solutionView(session, solution, i))),
    footnotes([
      ...Object.entries(reached).map(([name, furthest]) =>
        `${session.labelOf(name)} was tried at ${values[name]}, and then at round values as far as ${furthest}; to try others, type them under Values`),
      more > 0 && `and ${count(more, 'other')}`,
      (accuracy === 'float' || accuracy === 'sampled') && `this rests on ${ACCURACIES[accuracy].toLowerCase()} figures`,
      ...notes,
    ]),
  ]);
}
