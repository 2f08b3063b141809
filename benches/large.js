// The page on large inputs, what it loads first, and whether its memory grows.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../scripts/lib/shell.js";
import { launch } from "../tests/support/site.js";
import { quantile, table } from "./lib/figures.js";
import { scratchFile, transferJob } from "./lib/jobs.js";
import { sweep, timeEach, watchMainThread } from "./lib/painting.js";

/** @param {string} name @param {Float64Array[]} columns */
function csv(name, columns) {
  const rows = Array.from(columns[0], (_, i) => columns.map((column) => column[i].toFixed(2)).join());
  return scratchFile(`${name}.csv`, [columns.map((_, k) => name + k).join(), ...rows].join("\n"));
}

/** @param {number} bins @param {number} count */
function files(bins, count) {
  const { target, sources } = transferJob(bins, count);
  return [csv("target", [target]), ...(count ? [csv("source", sources)] : [])];
}

const site = await launch();
/** @type {Record<string, string | number>[]} */
const rows = [];

/** @param {number} bins @param {number} count */
async function open(bins, count) {
  const [visit, paths] = [await site.visit(), files(bins, count)];
  const longest = await watchMainThread(visit);
  /** @param {string} step @param {() => Promise<unknown>} work Gives its own times, or is timed whole. */
  async function measure(step, work) {
    const start = performance.now();
    const times = await work();
    const ms = Array.isArray(times) ? quantile(times, 0.5) : performance.now() - start;
    await visit.settled();
    rows.push({ Input: `${bins.toLocaleString("en")} bins, ${count} sources`, Step: step, ms, "Longest task, ms": await longest() });
  }
  await measure("Read, and fit every estimator", () => visit.upload(paths));
  return { visit, measure };
}

{
  const { visit, measure } = await open(100_000, 20);
  for (const slider of ["λ", "τ"]) await measure(`Move ${slider}`, () => timeEach(visit, slider, sweep(15)));
  await visit.press("Export");
  await measure("Save the fits as CSV", () => visit.saved("Save Fits and band as CSV"));
  await visit.page.keyboard.press("Escape");
  await visit.press("Project");
  await measure("Save the project", () => visit.saved("Save project"));
  await visit.page.context().close();
}
{
  const { visit, measure } = await open(1_000_000, 0);
  const chart = visit.page.getByRole("group", { name: /^Time chart/ }).first();
  const keys = ["+", "ArrowLeft", "ArrowRight", "+", "ArrowRight", "-", "ArrowLeft", "-"];
  const press = (/** @type {Element} */ element, /** @type {string} */ key) =>
    new Promise((done) => {
      const start = performance.now();
      element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      setTimeout(() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))));
    });
  await measure("Pan or zoom", async () => {
    const times = [];
    for (const key of keys) times.push(await chart.evaluate(press, key));
    return times;
  });
  await visit.page.context().close();
}
table(rows);

const visit = await site.visit();
const loaded = [...new Set(visit.requests)].map((url) => url.slice(site.url.length) || "index.html");
const kB = (/** @type {string[]} */ names) => names.reduce((sum, name) => sum + gzipSync(readFileSync(join(root, "dist", name))).length / 1000, 0);
const first = loaded.filter((name) => !/analyst|service-worker/.test(name));
table([{ "Gzipped, kB: to the paper's fit": kB(first), "To the adaptive fit": kB(loaded) }]);

const small = files(200, 5);
const pageBytes = () => visit.page.evaluate("wasmBindings.default().then(({ memory }) => memory.buffer.byteLength)");
const sizes = [];
for (let round = 0; round < 2; round++) {
  for (let load = 0; load < 25; load++) {
    await visit.upload(small);
    await visit.choose("Example", "US jobs gained by sector");
  }
  await timeEach(visit, "λ", sweep(390).concat(sweep(110)));
  sizes.push(Number(await pageBytes()) / 1e6);
}
table([{ "The page's wasm memory, MB: after 500 refits and 25 loads": sizes[0], "After twice that": sizes[1] }]);
await site.close();
