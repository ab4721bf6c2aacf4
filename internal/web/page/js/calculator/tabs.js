import { h, uniqueId } from '../dom.js';
import { select } from '../widgets/controls.js';

/** @import {Part} from '../types.js' */
/** @import {Choices} from '../state.js' */
/** @typedef {{key: string, label: string, make: () => Part}} Tab */

// The least room for the list that holds the tabs which do not fit, in pixels.
const LIST_WIDTH = 136;

/**
 * Tabs, and the panel of the chosen one. A panel is built when it is first shown.
 * The tabs keep to one line, and those that do not fit there are in a list at its end.
 * @param {Choices} state
 * @param {Tab[]} tabs the first is the default
 * @param {string} [name] the key under which the state keeps the choice
 * @returns {Part & {bar: HTMLElement, rest: () => void}}
 */
export function tabbed(state, tabs, name = 'tab') {
  const element = h('div', { class: 'panel', role: 'tabpanel', id: uniqueId() });
  const buttons = tabs.map(({ key, label }) => h('button', {
    type: 'button', role: 'tab', name: `${name}.${key}`, id: `${element.id}-${key}`, 'aria-controls': element.id, onclick: () => choose(key),
  }, label));
  const more = select(`${name}.more`, [], '', choose);
  Object.assign(more, { ariaLabel: 'More tools', hidden: true });
  const bar = h('div', { class: 'tab-bar' }, h('div', { class: 'tabs', role: 'tablist', 'aria-label': 'Tools', onkeydown: onKey }, ...buttons), more);
  const resizes = new ResizeObserver(() => requestAnimationFrame(fit));
  /** @type {Part[]} */
  const parts = [];
  let shown = -1;
  let fittedTo = 0;

  /** @param {string} key */
  function choose(key) {
    state.set({ [name]: key });
    // Under a bar that has stuck to the top, a new panel would start out of sight.
    const hiddenBy = bar.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
    if (hiddenBy > 0) scrollBy(0, -hiddenBy);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const inSight = buttons.filter((button) => !button.hidden);
    const here = inSight.findIndex((button) => button === event.target);
    const targets = { ArrowLeft: here - 1, ArrowRight: (here + 1) % inSight.length, Home: 0, End: -1 };
    const target = targets[/** @type {keyof typeof targets} */ (event.key)];
    if (target === undefined) return;
    event.preventDefault();
    inSight.at(target)?.focus();
    inSight.at(target)?.click();
  }

  function fit() {
    const room = bar.clientWidth;
    if (room === 0 || room === fittedTo) return;
    fittedTo = room;
    for (const button of buttons) button.hidden = false;
    const start = buttons[0].offsetLeft;
    const ends = buttons.map((button) => button.offsetLeft + button.offsetWidth - start);
    more.hidden = ends[ends.length - 1] <= room;
    buttons.forEach((button, i) => (button.hidden = i > 0 && !more.hidden && ends[i] > room - LIST_WIDTH));
    const others = tabs.filter((_, i) => buttons[i].hidden);
    more.replaceChildren(h('option', { value: '', disabled: true }, 'More'), ...others.map(({ key, label }) => h('option', { value: key }, label)));
    markChosen();
  }

  function markChosen() {
    const isListed = Boolean(buttons[shown].hidden);
    const value = isListed ? tabs[shown].key : '';
    if (more.value !== value) more.value = value;
    more.classList.toggle('chosen', isListed);
    const stop = isListed ? 0 : shown;
    buttons.forEach((button, i) => Object.assign(button, { ariaSelected: String(i === shown), tabIndex: i === stop ? 0 : -1 }));
  }

  function update() {
    const chosen = Math.max(0, tabs.findIndex((tab) => tab.key === state.get(name)));
    if (chosen !== shown) {
      parts[shown]?.rest?.();
      shown = chosen;
      parts[shown] ??= tabs[shown].make();
      element.replaceChildren(parts[shown].element);
      element.setAttribute('aria-labelledby', buttons[shown].id);
      element.dataset.tab = tabs[shown].key;
      resizes.observe(bar);
      fit();
      markChosen();
    }
    parts[shown].update();
  }

  function rest() {
    resizes.disconnect();
    parts[shown]?.rest?.();
  }
  return { element, bar, update, rest };
}
