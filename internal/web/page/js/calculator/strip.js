import { h, patch } from '../dom.js';
import { markFreshness } from '../widgets/freshness.js';
import { figureAccuracy, figureCaption, figureValue, inexactness, inWords } from './figure.js';

/** @import {Part, Result} from '../types.js' */
/** @import {Session} from './session.js' */

/**
 * @param {Session} session
 * @param {Result} result
 * @returns {HTMLElement}
 */
function otherSetUp(session, result) {
  const side = session.side === 'a' ? 'b' : 'a';
  const { figure, freshness } = session.figures[side].of(result);
  let text = '…';
  if (freshness === 'stopped' || (freshness === 'current' && figure?.failure)) text = 'no answer';
  else if (freshness === 'current' && figure) text = inexactness(figure) ? inWords(figure.text).replace(/^≈?/, '≈') : inWords(figure.text);
  return h('span', { class: 'other' }, `Set-up ${side.toUpperCase()}: ${text}`);
}

/**
 * The pinned results, which stay in view while the inputs change.
 * @param {Session} session
 * @returns {Part}
 */
export function strip(session) {
  const element = h('div', { class: 'strip', role: 'group', 'aria-label': 'Pinned results', 'aria-live': 'polite' });
  /** @type {Map<string, HTMLElement>} */
  const tiles = new Map();

  /** @param {Result} result */
  function tile(result) {
    const shown = session.figures[session.side].of(result);
    const box = tiles.get(result.name) ?? h('div', { class: 'tile', 'data-result': result.name, 'aria-atomic': 'true' });
    tiles.set(result.name, box);
    markFreshness(box, shown.freshness);
    patch(box, h('span', { class: 'tile-label', title: result.label }, result.label), figureValue(shown.figure),
      h('div', { class: 'notes' }, figureCaption(shown, figureAccuracy), session.comparing && otherSetUp(session, result)));
    return box;
  }

  function update() {
    const wanted = session.pinned.map(tile);
    if (wanted.length !== element.children.length || wanted.some((box, i) => element.children[i] !== box)) element.replaceChildren(...wanted);
  }
  return { element, update };
}
