import { quickerMethods } from '../calculator/methods.js';
import { h, replace } from '../dom.js';
import { Latest } from '../engine/latest.js';
import { markFreshness, stalest } from '../widgets/freshness.js';
import { failureNotice, notice, waiting } from '../widgets/notices.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Request, Result} from '../types.js' */

// No quicker method applies to these.
const EXACT_ONLY = ['check', 'lua', 'sync'];

/**
 * The place where a question's answer appears. The old answer stays, dimmed, until the new one comes.
 * @template T
 * @param {Session} session
 * @param {(result: T) => Child[]} show
 * @returns {{element: HTMLElement, latest: Latest<T>, ask: (request: Request | string, about: Result[]) => void, rest: () => void}}
 */
export function answer(session, show) {
  /** @type {Latest<T>} */
  const latest = new Latest(session.engine, session.refresh);
  const content = h('div', { class: 'answer' });
  const offer = h('div');
  /** @type {unknown[]} */
  let shownFor = [];

  /**
   * @param {Request | string} request or else what the reader must do before there can be one
   * @param {Result[]} about
   */
  function ask(request, about) {
    const prompt = typeof request === 'string' ? request : '';
    latest.want(typeof request === 'string' ? null : request, session.isCostly(about));
    markFreshness(content, prompt ? 'current' : stalest(session.freshness, latest.freshness));
    const wanted = [prompt, latest.reply, latest.overdue, session.state.get('reading'), session.state.get('method')];
    if (wanted.every((part, i) => part === shownFor[i])) return;
    shownFor = wanted;
    const isExactOnly = typeof request !== 'string' && EXACT_ONLY.includes(request.op);
    const remedies = isExactOnly ? [] : quickerMethods(session);
    replace(offer, latest.overdue && remedies.some(Boolean) &&
      notice('info', h('p', {}, 'This is a big job. You can wait, or settle for less.'), h('div', { class: 'actions' }, ...remedies)));
    const { reply } = latest;
    if (prompt) replace(content, h('p', { class: 'empty' }, prompt));
    else if (!reply) replace(content, waiting());
    else if (reply.failure) replace(content, failureNotice(reply.failure, ...(reply.failure.too_large && !isExactOnly ? quickerMethods(session, reply.failure) : [])));
    else replace(content, ...show(reply.result));
  }
  return { element: h('div', {}, offer, content), latest, ask, rest: () => latest.want(null) };
}
