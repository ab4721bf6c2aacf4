// Every figure on the page stands inside an element that is marked here. While it is out of date, the
// style sheet fades it and takes away its caption, and nothing in it can be copied, saved or used.

import { toast } from './notices.js';

/** @typedef {'current' | 'waiting' | 'stopped'} Freshness a new figure is on its way, or a mistake keeps it from coming */

/** @type {{area: HTMLElement, name: string} | null} the button that was pressed too soon */
let postponed = null;

/**
 * @param {Freshness[]} parts
 * @returns {Freshness} that of something which rests on them all
 */
export function stalest(...parts) {
  if (parts.includes('stopped')) return 'stopped';
  return parts.includes('waiting') ? 'waiting' : 'current';
}

/**
 * @template {HTMLElement} E
 * @param {E} area
 * @param {Freshness} freshness
 * @returns {E}
 */
export function markFreshness(area, freshness) {
  area.ariaBusy = String(freshness === 'waiting');
  if (freshness === 'current') delete area.dataset.stale;
  else area.dataset.stale = freshness;
  if (postponed?.area === area && freshness !== 'waiting') {
    const { name } = postponed;
    postponed = null;
    // By then the area has its new content.
    queueMicrotask(() => /** @type {HTMLElement | null} */ (area.querySelector(`[name="${CSS.escape(name)}"]`))?.click());
  }
  return area;
}

/**
 * Keeps a button from acting on figures that are out of date.
 * @param {HTMLButtonElement} button
 * @param {boolean} [postpones] a press is carried out on the new figures when they come
 * @returns {HTMLButtonElement}
 */
export function whenCurrent(button, postpones = true) {
  button.addEventListener('click', (event) => {
    const area = button.closest('[data-stale]');
    if (!(area instanceof HTMLElement)) return;
    event.stopImmediatePropagation();
    if (area.dataset.stale === 'stopped') {
      toast('These figures are out of date. Mend the mistake first.');
    } else {
      toast(postpones ? 'Waiting for the new figures…' : 'This is still being worked out.');
      postponed = postpones ? { area, name: button.name } : null;
    }
  }, { capture: true });
  return button;
}
