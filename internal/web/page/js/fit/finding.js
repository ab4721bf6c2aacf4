import { h } from '../dom.js';
import { button, fold } from '../widgets/controls.js';
import { copy } from '../widgets/files.js';
import { count, footnotes, notice } from '../widgets/notices.js';
import { pictureView } from '../widgets/picture.js';
import { scrolling } from '../widgets/sheet.js';

/** @import {Child} from '../dom.js' */
/** @import {State} from '../state.js' */
/** @import {Picture} from '../types.js' */
/**
 * @typedef {{line: number, inputs: Record<string, string>, published: string, expected: string}} Typo
 * @typedef {object} Finding
 * @property {'certain' | 'uncertain' | 'approximate'} verdict
 * @property {string} target
 * @property {string} formula
 * @property {number} matched
 * @property {number} rows
 * @property {number} left_out
 * @property {{line: number, column: string, text: string}[]} [skipped]
 * @property {Typo[] | null} typos
 * @property {Typo[]} [ties]
 * @property {string[]} [spellings]
 * @property {string[]} summary
 * @property {{formula: string}[]} rivals
 * @property {{inputs: Record<string, string>, expected: string[]}} [next]
 * @property {string} model
 * @property {Picture[]} pictures
 * @property {string[]} notes
 */

/**
 * @param {Record<string, string>} inputs
 * @returns {string}
 */
function settingsText(inputs) {
  return Object.entries(inputs).map(([name, value]) => `${name} = ${value}`).join(', ');
}

/**
 * @param {Pick<Finding, 'matched' | 'rows' | 'left_out'>} found
 * @returns {string} how many of the reader's rows it gives
 */
export function shareText({ matched, rows, left_out: leftOut }) {
  const all = rows + leftOut;
  return `${matched === all ? 'all' : `${matched} of`} ${count(all, 'reading')}`;
}

/**
 * @param {Pick<Finding, 'skipped'>} found
 * @returns {Child}
 */
export function leftOutView({ skipped }) {
  if (!skipped) return null;
  const headline = `${count(skipped.length, 'row')} could not be used.`;
  const reasons = skipped.map(({ line, column, text }) => ` On line ${line}, ${column} is ${text ? `"${text}"` : 'blank'}.`);
  return notice('trouble', h('p', {}, h('strong', {}, headline), ...reasons));
}

/**
 * @param {Finding} finding
 * @returns {HTMLElement}
 */
function verdictView(finding) {
  const share = `It gives ${shareText(finding)}${finding.ties ? ', if the game computes in floating point' : ' exactly'}`;
  /** @type {Record<Finding['verdict'], ['good' | 'info' | 'trouble', string, string]>} */
  const verdicts = {
    certain: ['good', 'Found it.', `${share}. The earlier readings alone lead to it, and it predicts the last ones.`],
    uncertain: ['info', "This reproduces the table, but may not be the game's own formula.", `${share}.`],
    approximate: ['trouble', 'No exact formula was found.', 'Anything below is only the nearest curve.'],
  };
  const [kind, headline, detail] = verdicts[finding.verdict];
  return notice(kind, h('p', {}, h('strong', {}, headline), ` ${detail}`));
}

/**
 * @param {Typo[]} typos
 * @returns {Child}
 */
export function typosView(typos) {
  const title = 'Readings that look like slips';
  const head = h('tr', {}, ...['Line', 'Where', 'You have', 'Formula'].map((heading) => h('th', { scope: 'col' }, heading)));
  const rows = typos.map(({ line, inputs, published, expected }) =>
    h('tr', {}, ...[String(line), settingsText(inputs), published, expected].map((text) => h('td', {}, text))));
  return rows.length > 0 && h('figure', {}, h('figcaption', {}, title), scrolling(title, h('table', {}, h('thead', {}, head), h('tbody', {}, ...rows))));
}

/**
 * @param {Finding} finding
 * @returns {Child}
 */
function rivalsView({ rivals, next }) {
  return rivals.length > 0 && h('section', { class: 'rivals' }, h('h2', {}, 'Other formulas that fit'),
    next && h('p', {}, 'To tell them apart, take a reading at ', h('code', {}, settingsText(next.inputs)), `. The formula above gives ${next.expected[0]} there.`),
    h('ul', {}, ...rivals.map(({ formula }, i) => h('li', {}, h('code', {}, formula), next && h('span', { class: 'note' }, ` gives ${next.expected[i + 1]}`)))));
}

/**
 * @param {State} state
 * @param {Finding} finding
 * @returns {Child[]}
 */
export function findingView(state, finding) {
  const { verdict, target, formula, model, spellings = [], pictures, summary, typos, notes } = finding;
  const line = `${target} ${verdict === 'approximate' ? '≈' : '='} ${formula}`;
  return [
    leftOutView(finding),
    verdictView(finding),
    formula && h('p', { class: 'formula' }, h('code', {}, line)),
    ...spellings.map((spelling) => h('p', { class: 'note' }, 'Also written ', h('code', {}, spelling))),
    formula && h('div', { class: 'actions' },
      button('Open in the playground', () => state.go({ view: 'edit', text: model }), { icon: 'edit', kind: 'primary' }),
      button('Copy', () => copy(line, 'Formula copied.'), { icon: 'copy' })),
    ...pictures.map(pictureView),
    typosView(typos ?? []),
    rivalsView(finding),
    h('div', { class: 'folds' }, fold('How sure is this?', footnotes([...summary, ...notes]))),
  ];
}
