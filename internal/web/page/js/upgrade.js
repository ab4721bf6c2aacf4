// Links and saved work from the first edition of the language are carried over as they open, so that they mean what they did.

import { EXPRESSION_KEYS, fromBase64 } from './link.js';
import { folderOf, sourceIn } from './source.js';

/** @import {App, Failure, Reply, Source} from './types.js' */
/** @typedef {{text: string, files?: Record<string, string>, changed: boolean, notes?: string[]}} Upgrade */

/**
 * The engine upgrades models, so each expression is sent as a line of one.
 * @param {App} app
 * @param {Source} source
 * @param {string[]} expressions
 * @returns {Promise<Reply<Map<string, string>>>} the new form of each
 */
async function upgradeExpressions({ engine }, source, expressions) {
  const start = (/** @type {number} */ i) => `question_of_link_${i} = `;
  const rules = source.text ?? `use ${JSON.stringify(source.name)}`;
  const text = [rules, ...expressions.map((expression, i) => start(i) + expression), ''].join('\n');
  /** @type {Reply<Upgrade>} */
  const reply = await engine.ask({ op: 'upgrade', model: { ...source, name: source.text === undefined ? 'link' : source.name, text } });
  if (reply.failure) return reply;
  const lines = reply.result.text.split('\n');
  const upgraded = (/** @type {number} */ i) => lines.find((line) => line.startsWith(start(i)))?.slice(start(i).length);
  return { result: new Map(expressions.map((expression, i) => [expression, upgraded(i) ?? expression])) };
}

/**
 * @param {App} app
 * @param {Map<string, string>} values a state's, which are changed in place
 * @returns {Promise<{failure?: Failure, notes?: string[]}>}
 */
export async function upgrade(app, values) {
  const source = sourceIn(app, Object.fromEntries(values));
  const expressions = EXPRESSION_KEYS.flatMap((key) => values.get(key)?.split('\n') ?? []);
  if (expressions.length > 0) {
    const { result, failure } = await upgradeExpressions(app, source, expressions);
    if (failure) return { failure };
    // The tools name a question by its text.
    for (const key of [...EXPRESSION_KEYS, 'pin', 'open', 'for', 'chart', 'table', 'need', 'breakpoints']) {
      const lines = values.get(key)?.split('\n');
      if (lines) values.set(key, lines.map((line) => result.get(line) ?? line).join('\n'));
    }
  }
  if (source.text === undefined) return {};
  /** @type {Reply<Upgrade>} */
  const { result, failure } = await app.engine.ask({ op: 'upgrade', model: source });
  if (failure) return { failure };
  if (result.changed) values.set('text', result.text);
  for (const [path, bytes] of Object.entries(result.files ?? {})) {
    values.set(`file.${path.slice(folderOf(source.name).length)}`, new TextDecoder().decode(fromBase64(bytes)));
  }
  return { notes: result.notes };
}
