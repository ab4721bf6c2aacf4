import { figureNote, figureValue } from '../calculator/figure.js';
import { h } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { button, labelled, segments, select, stateBox } from '../widgets/controls.js';
import { notice } from '../widgets/notices.js';
import { chosenResult, resultChoice } from './choices.js';
import { tableView } from './export.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Figure, Part, Planned, Request, Table} from '../types.js' */
/** @typedef {Table & {achieves: (Figure & {title: string})[], moves?: {label: string, text: string}[], opening_only?: boolean}} Plan */
/** @typedef {{name: string, label: string, kind: 'number' | 'switch' | 'text', example: string}} Field */
/** @typedef {{choice: string, label: string, fields: Field[]}} Form */

const LEADS = {
  plan: 'Take the first row that fits. The rows cover every situation that the plan leads to. The last column is the price of taking the next best choice once.',
  situation: 'Enter any situation. A loss is the price of making that move once, and playing your best after it.',
};

/**
 * The best choice in each situation of a process, or in the one that the reader enters.
 * @param {Session} session
 * @returns {Part}
 */
export function planTool(session) {
  const { state, description: { plans } } = session;
  /** @type {Latest<{forms: Form[]}>} */
  const forms = new Latest(session.engine, session.refresh);

  /**
   * @param {Field} field
   * @param {string} key
   * @returns {HTMLElement}
   */
  function fieldView({ label, kind, example }, key) {
    const control = kind === 'switch'
      ? select(key, [['true', 'Yes'], ['false', 'No']], state.get(key) ?? example, (value) => state.set({ [key]: value }))
      : stateBox(state, key, { placeholder: example });
    return labelled(label, control, kind === 'text' ? 'wide' : 'third');
  }

  /**
   * @param {Planned} plan
   * @param {Request} whole the request for the whole plan
   * @returns {{controls: Child[], request: Request}}
   */
  function poseSituation(plan, whole) {
    const asked = { ...whole, op: 'forms' };
    forms.want(asked);
    const known = forms.answered?.process === whole.process ? forms.reply?.result?.forms ?? [] : [];
    const choiceKey = `plan.choice.${plan.process}`;
    const form = known.find(({ choice }) => choice === state.get(choiceKey)) ?? known[0];
    if (!form) return { controls: [], request: asked }; // so that the wait, or the failure, shows
    const prefix = `plan.at.${plan.process}.`;
    const values = Object.entries(state.under(prefix)).filter(([name]) => form.fields.some((field) => field.name === name));
    const choices = select(choiceKey, known.map(({ choice, label }) => [choice, label]), form.choice, (choice) => state.set({ [choiceKey]: choice }));
    return {
      controls: [known.length > 1 && labelled('To decide', choices, 'full'), ...form.fields.map((field) => fieldView(field, prefix + field.name))],
      request: { ...whole, op: 'situation', choice: form.choice, values: Object.fromEntries(values) },
    };
  }

  function pose() {
    const plan = chosenResult(session, 'plan', plans);
    const { name, process, parameters } = plan;
    const view = state.get('plan.view') === 'situation' ? 'situation' : 'plan';
    const typed = parameters.length > 0 ? state.get(`plan.with.${process}`) : undefined;
    const usual = name.slice(process.length + 1, -1); // the arguments that the model gives
    const controls = [
      plans.length > 1 && resultChoice(session, 'plan', 'Plan for', plans),
      parameters.length > 0 && labelled(`With ${parameters.join(', ')}`, stateBox(state, `plan.with.${process}`, { class: 'code', placeholder: usual }), 'wide'),
      segments('plan.view', 'Show', [['plan', 'Whole plan'], ['situation', 'One situation']], view, (chosen) => state.set({ 'plan.view': chosen })),
      h('p', { class: 'lead' }, LEADS[view]),
    ];
    const about = [plan];
    if (parameters.length > 0 && !usual && !typed) {
      return { about, controls, request: `Type a value for ${new Intl.ListFormat('en').format(parameters)} above.` };
    }
    const whole = typed ? session.request('plan', { process: `${process}(${typed})` }) : session.request('plan', { process: name }, about);
    if (view === 'plan') return { about, controls, request: whole };
    const situation = poseSituation(plan, whole);
    return { about, controls: [...controls, ...situation.controls], request: situation.request };
  }

  /**
   * @param {Plan} plan
   * @param {Request} request
   * @returns {Child[]}
   */
  function show(plan, request) {
    if (request.op === 'forms') return [];
    const ask = button('Enter a situation', () => state.set({ 'plan.view': 'situation' }));
    return [
      plan.moves && h('dl', { class: 'moves' }, ...plan.moves.map(({ label, text }) => h('div', {}, h('dt', {}, label), h('dd', {}, text)))),
      h('div', { class: 'strip achieves' }, ...plan.achieves.map((figure) =>
        h('div', { class: 'tile' }, h('span', { class: 'tile-label' }, figure.title), figureValue(figure), h('span', { class: 'note' }, figureNote(figure))))),
      plan.opening_only && notice('info', h('p', {}, 'The plan is too large to list, so this is only its first choice.'), h('div', { class: 'actions' }, ask)),
      ...tableView(session, plan, request),
    ];
  }

  const part = tool(session, pose, show);
  return {
    ...part,
    rest() {
      forms.want(null);
      part.rest?.();
    },
  };
}
