import { h } from '../dom.js';
import { sourceNamed, UNTITLED } from '../source.js';
import { button, labelled, segments, select, stateBox } from '../widgets/controls.js';
import { fileButton } from '../widgets/files.js';
import { axisChoice, axisText, readAxes, suggestAxis } from './choices.js';
import { tableView } from './export.js';
import { tool } from './tool.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Part, Result, Source, Table} from '../types.js' */
/** @import {Option} from '../widgets/controls.js' */
/**
 * Something to compare the model with.
 * @typedef {object} Version
 * @property {string} key
 * @property {string} label
 * @property {boolean} [needsFile]
 * @property {(file: string) => {other: Source, other_data?: Record<string, string>}} request
 */

/**
 * @param {Session} session
 * @returns {Version[]} the likeliest first
 */
function versions({ described, description, catalog }) {
  const model = /** @type {Source} */ (described.model);
  const data = /** @type {Record<string, string>} */ (described.data);
  const original = { ...sourceNamed({ catalog }, model.name), ...(model.name === UNTITLED && model) };
  const isChanged = Object.keys(data).length > 0 || (model.name !== UNTITLED && model.text !== undefined);
  /** @type {(Version | false)[]} */
  const all = [
    isChanged && { key: 'original', label: 'The original, without my changes', request: () => ({ other: original }) },
    ...description.tables.map((table) => ({
      key: `data.${table}`, label: `Another file of ${table}`, needsFile: true,
      request: (/** @type {string} */ file) => ({ other: model, other_data: { ...data, [table]: file } }),
    })),
    { key: 'file', label: 'Another file of this model', needsFile: true, request: (text) => ({ other: { ...model, text }, other_data: data }) },
    ...catalog.models.filter(({ name }) => name !== model.name).map(({ name, label }) => ({
      key: `model.${name}`, label: label || name, request: () => ({ other: sourceNamed({ catalog }, name) }),
    })),
  ];
  return all.filter((version) => version !== false);
}

/**
 * @param {Session} session
 * @param {Version[]} all
 * @param {Version} chosen
 * @returns {Child[]}
 */
function versionControls({ state, engine }, all, chosen) {
  const list = select('patch.with', all.map(({ key, label }) => [key, label]), chosen.key,
    (key) => state.set({ 'patch.with': key, 'patch.file': undefined, 'patch.name': undefined }));
  const opener = chosen.needsFile && fileButton(engine, state.get('patch.name') ?? 'Open the file', 'patch.open',
    (text, name) => state.set({ 'patch.with': chosen.key, 'patch.file': text, 'patch.name': name }));
  /** @type {Option[]} */
  const orders = [['older', 'It is older'], ['newer', 'It is newer']];
  return [
    labelled('Compare with', list, 'wide'), opener,
    segments('patch.is', 'Which version it is', orders, state.get('patch.is') ?? 'older', (order) => state.set({ 'patch.is': order })),
  ];
}

/**
 * @param {Session} session
 * @param {Result[]} about
 * @returns {Child[]}
 */
function axisControls(session, about) {
  const { state } = session;
  const inputs = session.inputsOf(about);
  const chosen = () => readAxes(state.list('patch.rows'), inputs);
  /** @param {ReturnType<typeof chosen>} axes */
  const keep = (axes) => state.set({ 'patch.rows': axes.length > 0 ? axes.map(axisText) : undefined });
  const axes = chosen();
  const rows = inputs.filter((input) => input.control === 'choice' && !input.folded);
  const next = suggestAxis(axes.length === 0 && session.description.tables.length > 0 && rows.length > 0 ? rows : inputs, axes);
  return [
    ...axes.map((axis, i) => axisChoice({
      name: `patch.rows.${i}`, label: 'For each', axis,
      inputs: inputs.filter((input) => input.name === axis.name || !axes.some(({ name }) => name === input.name)),
      onChange: (changed) => keep(chosen().with(i, changed)),
    }, button(`Remove ${session.labelOf(axis.name)}`, () => keep(chosen().toSpliced(i, 1)), { icon: 'close', kind: 'bare' }))),
    axes.length > 0 && labelled('Only the largest changes', stateBox(state, 'patch.top', { placeholder: 'How many', inputmode: 'numeric' }), 'third'),
    next && h('div', { class: 'actions full', 'data-next': next.name },
      button('Compare along an input', () => keep([...chosen(), next]), { icon: 'plus', kind: 'quiet', name: 'patch.add' })),
  ];
}

/**
 * What differs between this model and another version of it.
 * @param {Session} session
 * @returns {Part}
 */
export function patchTool(session) {
  const { state } = session;

  function pose() {
    const all = versions(session);
    const version = all.find(({ key }) => key === state.get('patch.with')) ?? all[0];
    const file = state.get('patch.file');
    const { results } = session.description;
    const result = results.find(({ name }) => name === state.get('patch'));
    const about = result ? [result] : results;
    /** @type {Option[]} */
    const options = [['', 'All of them'], ...results.map(({ name, label }) => /** @type {Option} */ ([name, label]))];
    return {
      about,
      controls: [
        h('p', { class: 'lead' }, 'Which rules, data and results differ in another version. Inputs are as you have set them.'),
        ...versionControls(session, all, version),
        results.length > 1 && labelled('Results', select('patch', options, result?.name ?? '', (name) => state.set({ patch: name || undefined })), 'wide'),
        ...axisControls(session, about),
      ],
      request: version.needsFile && file === undefined ? 'Open the file to compare with.' : session.request('diff', {
        ...version.request(file ?? ''), other_is_newer: state.get('patch.is') === 'newer', results: result && [result.name],
        rows: readAxes(state.list('patch.rows'), session.inputsOf(about)).map(axisText), top: state.whole('patch.top'),
      }),
    };
  }
  return tool(session, pose, (/** @type {Table} */ table, request) => tableView(session, table, request));
}
