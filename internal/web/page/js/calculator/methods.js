// When exact work is too large, the reader may settle for less.

import { h } from '../dom.js';
import { button } from '../widgets/controls.js';
import { notice } from '../widgets/notices.js';

/** @import {Child} from '../dom.js' */
/** @import {Session} from './session.js' */

/**
 * @param {Session} session
 * @returns {Child[]} a button for each method that is quicker than the present one
 */
export function quickerMethods({ state }) {
  const method = state.get('method');
  return [
    !method && button('Approximate', () => state.set({ method: 'float' })),
    method !== 'sample' && button('Estimate by playing it out', () => state.set({ method: 'sample' })),
  ];
}

/**
 * @param {Session} session
 * @returns {Child} says which method is in use, or offers a quicker one
 */
export function methodNotice(session) {
  const method = session.state.get('method');
  const struggling = session.description.results.some((result) => session.figures[session.side].struggles(result));
  if (!method && !struggling) return null;
  let text = 'Working this out exactly is a big job. You can settle for less.';
  if (method) text = method === 'sample' ? 'Big jobs are being estimated from 100,000 plays.' : 'Big jobs are being worked out approximately.';
  return notice('info', h('p', {}, text), h('div', { class: 'actions' },
    ...(struggling ? quickerMethods(session) : []),
    method && button('Back to exact', () => session.state.set({ method: undefined }))));
}
