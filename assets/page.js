// What the page needs of the browser before and beside its WebAssembly: a start, timing, offline use and storage.

/** A module that uses one SIMD instruction. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];
const LOOK_EVERY_MS = 250;
/** Data up to this size is stored as bytes, since some private windows store no blobs. */
const FEW_BYTES = 1e6;

const needs = ["WebAssembly", "Worker", "ResizeObserver", "HTMLDialogElement"];
if (!needs.every((name) => name in self) || !WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
  document.querySelector(".starting")?.classList.add("failed");
} else {
  const app = new URL("app.js", /** @type {HTMLScriptElement} */ (document.currentScript).src);
  void import(app.href).then(({ default: start }) => start());
}

/** @type {Promise<void>} */
const firstRest = new Promise((resolve) => {
  let wasIdle = false;
  // Idle twice over, so that the last result has been painted too.
  const timer = setInterval(() => {
    const isIdle = Boolean(document.querySelector("main[aria-busy=false]"));
    if (isIdle && wasIdle) resolve(clearInterval(timer));
    wasIdle = isIdle;
  }, LOOK_EVERY_MS);
});

// The rest of the site is fetched once the first screen has had the connection to itself.
void firstRest.then(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}));

const terraceTiming = {
  atRest: () => firstRest,
  /** A timer would do, but browsers slow those down in a tab that is out of sight. */
  nextTask: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(0);
    }),
};

// Each tab owns one stored workspace, by holding a lock on its key. So no two tabs write to the same one.

/** Sites that share a host share its storage. */
const NAME = `terrace ${new URL(".", location.href).pathname}`;
/** @typedef {{ key: string, savedAt: number, dataTag: number, choices: Uint8Array }} Entry */
let ownKey = "";
let erasures = 0;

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
  /** This tab's workspace, or the latest that no tab has open: as a project file, and its data's tag. */
  async restore() {
    /** @type {Entry[]} */
    const all = await transact((entries) => settled(entries.getAll()));
    const lastKey = sessionStorage.getItem(NAME);
    const rank = (/** @type {Entry} */ entry) => (entry.key === lastKey ? Number.MAX_VALUE : entry.savedAt);
    for (const { key } of all.sort((a, b) => rank(b) - rank(a))) {
      if (!(await claim(key))) continue;
      sessionStorage.setItem(NAME, (ownKey = key));
      return transact(async (entries, data) => {
        const [entry, bytes] = [await settled(entries.get(key)), await settled(data.get(key))];
        return [new Blob([bytes, entry?.choices]), entry?.dataTag];
      });
    }
  },

  /** Leaves the restored workspace as it is stored: what is saved next goes elsewhere. */
  leave() {
    ownKey = "";
  },

  /**
   * @param {Uint8Array} choices
   * @param {number} dataTag Changes when the data does.
   * @param {Blob} [blob] The data. Storing a blob takes this thread no time.
   * @returns {Promise<boolean>} False, with nothing stored, if the data is needed and was not given.
   */
  async save(choices, dataTag, blob) {
    if (!ownKey) {
      sessionStorage.setItem(NAME, (ownKey = `${Date.now()} ${Math.random()}`));
      void claim(ownKey);
    }
    const erasuresBefore = erasures;
    const bytes = blob && blob.size <= FEW_BYTES ? new Uint8Array(await blob.arrayBuffer()) : blob;
    if (erasures !== erasuresBefore) return true;
    return transact(async (entries, data) => {
      if (bytes) data.put(bytes, ownKey);
      else if ((await settled(entries.get(ownKey)))?.dataTag !== dataTag) return false;
      entries.put({ key: ownKey, savedAt: Date.now(), dataTag, choices });
      return true;
    });
  },

  erase() {
    erasures++;
    return transact(async (entries, data) => void [entries.clear(), data.clear()]);
  },
};
Object.assign(self, { terraceStorage, terraceTiming });
