import { fetchFile } from '../assets.js';
import { fetchManual } from '../manual/book.js';
import { select } from '../widgets/controls.js';

/** @import {Link} from '../link.js' */
/** @import {App} from '../types.js' */

/** @type {[file: string, label: string, about: string][]} */
export const EXAMPLES = [
  ['attack', 'An attack roll', 'A d20 against armour, with advantage and critical hits.'],
  ['drops', 'A rare drop', 'How many kills it takes to be fairly sure of one.'],
  ['levels', 'A formula with rounding', 'Damage by level and weapon, floored at each step.'],
  ['pity', 'A pity timer', 'Pulls until the prize, when one of them cannot fail.'],
  ['duel', 'A fight with choices', 'The chance to win, and when to drink the potion.'],
  ['examples/pig', 'Pig for two', 'When to hold against a rival who plays well, and what a rule of thumb gives away.'],
  ['examples/sucker-punch', 'A Sucker Punch endgame', 'Both choose in secret: how often to call the bluff.'],
  ['examples/healing-duel', 'A duel with healing', 'Strike, parry or heal, when no move is safe.'],
];

/**
 * @param {string} name one of the playground's examples or, if it has a slash, of the manual's. Any other stands for the first
 * @returns {Promise<Record<string, string>>} its text and its files, as a link has them
 */
async function fetchExample(name) {
  const inManual = name.includes('/') && (await fetchManual()).examples[name];
  if (inManual) return inManual;
  const [file] = EXAMPLES.find(([known]) => known === name) ?? EXAMPLES[0];
  const response = await fetchFile(`examples/${file}.savant`);
  if (!response.ok) throw new Error(response.statusText);
  return { text: await response.text() };
}

/**
 * Completes a link to the editor that brings no model, with the example that it names or else the first.
 * @param {Link} link
 * @returns {Promise<Link>}
 */
export async function withExample(link) {
  const { values } = link;
  const name = values.get('example') ?? '';
  values.delete('example');
  if (values.get('view') !== 'edit' || values.has('model') || values.has('text')) return link;
  try {
    for (const [key, value] of Object.entries(await fetchExample(name))) values.set(key, value);
    return link;
  } catch {
    values.set('text', '');
    return { ...link, warning: 'The example could not be loaded. Check your connection.' };
  }
}

/**
 * @param {App} app
 * @returns {HTMLElement} a list of things to start from, each of which opens as a new model
 */
export function starters({ state, catalog }) {
  /** @type {[string, string][]} */
  const options = [['', 'New…'], ['text:', 'A blank page']];
  for (const [file, label] of EXAMPLES) options.push([`example:${file}`, label]);
  for (const { name, label } of catalog.models) options.push([`model:${name}`, label || name]);
  const list = select('starter', options, '', (choice) => {
    const [, key, value] = /^(\w+):(.*)$/s.exec(choice) ?? [];
    list.value = '';
    if (key) state.go({ view: 'edit', [key]: value });
  });
  list.ariaLabel = 'Start a new model';
  return list;
}
