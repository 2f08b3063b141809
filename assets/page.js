// What the page needs of the browser before and beside its WebAssembly: a check, storage, and offline use.

/** A module that uses one SIMD instruction. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];
const OFFLINE_AFTER_MS = 1500;

const needs = ["WebAssembly", "Worker", "ResizeObserver", "HTMLDialogElement"];
if (!needs.every((name) => name in self) || !WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
  document.querySelector(".starting")?.classList.add("failed");
}

// The rest of the site is fetched once the first chart has had the connection to itself.
addEventListener("load", () => setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), OFFLINE_AFTER_MS));

// Each tab owns one stored workspace, by holding a lock on its key. So no two tabs write to the same one.

/** Sites that share a host share its storage. */
const NAME = `terrace ${new URL(".", location.href).pathname}`;
/** @typedef {{ key: string, savedAt: number, dataTag: number, choices: Uint8Array }} Entry */
let ownKey = "";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Runs `work` in one transaction, which takes effect whole or not at all.
 * @template T
 * @param {(entries: IDBObjectStore, data: IDBObjectStore) => Promise<T>} work
 */
async function transact(work) {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => [opening.result.createObjectStore("entries", { keyPath: "key" }), opening.result.createObjectStore("data")];
  const database = await settled(opening);
  try {
    const transaction = database.transaction(["entries", "data"], "readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [result] = await Promise.all([work(transaction.objectStore("entries"), transaction.objectStore("data")), committed]);
    return result;
  } finally {
    database.close();
  }
}

/**
 * Takes the key for as long as this tab lives, unless another tab has it.
 * @param {string} key
 * @returns {Promise<boolean>}
 */
function claim(key) {
  // A site that is not served securely has no locks. There a tab trusts only the key that it had before.
  if (!navigator.locks) return Promise.resolve(key === sessionStorage.getItem(NAME));
  // The tab that this one replaces, in a reload, may take a moment to let go.
  const options = key === sessionStorage.getItem(NAME) ? { signal: AbortSignal.timeout(500) } : { ifAvailable: true };
  return new Promise((resolve) => {
    const hold = (/** @type {Lock | null} */ lock) => (resolve(Boolean(lock)), lock && new Promise(() => {}));
    navigator.locks.request(`${NAME} ${key}`, options, hold).catch(() => resolve(false));
  });
}

const terraceStorage = {
  /** The data and choices of this tab's workspace, or of the latest that no tab has open. */
  async restore() {
    /** @type {Entry[]} */
    const all = await transact((entries) => settled(entries.getAll()));
    const lastKey = sessionStorage.getItem(NAME);
    const rank = (/** @type {Entry} */ entry) => (entry.key === lastKey ? Number.MAX_VALUE : entry.savedAt);
    for (const { key } of all.sort((a, b) => rank(b) - rank(a))) {
      if (!(await claim(key))) continue;
      sessionStorage.setItem(NAME, (ownKey = key));
      return transact(async (entries, data) => [await settled(data.get(key)), (await settled(entries.get(key)))?.choices]);
    }
  },

  /** Leaves the restored workspace as it is stored: what is saved next goes elsewhere. */
  leave() {
    ownKey = "";
  },

  /**
   * @param {Uint8Array} choices
   * @param {number} dataTag Changes when the data does.
   * @param {() => Uint8Array} readData
   */
  async save(choices, dataTag, readData) {
    if (!ownKey) {
      sessionStorage.setItem(NAME, (ownKey = `${Date.now()} ${Math.random()}`));
      void claim(ownKey);
    }
    await transact(async (entries, data) => {
      if ((await settled(entries.get(ownKey)))?.dataTag !== dataTag) data.put(readData(), ownKey);
      entries.put({ key: ownKey, savedAt: Date.now(), dataTag, choices });
    });
  },

  erase: () => transact(async (entries, data) => void [entries.clear(), data.clear()]),
};
Object.assign(self, { terraceStorage });
