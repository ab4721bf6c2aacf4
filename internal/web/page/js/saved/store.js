// Saved work lives in IndexedDB, whose transactions hold across tabs.
//
// A work is a model, or a set of readings. Its content is those keys of the state that hold it. A write names the
// revision that it follows; if another tab has written since, it becomes a new work, so neither is lost. Nothing is
// removed unless the reader deletes it twice.
//
// An earlier version holds the whole content, but for tables that the next version shares, which are null.
// So a version is kept whenever a table changes.

import { EDITION, isTable } from '../link.js';
import { recall } from '../storage.js';

/**
 * @typedef {'edit' | 'fit'} Kind the view that opens it
 * @typedef {Record<string, string>} Content
 * @typedef {{time: number, edition: string, content: Content}} Version
 * @typedef {Version & {id: string, kind: Kind, name: string, revision: number, deleted?: boolean}} Work its name is "" until the reader gives one
 */

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
async function openDatabase() {
  const request = indexedDB.open('savant', 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore('works', { keyPath: 'id' });
    request.result.createObjectStore('versions', { autoIncrement: true }).createIndex('work', 'work');
  };
  const database = await resultOf(request);
  database.onclose = database.onversionchange = () => {
    database.close();
    opening = undefined;
  };
  return database;
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(works: IDBObjectStore, versions: IDBObjectStore) => Promise<T>} job it may wait only for these stores
 * @returns {Promise<T>} once it is all on disk
 */
async function transact(mode, job) {
  opening ??= openDatabase().catch((error) => {
    opening = undefined;
    throw error;
  });
  const transaction = (await opening).transaction(['works', 'versions'], mode);
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([job(transaction.objectStore('works'), transaction.objectStore('versions')), done]);
  return result;
}

/** @returns {string} */
function newId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join('');
}

/** Moves the one draft that the first release kept. It stays where it is until it is safe here. */
async function adoptDraft() {
  const draft = recall('localStorage', 'draft');
  if (typeof draft?.text !== 'string') return;
  /** @type {Content} */
  const content = typeof draft.model === 'string' ? { model: draft.model, text: draft.text } : { text: draft.text };
  await transact('readwrite', async (works) => {
    /** @type {Work[]} */
    const all = await resultOf(works.getAll());
    if (all.some((work) => sameContent(work.content, content))) return; // another tab was quicker
    works.add({ id: newId(), kind: 'edit', name: '', revision: 1, time: Date.now(), edition: '1', content });
  });
  localStorage.removeItem('savant.draft');
}

/**
 * @param {Content} a
 * @param {Content} b
 * @returns {boolean}
 */
export function sameContent(a, b) {
  return Object.keys({ ...a, ...b }).every((key) => a[key] === b[key]);
}

/** @returns {Promise<Work[]>} the latest first */
export async function allWorks() {
  await adoptDraft().catch(() => {}); // with no room for it, the list is where room is made
  /** @type {Work[]} */
  const all = await transact('readonly', (works) => resultOf(works.getAll()));
  return all.sort((a, b) => b.time - a.time);
}

/**
 * @param {string} id
 * @returns {Promise<Work | undefined>}
 */
export function findWork(id) {
  return transact('readonly', (works) => resultOf(works.get(id)));
}

/**
 * @param {Work | undefined} known the work as this tab last saw it; undefined makes a new one
 * @param {Kind} kind
 * @param {Content} content
 * @param {boolean} keepVersion what is there now becomes an earlier version
 * @returns {Promise<Work>} which has a new id if the known one has changed meanwhile
 */
export function saveWork(known, kind, content, keepVersion) {
  return transact('readwrite', async (works, versions) => {
    /** @type {Work | undefined} */
    const stored = known && await resultOf(works.get(known.id));
    const fresh = { kind, content, time: Date.now(), edition: EDITION, deleted: false };
    if (!stored || stored.revision !== known?.revision) {
      const work = { ...fresh, id: newId(), name: known?.name ? `${known.name} (copy)` : '', revision: 1 };
      works.add(work);
      return work;
    }
    if (!stored.deleted && sameContent(content, stored.content)) return stored;
    const tables = Object.keys({ ...content, ...stored.content }).filter(isTable);
    if (keepVersion || tables.some((key) => content[key] !== stored.content[key])) {
      const kept = Object.entries(stored.content).map(([key, value]) => [key, isTable(key) && value === content[key] ? null : value]);
      versions.add({ work: stored.id, time: stored.time, edition: stored.edition, content: Object.fromEntries(kept) });
    }
    const work = { ...stored, ...fresh, revision: stored.revision + 1 };
    works.put(work);
    return work;
  });
}

/**
 * @param {string} id
 * @param {{name?: string, deleted?: boolean}} changes
 * @returns {Promise<void>}
 */
export function markWork(id, changes) {
  return transact('readwrite', async (works) => {
    const stored = await resultOf(works.get(id));
    if (stored) works.put({ ...stored, ...changes });
  });
}

/**
 * Frees the room that a deleted work takes.
 * @param {string} id
 * @returns {Promise<void>}
 */
export function destroyWork(id) {
  return transact('readwrite', async (works, versions) => {
    const stored = await resultOf(works.get(id));
    if (!stored?.deleted) return;
    works.delete(id);
    for (const key of await resultOf(versions.index('work').getAllKeys(id))) versions.delete(key);
  });
}

/**
 * @param {string} id
 * @returns {Promise<Version[]>} the earlier ones, whole, the latest first
 */
export function versionsOf(id) {
  return transact('readonly', async (works, versions) => {
    /** @type {Content} */
    let next = (await resultOf(works.get(id)))?.content;
    /** @type {Version[]} */
    const all = await resultOf(versions.index('work').getAll(id));
    for (const { content } of all.reverse()) {
      for (const key of Object.keys(content)) content[key] ??= next[key];
      next = content;
    }
    return all;
  });
}
