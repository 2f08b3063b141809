// What the page fetches before its first chart, and what it holds on to.

import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { launch } from "./site.js";

/** A chart's button is hidden until there is something to save. A message posted then arrives after that frame. */
function noteFirstChart() {
  const firstChart = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".fit .chart-menu:not([hidden])")) return;
      observer.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(Date.now());
      port2.postMessage(0);
    });
    observer.observe(document, { subtree: true, attributeFilter: ["hidden"] });
  });
  Object.assign(self, { firstChart });
}

/**
 * Every file that the host sends on a first visit, whoever asks for it, until the site is kept for use offline.
 * @param {string} address
 */
export async function firstVisit(address) {
  /** @type {{ file: string, body: Buffer, at: number }[]} */
  const served = [];
  const site = await launch(undefined, (body, file) => served.push({ file: basename(file), body, at: Date.now() }));
  try {
    const { page } = await site.visit({ serviceWorkers: "allow" }, address, noteFirstChart);
    const shownAt = Number(await page.evaluate("firstChart"));
    await page.evaluate("navigator.serviceWorker.ready.then(() => {})");
    return served.map(({ file, body, at }) => ({ file, kB: gzipSync(body).length / 1000, isBeforeChart: at <= shownAt }));
  } finally {
    await site.close();
  }
}

/**
 * Sizes in MB, after a garbage collection. WebAssembly memory never shrinks, so it shows the peak.
 * @param {import("./site.js").Visit} visit
 */
export async function memory({ page }) {
  const session = await page.context().newCDPSession(page);
  // What the first collection finalises, the second frees.
  for (let round = 0; round < 2; round++) {
    await session.send("HeapProfiler.collectGarbage");
    await page.waitForTimeout(200);
  }
  const [{ usedSize }, { nodes, jsEventListeners }] = [await session.send("Runtime.getHeapUsage"), await session.send("Memory.getDOMCounters")];
  await session.detach();
  const own = await page.evaluate("import(`./${document.querySelector('meta[name=workers]').content}/app.js`).then((app) => app.initSync().memory.buffer.byteLength)");
  // A worker may end while it is asked.
  const ofWorkers = await Promise.all(page.workers().map((worker) => worker.evaluate("wasm_bindgen.initSync().memory.buffer.byteLength").catch(() => 0)));
  const workers = ofWorkers.map(Number).reduce((sum, bytes) => sum + bytes, 0);
  return { page: Number(own) / 1e6, workers: workers / 1e6, heap: usedSize / 1e6, nodes, listeners: jsEventListeners };
}
