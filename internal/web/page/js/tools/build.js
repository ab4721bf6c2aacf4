import { inWords } from '../calculator/figure.js';
import { h } from '../dom.js';
import { button, fold, labelled, segments, select, stateBox, tickBox, typedNumber } from '../widgets/controls.js';
import { whenCurrent } from '../widgets/freshness.js';
import { footnotes, notice } from '../widgets/notices.js';
import { pictureView, widthOf } from '../widgets/picture.js';
import { answer } from './answer.js';
import { chosenResult, resultChoice } from './choices.js';
import { saveChartButton } from './distribution.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Input, Part, Picture, Result} from '../types.js' */
/**
 * @typedef {{inputs: Record<string, string>, result: string, limited?: string, undecided?: boolean}} Build
 * @typedef {{builds: Build[], proved: boolean, notes: string[]}} Builds
 * @typedef {{picture?: Picture, notes: string[]}} Frontier
 * @typedef {{result: string, is: string, target: string}} Goal
 * @typedef {{result: string, minimize: boolean, for: string[], goal?: Goal, condition?: string}} Question
 */

const BUILDS_SHOWN = 5;

/**
 * @param {Input[]} inputs
 * @returns {Input[]} those whose values can be listed
 */
export function searchable(inputs) {
  return inputs.filter((input) => ['choice', 'switch', 'range'].includes(input.control));
}

/**
 * Reads the question from the state. Where a model has several choices, those are the build, and its numbers start locked.
 * @param {Session} session
 * @returns {{candidates: Result[], result: Result, limited: Result | undefined, inputs: Input[], question: Question}}
 */
function chosen(session) {
  const { state } = session;
  const candidates = session.description.results.filter((result) => result.measure && result.inputs.length > 0);
  // A model tends to end with what it is all for.
  const result = chosenResult(session, 'build', [...session.pinned.filter((other) => candidates.includes(other)).reverse(), ...candidates]);
  const limited = candidates.find((other) => other !== result && other.name === state.get('build.limit'));
  const inputs = searchable(session.inputsOf(limited ? [result, limited] : [result]));
  const hasSlots = inputs.filter((input) => input.control === 'choice').length > 1;
  const isLockedAtFirst = (/** @type {Input} */ input) => input.folded || input.follows.length > 0 || (hasSlots && input.control !== 'choice');
  const isFree = (/** @type {Input} */ input) => (state.get(`build.lock.${input.name}`) ?? (isLockedAtFirst(input) ? '1' : '0')) === '0';
  const question = {
    result: result.name,
    minimize: state.get('build.aim') === 'least',
    for: inputs.filter(isFree).map((input) => input.name),
    goal: limited && { result: limited.name, is: state.get('build.is') === 'least' ? 'least' : 'most', target: typedNumber(state.get('build.target') ?? '') ?? '' },
    condition: state.get('build.also'),
  };
  return { candidates, result, limited, inputs, question };
}

/**
 * @param {Session} session
 * @returns {Child[]}
 */
function controlsOf(session) {
  const { state } = session;
  const { candidates, result, limited, inputs, question } = chosen(session);
  const others = candidates.filter((other) => other !== result);
  /** @type {(results: Result[]) => [string, string][]} */
  const options = (results) => results.map(({ name, label }) => [name, label]);
  return [
    resultChoice(session, 'build', result.random ? 'Best, on average, for' : 'Best for', [result, ...others]),
    segments('build.aim', 'Which is better', [['most', 'Highest'], ['least', 'Lowest']], question.minimize ? 'least' : 'most', (aim) => state.set({ 'build.aim': aim })),
    others.length > 0 && labelled('With a limit on', select('build.limit', [['', 'Nothing'], ...options(others)], limited?.name ?? '',
      (name) => state.set({ 'build.limit': name || undefined })), 'wide'),
    limited && h('div', { class: 'pair' },
      labelled('To be', select('build.is', [['most', 'at most'], ['least', 'at least']], question.goal?.is ?? '', (is) => state.set({ 'build.is': is }))),
      labelled(limited.percent ? 'Limit (%)' : 'Limit', stateBox(state, 'build.target', { placeholder: 'Any' }))),
    h('div', { class: 'full folds' },
      fold('Inputs to lock', h('p', { class: 'footnote' }, 'A locked input keeps the value that it has now. The others are chosen for you.'),
        h('div', { class: 'ticks' }, ...inputs.map(({ name, label }) =>
          tickBox(`build.lock.${name}`, label, !question.for.includes(name), (locked) => state.set({ [`build.lock.${name}`]: locked ? '1' : '0' }))))),
      fold('A further condition', labelled('This must hold too', stateBox(state, 'build.also', { class: 'code', placeholder: 'ring1 != ring2' }), 'full'))),
  ];
}

/**
 * @param {Session} session
 * @param {Question} question
 * @param {Build[]} builds
 * @param {number} index the first has all its inputs, and the others those in which they differ from it
 * @returns {HTMLElement}
 */
function buildView(session, question, builds, index) {
  const { inputs, result, limited, undecided } = builds[index];
  const labelOf = (/** @type {string | undefined} */ name) => session.description.results.find((other) => other.name === name)?.label ?? name;
  const figure = (/** @type {string | undefined} */ name, /** @type {string} */ text) =>
    h('div', {}, h('span', { class: 'tile-label' }, labelOf(name)), h('span', { class: 'value' }, text));
  const names = question.for.filter((name) => index === 0 || inputs[name] !== builds[0].inputs[name]);
  return h('li', { class: index === 0 ? 'solution build' : 'solution build runner-up' },
    figure(question.result, result),
    limited && figure(question.goal?.result, limited),
    undecided && h('span', { class: 'badge' }, 'Too close to tell'),
    whenCurrent(button('Use this', () => session.setInputs(inputs), { name: `use.${index}` }), false),
    h('dl', {}, ...names.map((name) => h('div', {}, h('dt', {}, session.labelOf(name)), h('dd', {}, inWords(inputs[name]))))));
}

/**
 * @param {Session} session
 * @param {Question} question
 * @param {Builds} reply
 * @returns {Child[]}
 */
function buildsView(session, question, { builds, proved, notes }) {
  if (builds.length === 0) {
    return [notice('info', h('p', {}, h('strong', {}, 'No build meets these conditions.'), ' Loosen the limit, or unlock an input.')), footnotes(notes)];
  }
  const [best, ...rest] = builds.map((_, i) => buildView(session, question, builds, i));
  return [
    h('h3', {}, proved ? 'The best build' : 'The best build so far'),
    h('ul', { class: 'solutions' }, best),
    footnotes([proved && notes.length === 0 && 'no other build is better: that is proved, and not a guess', ...notes]),
    rest.length > 0 && h('h3', { class: 'runners-up' }, 'Runners-up, and what they change'),
    rest.length > 0 && h('ul', { class: 'solutions' }, ...rest),
  ];
}

/**
 * Finds the inputs that make a result best, and charts what each further bit of cost brings.
 * @param {Session} session
 * @returns {Part}
 */
export function buildTool(session) {
  /** @type {(op: string, args: object) => import('../types.js').Request} */
  const request = (op, args) => {
    const { question } = chosen(session);
    // What is to be chosen may change without changing the question.
    const set = Object.fromEntries(Object.entries(session.values(session.side)).filter(([name]) => !question.for.includes(name)));
    return session.request(op, { ...question, set, ...args });
  };
  const builds = tool(session, () => {
    const { result, question } = chosen(session);
    const asked = question.for.length > 0 ? request('build', { top: BUILDS_SHOWN }) : 'Unlock the inputs that are to be chosen.';
    return { controls: controlsOf(session), request: asked, about: [result] };
  }, (/** @type {Builds} */ reply, asked) => buildsView(session, /** @type {Question} */ (/** @type {unknown} */ (asked)), reply));
  const frontier = answer(session, (/** @type {Frontier} */ { picture, notes }) => [
    picture && h('div', { class: 'actions spread' }, h('h3', {}, picture.title), saveChartButton(session, picture)),
    picture && pictureView(picture),
    picture && footnotes(notes),
  ]);
  frontier.element.classList.add('frontier');
  return {
    element: h('div', {}, builds.element, frontier.element),
    update() {
      builds.update();
      const { result, limited, question } = chosen(session);
      frontier.element.hidden = !limited || question.for.length === 0;
      if (frontier.element.hidden) frontier.rest();
      else frontier.ask(request('frontier', { width: widthOf(builds.element) }), [result]);
    },
    rest() {
      builds.rest?.();
      frontier.rest();
    },
  };
}
