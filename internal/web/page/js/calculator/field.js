import { h, patch, uniqueId } from '../dom.js';
import { button, select, textBox, typedNumber, typedWholeNumber } from '../widgets/controls.js';
import { problemText } from '../widgets/notices.js';
import { searchList } from '../widgets/search-list.js';
import { slider } from './slider.js';
import { stepOf, valueAt } from './steps.js';

/** @import {Attributes} from '../dom.js' */
/** @import {Input, Part} from '../types.js' */
/** @import {Session} from './session.js' */
/**
 * @typedef {{beside?: HTMLElement, below?: HTMLElement, show: (value: string) => void}} Control
 * @typedef {(input: Input, attributes: Attributes, onValue: (value: string | undefined) => void) => Control} MakeControl
 */

const LONGEST_PLAIN_LIST = 12;

/**
 * @param {Input} input
 * @param {string} text
 * @returns {string | undefined}
 */
export function typedValue(input, text) {
  if (input.control === 'text') return text;
  return input.whole ? typedWholeNumber(text) : typedNumber(text, input.percent);
}

/**
 * @param {Input} input
 * @param {string} text
 * @returns {boolean} whether it is plainly a value that the input takes
 */
function isSound(input, text) {
  const value = typedValue(input, text) ?? '';
  if (!/^-?\d+(\.\d+)?%?$/.test(value) || (input.whole && !/^-?\d+$/.test(value))) return false;
  const { min, max, step } = input;
  if (!min || !max || !step) return input.control === 'number';
  const range = { min, step };
  const place = stepOf(range, value);
  return place >= 0 && place <= stepOf(range, max) && parseFloat(valueAt(range, place)) === parseFloat(value);
}

/** @type {MakeControl} */
function boxControl(input, attributes, onValue) {
  const isText = input.control === 'text';
  const look = { class: !isText && 'number', ...attributes };
  const box = textBox(input.name, '', (text) => onValue(typedValue(input, text)), look, (text) => isSound(input, text));
  let value = '';
  box.addEventListener('blur', () => (box.value ||= value));
  box.addEventListener('focus', () => box.select());
  return {
    [isText ? 'below' : 'beside']: box,
    show(latest) {
      const isFirst = value === '' && box.value === '';
      value = latest;
      box.style.setProperty('--letters', String(Math.max(value.length, input.max?.length ?? 0)));
      if (document.activeElement !== box) {
        box.value = value;
      } else if (isFirst) { // the reader is about to type, and must not add to it
        box.value = value;
        box.select();
      }
    },
  };
}

/** @type {MakeControl} */
function rangeControl(input, attributes, onValue) {
  const { min = '0', max = '1', step: size = '1' } = input;
  const range = { min, step: size };
  const last = stepOf(range, max);
  // A phone's number pad has no minus and no slash.
  const number = boxControl(input, { ...attributes, inputmode: !min.startsWith('-') && !size.includes('/') && 'decimal' }, onValue);
  const box = /** @type {HTMLInputElement} */ (number.beside);
  /** @param {number} step */
  const moveTo = (step) => {
    box.value = valueAt(range, Math.max(0, Math.min(last, step || 0)));
    onValue(box.value);
  };
  const track = slider({ name: `${input.name}.slider`, min: 0, max: last, value: 0, 'aria-label': input.label }, moveTo);
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    moveTo(stepOf(range, typedValue(input, box.value) ?? min) + (event.key === 'ArrowUp' ? 1 : -1));
  });
  return {
    beside: box,
    below: track,
    show(value) {
      number.show(value);
      if (Number.isNaN(stepOf(range, value))) return;
      track.value = String(stepOf(range, value));
      track.ariaValueText = value;
      track.style.setProperty('--filled', String(track.valueAsNumber / Math.max(last, 1)));
    },
  };
}

/** @type {MakeControl} */
function switchControl(input, attributes, onValue) {
  const box = h('input', { type: 'checkbox', role: 'switch', name: input.name, ...attributes, onchange: () => onValue(String(box.checked)) });
  return { beside: box, show: (value) => (box.checked = value === 'true') };
}

/** @type {MakeControl} */
function choiceControl(input, attributes, onValue) {
  const { choices = [] } = input;
  if (choices.length > LONGEST_PLAIN_LIST) {
    const { element, show } = searchList(choices, { name: input.name, ...attributes }, onValue);
    return { below: element, show };
  }
  const list = select(input.name, choices.map((choice) => [choice, choice]), '', onValue);
  for (const [name, value] of Object.entries(attributes)) list.setAttribute(name, String(value));
  return { below: list, show: (value) => list.value !== value && (list.value = value) };
}

const CONTROLS = { range: rangeControl, switch: switchControl, choice: choiceControl, number: boxControl, text: boxControl };

/**
 * One input: its label, its control, and what it follows or what is wrong with it.
 * @param {Session} session
 * @param {Input} input
 * @returns {Part}
 */
export function field(session, input) {
  const id = uniqueId();
  const control = CONTROLS[input.control](input, { id, 'aria-describedby': `${id}-notes` }, (value) => session.setInputs({ [input.name]: value }));
  const reset = button(`Reset ${input.label}`, () => {
    session.setInputs({ [input.name]: undefined });
    element.focus({ preventScroll: true }); // the button is about to vanish
  }, { icon: 'reset', kind: 'bare', name: `${input.name}.reset` });
  const notes = h('div', { id: `${id}-notes`, class: 'field-notes', 'aria-live': 'polite' });
  const element = h('div', { class: 'field', tabindex: -1 },
    h('div', { class: 'field-head' }, h('label', { for: id }, input.label), reset, control.beside), control.below, notes);
  // An input that follows another's default follows that one's sources too; only the nearest are named.
  const sources = session.description.inputs.filter((other) => input.follows.includes(other.name));
  const nearest = sources.filter((source) => !sources.some((other) => other.follows.includes(source.name)));
  const followed = new Intl.ListFormat('en').format(nearest.map((source) => source.label));

  function update() {
    const figures = session.figures[session.side];
    const own = new Map(Object.entries(session.values(session.side))).get(input.name);
    const problem = figures.failure?.input === input.name ? figures.failure.problems[0] : undefined;
    const worked = figures.settled ? figures.inputs.get(input.name) : undefined;
    const value = figures.failure ? own ?? worked : worked ?? own;
    if (value !== undefined) control.show(value);
    reset.hidden = own === undefined;
    element.querySelector(`#${id}`)?.setAttribute('aria-invalid', String(problem !== undefined));
    patch(notes,
      problem && h('p', { class: 'field-problem' }, ...problemText({ ...problem, message: problem.message.replace(`\`${input.name}\``, 'this') })),
      followed && h('p', { class: 'follows' }, own === undefined ? `Follows ${followed}` : `Set by you, in place of following ${followed}`),
      input.help && h('p', {}, input.help));
  }
  return { element, update };
}
