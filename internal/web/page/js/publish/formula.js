import { h } from '../dom.js';
import { tool } from '../tools/tool.js';
import { labelled, select, tickBox } from '../widgets/controls.js';
import { chosenMarkup, markedView, markupChoice } from './output.js';

/** @import {Child} from '../dom.js' */
/** @import {Part} from '../types.js' */
/** @import {Option} from '../widgets/controls.js' */
/** @import {Marked} from './output.js' */
/** @import {Desk} from './publish.js' */
/**
 * @typedef {{tag: string, display?: string, style?: string, text?: string, children?: MathNode[]}} MathNode
 * @typedef {Marked & {name: string, choices: {name: string, label: string}[], nodes: MathNode[]}} Formula
 */

/** @type {Option[]} the notation that each markup takes */
const NOTATIONS = [['wikitext', 'Wikitext'], ['markdown', 'LaTeX'], ['html', 'MathML']];
/** @type {Option[]} */
const DEPTHS = [['0', 'All that it uses'], ['1', 'Only the formula itself'], ['2', 'Two levels'], ['3', 'Three levels']];

/**
 * @param {MathNode} node
 * @returns {Element} MathML, or a part of the key's table
 */
function nodeView({ tag, display, style = '', text = '', children = [] }) {
  const element = tag.startsWith('m') ? document.createElementNS('http://www.w3.org/1998/Math/MathML', tag) : document.createElement(tag);
  if (display) element.setAttribute('display', display);
  element.style.cssText = style;
  // A group's colour must suit any page, and here it can lean towards this one's ink.
  if (element.style.color) element.style.color = `color-mix(in srgb, ${element.style.color} 70%, var(--ink))`;
  element.append(...(children.length > 0 ? children.map(nodeView) : [text]));
  return element;
}

/**
 * A definition as typeset maths, with a key to its symbols.
 * @param {Desk} desk
 * @returns {Part}
 */
export function formulaPanel({ session, choices, modelName }) {
  const hasGroups = session.description.inputs.some((input) => input.group);
  /** @type {Formula | undefined} the last one to arrive, which lists the others */
  let latest;

  function pose() {
    const name = choices.get('formula');
    const depth = choices.get('formula.depth') ?? '0';
    const colour = hasGroups && choices.get('formula.colour') !== 'off';
    const options = (latest?.choices ?? []).map((choice) => /** @type {Option} */ ([choice.name, choice.label]));
    // The rules may have lost the one that was chosen.
    const shown = options.find(([key]) => key === name)?.[0] ?? latest?.name ?? '';
    const names = [...(name ? [name] : []), ...session.ranked.map((result) => result.name)];
    return {
      about: [],
      controls: [
        labelled('Formula', select('formula', options, shown, (formula) => choices.set({ formula })), 'wide'),
        labelled('Write out', select('formula.depth', DEPTHS, depth, (levels) => choices.set({ 'formula.depth': levels })), 'third'),
        hasGroups && tickBox('formula.colour', 'Colour the inputs by group', colour, (on) => choices.set({ 'formula.colour': on ? undefined : 'off' })),
        markupChoice(choices, NOTATIONS),
      ],
      request: session.request('formula', { names, colour, depth: Number(depth), markup: chosenMarkup(choices), model_name: modelName }, []),
    };
  }

  /**
   * @param {Formula} formula
   * @returns {Child[]}
   */
  function show(formula) {
    if (!latest) queueMicrotask(session.refresh); // to fill the list
    latest = formula;
    const typeset = h('div', { class: 'typeset', tabindex: 0, role: 'group', 'aria-label': 'The typeset formula' }, ...formula.nodes.map(nodeView));
    // The signs that Markdown wants around LaTeX are no part of it.
    const plain = formula.plain.replace(/^\$\$\n(.*)\n\$\$$/s, '$1');
    return [typeset, ...markedView({ ...formula, plain })];
  }
  return tool(session, pose, show);
}
