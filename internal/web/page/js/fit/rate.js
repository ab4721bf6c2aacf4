import { h } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { labelled, select, stateBox, typedWholeNumber } from '../widgets/controls.js';
import { footnotes } from '../widgets/notices.js';
import { Outcome } from './outcome.js';

/** @import {Child} from '../dom.js' */
/** @import {App} from '../types.js' */
/** @import {Fitter} from './fit.js' */
/** @typedef {{successes: number, trials: number, confidence: number, low: number, high: number, simplest: string, others: string[] | null}} Estimate */

const CONFIDENCES = ['90', '95', '99'];
const USUAL_CONFIDENCE = '95';

/**
 * @param {string} fraction
 * @returns {string}
 */
function odds(fraction) {
  return fraction.includes('/') ? fraction.replace('/', ' in ') : `${fraction} in 1`;
}

/**
 * @param {Estimate} estimate
 * @returns {Child[]}
 */
function estimateView({ successes, trials, confidence, low, high, simplest, others }) {
  const digits = Math.max(3, 2 + Math.trunc(Math.log10(high / (high - low)))); // enough to tell the ends apart
  /** @param {number} x */
  const figure = (x) => x.toLocaleString('en', { maximumSignificantDigits: digits });
  const range = successes === 0 ? `At most ${figure(100 * high)}%` : `${figure(100 * low)}% to ${figure(100 * high)}%`;
  const rangeAsOdds = successes === 0 ? `1 in ${figure(1 / high)} at best` : `1 in ${figure(1 / low)} to 1 in ${figure(1 / high)}`;
  /** @type {(label: string, value: string, note: string) => HTMLElement} */
  const row = (label, value, note) => h('li', { class: 'solution' },
    h('div', {}, h('span', { class: 'tile-label' }, label), h('span', { class: 'value' }, value), h('p', { class: 'note' }, note)));
  return [
    h('ul', { class: 'solutions' },
      row(`The chance, with ${Math.round(100 * confidence)}% confidence`, range, rangeAsOdds),
      simplest && row('The simplest odds in that range', odds(simplest), others?.length ? `Next come ${others.map(odds).join(', ')}` : '')),
    footnotes([`you saw ${figure(100 * successes / trials)}%`, 'the range is Clopper and Pearson’s']),
  ];
}

/**
 * Estimates a chance from how often something happened.
 * @param {App} app
 * @param {() => void} refresh
 * @returns {Fitter}
 */
export function rateFitter({ state, engine }, refresh) {
  /** @type {Latest<Estimate>} */
  const estimate = new Latest(engine, refresh);
  const outcome = new Outcome();
  const confidence = () => state.get('fit.confidence') ?? USUAL_CONFIDENCE;

  function update() {
    const [successes, trials] = ['fit.successes', 'fit.trials'].map((key) => Number(typedWholeNumber(state.get(key) ?? '')));
    const ready = Number.isSafeInteger(successes) && Number.isSafeInteger(trials);
    estimate.want(ready ? { op: 'rate', successes, trials, confidence: Number(confidence()) / 100 } : null);
    if (ready) outcome.follow(estimate, 'Working it out…', estimateView);
    else outcome.prompt('Type both counts, as whole numbers.');
  }

  const form = h('div', { class: 'controls' },
    labelled('Times it happened', stateBox(state, 'fit.successes', { inputmode: 'numeric', placeholder: 'Such as 7' }), 'third'),
    labelled('Out of how many tries', stateBox(state, 'fit.trials', { inputmode: 'numeric', placeholder: 'Such as 1000' }), 'third'),
    labelled('Confidence', select('fit.confidence', CONFIDENCES.map((level) => [level, `${level}%`]), confidence(),
      (level) => state.set({ 'fit.confidence': level })), 'full'));
  return {
    lead: 'Count how often something drops, and get the range that its true chance lies in.',
    form: [form], outcome: outcome.element, update, rest: () => estimate.want(null),
  };
}
