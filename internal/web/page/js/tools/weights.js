import { h } from '../dom.js';
import { fold, labelled, segments, select, stateBox } from '../widgets/controls.js';
import { chosenResult, resultChoice } from './choices.js';
import { tableView } from './export.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Part, Table} from '../types.js' */

/**
 * What more of each input is worth.
 * @param {Session} session
 * @returns {Part}
 */
export function weightsTool(session) {
  const { state } = session;

  function pose() {
    const candidates = session.ranked.filter((result) => result.measure && result.inputs.length > 0);
    const result = chosenResult(session, 'weights', candidates);
    const others = candidates.filter((other) => other !== result);
    const cost = others.find((other) => other.name === state.get('weights.cost'));
    const about = cost ? [result, cost] : [result];
    const minimize = state.get('weights.aim') === 'least';
    const named = state.get('weights.for')?.split(/[\s,]+/).filter(Boolean) ?? [];
    const hasNumbers = session.inputsOf([result]).some((input) => ['range', 'number', 'switch'].includes(input.control));
    const names = labelled('Inputs or totals, with commas between them', stateBox(state, 'weights.for', { class: 'code', placeholder: 'strength, crit_rate' }), 'full');
    /** @type {[string, string][]} */
    const costs = others.map(({ name, label }) => [name, `Gain for each unit of ${label}`]);
    return {
      about,
      controls: [
        h('p', { class: 'lead' }, 'Each input is raised, with the others as they are, until the result changes.'),
        resultChoice(session, 'weights', 'Result', candidates),
        segments('weights.aim', 'Which is better', [['most', 'Higher is better'], ['least', 'Lower is better']], minimize ? 'least' : 'most',
          (aim) => state.set({ 'weights.aim': aim })),
        others.length > 0 && labelled('Ranked by', select('weights.cost', [['', 'Gain for each point'], ...costs], cost?.name ?? '',
          (name) => state.set({ 'weights.cost': name || undefined })), 'wide'),
        hasNumbers ? h('div', { class: 'full folds' }, fold('Name what to weigh', names)) : names,
      ],
      request: hasNumbers || named.length > 0
        ? session.request('weights', { result: result.name, minimize, cost: cost?.name, for: named }, about)
        : 'None of the inputs is a number. Name the totals of the model that you want to weigh.',
    };
  }
  return tool(session, pose, (/** @type {Table} */ table, request) => tableView(session, table, request));
}
