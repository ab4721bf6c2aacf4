import { h, patch, replace } from '../dom.js';
import { savedBar } from '../saved/bar.js';
import { Keeper } from '../saved/keeper.js';
import { button, segments } from '../widgets/controls.js';
import { download, fileStem } from '../widgets/files.js';
import { constantsFitter } from './constants.js';
import { formulaFitter } from './formula.js';
import { rateFitter } from './rate.js';

/** @import {Link} from '../link.js' */
/** @import {App, Part} from '../types.js' */
/** @typedef {{lead: string, form: HTMLElement[], outcome: HTMLElement, update: () => void, rest: () => void}} Fitter */

/** @type {[key: string, label: string, make: (app: App, refresh: () => void) => Fitter][]} */
const KINDS = [['formula', 'Formula', formulaFitter], ['constants', 'Constants', constantsFitter], ['rate', 'Drop rate', rateFitter]];

/**
 * Works back from what a game showed: to a formula, to a model's constants, or to a chance.
 * @param {App} app
 * @param {Link} link
 * @returns {Part}
 */
export function fitView(app, link) {
  const { state } = app;
  const keeper = new Keeper(state, 'fit', link, () => bar.update());
  const bar = savedBar(app, keeper, {
    starter: button('New', () => state.go({ view: 'fit', 'fit.kind': state.get('fit.kind'), readings: '' })),
    download: () => download(`${fileStem(keeper.name)}.txt`, state.get('readings') ?? ''),
  });
  const lead = h('p', { class: 'about open' });
  const [kinds, form, outcome] = [h('div', { class: 'kinds' }), h('div'), h('div', { class: 'panel' })];
  /** @type {Fitter | undefined} */
  let fitter;
  let shown = '';

  function update() {
    document.title = 'Find a formula · Savant';
    const [kind, , make] = KINDS.find(([key]) => key === state.get('fit.kind')) ?? KINDS[0];
    patch(kinds, segments('fit.kind', 'What to find', KINDS.map(([key, label]) => [key, label]), kind, (key) => state.set({ 'fit.kind': key })));
    if (kind !== shown) {
      fitter?.rest();
      [shown, fitter] = [kind, make(app, update)];
      lead.textContent = fitter.lead;
      replace(form, ...fitter.form);
      replace(outcome, fitter.outcome);
    }
    fitter?.update();
    bar.element.hidden = kind === 'rate';
    keeper.follow();
    bar.update();
  }

  const element = h('div', { class: 'page' },
    h('div', { class: 'intro' }, h('h1', {}, 'Find a formula'), lead),
    h('div', { class: 'fitting' }, h('div', { class: 'panel' }, kinds, bar.element, form), outcome));
  return {
    element,
    update,
    rest() {
      bar.rest?.();
      fitter?.rest();
    },
  };
}
