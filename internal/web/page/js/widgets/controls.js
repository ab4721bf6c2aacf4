import { h, icon } from '../dom.js';

/** @import {Attributes, Child} from '../dom.js' */
/** @import {Choices} from '../state.js' */
/** @typedef {[value: string, label: string]} Option */

// A half-typed value is not worth an error message.
const TYPING_PAUSE = 220;

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {{icon?: Parameters<typeof icon>[0], kind?: string, name?: string}} [options] the kind "bare" shows only the icon
 * @returns {HTMLButtonElement}
 */
export function button(label, onClick, options = {}) {
  const bare = options.kind === 'bare';
  return h('button', {
    type: 'button', class: `button ${options.kind ?? ''}`, name: options.name ?? label,
    'aria-label': bare && label, title: bare && label, onclick: () => onClick(),
  }, options.icon && icon(options.icon), !bare && h('span', {}, label));
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [kind]
 * @returns {HTMLElement}
 */
export function labelled(label, control, kind = '') {
  return h('label', { class: `labelled ${kind}` }, h('span', {}, label), control);
}

/**
 * @param {string} name
 * @param {Option[]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 * @returns {HTMLSelectElement}
 */
export function select(name, options, chosen, onChange) {
  const element = h('select', { name, onchange: () => onChange(element.value) },
    ...options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
  return element;
}

/**
 * A row of options, of which one is chosen.
 * @param {string} name
 * @param {string} label
 * @param {Option[]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 * @returns {HTMLElement}
 */
export function segments(name, label, options, chosen, onChange) {
  return h('div', { class: 'segments', role: 'group', 'aria-label': label }, ...options.map(([value, text]) =>
    h('button', { type: 'button', name: `${name}.${value}`, 'aria-pressed': String(value === chosen), onclick: () => onChange(value) }, text)));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @returns {HTMLElement}
 */
export function tickBox(name, label, checked, onChange) {
  const box = h('input', { type: 'checkbox', name, checked, onchange: () => onChange(box.checked) });
  return h('label', { class: 'tick' }, box, h('span', {}, label));
}

/**
 * Reports a box's text when the typing pauses, and at once when it is finished.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {(text: string) => void} onText
 * @param {(text: string) => boolean} [isSound] a text that is sure to be no mistake does not wait for the pause
 */
export function onTyping(box, onText, isSound = () => false) {
  let timer = 0;
  const report = () => {
    clearTimeout(timer);
    if (!box.hasAttribute('data-typing')) return;
    box.removeAttribute('data-typing');
    onText(box.value);
  };
  box.addEventListener('input', () => {
    clearTimeout(timer);
    box.setAttribute('data-typing', '');
    if (isSound(box.value)) report();
    // A box that has left the page speaks for nothing on it.
    else timer = setTimeout(() => box.isConnected && report(), TYPING_PAUSE);
  });
  box.addEventListener('change', () => box.isConnected && report());
  box.addEventListener('blur', () => queueMicrotask(() => box.isConnected && report()));
}

/** Has every box report at once what it still holds back, as the page is about to be left. */
export function finishTyping() {
  for (const box of document.querySelectorAll('[data-typing]')) box.dispatchEvent(new Event('change'));
}

/** What keeps a phone from correcting names and numbers. */
export const VERBATIM = { autocomplete: 'off', autocapitalize: 'off', autocorrect: 'off', spellcheck: 'false' };

/**
 * @param {string} name
 * @param {string} text
 * @param {(text: string) => void} onText
 * @param {Attributes} [attributes]
 * @param {(text: string) => boolean} [isSound] as for onTyping
 * @returns {HTMLInputElement}
 */
export function textBox(name, text, onText, attributes = {}, isSound = undefined) {
  const box = h('input', { type: 'text', name, ...VERBATIM, ...attributes });
  box.value = text;
  onTyping(box, onText, isSound);
  return box;
}

/**
 * A box whose text the state keeps under its name.
 * @param {Choices} state
 * @param {string} key
 * @param {Attributes} attributes
 * @returns {HTMLInputElement}
 */
export function stateBox(state, key, attributes) {
  return textBox(key, state.get(key) ?? '', (text) => state.set({ [key]: text.trim() || undefined }), attributes);
}

/**
 * @param {string} text a number as people type it: with a decimal comma, with commas between thousands, or with a true minus
 * @param {boolean} [isPercent] then a bare number is a percentage
 * @returns {string | undefined} as the engine reads it; undefined if it is blank
 */
export function typedNumber(text, isPercent = false) {
  const plain = text.trim().replace('−', '-').replace(/\s+%$/, '%')
    .replace(/^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/, (grouped) => grouped.replaceAll(',', ''))
    .replace(/^(-?\d+),(\d+%?)$/, '$1.$2');
  return isPercent && /^-?[\d.]+$/.test(plain) ? `${plain}%` : plain || undefined;
}

/**
 * @param {string} text a number that must be whole, so that 10.000, 10 000 and 10'000 are all ten thousand
 * @returns {string | undefined} as typedNumber
 */
export function typedWholeNumber(text) {
  const grouped = /^[-−]?[1-9]\d{0,2}([.,'’\s])\d{3}(\1\d{3})*$/;
  return typedNumber(text.trim().replace(grouped, (digits) => digits.replace(/[.,'’\s]/g, '')));
}

/** @type {Map<string, boolean>} */
const opened = new Map();

/**
 * A section that folds away. It stays as the reader left it when it is built again.
 * @param {string} title
 * @param {Child[]} children
 * @returns {HTMLDetailsElement}
 */
export function fold(title, ...children) {
  const element = h('details', { class: 'fold', ontoggle: () => opened.set(title, element.open) },
    h('summary', {}, icon('chevron'), h('span', {}, title)), h('div', { class: 'fold-body' }, ...children));
  // Later, so that patch does not take it for a change.
  queueMicrotask(() => (element.open = opened.get(title) ?? element.open));
  return element;
}
