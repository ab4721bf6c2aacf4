import { EDITION, readLink, writeLink } from './link.js';
import { recall, remember } from './storage.js';
import { finishTyping } from './widgets/controls.js';
import { clearToast, toast } from './widgets/notices.js';

/** @import {Link} from './link.js' */

/**
 * The part of a State that a control needs, which choices that stay out of the address have too.
 * @typedef {object} Choices
 * @property {(key: string) => string | undefined} get
 * @property {(changes: Record<string, string | undefined>) => void} set
 * @property {(changes: Record<string, string | undefined>) => void} keep
 */

// Browsers limit how often the address may be rewritten.
const ADDRESS_DELAY = 350;

/** All that the reader has chosen, as texts by key. The address follows it. */
export class State {
  /** @type {Map<string, string>} */
  #values = new Map();
  #timer = 0;
  #changes = 0;
  #visits = 0;
  #offersUndo = false;
  /** @type {string | null} the address that the values belong to, or null while they must not be written to it */
  #hash = null;

  /**
   * @param {object} hooks
   * @param {() => void} hooks.onChange
   * @param {() => void} hooks.onLeave called as another address begins to open
   * @param {(link: Link) => Promise<Link>} hooks.prepare completes a link before it is shown
   * @param {(link: Link) => void} hooks.onOpen called when another address has been opened
   */
  constructor(hooks) {
    this.hooks = hooks;
    addEventListener('hashchange', () => this.#open(readLink(location.hash)));
    // The address lags a little, and leaves out very long documents. A reload must lose neither, nor Back the first.
    addEventListener('pagehide', () => {
      finishTyping();
      remember('sessionStorage', 'left', this.#hash === null ? null : { hash: this.#hash, values: [...this.#values], edition: EDITION });
    });
    addEventListener('click', (event) => this.#leaveByLink(event));
  }

  /** Reads the address as the page loads. */
  start() {
    const left = recall('sessionStorage', 'left');
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
    const isReturn = navigation?.type !== 'navigate' && left?.hash === location.hash;
    this.#open(isReturn ? Promise.resolve({ values: new Map(left.values), old: !left.edition }) : readLink(location.hash));
  }

  /** @param {Promise<Link>} reading */
  async #open(reading) {
    const visit = ++this.#visits;
    const { hash } = location;
    this.#hash = null;
    finishTyping();
    this.hooks.onLeave();
    const link = await this.hooks.prepare(await reading);
    if (visit !== this.#visits) return;
    this.#values = link.values;
    this.#hash = link.unusable ? null : hash;
    this.hooks.onOpen(link);
    if (!link.warning) this.keep({});
  }

  /** @param {MouseEvent} event */
  async #leaveByLink(event) {
    const anchor = event.target instanceof Element && event.target.closest('a[href^="#"]:not([target])');
    if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    await this.#goTo(anchor.getAttribute('href') ?? '');
  }

  /** @param {string} hash */
  async #goTo(hash) {
    await this.#writeAddress();
    if (hash === location.hash) await this.#open(readLink(hash));
    else location.hash = hash;
  }

  /**
   * @param {string} key
   * @returns {string | undefined}
   */
  get(key) {
    return this.#values.get(key);
  }

  /**
   * @param {string} key
   * @returns {string[] | undefined}
   */
  list(key) {
    return this.get(key)?.split('\n').filter(Boolean);
  }

  /**
   * @param {string} key
   * @returns {number | undefined} if its value is a small whole number
   */
  whole(key) {
    return /^\d{1,6}$/.test(this.get(key)?.trim() ?? '') ? Number(this.get(key)) : undefined;
  }

  /**
   * @param {string} prefix
   * @returns {Record<string, string>} the values whose keys start with it, by the rest of the key
   */
  under(prefix) {
    const found = [...this.#values].filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(found.map(([key, value]) => [key.slice(prefix.length), value]));
  }

  /** @param {Record<string, string | string[] | undefined>} changes undefined removes a key */
  set(changes) {
    if (this.#offersUndo) clearToast();
    this.#offersUndo = false;
    this.keep(changes);
    this.hooks.onChange();
  }

  /**
   * Like set, but it offers to put back what was there, until the next change.
   * @param {Record<string, string | undefined>} changes
   * @param {string} announcement
   */
  setUndoably(changes, announcement) {
    const visit = this.#visits;
    const before = Object.fromEntries(Object.keys(changes).map((key) => [key, this.get(key)]));
    this.set(changes);
    toast(announcement, { label: 'Undo', act: () => visit === this.#visits && this.set(before) });
    this.#offersUndo = true;
  }

  /**
   * Like set, but the page is not told yet.
   * @param {Record<string, string | string[] | undefined>} changes
   */
  keep(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined) {
        this.#values.delete(key);
      } else {
        this.#values.set(key, Array.isArray(value) ? value.join('\n') : value);
      }
    }
    this.#changes++;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY);
  }

  /**
   * @param {string} prefix
   * @returns {Record<string, undefined>} the changes that remove every key that starts with it
   */
  removing(prefix) {
    return Object.fromEntries(Object.keys(this.under(prefix)).map((rest) => [prefix + rest, undefined]));
  }

  /** Brings the address up to date, unless the reader has gone to another meanwhile. */
  async #writeAddress() {
    const change = this.#changes;
    const visit = this.#visits;
    const { hash } = await writeLink(this.#values);
    if (change !== this.#changes || visit !== this.#visits || this.#hash !== location.hash) return;
    history.replaceState(null, '', hash);
    this.#hash = location.hash;
  }

  /**
   * @param {Record<string, string | undefined>} [changes]
   * @param {string} [page] the address of another copy of this page
   * @returns {Promise<{url: string, whole: boolean}>} a link for other people, who do not have this browser's saved work
   */
  async link(changes = {}, page = location.href) {
    const { hash, whole } = await writeLink(defined({ ...this.under(''), ...changes, mine: undefined }));
    return { url: new URL(hash, page).href, whole };
  }

  /**
   * Opens another state, so that Back returns to this one.
   * @param {Record<string, string | undefined>} values
   */
  async go(values) {
    const entries = defined({ theme: this.get('theme'), ...values });
    const { hash } = await writeLink(entries);
    await this.#writeAddress();
    history.pushState(null, '', hash);
    await this.#open(Promise.resolve({ values: new Map(entries) })); // with any document that is too long for the address
  }
}

/**
 * @param {Record<string, string | undefined>} values
 * @returns {[string, string][]}
 */
export function defined(values) {
  return /** @type {[string, string][]} */ (Object.entries(values).filter(([, value]) => value !== undefined));
}
