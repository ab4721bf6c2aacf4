// A figure or a table for another page, with the marker that keeps it current.

import { h } from '../dom.js';
import { answer } from '../tools/answer.js';
import { tableView } from '../tools/export.js';
import { poseTable } from '../tools/table.js';
import { tool } from '../tools/tool.js';
import { labelled, select, stateBox } from '../widgets/controls.js';
import { chosenMarkup, markedView, markupChoice } from './output.js';

/** @import {Part, Request, Table} from '../types.js' */
/** @import {Option} from '../widgets/controls.js' */
/** @import {Desk} from './publish.js' */

/**
 * @param {Desk} desk
 * @returns {Part}
 */
export function figurePanel({ session, choices, modelName }) {
  const offers = session.ranked.flatMap((result) => [
    { result, expression: result.name, label: result.label },
    ...(result.random && result.measure ? [{ result, expression: result.measure, label: `${result.label}, on average` }] : []),
  ]);

  function pose() {
    const { result, expression } = offers.find((offer) => offer.expression === choices.get('figure')) ?? offers[0];
    const options = offers.map((offer) => /** @type {Option} */ ([offer.expression, offer.label]));
    const digits = /^\d+$/.exec(choices.get('figure.places') ?? '');
    const method = session.isCostly([result]) ? session.state.get('method') : undefined;
    const marker = { results: [expression], method, places: digits && Number(digits[0]), markup: chosenMarkup(choices), model_name: modelName };
    return {
      about: [result],
      controls: [
        h('p', { class: 'lead' }, 'One result for a sentence, with the inputs as you have set them.'),
        labelled('Result', select('figure', options, expression, (figure) => choices.set({ figure })), 'wide'),
        labelled('Decimal places', stateBox(choices, 'figure.places', { placeholder: 'Its usual', inputmode: 'numeric' }), 'third'),
        markupChoice(choices),
      ],
      request: session.request('marker', marker, [result]),
    };
  }
  return tool(session, pose, markedView);
}

/**
 * The Table tool's table, with its marker above it.
 * @param {Desk} desk
 * @returns {Part}
 */
export function tablePanel({ session, choices, modelName }) {
  const marked = answer(session, markedView);

  function pose() {
    const { controls, request, about } = poseTable(session);
    marked.ask(typeof request === 'string' ? request : { ...request, op: 'marker', markup: chosenMarkup(choices), model_name: modelName }, about);
    // What stops the one stops the other, and is said once.
    previewArea.hidden = typeof request === 'string' || marked.latest.reply?.failure !== undefined;
    return { controls: [...controls, markupChoice(choices)], request, about };
  }

  /** @type {(table: Table, request: Request) => ReturnType<typeof tableView>} */
  const preview = (table, request) => [h('h3', {}, 'How it looks, and other formats'), ...tableView(session, table, request)];
  const part = tool(session, pose, preview);
  const previewArea = /** @type {HTMLElement} */ (part.element.lastElementChild);
  previewArea.before(marked.element);
  return { ...part, rest: () => [part, marked].forEach((each) => each.rest?.()) };
}
