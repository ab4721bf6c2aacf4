import { Figures } from './figures.js';

/** @import {App, Description, Failure, Input, Request, Result} from '../types.js' */
/** @import {Freshness} from '../widgets/freshness.js' */
/** @typedef {'a' | 'b'} Side one of the two set-ups */

/** The start of the keys that hold each set-up's inputs. */
export const PREFIXES = { a: 'set.', b: 'b.' };

const USUALLY_PINNED = 3;

/**
 * A model's main results are those that draw most of it together, and not its side figures. Whichever input is changed,
 * something in view should answer. So after the first of them come those that depend on the most inputs that none before them does.
 * @param {Result[]} all
 * @returns {Result[]}
 */
function headline(all) {
  if (all.length <= USUALLY_PINNED) return all;
  const most = Math.max(...all.map((result) => result.inputs.length));
  const results = all.filter((result) => 2 * result.inputs.length >= most);
  const chosen = results.slice(0, 1);
  while (chosen.length < Math.min(USUALLY_PINNED, results.length)) {
    const covered = new Set(chosen.flatMap((result) => result.inputs));
    /** @param {Result} result */
    const gain = (result) => result.inputs.filter((name) => !covered.has(name)).length;
    chosen.push(results.filter((result) => !chosen.includes(result)).reduce((best, result) => (gain(result) > gain(best) ? result : best)));
  }
  return results.filter((result) => chosen.includes(result));
}

/** One model as the reader has set it up: what every part of the calculator works from. */
export class Session {
  /** @type {Freshness} whether the description is that of the model as it now stands */
  freshness = 'current';
  /** @type {Failure | undefined} why it is not, if the page says so nowhere else */
  failure;
  /** For naming downloads. */
  stem = '';

  /**
   * @param {App} app
   * @param {() => void} refresh updates every part that is in sight
   * @param {Request} described the request that the description answers
   * @param {Description} description
   */
  constructor(app, refresh, described, description) {
    this.state = app.state;
    this.engine = app.engine;
    this.catalog = app.catalog;
    this.refresh = refresh;
    this.described = described;
    this.description = description;
    this.figures = { a: new Figures(this, 'a'), b: new Figures(this, 'b') };
  }

  /** @returns {boolean} */
  get comparing() {
    return this.state.get('compare') !== undefined;
  }

  /** @returns {Side} the set-up that the form changes */
  get side() {
    return this.state.get('compare') === 'b' ? 'b' : 'a';
  }

  /** @returns {boolean} */
  get compact() {
    return this.state.get('compact') === '1';
  }

  /** @returns {Result[]} those that stay in view */
  get pinned() {
    const { results } = this.description;
    const chosen = (this.state.list('pin') ?? []).flatMap((name) => results.filter((result) => result.name === name));
    return chosen.length > 0 ? chosen : headline(results);
  }

  /** @returns {Result[]} the pinned ones first */
  get ranked() {
    return [...new Set([...this.pinned, ...this.description.results])];
  }

  /** @param {Request} described a later request, which the same description or a new one answers */
  follow(described) {
    const subject = (/** @type {Request} */ { model, data }) => JSON.stringify([model, data]);
    if (subject(described) !== subject(this.described)) {
      this.figures.a.forgetCosts();
      this.figures.b.forgetCosts();
    }
    this.described = described;
  }

  /**
   * @param {Result[]} results
   * @returns {Input[]} those that any of them depends on, in the form's order
   */
  inputsOf(results) {
    return this.description.inputs.filter((input) => results.some((result) => result.inputs.includes(input.name)));
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  labelOf(name) {
    return this.description.inputs.find((input) => input.name === name)?.label ?? name;
  }

  /**
   * @param {Side} side
   * @param {Result[]} [results] leaves out what these do not depend on, so that changing it asks for nothing new
   * @returns {Record<string, string>} the inputs that the reader has set
   */
  values(side, results) {
    const inputs = results ? this.inputsOf(results) : this.description.inputs;
    const set = Object.entries(this.state.under(PREFIXES[side]));
    return Object.fromEntries(set.filter(([name]) => inputs.some((input) => input.name === name)));
  }

  /**
   * @param {Result[]} about
   * @returns {object} what makes a chart show both set-ups, while there are two
   */
  bothSetUps(about) {
    return this.comparing ? { set: this.values('a', about), other: this.values('b', about) } : {};
  }

  /** @param {Record<string, string | undefined>} values undefined returns an input to its default */
  setInputs(values) {
    this.state.set(Object.fromEntries(Object.entries(values).map(([name, value]) => [PREFIXES[this.side] + name, value])));
  }

  /**
   * @param {Result[]} results
   * @returns {boolean}
   */
  isCostly(results) {
    return results.some((result) => this.figures[this.side].isCostly(result));
  }

  /**
   * @param {string} op
   * @param {Record<string, unknown>} args
   * @param {Result[]} [about] the results that it concerns, if they are known
   * @returns {Request}
   */
  request(op, args, about) {
    const { model, data } = this.described;
    const fractions = this.state.get('fractions') === '1';
    return { op, model, data, fractions, method: this.state.get('method'), set: this.values(this.side, about), ...args };
  }

  /** Asks for whatever figures are out of date. */
  update() {
    this.figures.a.update();
    if (this.comparing) this.figures.b.update();
    else this.figures.b.rest();
  }

  rest() {
    this.figures.a.rest();
    this.figures.b.rest();
  }
}
