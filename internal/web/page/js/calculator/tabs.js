import { h, uniqueId } from '../dom.js';
import { select } from '../widgets/controls.js';

/** @import {Part} from '../types.js' */
/** @import {State} from '../state.js' */
/** @typedef {{key: string, label: string, make: () => Part}} Tab */

// Where there is room for only so many tabs, the style sheet puts a list in place of the others.
const ALWAYS_SHOWN = 3;

/**
 * Tabs, and the panel of the chosen one. A panel is built when it is first shown.
 * @param {State} state
 * @param {Tab[]} tabs the first is the default
 * @returns {Part & {bar: HTMLElement, rest: () => void}}
 */
export function tabbed(state, tabs) {
  const element = h('div', { class: 'panel', role: 'tabpanel', id: uniqueId() });
  const buttons = tabs.map(({ key, label }) => h('button', {
    type: 'button', role: 'tab', name: `tab.${key}`, id: `${element.id}-${key}`, 'aria-controls': element.id, onclick: () => choose(key),
  }, label));
  const others = tabs.slice(ALWAYS_SHOWN);
  const more = select('tab.more', [['', 'More'], ...others.map(({ key, label }) => /** @type {[string, string]} */ ([key, label]))], '', choose);
  Object.assign(more, { ariaLabel: 'More tools', hidden: others.length === 0 });
  more.options[0].disabled = true;
  const bar = h('div', { class: 'tab-bar' }, h('div', { class: 'tabs', role: 'tablist', 'aria-label': 'Tools', onkeydown: onKey }, ...buttons), more);
  /** @type {Part[]} */
  const parts = [];
  let shown = -1;

  /** @param {string} key */
  function choose(key) {
    state.set({ tab: key });
    // Under a bar that has stuck to the top, a new panel would start out of sight.
    const hiddenBy = bar.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
    if (hiddenBy > 0) scrollBy(0, -hiddenBy);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const inSight = buttons.filter((button) => button.checkVisibility());
    const here = inSight.findIndex((button) => button === event.target);
    const targets = { ArrowLeft: here - 1, ArrowRight: (here + 1) % inSight.length, Home: 0, End: -1 };
    const target = targets[/** @type {keyof typeof targets} */ (event.key)];
    if (target === undefined) return;
    event.preventDefault();
    inSight.at(target)?.focus();
    inSight.at(target)?.click();
  }

  function update() {
    const chosen = Math.max(0, tabs.findIndex((tab) => tab.key === state.get('tab')));
    if (chosen !== shown) {
      parts[shown]?.rest?.();
      shown = chosen;
      parts[shown] ??= tabs[shown].make();
      element.replaceChildren(parts[shown].element);
      element.setAttribute('aria-labelledby', buttons[shown].id);
      element.dataset.tab = tabs[shown].key;
      more.value = shown < ALWAYS_SHOWN ? '' : tabs[shown].key;
      more.classList.toggle('chosen', shown >= ALWAYS_SHOWN);
    }
    const stop = buttons[shown].checkVisibility() ? shown : 0;
    buttons.forEach((button, i) => Object.assign(button, { ariaSelected: String(i === shown), tabIndex: i === stop ? 0 : -1 }));
    parts[shown].update();
  }
  return { element, bar, update, rest: () => parts[shown]?.rest?.() };
}
