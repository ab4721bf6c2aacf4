import { h } from '../dom.js';
import { segments } from '../widgets/controls.js';
import { footnotes } from '../widgets/notices.js';
import { pictureView, widthOf } from '../widgets/picture.js';
import { axisChoice, axisText, chosenResult, readAxes, resultChoice, suggestAxis } from './choices.js';
import { distributionView, saveChartButton } from './distribution.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Distribution, Part, Picture, Result} from '../types.js' */
/** @import {Axis} from './choices.js' */
/** @typedef {{picture: Picture, notes: string[]}} Curve */

// About how many values an axis gets, on a curve and on a heat map.
const POINTS = { cheap: [300, 30], costly: [12, 5] };

/**
 * @param {Session} session
 * @param {Result} result
 * @returns {[string, string][]} the charts that it can have
 */
function kindsOf(session, result) {
  const axes = result.measure ? session.inputsOf([result]).filter((input) => input.control !== 'text').length : 0;
  /** @type {[string, string, boolean][]} */
  const kinds = [['odds', 'Odds', result.random], ['curve', 'Curve', axes >= 1], ['heat', 'Heat map', axes >= 2]];
  return kinds.filter(([, , possible]) => possible).map(([key, label]) => [key, label]);
}

/**
 * A result's distribution, its curve along an input, or its heat map along two.
 * @param {Session} session
 * @returns {Part}
 */
export function chartTool(session) {
  const { state } = session;

  /** @param {HTMLElement} area */
  function pose(area) {
    const candidates = session.ranked.filter((result) => kindsOf(session, result).length > 0);
    const result = chosenResult(session, 'chart', candidates);
    const [about, kinds, width] = [[result], kindsOf(session, result), widthOf(area)];
    const [kind] = kinds.find(([key]) => key === state.get('chart.kind')) ?? kinds[0];
    const controls = [
      resultChoice(session, 'chart', 'Result', candidates),
      kinds.length > 1 && segments('chart.kind', 'Kind of chart', kinds, kind, (key) => state.set({ 'chart.kind': key })),
    ];
    if (kind === 'odds') return { controls, about, request: session.request('distribution', { result: result.name, width, ...session.bothSetUps(about) }, about) };

    /** @type {Axis[]} */
    const axes = [];
    for (const [key, label] of [['chart.x', 'Across'], ['chart.y', 'Down']].slice(0, kind === 'heat' ? 2 : 1)) {
      const inputs = session.inputsOf(about).filter((input) => input.name !== axes[0]?.name);
      const axis = readAxes(state.list(key), inputs)[0] ?? suggestAxis(inputs);
      axes.push(axis);
      controls.push(axisChoice({ name: key, label, inputs, axis, onChange: (changed) => state.set({ [key]: axisText(changed) }) }));
    }
    const both = kind === 'curve' && session.bothSetUps(about);
    const [few, many] = [POINTS.costly, POINTS.cheap].map((counts) => counts[axes.length - 1]);
    const detail = session.isCostly(about) ? { points: few, refine: many } : { points: many };
    return { controls, about, request: session.request('curve', { result: result.measure, axes: axes.map(axisText), width, ...detail, ...both }, about) };
  }

  return tool(session, pose, (/** @type {Curve | Distribution} */ chart) => {
    if ('pictures' in chart) return distributionView(session, chart);
    return [
      h('div', { class: 'actions spread' }, h('h3', {}, chart.picture.title), saveChartButton(session, chart.picture)),
      pictureView(chart.picture), footnotes(chart.notes),
    ];
  });
}
