import { h, icon } from '../dom.js';

/** @import {Child} from '../dom.js' */
/** @import {Failure, Problem} from '../types.js' */

/**
 * Turns one of the engine's remarks into a sentence, with its `names` set as code.
 * @param {string} remark
 * @returns {Child[]}
 */
export function sentence(remark) {
  const text = remark.charAt(0).toUpperCase() + remark.slice(1) + (/[.?!]$/.test(remark) ? '' : '.');
  return text.split('`').map((part, i) => (i % 2 ? h('code', {}, part) : part));
}

/**
 * @param {Problem} problem
 * @returns {Child[]}
 */
export function problemText({ message, hint, notes = [] }) {
  return [h('strong', {}, ...sentence(message)), ...[...notes, hint].flatMap((remark) => (remark ? [' ', ...sentence(remark)] : []))];
}

/**
 * @param {'trouble' | 'info' | 'good'} kind
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
export function notice(kind, ...children) {
  return h('div', { class: `notice ${kind}`, role: 'status' }, ...children);
}

/**
 * @param {Failure} failure
 * @param {Child[]} remedies
 * @returns {HTMLElement}
 */
export function failureNotice(failure, ...remedies) {
  const lines = failure.problems.map((problem) => {
    const { place } = problem;
    const isFile = place && (place.line > 1 || place.file.includes('.'));
    return h('p', {}, ...problemText(problem), isFile && h('small', {}, `${place.file}, line ${place.line}`));
  });
  return notice(failure.too_large ? 'info' : 'trouble', ...lines, remedies.some(Boolean) && h('div', { class: 'actions' }, ...remedies));
}

/**
 * @param {(string | false)[]} candidates
 * @returns {Child}
 */
export function footnotes(candidates) {
  const remarks = candidates.filter((remark) => remark !== false);
  return remarks.length > 0 && h('p', { class: 'footnote' }, ...remarks.flatMap((remark) => [...sentence(remark), ' ']));
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
export function waiting(text = 'Working it out…') {
  return h('p', { class: 'waiting' }, text);
}

/**
 * @param {number} n
 * @param {string} noun
 * @returns {string}
 */
export function count(n, noun) {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
}

let toastTimer = 0;

/**
 * @param {string} text
 * @param {{label: string, act: () => void}} [offer] it stays until the reader takes it, dismisses it or is told something else
 */
export function toast(text, offer) {
  const readingTime = 1500 + 45 * text.length;
  const area = /** @type {HTMLElement} */ (document.querySelector('.toast'));
  const accept = () => {
    clearToast();
    offer?.act();
  };
  clearToast();
  // Outside an open dialog, it would be hidden and out of reach.
  const top = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body;
  if (area.parentElement !== top) top.append(area);
  area.append(h('p', {}, h('span', {}, text),
    offer && h('button', { type: 'button', name: offer.label, onclick: accept }, offer.label),
    offer && h('button', { type: 'button', 'aria-label': 'Dismiss', onclick: clearToast }, icon('close'))));
  if (!offer) toastTimer = setTimeout(clearToast, readingTime);
}

/** Takes away whatever the toast says or offers. */
export function clearToast() {
  clearTimeout(toastTimer);
  document.querySelector('.toast')?.replaceChildren();
}

/** @param {Failure} failure */
export function toastFailure(failure) {
  toast(h('span', {}, ...problemText(failure.problems[0])).textContent ?? '');
}
