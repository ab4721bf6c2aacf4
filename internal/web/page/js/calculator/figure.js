// How one result's figure is put into words and marks.

import { h, svg } from '../dom.js';

/** @import {Child} from '../dom.js' */
/** @import {Figure} from '../types.js' */
/** @import {Shown} from './figures.js' */

/** @type {Record<string, string>} */
export const ACCURACIES = { exact: 'Exact', bounded: 'Within known bounds', float: 'Approximate', sampled: 'Estimated' };

/**
 * @param {string} value
 * @returns {string}
 */
export function inWords(value) {
  return value.replace(/^true$/, 'Yes').replace(/^false$/, 'No');
}

/**
 * @param {Figure | undefined} figure
 * @returns {HTMLElement}
 */
export function figureValue(figure) {
  const LONG = 12;
  if (!figure) return h('span', { class: 'value pending', role: 'img', 'aria-label': 'Working it out' });
  if (figure.failure) return h('span', { class: 'value missing' }, figure.failure.too_large ? 'Too large' : 'No answer');
  const element = h('span', { class: figure.text.length > LONG ? 'value long' : 'value' }, inWords(figure.text));
  element.style.setProperty('--letters', String(figure.text.length)); // so that it shrinks to fit, and does not break
  return element;
}

/**
 * @param {Figure | undefined} figure
 * @returns {string} its accuracy, in a word or two
 */
export function figureAccuracy(figure) {
  if (!figure) return 'Working it out…';
  if (figure.failure) return '';
  if (figure.average) return figure.accuracy === 'bounded' ? 'Average' : `${ACCURACIES[figure.accuracy]} average`;
  return figure.accuracy === 'exact' && /^(rounded|exactly )/.test(figure.detail ?? '') ? 'Exact, rounded' : ACCURACIES[figure.accuracy];
}

/**
 * @param {Figure | undefined} figure
 * @returns {string} its accuracy, and what it is the average of or is rounded from
 */
export function figureNote(figure) {
  if (figure?.failure) return figure.failure.problems[0].message.replaceAll('`', '').replace(/^./, (letter) => letter.toUpperCase());
  const detail = figure?.detail ?? '';
  if (detail.startsWith('exactly ')) return detail.replace('exactly', 'Exactly');
  return detail && detail !== 'rounded' ? `${figureAccuracy(figure)} · ${detail}` : figureAccuracy(figure);
}

/**
 * @param {Shown} shown
 * @param {(figure: Figure | undefined) => string} words
 * @returns {HTMLElement} the line under a figure
 */
export function figureCaption({ figure, freshness }, words) {
  const stopped = freshness === 'stopped';
  return h('span', { class: 'note', title: freshness === 'current' && figureNote(figure) }, stopped ? 'Out of date' : words(figure));
}

/**
 * @param {Figure | undefined} figure
 * @returns {string} its accuracy if it is an estimate or an approximation, or else ""
 */
export function inexactness(figure) {
  return figure?.accuracy === 'float' || figure?.accuracy === 'sampled' ? ACCURACIES[figure.accuracy] : '';
}

/**
 * @param {Figure | undefined} figure
 * @returns {Child} a thumbnail of its distribution, if it has one
 */
export function figureShape(figure) {
  const shape = figure?.shape;
  if (!shape || shape.length < 2) return null;
  const tallest = Math.max(...shape);
  const bars = shape.map((share, i) => {
    const height = Math.max(share / tallest, 0.04);
    return share > 0 && svg('rect', { x: i + 0.1, width: 0.8, y: 1 - height, height });
  });
  return svg('svg', { class: 'shape', viewBox: `0 0 ${shape.length} 1`, preserveAspectRatio: 'none', 'aria-hidden': 'true' }, ...bars);
}
