import { fetchFile } from './assets.js';
import { h, replace } from './dom.js';
import { Engine } from './engine/engine.js';
import { fitView } from './fit/fit.js';
import { galleryView } from './gallery.js';
import { manualView } from './manual/manual.js';
import { showMasthead } from './masthead.js';
import { modelView } from './model.js';
import { withExample } from './playground/examples.js';
import { playgroundView } from './playground/playground.js';
import { withSavedWork } from './saved/keeper.js';
import { State } from './state.js';
import { upgrade } from './upgrade.js';
import { closeDialogs } from './widgets/dialog.js';
import { clearToast, notice, sentence } from './widgets/notices.js';

/** @import {Child} from './dom.js' */
/** @import {Link} from './link.js' */
/** @import {App, Catalog, Part} from './types.js' */

const WATCH_INTERVAL = 500;
const RETRY_INTERVAL = 5000;

const main = /** @type {HTMLElement} */ (document.querySelector('main'));

/** @returns {Promise<Catalog>} */
async function fetchCatalog() {
  return (await fetchFile('catalog.json', { cache: 'no-cache' })).json();
}

/**
 * @param {App} app
 * @param {Link} link
 * @returns {Part}
 */
function chooseView(app, link) {
  const { state, catalog } = app;
  if (state.get('view') === 'edit') return playgroundView(app, link);
  if (state.get('view') === 'fit') return fitView(app, link);
  if (state.get('view') === 'manual') return manualView(app);
  const hasModel = state.get('model') !== undefined || state.get('text') !== undefined || catalog.models.length === 1;
  return hasModel ? modelView(app) : galleryView(app);
}

/**
 * Fetches and upgrades all that a link stands for, so that no view opens half filled.
 * @param {App} app
 * @param {Link} opened
 * @returns {Promise<Link>}
 */
async function prepare(app, opened) {
  if (opened.unusable) return opened;
  // A link that sets nothing asks for the model's own defaults, and not for the author's set-up.
  if (location.hash === '' && opened.values.size === 0) opened.values = new Map(Object.entries(app.catalog.opens ?? {}));
  const link = await withSavedWork(opened);
  if (link.unusable) return link;
  if (link.old) {
    const { failure, notes } = await upgrade(app, link.values);
    if (failure) return { ...link, unusable: true, warning: `This could not be opened: ${failure.problems[0].message}. Reload the page to try again.` };
    link.upgrades = notes;
  }
  return withExample(link);
}

/**
 * @param {Link} link
 * @returns {Child}
 */
function linkNotice({ warning, upgrades }) {
  if (warning) return h('div', { class: 'page' }, notice('trouble', h('p', {}, warning)));
  if (!upgrades?.length) return null;
  return h('div', { class: 'page' }, notice('info', h('p', {},
    'These rules were written for an earlier Savant. They have been reworded to mean the same today.', ...upgrades.map((note) => h('small', {}, ...sentence(note))))));
}

/**
 * Follows a user's model as it is saved.
 * @param {App} app
 * @param {() => void} onChange
 */
async function watch(app, onChange) {
  const fresh = document.hidden ? app.catalog : await fetchCatalog().catch(() => null);
  if (fresh && JSON.stringify(fresh) !== JSON.stringify(app.catalog)) {
    app.catalog = fresh;
    onChange();
  }
  setTimeout(() => watch(app, onChange), fresh ? WATCH_INTERVAL : RETRY_INTERVAL);
}

/** @param {Catalog} catalog */
function start(catalog) {
  /** @type {Part | undefined} */
  let view;
  const update = () => view?.update();
  /** @param {Link} link */
  const show = (link) => {
    closeDialogs();
    clearToast();
    document.documentElement.dataset.theme = state.get('theme') ?? '';
    document.body.classList.toggle('compact', state.get('compact') === '1');
    showMasthead(state);
    view = link.unusable ? undefined : chooseView(app, link);
    main.inert = false;
    replace(main, linkNotice(link), view?.element);
    scrollTo(0, 0);
    update();
  };
  const leave = () => {
    view?.rest?.();
    view = undefined;
    main.inert = true;
  };
  const state = new State({ onChange: update, onLeave: leave, prepare: (link) => prepare(app, link), onOpen: show });
  /** @type {App} */
  const app = { state, catalog, engine: new Engine(catalog) };
  state.start();
  if (catalog.watch) watch(app, update);
}

fetchCatalog().then(start, () => {
  replace(main, h('div', { class: 'page' }, notice('trouble', h('p', {}, 'The calculator could not load its list of models. Try reloading the page.'))));
});
