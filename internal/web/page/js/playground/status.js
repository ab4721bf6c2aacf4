import { PREFIXES } from '../calculator/session.js';
import { h, icon, patch } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { button } from '../widgets/controls.js';
import { markFreshness, whenCurrent } from '../widgets/freshness.js';
import { count, problemText } from '../widgets/notices.js';

/** @import {Calculator} from '../calculator/calculator.js' */
/** @import {Part, Problem} from '../types.js' */
/** @import {Editor} from './editor.js' */

/**
 * @param {Problem[]} problems
 * @returns {Problem[]} each of them once, in the order of the text, after any that are in other files
 */
function inOrder(problems) {
  const startOf = (/** @type {Problem} */ { place }) => (place?.in_model ? place.start : -1);
  const distinct = new Map(problems.map((problem) => [JSON.stringify([problem.message, problem.place]), problem]));
  return [...distinct.values()].sort((a, b) => startOf(a) - startOf(b));
}

/**
 * Lists a model's mistakes, and marks them in the editor: those in its text, those met by its results, and its failed checks.
 * @param {Calculator} calculator
 * @param {Editor} editor
 * @returns {Part}
 */
export function statusLine(calculator, editor) {
  /** @type {Latest<{passed: number, problems: Problem[]}>} */
  const testing = new Latest(calculator.app.engine, calculator.refresh);
  /** @type {Latest<{problems: Problem[]}>} for a model that cannot be read: all its mistakes, and those met by the rest of it */
  const salvaging = new Latest(calculator.app.engine, calculator.refresh);
  // A screen reader is told only how many there are.
  const summary = h('div', { role: 'status' });
  const list = h('div');
  const element = h('div', { class: 'status' }, summary, list);

  /** @type {(problem: Problem, index: number) => HTMLElement} */
  function problemView(problem, index) {
    const { place, fixes = [] } = problem;
    const where = place && (place.in_model ? `Line ${place.line}` : `${place.file}, line ${place.line}`);
    const offers = fixes.map(({ title, edits }, i) =>
      whenCurrent(button(title.replaceAll('`', '').replace(/^./, (letter) => letter.toUpperCase()), () => editor.apply(edits), { name: `fix.${index}.${i}` }), false));
    // The places are part of its look, so that patch keeps no button for an earlier text.
    return h('div', { class: 'mistake', 'data-at': JSON.stringify([place, fixes]) },
      h('button', { type: 'button', class: 'problem', onclick: () => editor.reveal(problem) },
        where && h('span', { class: 'where' }, where), h('span', {}, ...problemText(problem))),
      offers.length > 0 && h('div', { class: 'actions' }, ...offers));
  }

  /** @returns {{problems: Problem[], pending: boolean, stopped: boolean}} what is known of a model that could be read */
  function runningProblems() {
    const { session } = calculator;
    const results = session?.description.results.filter((result) => !result.asked) ?? [];
    const shown = results.flatMap((result) => session?.figures[session.side].of(result) ?? []);
    const failures = shown.flatMap(({ figure, freshness }) => (freshness === 'current' && figure?.failure) || []);
    const tested = testing.busy ? undefined : testing.reply?.failure ?? testing.reply?.result;
    const problems = [...failures.filter((failure) => !failure.input), ...(tested ? [tested] : [])].flatMap((found) => found.problems);
    return {
      problems,
      pending: testing.busy || shown.some(({ freshness }) => freshness === 'waiting'),
      stopped: session?.figures[session.side].failure !== undefined,
    };
  }

  function update() {
    const { reply, answered, busy } = calculator.describing;
    testing.want(reply?.result && !busy ? { op: 'test', model: answered?.model, data: answered?.data } : null, true);
    const set = calculator.app.state.under(PREFIXES[calculator.session?.side ?? 'a']);
    salvaging.want(reply?.failure && !busy ? { op: 'mistakes', model: answered?.model, data: answered?.data, set } : null, true);
    markFreshness(element, busy ? 'waiting' : 'current');
    if (!reply || busy) return;
    const { problems: found, pending, stopped } = reply.failure ? { problems: reply.failure.problems, pending: false, stopped: false } : runningProblems();
    const salvaged = reply.failure && !salvaging.busy ? salvaging.reply?.result?.problems : undefined;
    const problems = inOrder([...found, ...(salvaged ?? [])]);
    editor.mark(problems);
    const passed = testing.reply?.result?.passed;
    let verdict = h('p', { class: 'sound' }, icon('check'), passed ? `No mistakes, and ${count(passed, 'check')} passed` : 'No mistakes');
    if (pending || stopped) verdict = h('p', { class: 'unsure' }, stopped ? 'The results cannot be tried with these inputs' : 'Trying the results and the checks…');
    if (problems.length > 0) verdict = h('p', { class: problems.length > 1 ? 'tally' : 'unseen' }, count(problems.length, 'mistake'));
    patch(summary, verdict);
    patch(list, ...problems.map(problemView));
  }
  return { element, update, rest: () => [testing, salvaging].forEach((lane) => lane.want(null)) };
}
