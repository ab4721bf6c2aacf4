// The list of completions. The focus stays in the text, and the list never takes a key that was meant for the text:
// Tab accepts the first item, but Enter does so only once the writer has asked for the list or moved in it.

import { h, replace, uniqueId } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { count } from '../widgets/notices.js';
import { itemText } from './about.js';
import { placeBeside } from './editor.js';

/** @import {Engine} from '../engine/engine.js' */
/** @import {Source} from '../types.js' */
/** @import {Item} from './about.js' */
/** @import {Editor} from './editor.js' */
/** @typedef {{start: number, end: number, items: Item[]}} Offer */

/** @type {Record<string, number | undefined>} */
const MOVES = { ArrowDown: 1, ArrowUp: -1, PageDown: 7, PageUp: -7 };
const TRIGGER = /(?:[\p{L}\p{N}_."'/-]|\b(?:use|as) )$/u;

export class Completions {
  #list = h('ul', { role: 'listbox', id: uniqueId(), 'aria-label': 'Suggestions', tabindex: -1 });
  #about = h('p');
  element = h('div', { class: 'floating completions', hidden: true, onmousedown: (event) => event.preventDefault() }, this.#list, this.#about);
  /** @type {Latest<Offer>} */
  #asking;
  /** @type {{text: string, caret: number, asked: boolean} | null} what the last request was made for, while one is wanted */
  #wanted = null;
  /** @type {(Offer & {text: string}) | null} what is shown, with the text that it was offered for */
  #offer = null;
  #chosen = 0;
  #isEngaged = false;
  #leaving = new AbortController();

  /**
   * @param {Engine} engine
   * @param {Editor} editor
   * @param {() => Source} source
   */
  constructor(engine, editor, source) {
    this.editor = editor;
    this.source = source;
    this.#asking = new Latest(engine, () => this.#receive());
    const { box } = editor;
    const { signal } = this.#leaving;
    box.setAttribute('aria-autocomplete', 'list');
    box.setAttribute('aria-controls', this.#list.id);
    box.addEventListener('input', (event) => this.#follow(/** @type {InputEvent} */ (event)));
    box.addEventListener('keydown', (event) => this.#takeKey(event), { capture: true });
    box.addEventListener('blur', () => this.close());
    document.addEventListener('selectionchange', () => this.#wanted && box.selectionEnd !== this.#wanted.caret && this.close(), { signal });
    document.addEventListener('scroll', ({ target }) => target !== this.#list && this.#place(), { signal, capture: true });
    visualViewport?.addEventListener('resize', () => this.#place(), { signal });
  }

  /** Lists all that may stand at the caret. */
  ask() {
    this.editor.box.focus();
    this.#isEngaged = true;
    this.#request(true);
  }

  close() {
    this.#asking.want(null);
    this.#wanted = null;
    this.#isEngaged = false;
    this.#hide();
  }

  rest() {
    this.close();
    this.#leaving.abort();
  }

  #hide() {
    this.#offer = null;
    this.element.hidden = true;
    this.editor.box.removeAttribute('aria-activedescendant');
  }

  /** @param {InputEvent} event */
  #follow({ inputType = '' }) {
    const { box, isScripted } = this.editor;
    const isTyped = !isScripted && (/^insert(Composition)?Text$/.test(inputType) || (inputType === 'deleteContentBackward' && this.#offer !== null));
    const before = box.value.slice(Math.max(0, box.selectionEnd - 5), box.selectionEnd);
    const isInQuotes = this.#offer?.items[0].insert?.startsWith('"');
    if (!isTyped || !(TRIGGER.test(before) || isInQuotes)) {
      this.close();
      return;
    }
    // What was offered for one word is no offer for the next.
    const hasWordEnded = !isInQuotes && !/[\p{L}\p{N}_]$/u.test(before);
    const hasBackedOut = box.selectionEnd < (this.#offer?.start ?? 0);
    if (hasWordEnded || hasBackedOut) this.close();
    this.#request(this.#wanted?.asked ?? false);
  }

  /** @param {boolean} asked */
  #request(asked) {
    const { value: text, selectionEnd: caret } = this.editor.box;
    this.#wanted = { text, caret, asked };
    this.#asking.want({ op: 'complete', model: this.source(), offset: caret, asked });
    this.#receive();
  }

  #receive() {
    if (!this.#wanted || this.#asking.busy) return;
    const offer = this.#asking.reply?.result;
    if (!offer?.items.length) {
      if (this.#wanted.asked) this.editor.announce('No suggestions.');
      this.close();
      return;
    }
    if (!this.#offer) this.editor.announce(`${count(offer.items.length, 'suggestion')}. Tab writes ${offer.items[0].name}, and the arrow keys choose another.`);
    this.#offer = { ...offer, text: this.#wanted.text };
    replace(this.#list, ...offer.items.map((item, i) =>
      h('li', { role: 'option', id: `${this.#list.id}-${i}`, 'aria-selected': 'false', 'aria-description': item.label ?? item.help, onclick: () => this.#accept(item) },
        h('code', {}, item.name), ' ', h('small', {}, item.label ?? item.kind))));
    this.element.hidden = false;
    this.#choose(0);
  }

  /** @param {number} index */
  #choose(index) {
    if (!this.#offer) return;
    this.#list.children[this.#chosen]?.setAttribute('aria-selected', 'false');
    this.#chosen = index;
    const option = /** @type {HTMLElement} */ (this.#list.children[index]);
    option.setAttribute('aria-selected', 'true');
    if (this.#isEngaged) this.editor.box.setAttribute('aria-activedescendant', option.id);
    this.element.classList.toggle('engaged', this.#isEngaged);
    replace(this.#about, ...itemText(this.#offer.items[index]));
    this.#place();
    const highest = option.offsetTop;
    const lowest = highest + option.offsetHeight - this.#list.clientHeight;
    this.#list.scrollTop = Math.min(highest, Math.max(lowest, this.#list.scrollTop));
  }

  #place() {
    if (this.#offer) placeBeside(this.element, this.editor.rectAt(this.#offer.start));
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const { key, ctrlKey, altKey, metaKey, shiftKey } = event;
    const items = this.#offer?.items ?? [];
    const move = MOVES[key];
    if (key === ' ' && ctrlKey) {
      this.ask();
    } else if (key === 'Escape' && this.#wanted) {
      this.close();
    } else if (items.length === 0 || event.isComposing || ctrlKey || altKey || metaKey || shiftKey) {
      return;
    } else if (move) {
      const to = this.#isEngaged || move !== 1 ? this.#chosen + move : this.#chosen;
      this.#isEngaged = true;
      this.#choose(Math.abs(move) === 1 ? (to + items.length) % items.length : Math.max(0, Math.min(to, items.length - 1)));
    } else if (key === 'Tab' || (key === 'Enter' && this.#isEngaged)) {
      this.#acceptChosen();
    } else {
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** The list may be a few letters behind the text. Then the first item that still fits is meant. */
  #acceptChosen() {
    if (!this.#offer) return;
    const { items, start, text } = this.#offer;
    const { value, selectionEnd } = this.editor.box;
    const typed = value.slice(start, selectionEnd).replace(/^["']/, '').toLowerCase();
    const item = value === text ? items[this.#chosen] : items.find(({ name }) => name.toLowerCase().includes(typed));
    if (item) this.#accept(item);
  }

  /** @param {Item} item */
  #accept(item) {
    if (!this.#offer) return;
    const { start, end, text } = this.#offer;
    const typedSince = this.editor.box.value.length - text.length;
    this.editor.apply([{ start, end: end + typedSince, text: item.insert ?? item.name }]);
    this.close();
    if (item.kind === 'keyword') this.#request(false);
  }
}
