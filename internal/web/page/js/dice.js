import { figureNote, figureValue } from './calculator/figure.js';
import { h, patch, replace } from './dom.js';
import { Latest } from './engine/latest.js';
import { linkToManual } from './manual/manual.js';
import { UNTITLED } from './source.js';
import { distributionView } from './tools/distribution.js';
import { button, labelled, stateBox } from './widgets/controls.js';
import { markFreshness, stalest } from './widgets/freshness.js';
import { failureNotice } from './widgets/notices.js';
import { widthOf } from './widgets/picture.js';

/** @import {Batch} from './calculator/figures.js' */
/** @import {Child} from './dom.js' */
/** @import {App, Distribution, Part} from './types.js' */

const SUGGESTIONS = ['4d6dl1', '2d20kh + 5 >= 15', '3d6!'];

/**
 * A box that gives the odds of any roll.
 * @param {App} app
 * @param {() => void} refresh
 * @returns {Part}
 */
export function diceBox({ state, engine }, refresh) {
  /** @type {Latest<Batch>} */
  const summary = new Latest(engine, refresh);
  /** @type {Latest<Distribution>} */
  const spread = new Latest(engine, refresh);
  const box = stateBox(state, 'dice', { class: 'code', placeholder: 'Such as 3d6 + 2' });
  const [head, chart] = [h('div'), h('div')];
  const content = h('div', { class: 'answer' }, head, chart);
  /** @type {unknown[]} */
  let drawnFor = [];

  /** @param {string} roll */
  function suggest(roll) {
    box.value = roll;
    state.set({ dice: roll });
  }

  /** @returns {Child} */
  function headline() {
    const [figure] = Object.values(summary.reply?.result?.results ?? {});
    const failure = summary.reply?.failure ?? figure?.failure;
    if (failure) {
      const problems = failure.problems.map((problem) => ({ ...problem, place: undefined }));
      return failureNotice({ ...failure, problems }, h('a', { href: linkToManual('reference/language#chance') }, 'How to write a roll'));
    }
    return h('div', { class: 'actions spread' },
      h('p', { class: 'rolled', 'data-result': 'dice' }, figureValue(figure), h('span', { class: 'note' }, figureNote(figure))),
      button('Build on this', () => state.go({ view: 'edit', text: `## My roll\n\n## Roll\nshow roll = ${state.get('dice')}\n`, open: 'roll' }), { icon: 'edit', kind: 'quiet' }));
  }

  function update() {
    const roll = state.get('dice');
    const model = { name: UNTITLED, text: '' };
    summary.want(roll ? { op: 'results', model, results: [roll] } : null);
    spread.want(roll ? { op: 'distribution', model, result: roll, width: widthOf(content) } : null);
    markFreshness(content, stalest(summary.freshness, spread.freshness));
    patch(head, roll && headline());
    const distribution = roll && spread.reply?.result;
    const wanted = [distribution, state.get('reading')];
    if (wanted.every((part, i) => part === drawnFor[i])) return;
    drawnFor = wanted;
    replace(chart, ...(distribution ? distributionView({ state, stem: 'roll' }, distribution) : []));
  }

  const element = h('section', { class: 'panel dice', 'aria-label': 'Dice' },
    labelled('Type a roll, and get its odds', box),
    h('div', { class: 'actions suggestions' }, ...SUGGESTIONS.map((roll) => button(roll, () => suggest(roll), { kind: 'quiet code' }))),
    content);
  let isResting = false;
  const resizes = new ResizeObserver(() => requestAnimationFrame(() => isResting || refresh()));
  resizes.observe(element);

  function rest() {
    isResting = true;
    resizes.disconnect();
    for (const lane of [summary, spread]) lane.want(null);
  }
  return { element, update, rest };
}
