import { h, keepingFocus, replace } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { fileStem } from '../widgets/files.js';
import { waiting } from '../widgets/notices.js';
import { layout } from './layout.js';
import { Session } from './session.js';

/** @import {App, Description, Part, Source} from '../types.js' */

const WIDE = 880;

/** A model's form, results and tools. While the model has a mistake, it keeps to the last version that had none. */
export class Calculator {
  element = h('div', { class: 'calculator' });
  /** @type {Session | null} */
  session = null;
  /** @type {Part | null} */
  #layout = null;
  #builtFor = '';
  #resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#layout && this.refresh()));

  /**
   * @param {App} app
   * @param {() => void} refresh must lead to a call of update
   * @param {boolean} showsMistakes no editor does
   */
  constructor(app, refresh, showsMistakes) {
    this.showsMistakes = showsMistakes;
    this.app = app;
    this.refresh = refresh;
    /** @type {Latest<Description>} */
    this.describing = new Latest(app.engine, refresh);
    this.#resizes.observe(this.element);
    this.element.append(waiting(app.catalog.engine === 'wasm' ? 'Loading the calculator…' : 'Reading the model…'));
  }

  /** @param {Source} model */
  update(model) {
    const { state } = this.app;
    this.describing.want({ op: 'describe', model, data: state.under('data.'), questions: state.list('ask') });
    const { reply, answered } = this.describing;
    if (reply?.result && answered && answered !== this.session?.described) {
      // Parts hold on to the description's objects, so it is kept unless the page would differ.
      const same = this.session && signature(this.session.description) === signature(reply.result);
      this.session ??= new Session(this.app, this.refresh, answered, reply.result);
      this.session.follow(answered);
      this.session.stem = stemOf(model, reply.result.label);
      if (!same) this.session.description = reply.result;
    }
    if (!this.session) {
      if (reply) replace(this.element);
      return;
    }
    this.session.freshness = reply?.failure && !this.describing.busy ? 'stopped' : this.describing.freshness;
    this.session.failure = this.showsMistakes && !this.describing.busy ? reply?.failure : undefined;
    this.session.update();
    const wide = this.element.clientWidth >= WIDE;
    const wanted = `${wide} ${signature(this.session.description)}`;
    if (wanted !== this.#builtFor) {
      this.#layout?.rest?.();
      this.#builtFor = wanted;
      this.#layout = layout(this.session, wide);
      keepingFocus(this.element, () => {
        replace(this.element, this.#layout?.element);
        this.#layout?.update();
      });
    } else {
      this.#layout?.update();
    }
  }

  /** The model is being changed, so its figures are out of date until the next update. */
  outdate() {
    if (this.session?.freshness !== 'current') return;
    this.session.freshness = 'waiting';
    this.#layout?.update();
  }

  rest() {
    this.#resizes.disconnect();
    this.describing.want(null);
    this.session?.rest();
    this.#layout?.rest?.();
    this.#layout = null;
  }
}

/**
 * @param {Source} model
 * @param {string} label
 * @returns {string}
 */
function stemOf({ name, text }, label) {
  return text === undefined ? name.replace(/\.savant$/, '').replaceAll('/', '-') : fileStem(label);
}

/**
 * @param {Description} description
 * @returns {string}
 */
function signature(description) {
  return JSON.stringify({ ...description, text: '', label: '', help: '' });
}
