/** @import {Freshness} from '../widgets/freshness.js' */
/** @import {Engine} from './engine.js' */
/** @import {Reply, Request} from '../types.js' */

// Cancelling costs the engine a restart, so a request that is about to finish is left to do so.
const GRACE = 400;
// Costly work waits for a slider to come to rest.
const PAUSE = 180;
// After this long, the reader is offered a quicker method.
const LONG_WAIT = 4000;
// A request that could not reach the engine is sent again after this long.
const RETRY = 2000;

/**
 * Keeps one answer in step with a question that changes. It has at most one request under way, and cancels a stale one.
 * @template T
 */
export class Latest {
  /** @type {Reply<T> | null} the last to arrive, which is for an earlier question while busy */
  reply = null;
  /** @type {Request | null} what that reply answers */
  answered = null;
  /** @type {{request: Request, key: string, costly: boolean} | null} */
  #wanted = null;
  /** @type {{key: string, began: number, overdue: boolean, cancel: AbortController} | null} */
  #running = null;
  #answeredKey = '';
  #timer = 0;

  /**
   * @param {Engine} engine
   * @param {() => void} onChange called when a reply arrives, and when a wait has become long
   */
  constructor(engine, onChange) {
    this.engine = engine;
    this.onChange = onChange;
  }

  /** @returns {boolean} */
  get busy() {
    return this.#wanted !== null && this.#wanted.key !== this.#answeredKey;
  }

  /** @returns {Freshness} that of the reply */
  get freshness() {
    return this.busy ? 'waiting' : 'current';
  }

  /** @returns {boolean} */
  get overdue() {
    return this.busy && this.#running?.overdue === true;
  }

  /**
   * @param {Request | null} request null if no answer is wanted
   * @param {boolean} [costly]
   */
  want(request, costly = false) {
    const key = request ? JSON.stringify(request) : undefined;
    if (key === this.#wanted?.key) return;
    this.#wanted = request && key ? { request, key, costly } : null;
    clearTimeout(this.#timer);
    const running = this.#running;
    if (!running) {
      this.#startSoon();
    } else if (running.key !== key) {
      this.#timer = setTimeout(() => running.cancel.abort(), running.began + GRACE - performance.now());
    }
  }

  #startSoon() {
    if (!this.#wanted) return;
    if (!this.busy) {
      if (this.reply?.failure?.passing) this.#timer = setTimeout(() => this.#start(), RETRY);
    } else if (this.#wanted.costly) {
      this.#timer = setTimeout(() => this.#start(), PAUSE);
    } else {
      this.#start();
    }
  }

  async #start() {
    if (!this.#wanted) return;
    const { request, key, costly } = this.#wanted;
    const running = { key, cancel: new AbortController(), began: performance.now(), overdue: false };
    this.#running = running;
    const reminder = setTimeout(() => {
      running.overdue = true;
      if (this.#wanted) this.onChange();
    }, LONG_WAIT);
    /** @type {Reply<T>} */
    const reply = await this.engine.ask(request, { signal: running.cancel.signal, costly });
    clearTimeout(reminder);
    clearTimeout(this.#timer);
    this.#running = null;
    if (!running.cancel.signal.aborted) {
      this.reply = reply;
      this.answered = request;
      this.#answeredKey = key;
    }
    this.#startSoon();
    if (this.#wanted) this.onChange();
  }
}
