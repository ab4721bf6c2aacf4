import { fetchPacked, scriptAddress } from '../assets.js';
import { Outage } from './outage.js';
import { Slots } from './slots.js';

const MOST_WORKERS = 4;
// A little more than the engine gives itself, which it cannot always enforce on one thread.
const PATIENCE = 45_000;
// WebAssembly never gives memory back, so a worker that has taken more than this is not kept.
const MOST_IDLE_MEMORY = 200 << 20;
const DEATHS = {
  stack: 'this nests or recurses too deeply for the browser',
  memory: 'this needs more memory than the browser allows',
  unknown: 'the engine could not finish this; the browser may be short of memory',
};

/**
 * @param {string} name
 * @returns {Promise<WebAssembly.Module>}
 */
async function compile(name) {
  const { unpacked } = await fetchPacked(name);
  const file = await unpacked();
  return WebAssembly.compile(await file.arrayBuffer());
}

/** Runs one build of the engine in web workers. WebAssembly cannot be interrupted, so a request is cancelled by ending its worker. */
export class Workers {
  /** @type {Promise<WebAssembly.Module> | null} */
  #module = null;
  /** A request takes one of these first, unless it must not wait. */
  slots = new Slots(MOST_WORKERS);
  /** @type {Worker[]} */
  #idle = [];

  /** @param {string} file */
  constructor(file) {
    this.file = file;
  }

  /** @returns {Promise<WebAssembly.Module>} */
  load() {
    this.#module ??= compile(this.file).catch((error) => {
      this.#module = null; // the next request tries again
      throw error instanceof TypeError ? new Outage('the calculator’s engine could not be downloaded; check your connection') : error;
    });
    return this.#module;
  }

  /**
   * @param {string} body
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  async ask(body, signal) {
    const module = await this.load();
    signal.throwIfAborted();
    const worker = this.#idle.pop() ?? startWorker(module);
    try {
      const { reply, memory } = await exchange(worker, body, signal);
      if (memory > MOST_IDLE_MEMORY) worker.terminate();
      else this.#keep(worker);
      return reply;
    } catch (error) {
      worker.terminate();
      throw error;
    }
  }

  /**
   * Keeps a worker for the next request. Until then it has nothing to say, unless it dies.
   * @param {Worker} worker
   */
  #keep(worker) {
    const discard = () => {
      this.#idle = this.#idle.filter((other) => other !== worker);
      worker.terminate();
    };
    worker.onmessage = discard;
    worker.onerror = discard;
    this.#idle.push(worker);
  }
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Worker}
 */
function startWorker(module) {
  const worker = new Worker(scriptAddress('js/engine/worker.js'));
  worker.postMessage(module);
  return worker;
}

/**
 * @param {Worker} worker
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<{reply: string, memory: number}>}
 */
function exchange(worker, body, signal) {
  let timer = 0;
  return new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new RangeError('this takes too long')), PATIENCE);
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onmessage = ({ data }) => (data.died ? reject(new RangeError(DEATHS[/** @type {keyof typeof DEATHS} */ (data.died)])) : resolve(data));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Outage('the calculator’s engine could not be started; check your connection'));
    };
    worker.postMessage(body);
  }).finally(() => clearTimeout(timer));
}
