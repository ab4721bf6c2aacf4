// Colours a model as it is typed. It is forgiving on purpose: the engine finds the mistakes.

import { h } from '../dom.js';

/** @typedef {{kind: string, text: string, start: number}} Token */

/**
 * @param {string[]} keywords the language's, from the catalog
 * @returns {(text: string) => Token[]} a function that cuts a text into pieces that cover all of it
 */
export function tokenizer(keywords) {
  /** @type {[kind: string, pattern: RegExp][]} */
  const kinds = [
    ['label', /##.*/],
    ['comment', /#.*/],
    ['string', /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/],
    ['dice', /\d*[dD](?:\d+|F|%)(?:!|r\d+|[kd][hl]\d*)*(?![\p{L}\p{N}_])/u],
    ['number', /\d[\d_]*(?:\.\d+)?(?:e-?\d+)?%?|(?:true|false)\b/],
    ['keyword', new RegExp(`(?<!\\w\\.)(?:${keywords.join('|')})(?![\\p{L}\\p{N}_]|\\s*=[^=]|(?<!else):)`)],
    ['call', /[\p{L}_][\p{L}\p{N}_]*(?=\()/u],
    ['plain', /[\p{L}_][\p{L}\p{N}_]*|\s+|./u],
  ];
  const pattern = new RegExp(kinds.map(([, one]) => `(${one.source})`).join('|'), 'gu');
  return (text) => Array.from(text.matchAll(pattern), (match) => ({
    kind: kinds[match.findIndex((group, i) => i > 0 && group !== undefined) - 1][0],
    text: match[0],
    start: match.index,
  }));
}

/**
 * @param {Token} token
 * @param {boolean} [isFaulty]
 * @returns {HTMLElement | string}
 */
export function colour({ kind, text }, isFaulty = false) {
  return kind === 'plain' && !isFaulty ? text : h('span', { class: isFaulty ? `${kind} fault` : kind }, text);
}
