import { h, icon, replace } from '../dom.js';
import { ACCURACIES } from './figure.js';

/** @import {Step} from '../types.js' */

/**
 * @param {Step} step
 * @returns {boolean}
 */
function isPlainInput(step) {
  return step.kind === 'input' && !step.steps;
}

/**
 * Divides in whole numbers, since a float takes a fraction that is near 1 for 1, and a long one for no number at all.
 * @param {bigint} top
 * @param {bigint} bottom
 * @returns {{text: string, isExact: boolean}} to six digits, or to two decimals if that is more
 */
function decimalOf(top, bottom) {
  const DIGITS = 6;
  const size = top < 0n ? -top : top;
  let places = Math.max(2, DIGITS - 1 - String(size).length + String(bottom).length);
  if (size * 10n ** BigInt(places) / bottom < 10 ** (DIGITS - 1)) places++;
  const scaled = size * 10n ** BigInt(places);
  const digits = String((2n * scaled + bottom) / (2n * bottom));
  const padded = digits.padStart(places + 1, '0');
  const isTiny = places - digits.length >= DIGITS;
  const plain = isTiny ? `${digits[0]}.${digits.slice(1)}` : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
  const exponent = isTiny ? `e${digits.length - 1 - places}` : '';
  return { text: (top < 0n ? '-' : '') + plain.replace(/\.?0*$/, '') + exponent, isExact: scaled % bottom === 0n };
}

/**
 * @param {string} value
 * @returns {string} with decimals for its fractions, as the results have. Text in quotes is left alone.
 */
function inDecimals(value) {
  return value.replace(/"(?:[^"\\]|\\.)*"?|≈?(-?\d+)\/(\d+)/g, (whole, top, bottom) => {
    if (top === undefined || BigInt(bottom) === 0n) return whole;
    const { text, isExact } = decimalOf(BigInt(top), BigInt(bottom));
    return isExact && !whole.startsWith('≈') ? text : `≈${text}`;
  });
}

/**
 * @param {Step} step
 * @param {boolean} open
 * @param {boolean} fractions
 * @returns {HTMLElement}
 */
function stepView(step, open, fractions) {
  const name = step.kind === 'rounding' ? step.working : step.name;
  const head = [
    h('span', { class: 'step-name' }, step.label && h('span', {}, step.label), h('code', {}, name || step.formula)),
    step.accuracy && h('span', { class: 'badge' }, ACCURACIES[step.accuracy]),
    h('span', { class: 'step-value', title: step.value }, fractions ? step.value : inDecimals(step.value)),
  ];
  const because = step.because && h('p', { class: 'because' }, 'Because ', h('code', {}, step.because));
  const sides = [...new Set([step.formula, step.working])].filter((side) => side && side !== name && side !== step.value);
  if (isPlainInput(step) || (!step.steps && !because && (sides.length === 0 || step.kind === 'rounding'))) return h('div', { class: 'step leaf' }, ...head);
  const body = h('div', { class: 'step-body' });
  // A working can have thousands of steps, so each is built when it is first opened.
  const build = () => {
    if (body.hasChildNodes()) return;
    replace(body, ...sides.map((side) => h('code', { class: 'equals' }, `= ${side}`)), because, ...(step.steps ?? []).map((used) => stepView(used, false, fractions)));
  };
  if (open) build();
  return h('details', { class: 'step', open, ontoggle: build }, h('summary', {}, icon('chevron'), ...head), body);
}

/**
 * The steps behind a result, each of which opens into its own.
 * @param {Step} root
 * @param {HTMLElement | null} earlier an earlier working, whose open steps stay open
 * @param {boolean} fractions the reader wants exact fractions
 * @returns {HTMLElement}
 */
export function workingView(root, earlier, fractions) {
  const view = stepView(root, true, fractions);
  if (earlier) reopen(view, earlier);
  return view;
}

/**
 * @param {Element} step
 * @param {Element} earlier
 */
function reopen(step, earlier) {
  if (!(step instanceof HTMLDetailsElement && earlier instanceof HTMLDetailsElement && earlier.open)) return;
  step.open = true;
  step.dispatchEvent(new Event('toggle'));
  const [inner, earlierInner] = [step, earlier].map((parent) => parent.querySelectorAll(':scope > .step-body > .step'));
  inner.forEach((used, i) => reopen(used, earlierInner[i]));
}
