import { addressOf } from './assets.js';
import { h, replace } from './dom.js';
import { linkTo } from './link.js';
import { reachOf } from './publish/reach.js';
import { button } from './widgets/controls.js';
import { copy } from './widgets/files.js';

/** @import {State} from './state.js' */

/** @param {State} state */
async function share(state) {
  const { url, whole } = await state.link();
  const reach = reachOf(url) ? `It works only ${reachOf(url)}.` : 'It opens just what you see.';
  await copy(url, whole ? `Link copied. ${reach}` : 'Link copied, but without your longest text, which does not fit in one.');
}

/**
 * @param {State} state
 * @returns {HTMLElement} a way out of a frame, to the whole calculator as it is set up
 */
function fullPageLink(state) {
  const link = h('a', { href: '#', target: '_blank', rel: 'noopener' }, 'Open the full calculator');
  const aim = async () => (link.href = (await state.link({ compact: undefined })).url);
  for (const approach of ['pointerenter', 'focus']) link.addEventListener(approach, aim);
  aim();
  return link;
}

/**
 * Fills the bar at the top of the page.
 * @param {State} state
 */
export function showMasthead(state) {
  const bar = /** @type {HTMLElement} */ (document.querySelector('.masthead'));
  if (state.get('compact') === '1') {
    replace(bar, fullPageLink(state));
    return;
  }
  /** @type {(view: string, ...label: (string | HTMLElement)[]) => HTMLElement} */
  const link = (view, ...label) => h('a', { href: linkTo({ view }), 'aria-current': state.get('view') === view && 'page' }, ...label);
  const fitting = link('fit', h('span', { class: 'long' }, 'Find a formula'), h('span', { class: 'short' }, 'Formulas'));
  replace(bar,
    h('a', { class: 'brand', href: '#', 'aria-label': 'Savant' }, h('img', { src: addressOf('icon.svg'), alt: '', width: 26, height: 26 }), h('span', {}, 'Savant')),
    h('nav', { 'aria-label': 'Main' }, link('edit', 'Playground'), fitting, link('manual', 'Manual')),
    button('Share', () => share(state), { icon: 'link' }));
}
