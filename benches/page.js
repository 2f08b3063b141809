// The page in Chromium: what it loads first, how soon it paints, and whether its memory grows.

import { firstVisit, memory } from "../tests/support/footprint.js";
import { airQualityFiles, needsOutsideData } from "../tests/support/outside.js";
import { launch } from "../tests/support/site.js";
import { quantile, table } from "./lib/figures.js";
import { transferFiles } from "./lib/files.js";
import { longestTask, sweep, timeEach, watchMainThread } from "./lib/painting.js";

/** @param {{ kB: number }[]} files */
const total = (files) => files.reduce((sum, { kB }) => sum + kB, 0);

async function firstLoads() {
  const rows = [];
  for (const [screen, address] of Object.entries({ Estimate: "", Lab: "#/lab", Sparse: "#/sparse" })) {
    const files = await firstVisit(address);
    const early = files.filter(({ isBeforeChart }) => isBeforeChart);
    const once = [...new Map(files.map((file) => [file.file, file])).values()];
    rows.push({ "A first visit to": screen, "Gzipped kB, to the first chart": total(early), Files: early.length, "The whole site": total(once) });
  }
  table(rows);
}

/** @param {import("../tests/support/site.js").Visit} visit */
async function airQuality(visit) {
  /** @type {Record<string, string | number>[]} */
  const rows = [{ Step: "Open the site", "Longest task, ms": await longestTask(visit) }];
  /** @param {string} step @param {number[]} times */
  async function note(step, times) {
    await visit.settled();
    rows.push({ Step: step, "Longest task, ms": await longestTask(visit), "Median, ms": quantile(times, 0.5), "Worst, ms": quantile(times, 1) });
  }
  const start = performance.now();
  await visit.upload(airQualityFiles());
  await note("Read 19 files, and fit a daily target", [performance.now() - start]);
  await visit.choose("Series to fit", "Paris");
  await note("First fit of weekly Paris", await timeEach(visit, "Taken", ["weekly"]));
  for (const slider of ["τ", "λ"]) await note(`Move ${slider}`, await timeEach(visit, slider, sweep(60)));
  table(rows);
}

/** The first round fills the caches and the history, which are bounded. @param {import("../tests/support/site.js").Visit} visit */
async function growth(visit) {
  const files = transferFiles(200, 5);
  const rows = [];
  for (const after of ["1,000 refits and 50 loads", "Twice that", "Three times that"]) {
    for (let load = 0; load < 50; load++) {
      await visit.upload(files);
      await visit.press("Remove all");
    }
    await visit.choose("Example", "US jobs gained by sector");
    for (const slider of ["τ", "λ"]) await timeEach(visit, slider, [...sweep(390), ...sweep(110).reverse()], 0);
    await visit.settled();
    const { page, workers, heap, nodes, listeners } = await memory(visit);
    rows.push({ After: after, "Page's wasm, MB": page, "Workers' wasm, MB": workers, "JS heap, MB": heap, "DOM nodes": String(nodes), Listeners: String(listeners) });
  }
  table(rows);
}

await firstLoads();
const site = await launch();
if (needsOutsideData.skip) console.log(`Air quality is skipped: ${needsOutsideData.skip}`);
for (const measure of needsOutsideData.skip ? [growth] : [airQuality, growth]) {
  const visit = await site.visit({}, "", watchMainThread);
  await measure(visit);
  await visit.page.context().close();
}
await site.close();
