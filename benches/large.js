// The page on large inputs: each step's time, and its longest task. Words after the command pick inputs by name.

import { memory } from "../tests/support/footprint.js";
import { launch } from "../tests/support/site.js";
import { quantile, table } from "./lib/figures.js";
import { csv, designFile, transferFiles } from "./lib/files.js";
import { scratchFile, transferJob } from "./lib/jobs.js";
import { busiestTask, longestTask, sweep, timeEach, timeKeys, watchMainThread } from "./lib/painting.js";

/** @typedef {import("../tests/support/site.js").Visit} Visit */
/** @typedef {(step: string, work: () => Promise<unknown>) => Promise<void>} Measure The work gives its own times, or is timed whole. */
/** @typedef {(visit: Visit, measure: Measure) => Promise<void>} Steps */

/** Long enough for what a step puts off: storing, and the charts that are out of view. */
const AFTERMATH_MS = 1000;

/** @type {Steps} */
async function drag(visit, measure) {
  for (const slider of ["λ", "τ"]) await measure(`Move ${slider}`, () => timeEach(visit, slider, sweep(15)));
}

/** @type {Steps} */
async function pan(visit, measure) {
  await measure("Pan or zoom", () => timeKeys(visit, ["+", "ArrowLeft", "ArrowRight", "+", "ArrowRight", "-", "ArrowLeft", "-"]));
}

/** @type {Steps} */
async function takeAway(visit, measure) {
  await measure("Open Export", () => visit.press("Export"));
  await measure("Save the largest CSV", () => visit.saved(/^Save (Fits and band|Coefficients) as CSV/));
  await measure("Save the report", () => visit.saved("Save report"));
  await visit.page.keyboard.press("Escape");
  await measure("Open a chart's dialog", () => visit.press(/^Save or read the chart/));
  for (const kind of ["SVG", "PNG"]) await measure(`Save the chart as ${kind}`, () => visit.saved(`Save ${kind}`));
  await visit.page.keyboard.press("Escape");
}

/** @type {Steps} */
async function keep(visit, measure) {
  await visit.press("Project");
  let path = "";
  await measure("Save the project", async () => (path = scratchFile("project.terrace", (await visit.saved("Save project")).bytes)));
  await visit.page.keyboard.press("Escape");
  await visit.stored();
  await measure("Reload, and fit again", () => visit.reload());
  await visit.press("Project");
  await visit.press("Erase it all");
  await measure("Open the project, and fit again", () => visit.upload([path]));
}

/** @type {Steps} */
async function simulate(visit, measure) {
  await measure("Draw two million values, and fit", () => visit.type("Value of Source length, nₖ", 100_000));
  await measure("Draw them again", () => visit.press("New noise"));
}

/** @type {{ name: string, files: () => string[], steps: Steps[], address?: string }[]} */
const INPUTS = [
  { name: "10,000 bins, 20 sources", files: () => transferFiles(10_000, 20), steps: [drag, takeAway, keep] },
  { name: "100,000 bins, 20 sources", files: () => transferFiles(100_000, 20), steps: [drag, takeAway, keep] },
  { name: "A million bins", files: () => transferFiles(1_000_000, 0), steps: [pan, takeAway, keep] },
  { name: "A 50 MB file", files: () => transferFiles(50_000, 95), steps: [keep] },
  { name: "1,000 bins, 100 sources", files: () => transferFiles(1000, 100), steps: [drag, takeAway, keep] },
  { name: "1,000 bins, 1,000 sources", files: () => transferFiles(1000, 1000), steps: [drag, takeAway, keep] },
  { name: "20,000 series", files: () => [csv("series", transferJob(50, 20_000).sources)], steps: [drag, keep] },
  { name: "20 million values", files: () => transferFiles(950_000, 10), steps: [keep] },
  { name: "A design of 1,000 by 2,000", files: () => designFile(1000, 2000), steps: [takeAway, keep], address: "#/sparse" },
  { name: "A design of 1,000 by 19,000", files: () => designFile(1000, 19_000), steps: [takeAway, keep], address: "#/sparse" },
  { name: "The Lab at its limit", files: () => [], steps: [simulate], address: "#/lab" },
];

const wanted = process.argv.slice(2);
const site = await launch();
for (const { name, files, steps, address } of INPUTS.filter(({ name }) => !wanted.length || wanted.some((word) => name.includes(word)))) {
  const [paths, visit] = [files(), await site.visit({}, address, watchMainThread)];
  visit.patience = 600_000;
  /** @type {Record<string, string | number>[]} */
  const rows = [];
  /** @type {Measure} */
  const measure = async (step, work) => {
    await longestTask(visit);
    let ms = 0;
    const busiest = await busiestTask(visit, async () => {
      const start = performance.now();
      const times = await work();
      ms = Array.isArray(times) ? quantile(times, 0.5) : performance.now() - start;
      await visit.settled();
      await visit.page.waitForTimeout(AFTERMATH_MS);
    });
    rows.push({ [name]: step, ms, "Longest task, ms": await longestTask(visit), "Most processor time in a task, ms": busiest });
  };
  if (paths.length) await measure("Read, and fit", () => visit.upload(paths));
  const { page, workers } = await memory(visit);
  for (const take of steps) await take(visit, measure);
  if (paths.length) Object.assign(rows[0], { "Page's wasm, MB": page, "Workers' wasm, MB": workers });
  table(rows);
  await visit.page.context().close();
}
await site.close();
