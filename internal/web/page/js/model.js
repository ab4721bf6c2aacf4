import { Calculator } from './calculator/calculator.js';
import { h, icon, patch } from './dom.js';
import { linkTo } from './link.js';
import { publishing } from './publish/publish.js';
import { currentSource, UNTITLED } from './source.js';
import { button } from './widgets/controls.js';
import { failureNotice } from './widgets/notices.js';

/** @import {App, Part} from './types.js' */

/**
 * @param {string} help
 * @returns {HTMLElement} its first line, which opens into the rest
 */
function about(help) {
  const more = h('button', {
    type: 'button', class: 'more', name: 'about', 'aria-expanded': 'false',
    onclick: () => {
      const open = element.classList.toggle('open');
      Object.assign(more, { ariaExpanded: String(open), textContent: open ? 'Less' : 'More' });
    },
  }, 'More');
  const SHORT = 80;
  const element = h('div', { class: help.length > SHORT ? 'about' : 'about open' }, h('p', {}, help), help.length > SHORT && more);
  return element;
}

/**
 * The page of one model.
 * @param {App} app
 * @returns {Part}
 */
export function modelView(app) {
  const { state } = app;
  const calculator = new Calculator(app, update, true);
  const intro = h('div', { class: 'intro' });
  const trouble = h('div', { class: 'notices' });
  let title = '';
  /** @type {Part | undefined} */
  let dialog;

  function publish() {
    dialog = publishing(calculator, { title: () => title, hasMistakes: () => false });
  }

  /** @param {MouseEvent} event */
  function edit(event) {
    event.preventDefault();
    const { name } = currentSource(app);
    state.go({ ...state.under(''), title: undefined, view: 'edit', model: name === UNTITLED ? undefined : name });
  }

  function update() {
    const source = currentSource(app);
    calculator.update(source);
    const reply = calculator.describing.reply;
    const entry = app.catalog.models.find((other) => other.name === source.name);
    const { label = '', help = '' } = reply?.result ?? entry ?? {};
    title = state.get('title') || label || (source.name === UNTITLED ? 'Calculator' : source.name);
    const isEdited = source.name !== UNTITLED && source.text !== undefined;
    document.title = `${title} · Savant`;
    patch(intro, h('h1', {}, title, isEdited && ' ', isEdited && h('span', { class: 'badge' }, 'Edited rules')),
      h('div', { class: 'actions' },
        h('a', { class: 'button quiet', href: linkTo({ view: 'edit', model: source.name }), onclick: edit }, icon('edit'), 'Edit the rules'),
        button('Publish', publish, { icon: 'upload', kind: 'quiet' })),
      help && about(help));
    // Once there are figures, the calculator says what has stopped them.
    const hasOwnData = Object.keys(state.under('data.')).length > 0;
    patch(trouble, !calculator.session && reply?.failure && failureNotice(reply.failure,
      hasOwnData && button('Use the original data', () => state.set(state.removing('data.')))));
    dialog?.update();
  }
  return { element: h('div', { class: 'page' }, intro, trouble, calculator.element), update, rest: () => calculator.rest() };
}
