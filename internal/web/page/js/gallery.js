import { diceBox } from './dice.js';
import { h } from './dom.js';
import { linkTo } from './link.js';
import { EXAMPLES } from './playground/examples.js';
import { nameOf } from './saved/keeper.js';
import { linkToWork, summaryOf } from './saved/lists.js';
import { allWorks } from './saved/store.js';

/** @import {App, Entry, Part} from './types.js' */

/**
 * @param {string} href
 * @param {string} title
 * @param {string} text
 * @returns {HTMLElement}
 */
function card(href, title, text) {
  return h('li', {}, h('a', { class: 'card', href }, h('h3', {}, title), text && h('p', {}, text)));
}

/**
 * A label such as "Some game: spell failure" is split at its last colon, and the game is set above the topic.
 * @param {Entry} entry
 * @returns {HTMLElement}
 */
function modelCard(entry) {
  const [, game = '', topic = entry.label || entry.name] = /^(.+): (.+)$/.exec(entry.label) ?? [];
  const firstSentence = /^.*?[.?!](?=\s+[A-Z]|$)/s.exec(entry.help)?.[0] ?? entry.help;
  const element = card(linkTo({ model: entry.name }), game ? topic.charAt(0).toUpperCase() + topic.slice(1) : topic, firstSentence);
  if (game) element.firstElementChild?.prepend(h('span', { class: 'eyebrow' }, game));
  return element;
}

/**
 * @param {HTMLElement} area is given the reader's latest models, if there are any
 */
async function showOwnModels(area) {
  const MOST = 8;
  const works = await allWorks().catch(() => []); // the playground tells of refused storage
  const cards = works.filter((work) => work.kind === 'edit' && !work.deleted).slice(0, MOST).map((work) => card(linkToWork(work), nameOf(work), summaryOf(work)));
  if (cards.length > 0) area.append(h('h2', {}, 'Your latest models'), h('ul', { class: 'cards' }, ...cards));
}

/**
 * The home page: a box for dice, the models on offer, and the ways to make one.
 * @param {App} app
 * @returns {Part}
 */
export function galleryView(app) {
  const dice = diceBox(app, update);
  const own = h('div');
  const element = h('div', { class: 'page gallery' },
    h('div', { class: 'welcome' },
      h('div', { class: 'hero' },
        h('h1', {}, 'Game mechanics, worked out exactly'),
        h('p', {}, 'Try a roll, or set up a calculator like your character, and get the odds, the tables and the breakpoints.')),
      dice.element),
    h('h2', {}, 'Calculators'),
    h('ul', { class: 'cards' }, ...app.catalog.models.map(modelCard)),
    h('h2', {}, 'Make your own'),
    h('ul', { class: 'cards' },
      card(linkTo({ view: 'edit' }), 'Write a game’s rules', 'A few lines of text become a calculator like these, which you can publish.'),
      card(linkTo({ view: 'fit' }), 'Find a formula', 'Paste readings from a game, and get the formula behind them.'),
      card(linkTo({ view: 'manual' }), 'Read the manual', 'Short guides and the whole language, with models that open in the playground.')),
    h('h2', {}, 'Examples to start from'),
    h('ul', { class: 'cards' }, ...EXAMPLES.map(([example, label, about]) => card(linkTo({ view: 'edit', example }), label, about)),
      card(linkTo({ view: 'manual', topic: 'examples' }), 'More worked problems', 'Dice pools, cards, pity timers and upgrades from real games.')),
    own);

  function update() {
    document.title = 'Savant';
    dice.update();
  }
  showOwnModels(own);
  return { element, update, rest: dice.rest };
}
