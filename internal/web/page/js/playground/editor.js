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

export class Editor {
  #copy = h('div', { class: 'coloured', 'aria-hidden': 'true' });
  /** @type {string[]} what each line of the copy was built from */
  #built = [];
  #tokens;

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
    this.element = h('div', { class: 'editor' }, h('div', { class: 'layers' }, this.#copy, this.box));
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
    document.execCommand(text ? 'insertText' : 'delete', false, text);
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
    const lines = this.box.value.split('\n');
    let offset = 0;
    const built = lines.map((text, i) => {
      /** @type {Range[]} */
      const faults = problems.flatMap(({ place }) => (place?.in_model && place.line === i + 1 ? [[place.start - offset, place.end - offset]] : []));
      offset += text.length + 1;
      const key = `${faults}\n${text}`;
      if (key !== this.#built[i]) {
        const old = this.#copy.children[i];
        if (old) old.replaceWith(lineView(this.#tokens(text), faults));
        else this.#copy.append(lineView(this.#tokens(text), faults));
      }
      return key;
    });
    while (this.#copy.children.length > lines.length) this.#copy.lastChild?.remove();
    this.#built = built;
  }
}
