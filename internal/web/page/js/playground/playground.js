import { Calculator } from '../calculator/calculator.js';
import { h } from '../dom.js';
import { fromBase64 } from '../link.js';
import { savedBar } from '../saved/bar.js';
import { Keeper } from '../saved/keeper.js';
import { currentSource } from '../source.js';
import { button } from '../widgets/controls.js';
import { closeDialogs } from '../widgets/dialog.js';
import { acceptDrops, download, fileButton, fileStem } from '../widgets/files.js';
import { markFreshness } from '../widgets/freshness.js';
import { toast, toastFailure } from '../widgets/notices.js';
import { caretHelp, hoverHelp } from './about.js';
import { Completions } from './completion.js';
import { Editor } from './editor.js';
import { starters } from './examples.js';
import { statusLine } from './status.js';
import { tableShelf } from './tables.js';

/** @import {Link} from '../link.js' */
/** @import {App, Part, Reply, Source} from '../types.js' */

const TYPING_PAUSE = 300;

/**
 * @param {Source} source
 * @returns {string | undefined} its main file, which is at hand even if a mistake keeps the engine from describing it
 */
function textOfFile({ name, files }) {
  return files?.[name] && new TextDecoder().decode(fromBase64(files[name])).replaceAll('\r\n', '\n');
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
  const bar = savedBar(app, keeper, { starter: starters(app), opener: () => fileButton(engine, 'Open a file', 'model.open', takeFile), download: downloadAll });
  let timer = 0;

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
   * A model opens as a new one, and anything else is a table for this one.
   * @param {string} text
   * @param {string} file
   */
  function takeFile(text, file) {
    if (!element.isConnected) return;
    const isModel = /\.savant(\.txt)?$/i.test(file) || (/\.txt$/i.test(file) && /^(show|input) /m.test(text));
    closeDialogs();
    if (isModel) state.go({ view: 'edit', text: text.replaceAll('\r\n', '\n') });
    else tables.add(text, file);
  }

  function downloadAll() {
    download(`${fileStem(keeper.name)}.savant`, editor.box.value);
    for (const [file, text] of Object.entries(state.under('file.'))) download(file, text);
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
    const label = calculator.describing.reply?.result?.label;
    const title = keeper.work?.name || label || keeper.name;
    calculator.publish({ title, hasMistakes: () => status.element.querySelector('.mistake') !== null });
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
    for (const part of [bar, tables, status]) part.update();
  }

  acceptDrops(engine, editor.element, takeFile);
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
