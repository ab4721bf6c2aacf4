import { h, patch, replace, uniqueId } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { linkToManual } from '../manual/manual.js';
import { problemText } from '../widgets/notices.js';
import { placeBeside } from './editor.js';

/** @import {Child} from '../dom.js' */
/** @import {Engine} from '../engine/engine.js' */
/** @import {Source} from '../types.js' */
/** @import {Editor} from './editor.js' */
/** @typedef {{name: string, kind: string, form?: string, label?: string, help?: string, manual?: string, insert?: string}} Item */
/** @typedef {{start?: number, end?: number, item?: Item}} Help */

const CARET_PAUSE = 200;
const HOVER_PAUSE = 450;
// Long enough for the pointer to cross from a word to its tip.
const HOVER_GRACE = 250;

/**
 * The manual opens in another tab, so that the editor keeps its caret and its undo.
 * @param {Item} item
 * @returns {Child[]} what it is
 */
export function itemText({ name, form, label, help = '', manual }) {
  const title = label && (/[.?!]$/.test(label) ? `${label} ` : `${label}. `);
  return [
    h('code', { class: 'form' }, form ?? name), ' ',
    title && h('strong', {}, title),
    ...help.split('`').map((part, i) => (i % 2 ? h('code', {}, part) : part)), ' ',
    manual && h('a', { href: linkToManual(manual), target: '_blank', 'aria-label': `The manual on ${name}, in a new tab` }, 'Manual'),
  ];
}

/**
 * Says what the word at the caret is, or else the call around it. F1 has a screen reader say that too.
 * @param {Engine} engine
 * @param {Editor} editor
 * @param {() => Source} source
 * @returns {{element: HTMLElement, rest: () => void}}
 */
export function caretHelp(engine, editor, source) {
  /** @type {Latest<Help>} */
  const asking = new Latest(engine, show);
  const element = h('p', { class: 'about-word', id: uniqueId() });
  const leaving = new AbortController();
  let timer = 0;

  function show() {
    if (asking.busy) return;
    const item = asking.reply?.result?.item;
    patch(element, ...(item ? itemText(item) : ['Put the caret on a word to see what it is.']));
    element.scrollTop = 0;
  }

  function follow() {
    if (document.activeElement !== editor.box) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      asking.want({ op: 'help', model: source(), offset: editor.box.selectionStart });
      show();
    }, CARET_PAUSE);
  }

  document.addEventListener('selectionchange', follow, { signal: leaving.signal });
  editor.box.addEventListener('input', follow);
  editor.box.addEventListener('keydown', (event) => {
    if (event.key !== 'F1') return;
    event.preventDefault();
    editor.announce(element.textContent ?? '');
  });
  editor.box.setAttribute('aria-describedby', element.id);
  show();
  return {
    element,
    rest() {
      leaving.abort();
      clearTimeout(timer);
      asking.want(null);
    },
  };
}

/**
 * Says what the word under a resting mouse is, and what is wrong with it.
 * @param {Engine} engine
 * @param {Editor} editor
 * @param {() => Source} source
 * @returns {{element: HTMLElement, rest: () => void}}
 */
export function hoverHelp(engine, editor, source) {
  const element = h('div', { class: 'floating word-tip', role: 'tooltip', hidden: true });
  let timer = 0;
  /** @type {number | undefined} where the word under the pointer starts */
  let hovered;

  function hide() {
    clearTimeout(timer);
    hovered = undefined;
    element.hidden = true;
  }

  /** @param {number} offset */
  async function show(offset) {
    /** @type {import('../types.js').Reply<Help>} */
    const { result } = await engine.ask({ op: 'help', model: source(), offset });
    if (offset !== hovered) return;
    const item = result && Number(result.start) <= offset && offset < Number(result.end) && result.item;
    const problems = editor.problemsAt(offset).map((problem) => h('p', { class: 'wrong-word' }, ...problemText(problem)));
    replace(element, ...problems, item && h('p', {}, ...itemText(item)));
    element.hidden = !element.hasChildNodes();
    placeBeside(element, editor.rectAt(offset));
  }

  /** @param {number | undefined} offset */
  function hover(offset) {
    if (offset === hovered) return;
    clearTimeout(timer);
    hovered = offset;
    timer = setTimeout(() => {
      element.hidden = true;
      if (offset !== undefined) timer = setTimeout(() => show(offset), HOVER_PAUSE - HOVER_GRACE);
    }, HOVER_GRACE);
  }

  editor.box.addEventListener('pointermove', (event) => {
    if (event.pointerType !== 'touch' && event.buttons === 0) hover(editor.wordAt(event.clientX, event.clientY));
  });
  editor.box.addEventListener('pointerleave', () => hover(undefined));
  for (const type of ['keydown', 'input', 'pointerdown']) editor.box.addEventListener(type, hide);
  editor.element.addEventListener('scroll', hide);
  element.addEventListener('pointerenter', () => clearTimeout(timer));
  element.addEventListener('pointerleave', hide);
  return { element, rest: hide };
}
