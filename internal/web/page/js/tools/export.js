import { h, patch } from '../dom.js';
import { fromBase64 } from '../link.js';
import { button, select } from '../widgets/controls.js';
import { copy, download } from '../widgets/files.js';
import { whenCurrent } from '../widgets/freshness.js';
import { footnotes, toast, toastFailure } from '../widgets/notices.js';
import { sheetView } from '../widgets/sheet.js';

/** @import {Session} from '../calculator/session.js' */
/** @import {Child} from '../dom.js' */
/** @import {Reply, Request, Table} from '../types.js' */

const FORMAT_LABELS = new Map([
  ['text', 'Plain text'], ['json', 'JSON'], ['csv', 'CSV'], ['tsv', 'TSV, to paste in a spreadsheet'], ['markdown', 'Markdown'],
  ['wikitext', 'Wikitext'], ['bbcode', 'BBCode'], ['html', 'HTML'], ['xlsx', 'Excel workbook'],
]);

/**
 * Copies or downloads a table, in the format that the reader picks.
 * @param {Session} session
 * @param {Request} request that the table answers
 * @returns {HTMLElement}
 */
function exportBar(session, request) {
  const { state, description: { formats } } = session;
  const chosen = () => formats.find(({ name }) => name === (state.get('format') ?? 'wikitext')) ?? formats[0];
  const bar = h('div', { class: 'actions export' });

  /** @param {(bytes: Uint8Array<ArrayBuffer>, extension: string) => void} use */
  async function write(use) {
    const PROMPT = 600;
    const slow = setTimeout(() => toast('Writing the table…'), PROMPT);
    /** @type {Reply<Table>} */
    const reply = await session.engine.ask({ ...request, format: chosen().name });
    clearTimeout(slow);
    if (reply.failure) toastFailure(reply.failure);
    else use(fromBase64(reply.result.file ?? ''), reply.result.extension ?? '');
  }

  function fill() {
    const list = select('format', formats.map(({ name }) => [name, FORMAT_LABELS.get(name) ?? name]), chosen().name, (format) => {
      state.set({ format });
      fill();
    });
    list.ariaLabel = 'Format';
    patch(bar, list,
      !chosen().binary && whenCurrent(button('Copy', () => write((bytes) => copy(new TextDecoder().decode(bytes), 'Table copied.')), { icon: 'copy' })),
      whenCurrent(button('Download', () => write((bytes, extension) => download(session.stem + extension, bytes)), { icon: 'download' })));
  }
  fill();
  return bar;
}

/**
 * @param {Session} session
 * @param {Table} table
 * @param {Request} request that it answers
 * @returns {Child[]}
 */
export function tableView(session, table, request) {
  return [exportBar(session, request), ...(table.sheets ?? []).map(sheetView), footnotes(table.notes)];
}
