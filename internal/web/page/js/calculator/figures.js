import { Latest } from '../engine/latest.js';
import { stalest } from '../widgets/freshness.js';

/** @import {Failure, Figure, Result} from '../types.js' */
/** @import {Freshness} from '../widgets/freshness.js' */
/** @import {Session, Side} from './session.js' */
/** @typedef {{results: Record<string, Figure>, inputs: Record<string, string>}} Batch */
/** @typedef {{figure: Figure | undefined, freshness: Freshness}} Shown */

/**
 * The results of one set-up. The cheap ones come in one quick request. A result with a process behind it, or one that
 * the quick request gave up on, is asked for apart, so that it holds up nothing else.
 */
export class Figures {
  /** @type {Map<string, Latest<Batch>>} by what their results have in common */
  #costly = new Map();
  /** @type {Set<string>} */
  #deferred = new Set();
  /** @type {Map<string, Figure>} the last of each, to show while a new one is on its way */
  #known = new Map();
  /** @type {Latest<Batch>} */
  #quick;
  /** @type {Latest<Batch>} asked only if a link opens with a bad value, so that the form is not left blank */
  #defaults;
  /** @type {Map<string, string>} the value of each input, whether it was set or not */
  inputs = new Map();

  /**
   * @param {Session} session
   * @param {Side} side
   */
  constructor(session, side) {
    this.session = session;
    this.side = side;
    this.#quick = new Latest(session.engine, session.refresh);
    this.#defaults = new Latest(session.engine, session.refresh);
  }

  /**
   * @param {Result} result
   * @returns {boolean}
   */
  isCostly(result) {
    return result.processes.length > 0 || this.#deferred.has(result.name);
  }

  /** @returns {Failure | undefined} why there are no new figures at all */
  get failure() {
    return this.settled ? this.#quick.reply?.failure : undefined;
  }

  /** @returns {boolean} whether the values of the inputs are up to date */
  get settled() {
    return !this.#quick.busy;
  }

  /**
   * @param {Result} result
   * @returns {boolean} whether a quicker method is worth offering for it
   */
  struggles(result) {
    const { figure, freshness } = this.of(result);
    if (freshness === 'current') return figure?.failure?.too_large === true;
    return this.isCostly(result) && this.#laneOf(result)?.overdue === true;
  }

  /**
   * @param {Result} result
   * @returns {Latest<Batch> | undefined}
   */
  #laneOf(result) {
    return this.isCostly(result) ? this.#costly.get(this.#batchOf(result)) : this.#quick;
  }

  /**
   * @param {Result} result a costly one
   * @returns {string} what it has in common with those that it is asked for with
   */
  #batchOf(result) {
    return this.#deferred.has(result.name) ? result.name : result.processes.join(' ');
  }

  /**
   * @param {Result} result
   * @returns {Shown}
   */
  of(result) {
    const lane = this.#laneOf(result);
    const known = this.#known.get(result.name);
    if (this.failure && known && !known.failure) return { figure: known, freshness: 'stopped' };
    const freshness = stalest(this.session.freshness, lane?.freshness ?? 'waiting');
    const failure = lane?.reply?.failure;
    const isFailing = failure && (freshness === 'current' || !known);
    return { figure: isFailing ? { text: '', accuracy: '', failure } : known, freshness };
  }

  /** What was slow in one version of a model may be quick in the next. */
  forgetCosts() {
    this.#deferred.clear();
  }

  update() {
    const { session } = this;
    const wanted = session.compact ? session.pinned : session.description.results;
    this.#askQuickly(wanted);
    this.#askApart(wanted.filter((result) => this.isCostly(result)));
    for (const result of wanted) {
      const figure = figureIn(this.#laneOf(result), result);
      if (figure && !figure.deferred) this.#known.set(result.name, figure);
    }
    const batch = this.#quick.reply?.result ?? (this.inputs.size === 0 && this.#defaults.reply?.result);
    if (batch) this.inputs = new Map(Object.entries(batch.inputs));
  }

  /** @param {Result[]} wanted */
  #askQuickly(wanted) {
    const { session, side } = this;
    const cheap = wanted.filter((result) => !this.isCostly(result));
    const inputs = session.description.inputs.map((input) => input.name);
    this.#quick.want(session.request('results', { results: namesOf(cheap), inputs, set: session.values(side), method: undefined, quick: true }));
    // One result may bring the engine down with it. Asked for apart, it takes no other along.
    const givenUp = cheap.filter((result) => this.failure?.too_large || figureIn(this.#quick, result)?.deferred);
    if (this.settled && givenUp.length > 0) {
      for (const result of givenUp) this.#deferred.add(result.name);
      this.#askQuickly(wanted);
      return;
    }
    this.#defaults.want(this.failure && this.inputs.size === 0 ? session.request('results', { inputs, set: {}, quick: true }) : null);
  }

  /** @param {Result[]} costly */
  #askApart(costly) {
    const { session, side } = this;
    // Results that take too long together may each be in time alone.
    const failed = costly.filter((result) => this.#laneOf(result)?.reply?.failure?.too_large);
    if (failed.length > 1) for (const result of failed) this.#deferred.add(result.name);
    const keys = costly.map((result) => this.#batchOf(result));
    for (const key of new Set([...keys, ...this.#costly.keys()])) {
      const results = costly.filter((result) => this.#batchOf(result) === key);
      const lane = this.#costly.get(key) ?? new Latest(session.engine, session.refresh);
      this.#costly.set(key, lane);
      lane.want(results.length > 0 ? session.request('results', { results: namesOf(results), set: session.values(side, results) }) : null, true);
    }
  }

  rest() {
    for (const lane of [this.#quick, this.#defaults, ...this.#costly.values()]) lane.want(null);
  }
}

/**
 * @param {Latest<Batch> | undefined} lane
 * @param {Result} result
 * @returns {Figure | undefined}
 */
function figureIn(lane, { name }) {
  const figures = lane?.reply?.result?.results ?? {};
  return Object.hasOwn(figures, name) ? figures[name] : undefined;
}

/**
 * @param {Result[]} results
 * @returns {string[]}
 */
function namesOf(results) {
  return results.map((result) => result.name);
}
