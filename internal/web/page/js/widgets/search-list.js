import { h, replace, uniqueId } from '../dom.js';
import { VERBATIM } from './controls.js';

/** @import {Attributes} from '../dom.js' */

const MOST_LISTED = 300;

/**
 * @param {string} text
 * @returns {string} without case, accents, spaces or punctuation, which people do not type when they search
 */
function loosely(text) {
  return text.normalize('NFD').replace(/[\p{M}\p{P}\s]/gu, '').toLowerCase();
}

/**
 * @param {string[]} choices
 * @returns {(typed: string) => string[]} finds those that hold every word typed, the closest first
 */
function searcher(choices) {
  const entries = choices.map((choice) => ({ choice, key: loosely(choice) }));
  return (typed) => {
    const whole = loosely(typed);
    const words = typed.split(/\s+/).map(loosely);
    /** @param {{choice: string, key: string}} entry */
    const rank = ({ choice, key }) => Number(choice !== typed) + Number(key !== whole) + Number(!key.startsWith(whole));
    return entries.filter(({ key }) => words.every((word) => key.includes(word))).sort((a, b) => rank(a) - rank(b)).map(({ choice }) => choice);
  };
}

/**
 * A long list of choices, narrowed by typing.
 * @param {string[]} choices
 * @param {Attributes} attributes of its text box
 * @param {(choice: string) => void} onChoose
 * @returns {{element: HTMLElement, show: (choice: string) => void}}
 */
export function searchList(choices, attributes, onChoose) {
  const list = h('ul', { id: uniqueId(), role: 'listbox', 'aria-label': 'Choices', tabindex: -1, hidden: true });
  let chosen = '';
  let found = choices;
  let active = 0;
  /** The reader has typed or used the arrows since the list opened. */
  let sought = false;
  const search = searcher(choices);

  /** @param {string[]} matches */
  function open(matches) {
    const first = box.value === chosen ? Math.max(0, matches.indexOf(chosen) - MOST_LISTED / 2) : 0;
    found = matches.slice(first, first + MOST_LISTED);
    replace(list, ...found.map((choice, i) => h('li', { id: `${list.id}-${i}`, role: 'option', onclick: () => choose(choice) }, choice)),
      found.length === 0 && h('li', { class: 'none' }, 'Nothing matches'),
      matches.length > found.length && h('li', { class: 'none' }, `Type to search all ${matches.length.toLocaleString('en')}`));
    list.hidden = false;
    box.ariaExpanded = 'true';
    activate(box.value === chosen ? found.indexOf(chosen) : 0);
  }

  /** @param {number} index */
  function activate(index) {
    list.querySelector('[aria-selected]')?.removeAttribute('aria-selected');
    active = Math.max(0, Math.min(found.length - 1, index));
    const option = list.children[active];
    option.setAttribute('aria-selected', 'true');
    option.scrollIntoView({ block: 'nearest' });
    box.setAttribute('aria-activedescendant', option.id);
  }

  function close() {
    list.hidden = true;
    box.ariaExpanded = 'false';
    box.removeAttribute('aria-activedescendant');
    box.value = chosen;
    sought = false;
    if (document.activeElement === box) box.select(); // so that typing begins a new search
  }

  /** @param {string} choice */
  function choose(choice) {
    chosen = choice;
    close();
    onChoose(choice);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      sought = true;
      if (list.hidden) open(choices);
      else activate(active + (event.key === 'ArrowDown' ? 1 : -1));
    } else if ((event.key === 'Enter' || (event.key === 'Tab' && sought)) && !list.hidden && found.length > 0) {
      choose(found[active]);
    } else if (event.key === 'Escape') {
      close();
    }
  }

  const box = h('input', {
    type: 'text', role: 'combobox', 'aria-autocomplete': 'list', 'aria-expanded': 'false', 'aria-controls': list.id,
    placeholder: 'Search', ...VERBATIM, ...attributes,
    onkeydown: onKey,
    onfocus: () => box.select(),
    oninput: () => {
      sought = box.value !== '';
      open(search(box.value));
    },
    onclick: () => {
      if (!list.hidden) return;
      box.select();
      open(choices);
    },
    onblur: () => {
      const typedInFull = !list.hidden && box.value !== chosen && found.length > 0 && loosely(found[0]) === loosely(box.value);
      if (typedInFull) choose(found[0]);
      else close();
    },
  });
  list.addEventListener('mousedown', (event) => event.preventDefault()); // keeps the focus in the box
  return {
    element: h('div', { class: 'search-list' }, box, list),
    show(choice) {
      chosen = choice;
      if (list.hidden && box.value !== choice) close();
    },
  };
}
