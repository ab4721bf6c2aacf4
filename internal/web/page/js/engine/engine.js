import { FULL_ENGINE, isOneFile } from '../assets.js';
import { Outage } from './outage.js';
import { askServer } from './server.js';
import { Slots } from './slots.js';
import { Workers } from './workers.js';

/** @import {Catalog, Failure, Reply, Request} from '../types.js' */

// Both engines work on four requests at once. Costly ones get only two, so that cheap ones never wait for them.
const MOST_COSTLY = 2;
const HEAVY = ['check', 'columns', 'fit', 'constants', 'rate', 'marker', 'formula', 'lua', 'sync'];
// The writer's typing waits for these, so they do not queue. A server keeps a place for quick requests, and a site starts another worker.
const URGENT = ['complete', 'help'];

const ZIP_IN_BASE64 = 'UEsDB';

/**
 * @param {Request} request
 * @returns {boolean} whether it takes more than calculating, or reads or writes a workbook
 */
function needsFullEngine({ op, format, bytes }) {
  return HEAVY.includes(op) || format === 'xlsx' || (op === 'decode' && String(bytes).startsWith(ZIP_IN_BASE64));
}

/** The engine, on the server or in this browser. */
export class Engine {
  #costly = new Slots(MOST_COSTLY);
  /** More would only queue at the server, and use up the browser's connections to it. */
  #serverSlots = new Slots(4);
  /** On a site, it is fetched when it is first needed. */
  #full = new Workers(FULL_ENGINE);
  #calculating = isOneFile() ? this.#full : new Workers('savant.wasm');

  /** @param {Catalog} catalog */
  constructor({ engine: kind, max_upload: largestRequest }) {
    this.kind = kind;
    this.largestRequest = largestRequest;
    if (kind === 'wasm') this.#calculating.load().catch(() => {}); // a head start; a request reports any failure
  }

  /**
   * Never rejects: whatever goes wrong is a failure in the reply, a cancelled request included.
   * @template T
   * @param {Request} request
   * @param {{signal?: AbortSignal, costly?: boolean}} [options]
   * @returns {Promise<Reply<T>>}
   */
  async ask(request, { signal = new AbortController().signal, costly = false } = {}) {
    const body = JSON.stringify(request);
    const workers = needsFullEngine(request) ? this.#full : this.#calculating;
    const start = () => (this.kind === 'wasm' ? workers.ask(body, signal) : askServer(body, signal));
    const slots = this.kind === 'wasm' ? workers.slots : this.#serverSlots;
    const send = () => (URGENT.includes(request.op) ? start() : slots.run(start, signal));
    // A browser that is refused in the middle of sending may report only a broken connection.
    if (body.length > this.largestRequest) return { failure: this.tooMuch('the model and its data are') };
    try {
      /** @type {Reply<T>} */
      const reply = JSON.parse(await (costly ? this.#costly.run(send, signal) : send()));
      return reply.failure ? { failure: this.withRemedy(reply.failure) } : reply;
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      return { failure: { problems: [{ message }], too_large: error instanceof RangeError, passing: error instanceof Outage } };
    }
  }

  /**
   * @param {string} subject with its verb
   * @returns {Failure}
   */
  tooMuch(subject) {
    return this.withRemedy({ problems: [{ message: `${subject} too large for this calculator` }], limit: 'upload' });
  }

  /**
   * @param {Failure} failure
   * @returns {Failure} which says how to raise the limit that was passed, if the reader can
   */
  withRemedy(failure) {
    if (this.kind !== 'server' || !failure.limit) return failure;
    const [first, ...others] = failure.problems;
    const hint = [first.hint, `\`savant serve --max-${failure.limit}\` raises the limit`].filter(Boolean).join('; ');
    return { ...failure, problems: [{ ...first, hint }, ...others] };
  }
}
