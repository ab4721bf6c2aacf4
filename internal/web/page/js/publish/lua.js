import { typedValue } from '../calculator/field.js';
import { h } from '../dom.js';
import { readAxes } from '../tools/choices.js';
import { tool } from '../tools/tool.js';
import { button, fold, labelled, select, stateBox, tickBox } from '../widgets/controls.js';
import { download } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { count, footnotes, notice, sentence } from '../widgets/notices.js';
import { copyable } from './output.js';

/** @import {Child} from '../dom.js' */
/** @import {Input, Part, Request, Result} from '../types.js' */
/** @import {Option} from '../widgets/controls.js' */
/** @import {Desk} from './publish.js' */
/**
 * @typedef {{text: string, left_out: {name: string, reason: string}[], notes: string[]}} Module
 * @typedef {{results: string[], title: string, set: Record<string, string>, over: string[]}} Export
 */

/** @type {Option[]} */
const USES = [['', 'Set by each page'], ['fixed', 'Fixed at'], ['listed', 'One of']];

/**
 * @param {string} title
 * @returns {string} its words run together, as modules are usually named
 */
function moduleName(title) {
  const words = title.replace(/^.*: /, '').match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['Calculator'];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

/**
 * @param {Desk} desk
 * @param {Input} input
 * @returns {string} the value that it has on the form
 */
function currentValue({ session }, { name }) {
  return session.figures[session.side].inputs.get(name) ?? '';
}

/**
 * @param {Desk} desk
 * @param {Input} input
 * @returns {string}
 */
function fixedValue(desk, input) {
  const typed = desk.choices.get(`lua.fixed.${input.name}`);
  return (typed && (input.choices ? typed : typedValue(input, typed))) || currentValue(desk, input);
}

/**
 * @param {Desk} desk
 * @param {Input} input
 * @returns {HTMLElement} says whether pages may set it, and to what
 */
function inputRow(desk, input) {
  const { choices } = desk;
  const useKey = `lua.use.${input.name}`;
  const use = choices.get(useKey) ?? '';
  const key = `lua.${use}.${input.name}`;
  const names = input.control === 'switch' ? ['true', 'false'] : input.choices;
  const placeholder = use === 'fixed' ? currentValue(desk, input) : names?.slice(0, 2).join(', ') ?? 'Such as 1..20, or 10, 20, 50';
  const value = use === 'fixed' && names
    ? select(key, names.map((name) => [name, name]), fixedValue(desk, input), (name) => choices.set({ [key]: name }))
    : stateBox(choices, key, { placeholder });
  value.ariaLabel = `${input.label}: value`;
  return h('div', { class: 'lua-input' }, labelled(input.label, select(useKey, USES, use, (chosen) => choices.set({ [useKey]: chosen }))), use && value);
}

/**
 * @param {string} value
 * @returns {string} as an argument of a template
 */
function asArgument(value) {
  return value.replaceAll('|', '{{!}}').replace(/^true$/, 'yes').replace(/^false$/, 'no');
}

/**
 * @param {Desk} desk
 * @param {Result} result
 * @param {Export} exported
 * @returns {string} a call with the inputs that are set on the form, or else with one at its usual value
 */
function exampleOf(desk, result, { title, set: fixed, over }) {
  const { session } = desk;
  const free = session.inputsOf([result]).filter((input) => !Object.hasOwn(fixed, input.name));
  // A value that is not listed would be an error.
  const firstListed = new Map(readAxes(over, free).map(({ name, values }) => [name, values.split(/,|\.\./)[0].trim()]));
  const chosen = free.filter(({ name }) => firstListed.has(name) || Object.hasOwn(session.values(session.side), name));
  const given = chosen.length > 0 ? chosen : free.slice(0, 1);
  const settings = given.map((input) => `${input.name}=${asArgument(firstListed.get(input.name) ?? currentValue(desk, input))}`);
  return `{{#invoke:${[title, result.name, ...settings].join('|')}}}`;
}

/**
 * @param {Result[]} results
 * @param {Module['left_out']} leftOut
 * @returns {HTMLElement}
 */
function omissionsView(results, leftOut) {
  const reasons = leftOut.map(({ name, reason }) => {
    const label = results.find((result) => result.name === name)?.label ?? name;
    return h('li', {}, h('strong', {}, `${label}: `), ...sentence(reason));
  });
  const headline = `${count(leftOut.length, 'result')} ${leftOut.length === 1 ? 'is' : 'are'} left out. `;
  const element = notice('info', h('p', {}, h('strong', {}, headline), 'Under “Fix inputs”, you can make room by fixing some inputs, or by listing their values.'),
    fold('Which, and why', h('ul', {}, ...reasons)));
  element.classList.add('omissions');
  return element;
}

/**
 * @param {Desk} desk
 * @param {Module} module
 * @param {Export} exported
 * @returns {Child[]}
 */
function moduleView(desk, { text, left_out: leftOut, notes }, exported) {
  const { results } = desk.session.description;
  const omissions = leftOut.length > 0 && omissionsView(results, leftOut);
  if (!text) return [omissions];
  const included = results.filter(({ name }) => exported.results.includes(name) && !leftOut.some((omission) => omission.name === name));
  const saver = whenCurrent(button('Download', () => download(`${exported.title}.lua`, text), { icon: 'download', name: 'lua.save' }));
  return [
    omissions,
    h('h3', {}, `1. Paste this into a new page called Module:${exported.title}`),
    copyable('lua', 'The module', text, 7, saver),
    footnotes(notes),
    h('h3', {}, '2. Ask it for a figure on any page'),
    copyable('invoke', 'Examples of its use', included.map((result) => exampleOf(desk, result, exported)).join('\n'), 5),
    footnotes(['add `|name=value` for any input that is not fixed. One that is left out has its usual value']),
  ];
}

/**
 * The model as a module for a wiki.
 * @param {Desk} desk
 * @returns {Part}
 */
export function luaPanel(desk) {
  const { session, choices } = desk;
  const results = session.description.results.filter((result) => !result.asked);

  function pose() {
    const about = results.filter((result) => choices.get(`lua.result.${result.name}`) !== 'off');
    const inputs = session.inputsOf(about);
    /** @param {string} use */
    const inputsThatAre = (use) => inputs.filter((input) => choices.get(`lua.use.${input.name}`) === use);
    const listed = inputsThatAre('listed').filter((input) => choices.get(`lua.listed.${input.name}`));
    /** @type {Export} */
    const exported = {
      title: choices.get('lua.title')?.replace(/^Module:/i, '') || moduleName(desk.title),
      results: about.map((result) => result.name),
      set: Object.fromEntries(inputsThatAre('fixed').map((input) => [input.name, fixedValue(desk, input)])),
      over: listed.map((input) => `${input.name}=${choices.get(`lua.listed.${input.name}`)}`),
    };
    const ticks = results.map((result) => {
      const key = `lua.result.${result.name}`;
      return tickBox(key, result.label, about.includes(result), (on) => choices.set({ [key]: on ? undefined : 'off' }));
    });
    return {
      about,
      controls: [
        h('p', { class: 'lead' }, 'A wiki with Lua modules, such as one on Fandom or wiki.gg, can work out the figures itself.'),
        labelled('The module’s name', stateBox(choices, 'lua.title', { placeholder: moduleName(desk.title) }), 'wide'),
        h('div', { class: 'full folds' },
          fold('Results in the module', h('div', { class: 'ticks' }, ...ticks)),
          inputs.length > 0 && fold('Fix inputs', h('div', { class: 'lua-inputs' }, ...inputs.map((input) => inputRow(desk, input))))),
      ],
      request: about.length === 0 ? 'Include a result.' : session.request('lua', { ...exported, model_name: desk.modelName }),
    };
  }
  return tool(session, pose, (/** @type {Module} */ module, request) => moduleView(desk, module, /** @type {Request & Export} */ (request)));
}
