// The calculator without its editor: as one file, as a link, and as a frame for another page.

import { h, patch } from '../dom.js';
import { currentSource } from '../source.js';
import { defined } from '../state.js';
import { button, labelled, stateBox } from '../widgets/controls.js';
import { download, fileStem } from '../widgets/files.js';
import { notice, sentence, waiting } from '../widgets/notices.js';
import { entryFor, oneFile } from './onefile.js';
import { copyable } from './output.js';
import { reachOf } from './reach.js';

/** @import {Child} from '../dom.js' */
/** @import {Part} from '../types.js' */
/** @import {Desk} from './publish.js' */

/**
 * @param {string} text
 * @returns {string} as the value of an attribute in HTML
 */
function quoted(text) {
  return `"${text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;')}"`;
}

/**
 * @param {string} title
 * @param {string} about
 * @param {Child[]} children
 * @returns {HTMLElement}
 */
function section(title, about, ...children) {
  return h('section', {}, h('h3', {}, title), h('p', { class: 'lead' }, about), ...children);
}

/**
 * @param {Desk} desk
 * @returns {Record<string, string | undefined>} the changes that turn the author's state into a reader's
 */
function forReaders({ session, title }) {
  const pasted = { page: undefined, 'page.sheets': undefined };
  return { ...pasted, view: undefined, mine: undefined, title: title === session.description.label ? undefined : title };
}

/**
 * @param {Desk} desk
 * @returns {Record<string, undefined>} the changes that take out of the state what the one file holds as its model
 */
function fromFile({ session: { state } }) {
  return { ...state.removing('file.'), text: undefined, model: undefined };
}

/**
 * @param {Desk} desk
 * @returns {Promise<Blob>} a calculator of this model alone, which opens as it is set up now
 */
function calculatorFile(desk) {
  const { session, title } = desk;
  const { state, catalog } = session;
  const entry = entryFor(currentSource(session), title);
  const opens = Object.fromEntries(defined({ ...state.under(''), ...forReaders(desk), ...fromFile(desk) }));
  return oneFile({ ...catalog, engine: 'wasm', watch: false, models: [entry], opens });
}

/**
 * @param {Desk} desk
 * @returns {HTMLElement}
 */
function fileSection(desk) {
  const status = h('div');
  const saver = button('Download the file', save, { icon: 'download', kind: 'primary', name: 'onefile' });
  let isSaving = false;

  async function save() {
    if (isSaving) return;
    isSaving = true;
    patch(status, waiting('Packing the calculator. The first time, that may take a minute…'));
    try {
      download(`${fileStem(desk.title)}.html`, await calculatorFile(desk));
      patch(status);
    } catch (error) {
      const reason = error instanceof Error && !(error instanceof TypeError) ? error.message : 'check your connection, and try again';
      patch(status, notice('trouble', h('p', {}, h('strong', {}, 'The file could not be made. '), ...sentence(reason))));
    }
    isSaving = false;
  }
  return section('One file', 'The whole calculator as a web page that works offline. Send it to anyone, or upload it to any web host.',
    h('div', { class: 'actions' }, saver), status);
}

/**
 * @param {string | undefined} typed
 * @returns {string | undefined} a web address
 */
function addressIn(typed = '') {
  const address = typed.includes('://') ? typed : `https://${typed}`;
  return /^https?:\/\/[^\s/]+\.[^\s/]/i.test(address) && URL.canParse(address) ? address : undefined;
}

/**
 * @param {Desk} desk
 * @returns {Promise<Child[]>}
 */
async function linkSections(desk) {
  const { session: { state, catalog }, choices, title } = desk;
  const host = addressIn(choices.get('address'));
  const inFile = host ? fromFile(desk) : {};
  const reader = await state.link({ ...forReaders(desk), ...inFile }, host);
  const frame = await state.link({ ...forReaders(desk), ...inFile, tab: undefined, compact: '1' }, host);
  if (!reader.whole) return [notice('info', h('p', {}, h('strong', {}, 'These tables are too large for a link. '), 'Publish the one file, which holds them all.'))];
  const reach = reachOf(reader.url);
  const isFramable = host !== undefined || catalog.engine !== 'server';
  const code = `<iframe title=${quoted(title)} width="420" height="640" src=${quoted(frame.url)}></iframe>`;
  return [
    reach && notice('info', h('p', {}, h('strong', {}, `The link and the code below work only ${reach}. `), 'For other people, upload the file, and give its address above.')),
    section('A link for readers', 'It opens the calculator as it is set up now, without the editor.',
      copyable('reader', 'A link for readers', reader.url, 2, h('a', { class: 'button', href: reader.url, target: '_blank', rel: 'noopener' }, 'Try it'))),
    section('Code for your own web page', `It shows the pinned results and their inputs.${isFramable ? '' : ' Another page can embed an uploaded file, but not this server.'}`,
      copyable('embed', 'Code for your own web page', code, 2)),
  ];
}

/**
 * @param {Desk} desk
 * @returns {Part}
 */
export function readersPanel(desk) {
  const file = fileSection(desk);
  const links = h('div');
  file.append(labelled('Its address, once you have uploaded it. The link and the code will then lead there.', stateBox(desk.choices, 'address', { placeholder: 'Optional', inputmode: 'url' })));
  let updates = 0;

  async function update() {
    const mine = ++updates;
    const sections = await linkSections(desk);
    if (mine === updates) patch(links, ...sections);
  }
  return { element: h('div', { class: 'readers' }, file, links), update };
}
