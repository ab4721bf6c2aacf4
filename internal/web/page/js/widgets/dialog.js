import { h } from '../dom.js';
import { button } from './controls.js';

/** @import {Child} from '../dom.js' */

/**
 * @param {string} title
 * @param {Child[]} children
 * @returns {HTMLDialogElement} which is open, and leaves the page when it closes
 */
export function openDialog(title, ...children) {
  const leave = () => {
    const toast = dialog.querySelector('.toast');
    if (toast) document.body.append(toast);
    dialog.remove();
  };
  const dialog = h('dialog', { 'aria-label': title, onclose: leave },
    h('header', {}, h('h2', {}, title), button('Close', () => dialog.close(), { icon: 'close', kind: 'bare' })), ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Closes every dialog, as the page behind them is left. */
export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}
