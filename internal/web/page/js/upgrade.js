// Links and saved work from the first edition of the language are carried over as they open, so that they mean what they did.

import { codeIn, fromBase64 } from './link.js';
import { folderOf, sourceIn } from './source.js';

/** @import {App, Failure, Reply, Source} from './types.js' */
/** @typedef {{text: string, files?: Record<string, string>, changed: boolean, notes?: string[]}} Upgrade */

/** The tools name a question by its text, in these keys. */
const QUESTION_KEYS = ['pin', 'open', 'for', 'chart', 'table', 'need', 'breakpoints'];

/**
 * The engine upgrades models, so code is sent as a line of one. Each piece goes alone, so that a mistake in one spoils no other.
 * @param {App} app
 * @param {Source} source
 * @param {string} code an expression, or several with commas between them
 * @param {[string, string]} around the rest of the line, which defines `question_of_link`
 * @returns {Promise<Reply<string>>} its new form
 */
async function upgradeCode({ engine }, source, code, [opening, closing]) {
  const start = `question_of_link${opening}`;
  const rules = source.text ?? `use ${JSON.stringify(source.name)}`;
  const text = `${rules}\n${start}${code}${closing}\n`;
  /** @type {Reply<Upgrade>} */
  const reply = await engine.ask({ op: 'upgrade', model: { ...source, name: source.text === undefined ? 'link' : source.name, text } });
  if (reply.failure) return reply;
  const line = reply.result.text.split('\n').find((other) => other.startsWith(start));
  return { result: line?.slice(start.length, -closing.length) ?? code };
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {[string, string][]} each setting in which its code is to be upgraded
 */
function settingsOf(key, value) {
  if (key.startsWith('plan.with.')) return [[` = ${key.slice('plan.with.'.length)}(`, ')']];
  // A mapping may bring in a name that the model lacks, as `Pull=pull` does. The others can use it as they would a parameter.
  const names = key === 'page.map' ? new Set(value.match(/(?<==\s*)[\p{L}_]\w*(?=\s*$)/gmu)) : new Set();
  return names.size > 0 ? [[' = [', ']'], [`(${[...names].join(', ')}) = [`, ']']] : [[' = [', ']']];
}

/**
 * @param {App} app
 * @param {Source} source
 * @param {Map<string, string>} values a state's, which are changed in place
 * @returns {Promise<Failure | undefined>}
 */
async function upgradeLines(app, source, values) {
  /** @type {Map<string, string>} */
  const renamed = new Map();
  for (const [key, value] of values) {
    const lines = [];
    for (const line of value.split('\n')) {
      const code = codeIn(key, line);
      let fresh = code;
      for (const around of code ? settingsOf(key, value) : []) {
        const reply = await upgradeCode(app, source, fresh, around);
        if (reply.failure) return reply.failure;
        fresh = reply.result;
      }
      renamed.set(code, fresh);
      lines.push(line.slice(0, line.length - code.length) + fresh);
    }
    values.set(key, lines.join('\n'));
  }
  for (const key of QUESTION_KEYS) {
    const lines = values.get(key)?.split('\n');
    if (lines) values.set(key, lines.map((line) => renamed.get(line) ?? line).join('\n'));
  }
  return undefined;
}

/**
 * @param {App} app
 * @param {Map<string, string>} values a state's, which are changed in place
 * @returns {Promise<{failure?: Failure, notes?: string[]}>}
 */
export async function upgrade(app, values) {
  const source = sourceIn(app, Object.fromEntries(values));
  const failed = await upgradeLines(app, source, values);
  if (failed) return { failure: failed };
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
