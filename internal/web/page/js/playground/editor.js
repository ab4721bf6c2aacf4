// A plain text area does the editing, so selection, undo and phone keyboards are the browser's own.
// Its text is transparent, and a coloured copy that wraps in the same places lies under it.

import { h } from '../dom.js';
import { VERBATIM } from '../widgets/controls.js';
import { colour, tokenizer } from './highlight.js';

/** @import {Fix, Problem} from '../types.js' */
/** @import {Token} from './highlight.js' */
/** @typedef {[start: number, end: number]} Range */

/**
 * @param {Token[]} tokens
 * @param {Range[]} faults within the line
 * @returns {HTMLElement}
 */
function lineView(tokens, faults) {
  const pieces = tokens.map((token) => colour(token, faults.some(([from, to]) => token.start < Math.max(to, from + 1) && token.start + token.text.length > from)));
  return h('div', { class: faults.length > 0 ? 'line faulty' : 'line' }, ...pieces);
}

/**
 * Puts a floating box under a place in the text, or over it if there is more room there. A phone's keyboard counts as no room.
 * @param {HTMLElement} floating
 * @param {DOMRect} anchor
 */
export function placeBeside(floating, anchor) {
  const GAP = 6;
  const { offsetTop: top = 0, offsetLeft: left = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  const below = top + height - anchor.bottom - 2 * GAP;
  const above = anchor.top - top - 2 * GAP;
  floating.style.maxHeight = '';
  const isBelow = floating.offsetHeight <= below || below >= above;
  floating.style.maxHeight = `${isBelow ? below : above}px`;
  floating.style.top = `${isBelow ? anchor.bottom + GAP : anchor.top - GAP - floating.offsetHeight}px`;
  floating.style.left = `${Math.max(left + GAP, Math.min(anchor.left - 2 * GAP, left + width - floating.offsetWidth - GAP))}px`;
}

/**
 * @param {Element} line of the coloured copy
 * @param {number} start
 * @param {number} end
 * @returns {DOMRect[]} the boxes of the text between those columns
 */
function rectsIn(line, start, end) {
  const range = document.createRange();
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  let column = 0;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const { length } = /** @type {Text} */ (node);
    if (column <= start && start <= column + length) range.setStart(node, start - column);
    if (column <= end) range.setEnd(node, Math.min(end - column, length));
    column += length;
  }
  return [...range.getClientRects()];
}

export class Editor {
  #copy = h('div', { class: 'coloured', 'aria-hidden': 'true' });
  /** @type {string[]} what each line of the copy was built from */
  #built = [];
  /** @type {Problem[]} those that are marked */
  #problems = [];
  #height = 0;
  #tokens;
  #voice = h('div', { class: 'unseen', role: 'status' });
  /** The text is being changed by the page, and not by the writer's keys. */
  isScripted = false;

  /**
   * @param {string[]} keywords
   * @param {(text: string) => void} onEdit
   */
  constructor(keywords, onEdit) {
    this.#tokens = tokenizer(keywords);
    this.box = h('textarea', {
      name: 'text', 'aria-label': 'The rules', readonly: true, ...VERBATIM,
      oninput: () => {
        this.mark([]);
        onEdit(this.box.value);
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#keepIndent(event),
    });
    this.element = h('div', { class: 'editor' }, h('div', { class: 'layers' }, this.#copy, this.box, this.#voice));
    new ResizeObserver(() => this.#keepCaretInSight()).observe(this.element);
  }

  /** The editor shrinks as the list of mistakes grows, which must not hide what is being typed. */
  #keepCaretInSight() {
    const { bottom, height } = this.element.getBoundingClientRect();
    const lost = this.#height - height;
    this.#height = height;
    if (document.activeElement !== this.box || this.box.readOnly) return;
    const caret = this.rectAt(this.box.selectionEnd);
    if (caret.bottom > bottom && caret.top < bottom + lost) this.element.scrollTop += caret.bottom + caret.height - bottom;
  }

  /** @param {string} text */
  load(text) {
    this.box.value = text;
    this.box.readOnly = false;
    this.mark([]);
  }

  /**
   * Types over the selection, in a way that can be undone.
   * @param {string} text
   */
  type(text) {
    this.box.focus();
    this.isScripted = true;
    document.execCommand(text ? 'insertText' : 'delete', false, text);
    this.isScripted = false;
  }

  /** @param {string} text for a screen reader to say */
  announce(text) {
    this.#voice.replaceChildren(h('span', {}, text));
  }

  /**
   * @param {number} offset
   * @returns {DOMRect} where the character there is in the window
   */
  rectAt(offset) {
    const before = this.box.value.slice(0, offset).split('\n');
    const line = this.#copy.children[before.length - 1];
    const column = before[before.length - 1].length;
    return rectsIn(line, column, column + 1).at(-1) ?? line.getBoundingClientRect();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {number | undefined} the offset of the word at that point of the window
   */
  wordAt(x, y) {
    const line = document.elementsFromPoint(x, y).find((element) => element.parentElement === this.#copy);
    if (!line) return undefined;
    const isHit = (/** @type {DOMRect} */ rect) => rect.left <= x && x < rect.right && rect.top <= y && y < rect.bottom;
    const word = this.#tokens(line.textContent ?? '').find(({ text, start }) => text.trim() && rectsIn(line, start, start + text.length).some(isHit));
    const above = this.box.value.split('\n', [...this.#copy.children].indexOf(line));
    return word && above.reduce((offset, text) => offset + text.length + 1, word.start);
  }

  /**
   * @param {number} offset
   * @returns {Problem[]} those that are marked there
   */
  problemsAt(offset) {
    return this.#problems.filter(({ place }) => place?.in_model && place.start <= offset && offset < place.end);
  }

  /**
   * Makes some changes as one step, which can be undone.
   * @param {Fix['edits']} edits
   */
  apply(edits) {
    const inOrder = edits.toSorted((a, b) => a.start - b.start);
    const { start } = inOrder[0];
    let end = start;
    let text = '';
    for (const edit of inOrder) {
      text += this.box.value.slice(end, edit.start) + edit.text;
      end = edit.end;
    }
    this.box.setSelectionRange(start, end);
    this.type(text);
  }

  /** @param {KeyboardEvent} event */
  #keepIndent(event) {
    if (event.key !== 'Enter' || event.isComposing) return;
    const line = this.box.value.slice(0, this.box.selectionStart).split('\n').at(-1) ?? '';
    const indent = /^ */.exec(line)?.[0] + (line.endsWith('{') ? '  ' : '');
    if (indent === '') return;
    event.preventDefault();
    this.type(`\n${indent}`);
  }

  /** @param {Problem} problem */
  reveal({ place }) {
    if (!place?.in_model) return;
    this.box.focus({ preventScroll: true });
    this.box.setSelectionRange(place.start, place.end);
    this.#copy.children[place.line - 1]?.scrollIntoView({ block: 'center' });
  }

  /**
   * Colours the text, and underlines the problems. Only the lines that differ are built again.
   * @param {Problem[]} problems
   */
  mark(problems) {
    this.#problems = problems;
    let offset = 0;
    const lines = this.box.value.split('\n').map((text, i) => {
      /** @type {Range[]} */
      const faults = problems.flatMap(({ place }) => (place?.in_model && place.line === i + 1 ? [[place.start - offset, place.end - offset]] : []));
      offset += text.length + 1;
      return { text, faults, key: `${faults}\n${text}` };
    });
    // The lines at the end are matched from there, so that a new line does not count as a change to all below it.
    const common = Math.min(lines.length, this.#built.length);
    let kept = 0;
    while (kept < common && lines.at(-1 - kept)?.key === this.#built.at(-1 - kept)) kept++;
    const views = [...this.#copy.children];
    const old = views.slice(0, views.length - kept);
    for (const [i, { text, faults, key }] of lines.slice(0, lines.length - kept).entries()) {
      if (!old[i]) this.#copy.insertBefore(lineView(this.#tokens(text), faults), views[old.length] ?? null);
      else if (key !== this.#built[i]) old[i].replaceWith(lineView(this.#tokens(text), faults));
    }
    for (const spare of old.slice(lines.length - kept)) spare.remove();
    this.#built = lines.map(({ key }) => key);
  }
}
