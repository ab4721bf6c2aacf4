import { tabbed } from '../calculator/tabs.js';
import { h, patch, replace } from '../dom.js';
import { openDialog } from '../widgets/dialog.js';
import { fileStem } from '../widgets/files.js';
import { notice, waiting } from '../widgets/notices.js';
import { formulaPanel } from './formula.js';
import { luaPanel } from './lua.js';
import { figurePanel, tablePanel } from './pieces.js';
import { readersPanel } from './readers.js';
import { refreshPanel } from './refresh.js';

/** @import {Calculator} from '../calculator/calculator.js' */
/** @import {Session} from '../calculator/session.js' */
/** @import {Choices} from '../state.js' */
/** @import {Description, Part} from '../types.js' */
/**
 * @typedef {{title: () => string, hasMistakes: () => boolean}} Subject what is being published
 * @typedef {{session: Session, choices: Choices, title: string, modelName: string}} Desk what every panel works from
 */

/** @type {WeakMap<Calculator, Map<string, string>>} so that closing the dialog loses nothing that was pasted or chosen in it */
const chosen = new WeakMap();

/**
 * @param {Calculator} calculator
 * @returns {Choices} which stay out of the address, as they are nothing to a reader
 */
function choicesFor(calculator) {
  const values = chosen.get(calculator) ?? new Map();
  chosen.set(calculator, values);
  /** @type {Choices['keep']} */
  const keep = (changes) => Object.entries(changes).forEach(([key, value]) => values.set(key, value));
  return {
    get: (key) => values.get(key),
    keep,
    set(changes) {
      keep(changes);
      calculator.refresh();
    },
  };
}

/**
 * @param {Desk} desk
 * @returns {ReturnType<typeof tabbed>}
 */
function panels(desk) {
  const { results } = desk.session.description;
  /** @type {[string, string, (desk: Desk) => Part, boolean][]} */
  const all = [
    ['readers', 'Calculator', readersPanel, true],
    ['table', 'Table', tablePanel, results.some((result) => result.inputs.length > 0)],
    ['figure', 'Figure', figurePanel, results.length > 0],
    ['formula', 'Formula', formulaPanel, true],
    ['lua', 'Lua module', luaPanel, results.some((result) => !result.asked)],
    ['refresh', 'Refresh a page', refreshPanel, true],
  ];
  const tabs = all.filter(([, , , useful]) => useful).map(([key, label, make]) => ({ key, label, make: () => make(desk) }));
  return tabbed(desk.choices, tabs, 'publish');
}

/**
 * Opens the one place from which a model leaves the page, in every form.
 * @param {Calculator} calculator
 * @param {Subject} subject
 * @returns {Part} to be updated after the calculator; it does nothing once it is closed
 */
export function publishing(calculator, { title, hasMistakes }) {
  const choices = choicesFor(calculator);
  const warning = h('div');
  const content = h('div', { class: 'main' });
  const element = openDialog('Publish', warning, content);
  /** @type {ReturnType<typeof tabbed> | undefined} */
  let tabs;
  /** @type {{description?: Description, title?: string}} */
  let builtFor = {};
  element.classList.add('broad', 'publishing');
  element.addEventListener('close', () => tabs?.rest());

  function update() {
    if (!element.open) return;
    const { session, describing } = calculator;
    const isFaulty = hasMistakes() || describing.reply?.failure !== undefined;
    patch(warning, isFaulty && notice('trouble', h('p', {}, 'The rules have a mistake. Mend it before you publish, or readers will see it.')));
    if (!session) {
      patch(content, !isFaulty && waiting());
      return;
    }
    if (session.description !== builtFor.description || title() !== builtFor.title) {
      builtFor = { description: session.description, title: title() };
      tabs?.rest();
      tabs = panels({ session, choices, title: title(), modelName: fileStem(title()) });
      replace(content, tabs.bar, tabs.element);
    }
    tabs?.update();
  }
  update();
  return { element, update };
}
