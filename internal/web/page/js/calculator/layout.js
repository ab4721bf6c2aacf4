import { h, patch } from '../dom.js';
import { breakpointsTool } from '../tools/breakpoints.js';
import { buildTool, searchable } from '../tools/build.js';
import { chartTool } from '../tools/chart.js';
import { checkTool } from '../tools/check.js';
import { compareTool } from '../tools/compare.js';
import { needTool } from '../tools/need.js';
import { patchTool } from '../tools/patch.js';
import { planTool } from '../tools/plan.js';
import { tableTool } from '../tools/table.js';
import { weightsTool } from '../tools/weights.js';
import { button } from '../widgets/controls.js';
import { failureNotice } from '../widgets/notices.js';
import { form } from './form.js';
import { methodNotice } from './methods.js';
import { resultsPanel } from './results.js';
import { PREFIXES } from './session.js';
import { strip } from './strip.js';
import { tabbed } from './tabs.js';

/** @import {Child} from '../dom.js' */
/** @import {Part} from '../types.js' */
/** @import {Session, Side} from './session.js' */
/** @import {Tab} from './tabs.js' */

/**
 * @param {Session} session
 * @returns {Tab[]} the tools that have something to work on
 */
function toolsFor(session) {
  const { results, plans } = session.description;
  const varied = results.filter((result) => result.inputs.length > 0);
  const measured = varied.some((result) => result.measure);
  const severalMatter = varied.some((result) => result.measure && searchable(session.inputsOf([result])).length > 1);
  /** @type {[string, string, (session: Session) => Part, boolean][]} */
  const tools = [
    ['results', 'Results', resultsPanel, true],
    ['chart', 'Chart', chartTool, measured || results.some((result) => result.random)],
    ['table', 'Table', tableTool, varied.length > 0],
    ['plan', 'Best plan', planTool, plans.length > 0],
    ['need', 'What do I need?', needTool, measured],
    ['compare', 'Compare', compareTool, varied.length > 0],
    ['build', 'Best build', buildTool, severalMatter],
    ['weights', 'Stat weights', weightsTool, severalMatter],
    ['breakpoints', 'Breakpoints', breakpointsTool, varied.length > 0],
    ['patch', 'Patch notes', patchTool, true],
    ['check', 'Check a table', checkTool, true],
  ];
  return tools.filter(([, , , useful]) => useful).map(([key, label, make]) => ({ key, label, make: () => make(session) }));
}

/**
 * @param {Session} session
 * @returns {Child} what is wrong with the model, its data or the engine, if that has stopped every figure
 */
function breakdown(session) {
  const { state } = session;
  const failure = session.failure ?? session.figures[session.side].failure;
  if (!failure || failure.input) return null;
  const mayBeData = session.failure && !failure.passing && Object.keys(state.under('data.')).length > 0;
  return failureNotice(failure, mayBeData && button('Use the original data', () => state.set(state.removing('data.'))));
}

/**
 * @param {Session} session
 * @param {Side} side
 * @returns {Child} which input has stopped that set-up's figures, if one has
 */
function badInput(session, side) {
  const { failure } = session.figures[side];
  const name = failure?.input;
  if (!name) return null;
  const label = session.labelOf(name) + (session.comparing ? ` in set-up ${side.toUpperCase()}` : '');
  const problems = [{ message: failure.problems[0].message.replace(`\`${name}\``, label) }];
  return failureNotice({ problems }, button('Reset it', () => session.state.set({ [PREFIXES[side] + name]: undefined })));
}

/**
 * Arranges the calculator. Where it is wide, the form stands beside the tools; elsewhere it is the first of them.
 * @param {Session} session
 * @param {boolean} wide
 * @returns {Part}
 */
export function layout(session, wide) {
  const inputs = form(session);
  const hasForm = session.description.inputs.length + session.description.tables.length > 0;
  const pinned = strip(session);
  const notices = h('div', { class: 'notices' });
  const alarm = h('div', { class: 'alarm' });
  const dock = h('div', { class: 'dock' }, alarm, pinned.element);
  const main = h('div', { class: 'main' }, dock, notices);
  const element = h('div', { class: 'layout' }, main);
  /** @type {Part[]} */
  const parts = [pinned];
  if (session.compact) {
    main.append(h('div', { class: 'panel', 'data-tab': 'inputs' }, inputs.element));
    parts.push(inputs);
  } else {
    const formTab = hasForm && !wide ? [{ key: 'inputs', label: 'Inputs', make: () => inputs }] : [];
    const tools = tabbed(session.state, [...formTab, ...toolsFor(session)]);
    dock.append(tools.bar);
    main.append(tools.element);
    parts.push(tools);
    if (hasForm && wide) {
      element.classList.add('beside');
      element.prepend(h('section', { class: 'side', 'aria-label': 'Inputs' }, inputs.element));
      parts.push(inputs);
    }
  }
  return {
    element,
    update() {
      patch(alarm, breakdown(session));
      patch(notices, badInput(session, 'a'), session.comparing && badInput(session, 'b'), methodNotice(session));
      parts.forEach((part) => part.update());
      // What the keyboard moves to must not end up under the dock.
      document.documentElement.style.setProperty('--dock', `${dock.offsetHeight}px`);
    },
    rest: () => parts.forEach((part) => part.rest?.()),
  };
}
