// Keeps files in IndexedDB, reads those that the user gives, and downloads. The other half is
// crates/core/src/platform/browser/fs.rs, which explains the paths.

import { isEmbedded } from "./embedded.js";

/** @typedef {{bytes: ArrayBuffer, lastModified: number}} StoredFile */

// Users' work is kept under these names, so they must stay.
const DATABASE = "lifescope";
const DATABASE_VERSION = 1;
const STORE = "files";

/** A download has this many milliseconds to begin before its bytes are freed. */
const DOWNLOAD_TIME = 60_000;

/** @type {Map<string, File>} */
const usersFiles = new Map();
/** @type {Map<string, () => void>} */
const releasers = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** @type {Map<string, StoredFile> | undefined} An embedded page keeps its files only for the visit. */
const passingFiles = isEmbedded() ? new Map() : undefined;
const otherTabs = new BroadcastChannel(DATABASE);
let hasAskedToPersist = false;

/** @param {() => void} onChange It is called when another tab has changed the user's presets. */
export function listenToOtherTabs(onChange) {
  otherTabs.onmessage = ({ data: path }) => path.includes("/presets/") && onChange();
}

/** @param {File} file */
export function admit(file) {
  usersFiles.set(file.name, file);
}

/**
 * @param {string} path
 * @returns {Promise<File | undefined>}
 */
export async function find(path) {
  if (!path.startsWith("/")) {
    return usersFiles.get(path.replace(/^\.\//, ""));
  }
  /** @type {StoredFile | undefined} */
  const stored = passingFiles ? passingFiles.get(path) : await transact("readonly", (store) => store.get(path));
  return stored && new File([stored.bytes], path, { lastModified: stored.lastModified });
}

/**
 * @param {File} file
 * @param {number} start
 * @param {number} length
 * @returns {Promise<ArrayBuffer>}
 */
export function readPart(file, start, length) {
  return file.slice(start, start + length).arrayBuffer();
}

/**
 * @param {string} path
 * @param {BlobPart[]} parts
 * @returns {Promise<void>}
 */
export async function write(path, parts) {
  const contents = new Blob(parts, { type: "application/octet-stream" });
  if (!path.startsWith("/")) {
    return download(path, contents);
  }
  // Safari's private windows cannot store a Blob.
  const stored = { bytes: await contents.arrayBuffer(), lastModified: Date.now() };
  if (passingFiles) {
    return void passingFiles.set(path, stored);
  }
  await transact("readwrite", (store) => store.put(stored, path));
  otherTabs.postMessage(path);
  // Browsers otherwise delete a site's storage when they need room, and Safari does after seven days.
  if (!hasAskedToPersist && !path.endsWith("settings.toml")) {
    hasAskedToPersist = true;
    navigator.storage?.persist().catch(() => {});
  }
}

/**
 * @param {string} path
 * @returns {Promise<void>}
 */
export async function remove(path) {
  if (passingFiles) {
    return void passingFiles.delete(path);
  }
  await transact("readwrite", (store) => store.delete(path));
  otherTabs.postMessage(path);
}

/** @returns {Promise<IDBValidKey[]>} */
export async function storedPaths() {
  return passingFiles ? [...passingFiles.keys()] : transact("readonly", (store) => store.getAllKeys());
}

/**
 * A page that is not served securely has no locks, and carries on without.
 * @param {string} name
 */
export function takeLock(name) {
  /** @type {Promise<void>} */
  const released = new Promise((release) => releasers.set(name, release));
  navigator.locks?.request(name, () => released).catch(() => {});
}

/** @param {string} name */
export function releaseLock(name) {
  releasers.get(name)?.();
  releasers.delete(name);
}

/**
 * @param {string} name
 * @returns {Promise<boolean>}
 */
export async function isLocked(name) {
  const locks = await navigator.locks?.query();
  return locks?.held?.some((lock) => lock.name === name) ?? false;
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
function download(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(contents);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_TIME);
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, DATABASE_VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // The browser closes the database when the user clears the site's data.
      request.result.onclose = () => (database = undefined);
      resolve(request.result);
    };
  });
}

/**
 * Makes one request, and gives its result once that is final.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
async function transact(mode, ask) {
  try {
    database ??= openDatabase();
    const transaction = (await database).transaction(STORE, mode);
    const request = ask(transaction.objectStore(STORE));
    // The browser then finishes it even if the page is ended.
    transaction.commit();
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request.result;
  } catch (error) {
    const { name } = /** @type {DOMException} */ (error);
    const isFull = name === "QuotaExceededError";
    throw new Error(isFull ? "the browser's storage is full" : `the browser refuses its storage (${name})`);
  }
}
