import { h, icon, patch } from '../dom.js';
import { answer } from '../tools/answer.js';
import { distributionView } from '../tools/distribution.js';
import { button, labelled, tickBox, VERBATIM } from '../widgets/controls.js';
import { markFreshness } from '../widgets/freshness.js';
import { notice, sentence } from '../widgets/notices.js';
import { widthOf } from '../widgets/picture.js';
import { figureCaption, figureNote, figureShape, figureValue } from './figure.js';
import { remediesFor } from './methods.js';
import { workingView } from './working.js';

/** @import {Distribution, Part, Result, Step} from '../types.js' */
/** @import {Session} from './session.js' */

const MOST_PINNED = 4;

/**
 * @param {string[]} list
 * @param {string} item
 * @param {boolean} included
 * @returns {string[] | undefined}
 */
function toggled(list, item, included) {
  const others = list.filter((other) => other !== item);
  if (included) others.push(item);
  return others.length > 0 ? others : undefined;
}

/**
 * @param {Session} session
 * @param {string} question
 * @returns {HTMLElement}
 */
function removeButton({ state }, question) {
  return button(`Remove ${question}`, () => state.set({ ask: toggled(state.list('ask') ?? [], question, false) }), { icon: 'close', kind: 'bare' });
}

/**
 * A result, which opens into its distribution and its working.
 * @param {Session} session
 * @param {Result} result
 * @returns {Part}
 */
function resultRow(session, result) {
  const { state } = session;
  const isOpen = () => state.list('open')?.includes(result.name) ?? false;
  const isPinned = () => session.pinned.includes(result);
  const spread = answer(session, (/** @type {Distribution} */ distribution) => distributionView(session, distribution));
  /** @type {ReturnType<typeof answer<Step>>} */
  const working = answer(session, (step) => [workingView(step, working.element.querySelector('.step'), state.get('fractions') === '1')]);
  const toggle = h('button', {
    type: 'button', class: 'result-head', name: `open.${result.name}`,
    onclick: () => state.set({ open: toggled(state.list('open') ?? [], result.name, !isOpen()) }),
  });
  const pin = button(`Keep ${result.label} in view`, () => {
    state.set({ pin: toggled(session.pinned.map(({ name }) => name), result.name, !isPinned())?.slice(-MOST_PINNED) });
  }, { icon: 'pin', kind: 'bare', name: `pin.${result.name}` });
  const remedies = h('div', { class: 'actions remedies' });
  const body = h('div', { class: 'result-body' },
    result.help && h('p', { class: 'help' }, result.help), result.random && spread.element, h('h3', {}, 'The working'), working.element);
  const element = h('li', { class: 'result', 'data-result': result.name },
    h('div', { class: 'result-line' }, toggle, result.asked && removeButton(session, result.name), pin), remedies, body);

  function rest() {
    spread.rest();
    working.rest();
  }

  function update() {
    const shown = session.figures[session.side].of(result);
    const { figure } = shown;
    markFreshness(toggle, shown.freshness);
    patch(remedies, ...remediesFor(session, result));
    toggle.ariaExpanded = String(isOpen());
    pin.ariaPressed = String(isPinned());
    body.hidden = !isOpen();
    patch(toggle, icon('chevron'),
      h('span', { class: 'result-name' }, h('span', {}, result.label), figureCaption(shown, figureNote),
        ...(figure?.notes ?? []).map((note) => h('span', { class: 'note' }, ...sentence(note)))),
      figureShape(figure), figureValue(figure));
    if (body.hidden) {
      rest();
      return;
    }
    const about = [result];
    const method = session.isCostly(about) ? state.get('method') : undefined;
    const chart = { result: result.name, method, width: widthOf(spread.element), ...session.bothSetUps(about) };
    if (result.random) spread.ask(session.request('distribution', chart, about), about);
    working.ask(session.request('explain', { result: result.name, method }, about), about);
  }
  return { element, update, rest };
}

/**
 * @param {Session} session
 * @returns {HTMLElement}
 */
function questionBox({ state, description }) {
  const random = description.results.find((result) => result.measure.startsWith('mean(') && !result.asked);
  const box = h('input', { type: 'text', name: 'ask', class: 'code', placeholder: `prob(${random?.name ?? '3d6'} >= 10)`, ...VERBATIM });
  /** @param {Event} event */
  const add = (event) => {
    event.preventDefault();
    const question = box.value.trim();
    const sound = (state.list('ask') ?? []).filter((asked) => !Object.hasOwn(description.refused, asked));
    if (question) state.set({ ask: toggled(sound, question, true) });
  };
  box.value = Object.keys(description.refused).at(-1) ?? '';
  return h('form', { class: 'controls question', onsubmit: add },
    labelled('Ask your own question', box, 'wide'), h('button', { class: 'button' }, icon('plus'), 'Add'));
}

/**
 * Every result, and the reader's own questions.
 * @param {Session} session
 * @returns {Part}
 */
export function resultsPanel(session) {
  const { state, description } = session;
  const rows = description.results.map((result) => resultRow(session, result));
  const refusals = Object.entries(description.refused).map(([question, reason]) =>
    notice('trouble', h('p', {}, h('code', {}, question), ': ', ...sentence(reason)), removeButton(session, question)));
  const element = h('div', {},
    rows.length === 0 && h('p', { class: 'empty' }, ...sentence('there are no results yet. Put `show` before a name in the model, or ask a question below')),
    h('ul', { class: 'results' }, ...rows.map((row) => row.element)), ...refusals, questionBox(session),
    tickBox('fractions', 'Show exact fractions', state.get('fractions') === '1', (on) => state.set({ fractions: on ? '1' : undefined })));
  return { element, update: () => rows.forEach((row) => row.update()), rest: () => rows.forEach((row) => row.rest?.()) };
}
