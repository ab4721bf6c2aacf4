import { h, patch } from '../dom.js';
import { button, fold, labelled, segments, select } from '../widgets/controls.js';
import { dataSection } from './data.js';
import { field } from './field.js';
import { PREFIXES } from './session.js';

/** @import {Part, Result} from '../types.js' */
/** @import {Session} from './session.js' */

// With more inputs than this, the reader may narrow them to those of one result.
const MANY_INPUTS = 12;

/**
 * @param {Session} session
 * @returns {Result[]} those whose inputs are on the form
 */
function resultsInFocus(session) {
  const { results, plans } = session.description;
  if (session.compact) return session.pinned;
  const chosen = results.filter((result) => result.name === session.state.get('for'));
  return chosen.length > 0 ? chosen : [...results, ...plans];
}

/**
 * @param {Session} session
 * @returns {import('../dom.js').Child[]}
 */
function toolbar(session) {
  const { state, description: { inputs, results } } = session;
  const canNarrow = !session.compact && inputs.length > MANY_INPUTS && results.some((result) => result.inputs.length < inputs.length / 2);
  /** @type {[string, string][]} */
  const choices = [['', 'Every result'], ...results.map((result) => /** @type {[string, string]} */ ([result.name, result.label]))];
  return [
    session.comparing && segments('compare', 'Set-up to change', [['a', 'Set-up A'], ['b', 'Set-up B']], session.side, (side) => state.set({ compare: side })),
    canNarrow && labelled('Show the inputs for', select('for', choices, state.get('for') ?? '', (name) => state.set({ for: name || undefined }))),
  ];
}

/** @param {Session} session */
function resetInputs({ state, side }) {
  state.setUndoably(state.removing(PREFIXES[side]), 'Every input is back at its usual value.');
}

/**
 * The inputs, in the model's groups.
 * @param {Session} session
 * @returns {Part}
 */
export function form(session) {
  const { inputs, tables } = session.description;
  const groups = [...new Set(inputs.map((input) => input.group))].map((title) => {
    const members = inputs.filter((input) => input.group === title);
    const fields = members.map((input) => ({ input, ...field(session, input) }));
    const elements = fields.map(({ element }) => element);
    const changed = h('span', { class: 'badge' });
    const element = members[0].folded ? fold(title, ...elements) : h('section', { class: 'group' }, title && h('h2', {}, title), ...elements);
    element.querySelector('summary')?.append(changed);
    return { element, fields, changed };
  });
  const top = h('div', { class: 'form-top' });
  const data = tables.length > 0 && !session.compact ? dataSection(session) : null;
  const resetAll = button('Reset all inputs', () => resetInputs(session), { icon: 'reset', kind: 'quiet' });
  const element = h('div', { class: 'form' }, top, ...groups.map((group) => group.element), data?.element, h('div', { class: 'form-end' }, resetAll));

  function update() {
    const shown = session.inputsOf(resultsInFocus(session));
    const set = Object.keys(session.values(session.side));
    patch(top, ...toolbar(session));
    for (const group of groups) {
      for (const part of group.fields) {
        // An input that is at fault must be in reach, whichever results are in focus.
        part.element.hidden = !shown.includes(part.input) && session.figures[session.side].failure?.input !== part.input.name;
        part.update();
      }
      const changes = group.fields.filter(({ input }) => set.includes(input.name)).length;
      group.changed.textContent = changes > 0 ? `${changes} changed` : '';
      group.element.hidden = group.fields.every((part) => part.element.hidden);
    }
    resetAll.hidden = set.length === 0;
    data?.update();
  }
  return { element, update };
}
