// The editor and the readings save themselves as they change. What came from a link, an example or a file is
// saved as a new work at its first change. Only the key `mine` ties the state to a saved work, and only
// while the state holds just what was saved.

import { EDITION, isTable } from '../link.js';
import { toast } from '../widgets/notices.js';
import { allWorks, findWork, markWork, sameContent, saveWork } from './store.js';

/** @import {Link} from '../link.js' */
/** @import {State} from '../state.js' */
/** @import {Content, Kind, Work} from './store.js' */

// An earlier version is kept when editing begins, this often while it goes on, and before this many letters are lost at once.
const VERSION_INTERVAL = 5 * 60_000;
const LARGE_CUT = 40;

/** @type {Promise<unknown>} writes are made in order, and a work is opened only after them */
let writing = Promise.resolve();

/**
 * @param {Record<string, string>} values a state's
 * @returns {Content}
 */
export function contentOf(values) {
  return Object.fromEntries(Object.entries(values).filter(([key]) => ['model', 'text', 'readings'].includes(key) || isTable(key)));
}

/**
 * @param {Pick<Work, 'kind' | 'name' | 'content'>} work
 * @returns {string} the name that it was given, or else its title or its headings
 */
export function nameOf({ kind, name, content }) {
  const LONGEST = 80;
  if (name) return name;
  if (kind === 'fit') return content.readings?.trim().split('\n', 1)[0].replace(/\s*[\t;,]\s*/g, ', ').slice(0, LONGEST) || 'Untitled readings';
  const title = /^\s*##(.*)/.exec(content.text ?? '')?.[1].trim().slice(0, LONGEST) || content.model;
  if (!title) return 'Untitled model';
  return content.model ? `${title} (my version)` : title;
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {boolean} whether much of the text has gone
 */
function isLargeCut(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const cut = before.length - head - tail;
  return cut > LARGE_CUT || (cut > 1 && cut > before.length / 2);
}

/**
 * Completes a link to the editor or the readings with the saved work that it names, or with the latest if it brings nothing.
 * @param {Link} link
 * @returns {Promise<Link>}
 */
export async function withSavedWork(link) {
  const { values } = link;
  const kind = values.get('view');
  const id = values.get('mine');
  values.delete('mine');
  if (kind !== 'edit' && kind !== 'fit') return link;
  const brought = contentOf(Object.fromEntries(values));
  const isBare = Object.keys(brought).length === 0 && !values.has('example');
  await writing;
  let work;
  try {
    if (id) work = await findWork(id);
    else if (isBare && values.get('fit.kind') !== 'rate') work = (await allWorks()).find((other) => other.kind === kind && !other.deleted);
  } catch {
    return link; // the first write will say that storage is refused
  }
  if (!work || work.deleted) {
    return id && isBare ? { ...link, unusable: true, warning: 'This link is to saved work that is not in this browser, or has been deleted.' } : link;
  }
  const { content } = work;
  if (Object.keys(brought).some((key) => brought[key] !== content[key])) return { ...link, superseded: work };
  return { ...link, work, old: work.edition !== EDITION, values: new Map([...values, ['mine', work.id], ...Object.entries(content)]) };
}

/** Keeps one view's work saved. */
export class Keeper {
  /** @type {Content} what was last saved, or opened */
  #seen;
  #versionTime = 0;
  #pending = 0;
  /** Whether the state still holds this work. */
  attached = true;
  /** Why the last write failed, or "". */
  trouble = '';

  /**
   * @param {State} state
   * @param {Kind} kind
   * @param {Link} link that the view was opened with
   * @param {() => void} onChange
   */
  constructor(state, kind, { work, superseded }, onChange) {
    this.state = state;
    this.kind = kind;
    this.work = work;
    /** The saved work of which the state held another version when it was opened. */
    this.superseded = superseded;
    this.onChange = onChange;
    this.#seen = work?.content ?? this.content;
  }

  /** @returns {Content} */
  get content() {
    return contentOf(this.state.under(''));
  }

  /** @returns {string} */
  get name() {
    return nameOf({ kind: this.kind, name: this.work?.name ?? '', content: this.content });
  }

  /** @returns {string} */
  get status() {
    if (this.#pending > 0 && !this.trouble) return 'Saving…';
    return this.work && !this.work.deleted && !this.trouble ? 'Saved' : 'Not saved';
  }

  /** Saves the state's content, if it has changed. */
  follow() {
    const { content } = this;
    const isWorthSaving = this.work || content.text !== undefined || content.readings !== undefined;
    if (isWorthSaving && !sameContent(content, this.#seen)) this.save();
  }

  /** @param {boolean} [asVersion] the next change is to keep this content as an earlier version */
  save(asVersion = false) {
    const { content } = this;
    this.#seen = content;
    this.#write(async () => {
      await this.#store(content);
      if (asVersion) this.#versionTime = 0;
    });
  }

  /**
   * Only the store knows whether it has the content already, since another tab may have changed or deleted the work.
   * @param {Content} content
   */
  async #store(content) {
    const known = this.work;
    const cuts = Object.entries(known?.content ?? {}).some(([key, text]) => !isTable(key) && isLargeCut(text, content[key] ?? ''));
    const keepVersion = cuts || Date.now() - this.#versionTime > VERSION_INTERVAL;
    this.work = await saveWork(known, this.kind, content, keepVersion);
    this.superseded = undefined;
    const isChanged = this.work.id !== known?.id || this.work.revision !== known.revision;
    if (keepVersion && isChanged) this.#versionTime = Date.now();
    if (this.work.id === known?.id) return;
    if (this.attached) this.state.keep({ mine: this.work.id });
    if (known && !known.deleted) toast('This was changed in another tab too. Both are kept: this one is now a copy.');
  }

  /** @param {string} name */
  rename(name) {
    const { content } = this;
    this.#seen = content;
    this.#write(async () => {
      await this.#store(content);
      const work = /** @type {Work} */ (this.work);
      await markWork(work.id, { name });
      this.work = { ...work, name };
    });
  }

  /** @param {() => Promise<void>} job */
  #write(job) {
    this.#pending++;
    writing = writing.then(job).then(() => '', troubleWith).then((trouble) => {
      this.trouble = trouble;
      this.#pending--;
      if (this.attached) this.onChange();
      else if (trouble) toast(`${trouble} Your last changes are not saved: go Back to find them.`);
    });
    this.onChange();
  }

  /** @returns {Promise<unknown>} when every write has been made */
  written() {
    return writing;
  }

  /** The state is about to hold something else. Writes under way are still made. */
  detach() {
    this.attached = false;
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function troubleWith(error) {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isFull ? 'This browser’s storage is full.' : 'This browser does not let the page save anything.';
}
