import { figureNote, figureValue } from '../calculator/figure.js';
import { h } from '../dom.js';
import { labelled, stateBox } from '../widgets/controls.js';
import { chosenResult, resultChoice } from './choices.js';
import { tableView } from './export.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Figure, Part, Table} from '../types.js' */
/** @typedef {Table & {achieves: (Figure & {title: string})[]}} Plan */

/**
 * The best choice in each situation of a process.
 * @param {Session} session
 * @returns {Part}
 */
export function planTool(session) {
  const { plans } = session.description;

  function pose() {
    const plan = chosenResult(session, 'plan', plans);
    const { name, process, parameters } = plan;
    const typed = parameters.length > 0 ? session.state.get(`plan.with.${process}`) : undefined;
    const usual = name.slice(process.length + 1, -1); // the arguments that the model gives
    const controls = [
      h('p', { class: 'lead' }, 'Find the row for your situation. The rows cover every situation that the plan can lead to. The last column is the price of taking the next best choice once.'),
      plans.length > 1 && resultChoice(session, 'plan', 'Plan for', plans),
      parameters.length > 0 && labelled(`With ${parameters.join(', ')}`, stateBox(session.state, `plan.with.${process}`, { class: 'code', placeholder: usual }), 'wide'),
    ];
    const about = [plan];
    if (typed) return { about, controls, request: session.request('plan', { process: `${process}(${typed})` }) };
    if (parameters.length > 0 && !usual) return { about, controls, request: `Type a value for ${new Intl.ListFormat('en').format(parameters)} above.` };
    return { about, controls, request: session.request('plan', { process: name }, about) };
  }

  return tool(session, pose, (/** @type {Plan} */ plan, request) => [
    h('div', { class: 'strip achieves' }, ...plan.achieves.map((figure) =>
      h('div', { class: 'tile' }, h('span', { class: 'tile-label' }, figure.title), figureValue(figure), h('span', { class: 'note' }, figureNote(figure))))),
    ...tableView(session, plan, request),
  ]);
}
