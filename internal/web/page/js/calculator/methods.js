// When exact work is too large, the reader may settle for less.

import { h } from '../dom.js';
import { button } from '../widgets/controls.js';
import { notice } from '../widgets/notices.js';

/** @import {Child} from '../dom.js' */
/** @import {Failure, Result} from '../types.js' */
/** @import {Session} from './session.js' */

/**
 * @param {Session} session
 * @param {Failure} [failure] of the present method, unless that is merely slow
 * @returns {Child[]} a button for each method that is quicker than the present one, and may help
 */
export function quickerMethods({ state }, failure) {
  const method = state.get('method');
  // An engine that ran out of time or memory has had no chance to say what would help.
  const wasCutOff = ['time', 'memory', undefined].includes(failure?.limit);
  const helpful = failure?.methods ?? (wasCutOff ? ['float', 'sample'] : []);
  return [
    !method && helpful.includes('float') && button('Approximate', () => state.set({ method: 'float' })),
    method !== 'sample' && helpful.includes('sample') && button('Estimate by playing it out', () => state.set({ method: 'sample' })),
  ];
}

/**
 * @param {Session} session
 * @param {Result} result
 * @returns {Child[]} the quicker methods, if it is slow or too large
 */
export function remediesFor(session, result) {
  const figures = session.figures[session.side];
  const { figure, freshness } = figures.of(result);
  return figures.struggles(result) ? quickerMethods(session, freshness === 'current' ? figure?.failure : undefined) : [];
}

/**
 * @param {Session} session
 * @returns {Child} says which method is in use, or offers a quicker one
 */
export function methodNotice(session) {
  const method = session.state.get('method');
  const remedies = session.description.results.map((result) => remediesFor(session, result)).find((buttons) => buttons.some(Boolean));
  if (!method && !remedies) return null;
  let text = 'Working this out exactly is a big job. You can settle for less.';
  if (method) text = method === 'sample' ? 'Big jobs are being estimated from 100,000 plays.' : 'Big jobs are being worked out approximately.';
  return notice('info', h('p', {}, text), h('div', { class: 'actions' },
    ...(remedies ?? []),
    method && button('Back to exact', () => session.state.set({ method: undefined }))));
}
