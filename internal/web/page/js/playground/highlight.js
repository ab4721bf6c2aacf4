// Colours a model as it is typed. It is forgiving on purpose: the engine finds the mistakes.

const KEYWORDS = 'alias and as case check choose data else folded for from given group if in input maximize minimize mod not or pick process show state step then turn until use';

/** @type {[kind: string, pattern: RegExp][]} */
const TOKENS = [
  ['label', /##.*/],
  ['comment', /#.*/],
  ['string', /"(?:[^"\\\n]|\\.)*"?/],
  ['dice', /\d*[dD](?:\d+|F|%)(?:!|r\d+|[kd][hl]\d*)*(?![\p{L}\p{N}_])/u],
  ['number', /\d[\d_]*(?:\.\d+)?(?:e-?\d+)?%?|(?:true|false)\b/],
  ['keyword', new RegExp(`(?:${KEYWORDS.replaceAll(' ', '|')})(?![\\p{L}\\p{N}_]|\\s*=[^=])`)],
  ['call', /[\p{L}_][\p{L}\p{N}_]*(?=\()/u],
  ['plain', /[\p{L}_][\p{L}\p{N}_]*|\s+|./u],
];

const TOKEN = new RegExp(TOKENS.map(([, pattern]) => `(${pattern.source})`).join('|'), 'gu');

/**
 * @param {string} line
 * @returns {{kind: string, text: string, start: number}[]} pieces that cover all of it
 */
export function tokens(line) {
  return Array.from(line.matchAll(TOKEN), (match) => ({
    kind: TOKENS[match.findIndex((group, i) => i > 0 && group !== undefined) - 1][0],
    text: match[0],
    start: match.index,
  }));
}
