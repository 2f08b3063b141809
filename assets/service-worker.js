// Keeps a copy of one build, for use offline. The build fills in its name and its files.
//
// Every file but the page is named by its content, so builds cannot be mixed. A new build waits for the
// old one's tabs to close before it removes their files, so an update interrupts nothing.

const BUILD = "BUILD_NAME";
/** @type {string[]} */
const FILES = JSON.parse("BUILD_FILES");
const SLOW_NETWORK_MS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const prefix = `terrace ${worker.registration.scope} `;
const ownCaches = async () => (await caches.keys()).filter((name) => name.startsWith(prefix));

async function install() {
  const cache = await caches.open(prefix + BUILD);
  await cache.addAll(FILES);
  // The page goes in last, so a cache that has one is complete.
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(BUILD)) throw new Error("the site changed while it was being copied");
  await cache.put("./", page);
}

async function activate() {
  const names = await ownCaches();
  await Promise.all(names.slice(0, names.indexOf(prefix + BUILD)).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The host's page if it answers, and otherwise the newest that was kept. @param {Request} request */
async function page(request) {
  const fresh = fetch(request);
  const slow = new Promise((resolve) => setTimeout(resolve, SLOW_NETWORK_MS));
  const prompt = await Promise.race([fresh.catch(() => {}), slow]);
  if (prompt instanceof Response && prompt.status < 500) return prompt;
  for (const cacheName of (await ownCaches()).reverse()) {
    const kept = await caches.match("./", { cacheName });
    if (kept) return kept;
  }
  return fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  event.respondWith(request.mode === "navigate" ? page(request) : caches.match(request, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
});
