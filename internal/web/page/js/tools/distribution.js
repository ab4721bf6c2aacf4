import { ACCURACIES } from '../calculator/figure.js';
import { h } from '../dom.js';
import { button, segments } from '../widgets/controls.js';
import { download } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { pictureView } from '../widgets/picture.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Distribution, Picture, Statistic} from '../types.js' */

/** @type {[string, string][]} */
const READINGS = [['exactly', 'Exactly'], ['at-least', 'At least'], ['at-most', 'At most']];
const STATISTICS = new Map([['mean', 'Average'], ['standard deviation', 'Standard deviation'], ['50%', 'Half are at most']]);

/**
 * @param {Pick<Session, 'stem'>} session
 * @param {Picture} picture
 * @returns {HTMLElement}
 */
export function saveChartButton(session, picture) {
  return whenCurrent(button('Download as SVG', () => download(`${session.stem}.svg`, picture.svg), { icon: 'download', kind: 'bare' }));
}

/**
 * @param {Pick<Session, 'stem' | 'state'>} session
 * @param {Distribution} distribution
 * @returns {Child[]}
 */
export function distributionView(session, { pictures, statistics, other, accuracy }) {
  const readings = READINGS.filter(([key]) => key in pictures);
  const [reading] = readings.find(([key]) => key === session.state.get('reading')) ?? readings[0];
  /** @param {Statistic} statistic */
  const textOf = ({ name, text }) => (other ? `A ${text}, B ${other.find((its) => its.name === name)?.text ?? 'unknown'}` : text);
  const facts = [...statistics.map((statistic) => [STATISTICS.get(statistic.name) ?? `${statistic.name} are at most`, textOf(statistic)]), ['Accuracy', ACCURACIES[accuracy]]];
  return [
    h('div', { class: 'actions spread' },
      readings.length > 1 ? segments('reading', 'Chance to show', readings, reading, (key) => session.state.set({ reading: key })) : h('span'),
      saveChartButton(session, pictures[reading])),
    pictureView(pictures[reading]),
    h('dl', { class: 'facts' }, ...facts.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value)))),
  ];
}
