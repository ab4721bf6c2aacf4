import { Calculator } from '../calculator/calculator.js';
import { h } from '../dom.js';
import { fromBase64 } from '../link.js';
import { publishing } from '../publish/publish.js';
import { savedBar } from '../saved/bar.js';
import { Keeper } from '../saved/keeper.js';
import { currentSource, folderOf } from '../source.js';
import { button } from '../widgets/controls.js';
import { closeDialogs } from '../widgets/dialog.js';
import { acceptDropsTogether, download, fileButton, fileStem } from '../widgets/files.js';
import { markFreshness } from '../widgets/freshness.js';
import { toast, toastFailure } from '../widgets/notices.js';
import { caretHelp, hoverHelp } from './about.js';
import { Completions } from './completion.js';
import { Editor } from './editor.js';
import { starters } from './examples.js';
import { statusLine } from './status.js';
import { keptName, tableShelf } from './tables.js';

/** @import {Link} from '../link.js' */
/** @import {App, Part, Reply, Source} from '../types.js' */
/** @import {OpenedFile} from '../widgets/files.js' */

const TYPING_PAUSE = 300;

/**
 * @param {Source} source
 * @returns {string | undefined} its main file, which is at hand even if a mistake keeps the engine from describing it
 */
function textOfFile({ name, files }) {
  return files?.[name] && new TextDecoder().decode(fromBase64(files[name])).replaceAll('\r\n', '\n');
}

/**
 * @param {OpenedFile[]} files
 * @returns {OpenedFile | undefined} a model among them, and if possible one that no other uses
 */
function mainModel(files) {
  const models = files.filter(({ text, name }) => /\.savant(\.txt)?$/i.test(name) || (/\.txt$/i.test(name) && /^(show|input) /m.test(text)));
  const isUsed = (/** @type {OpenedFile} */ model) => models.some(({ text }) => text.includes(`use "${model.name.replace(/\.savant$/, '')}`));
  return models.find((model) => !isUsed(model)) ?? models[0];
}

/**
 * An editor, beside the calculator that its text makes.
 * @param {App} app
 * @param {Link} link
 * @returns {Part}
 */
export function playgroundView(app, link) {
  const { state, engine } = app;
  const calculator = new Calculator(app, update, false);
  const editor = new Editor(app.catalog.keywords, edited);
  const status = statusLine(calculator, editor);
  const typed = () => ({ ...currentSource(app), text: editor.box.value });
  const completions = new Completions(engine, editor, typed);
  const about = caretHelp(engine, editor, typed);
  const tip = hoverHelp(engine, editor, typed);
  const tables = tableShelf(app, editor);
  const keeper = new Keeper(state, 'edit', link, () => bar.update());
  const opener = () => fileButton(engine, 'Open a file', 'model.open', (text, name) => takeFiles([{ text, name }]));
  const bar = savedBar(app, keeper, { starter: starters(app), opener, download: downloadAll });
  let timer = 0;
  /** @type {Part | undefined} */
  let dialog;

  /** @param {string} text */
  function edited(text) {
    state.keep({ text });
    keeper.follow();
    calculator.outdate();
    markFreshness(status.element, 'waiting');
    clearTimeout(timer);
    timer = setTimeout(update, TYPING_PAUSE);
  }

  /**
   * A model opens as a new one, with the files that came with it. Without a model, they are tables for this one.
   * @param {OpenedFile[]} files
   */
  function takeFiles(files) {
    if (!element.isConnected) return;
    closeDialogs();
    const model = mainModel(files);
    if (!model) {
      for (const { text, name } of files) tables.add(text, name);
      return;
    }
    const beside = files.filter((file) => file !== model).map(({ text, name }) => [`file.${keptName(name)}`, text]);
    state.go({ view: 'edit', text: model.text.replaceAll('\r\n', '\n'), ...Object.fromEntries(beside) });
  }

  function downloadAll() {
    download(`${fileStem(keeper.name)}.savant`, editor.box.value);
    const { name, files = {} } = currentSource(app);
    for (const [path, content] of Object.entries(files)) {
      if (path !== name) download(path.slice(folderOf(path).length), fromBase64(content));
    }
    for (const [table, text] of Object.entries(state.under('data.'))) download(`${table}.csv`, text);
  }

  async function tidy() {
    const text = editor.box.value;
    /** @type {Reply<{text: string}>} */
    const reply = await engine.ask({ op: 'tidy', text });
    if (text !== editor.box.value || !element.isConnected) return; // what was typed meanwhile is not to be lost
    if (reply.failure) toastFailure(reply.failure);
    else if (reply.result.text === text) toast('It is tidy already.');
    else editor.apply([{ start: 0, end: text.length, text: reply.result.text }]);
  }

  function publish() {
    dialog = publishing(calculator, {
      title: () => keeper.work?.name || calculator.describing.reply?.result?.label || keeper.name,
      hasMistakes: () => status.element.querySelector('.mistake') !== null,
    });
  }

  function update() {
    document.title = 'Playground · Savant';
    const source = currentSource(app);
    calculator.update(source);
    // Until it is edited here, a model's text follows its file.
    const { reply } = calculator.describing;
    const text = state.get('text') ?? reply?.result?.text ?? textOfFile(source);
    if (text !== undefined && (editor.box.readOnly || (state.get('text') === undefined && text !== editor.box.value))) editor.load(text);
    keeper.follow();
    for (const part of [bar, tables, status, dialog]) part?.update();
  }

  acceptDropsTogether(engine, editor.element, takeFiles);
  const suggest = button('Suggest', () => completions.ask(), { kind: 'quiet' });
  suggest.title = 'List what may stand at the caret (Ctrl+Space)';
  const element = h('div', { class: 'page playground' },
    h('section', { class: 'writing', 'aria-label': 'Editor' },
      h('h1', { class: 'unseen' }, 'Playground'), bar.element, editor.element,
      h('div', { class: 'assistance' }, about.element, suggest),
      h('div', { class: 'actions editing' }, tables.element, button('Tidy', tidy, { kind: 'quiet' }), button('Publish', publish, { kind: 'primary' })),
      status.element),
    completions.element, tip.element, calculator.element);
  return {
    element,
    update,
    rest() {
      clearTimeout(timer);
      for (const part of [bar, status, completions, about, tip, calculator]) part.rest?.();
    },
  };
}
