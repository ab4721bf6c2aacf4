// A browser moves a slider as soon as a finger lands on it, even if that finger goes on to scroll the page.
// So under a finger the slider stays put, until the touch has proved to be a tap or a slide along it.

import { h } from '../dom.js';

/** @import {Attributes} from '../dom.js' */

// Further than a browser lets a finger stray before it decides whether to scroll.
const SLIDE = 20;

/**
 * @param {Attributes} attributes
 * @param {(step: number) => void} onMove
 * @returns {HTMLInputElement}
 */
export function slider(attributes, onMove) {
  /** @type {{x: number, y: number, from: string, to?: number, kind: 'unknown' | 'slide' | 'scroll'} | null} */
  let touch = null;

  /** @param {PointerEvent} event */
  function land({ pointerType, clientX: x, clientY: y }) {
    touch = pointerType === 'mouse' ? null : { x, y, from: element.value, kind: 'unknown' };
  }

  /** @param {PointerEvent} event */
  function move({ clientX, clientY }) {
    if (touch?.kind !== 'unknown') return;
    const along = Math.abs(clientX - touch.x);
    const across = Math.abs(clientY - touch.y);
    if (Math.max(along, across) > SLIDE) touch.kind = along > across ? 'slide' : 'scroll';
  }

  function lift() {
    const step = touch?.kind === 'scroll' ? undefined : touch?.to;
    touch = null;
    if (step !== undefined) onMove(step);
  }

  function change() {
    if (touch) touch.to = element.valueAsNumber;
    if (!touch || touch.kind === 'slide') onMove(element.valueAsNumber);
    else element.value = touch.from;
  }

  const element = h('input', {
    type: 'range', ...attributes, oninput: change, onpointerdown: land, onpointermove: move, onpointerup: lift,
    onpointercancel: () => touch && (touch.kind = 'scroll'),
    ontouchend: lift,
    onkeydown: () => (touch = null),
  });
  return element;
}
