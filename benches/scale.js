// Each feature through the JavaScript API and the crate, in steps of ten from a usual size up to the limit.
// FEATURE keeps the features whose names hold it, and STEPS caps the number of sizes.

import { fail, output } from "../scripts/lib/shell.js";
import { fastest, table } from "./lib/figures.js";
import { freshModule, random, scratchFile, transferJob } from "./lib/jobs.js";

/** @typedef {Awaited<ReturnType<typeof freshModule>>["api"]} Api */
/** @typedef {{ call: string, args: any[] }} Job The API's function of that name or, where it has none, work for the crate alone. */
/** @typedef {{ ms: number, bytes: number }} Cost */

/** @param {string} call @param {number} bins @param {number} count @returns {Job} */
function fitting(call, bins, count, options = {}) {
  const { target, sources } = transferJob(bins, count);
  return { call, args: [{ values: target }, sources.map((values) => ({ values })), options] };
}

/** @param {number} bytes */
function csv(bytes) {
  const lines = ["time,a,b,c,d,e"];
  for (let size = 100; size < bytes; size += lines[lines.length - 1].length + 1) {
    const stamp = new Date(Date.UTC(2015, 0) + lines.length * 60_000).toISOString().slice(0, 16);
    lines.push(`${stamp},${Array.from({ length: 5 }, () => (100 + 10 * random.normal()).toFixed(3))}`);
  }
  return new TextEncoder().encode(lines.join("\n"));
}

/** @param {number} length */
function hourly(length) {
  const values = Float64Array.from({ length }, () => Math.exp(random.normal()));
  return { values, times: values.map((_, hour) => hour * 36e5), transform: { log: true, cycle: "weekly", change: "difference" } };
}

// A million bins with nine sources twice as dense, or 9,000 with a thousand, come close to the limit on values.
const BINS = [1e3, 1e4, 1e5, 1e6];
const SOURCES = [10, 100, 1000];
const FIXED = { method: "l1", lambda: 0.001, use: "all" };

/** @type {[string, number[], (size: number) => Job][]} */
const FEATURES = [
  ["Import, bytes", [2e5, 2e6, 2e7, 2e8], (bytes) => ({ call: "readTable", args: [csv(bytes)] })],
  ["Transforms, hours", [2e4, 2e5, 2e6, 2e7], (length) => ({ call: "estimate", args: [hourly(length), [], { ...FIXED, average: "week" }] })],
  ["T-Â with l1, bins", BINS, (bins) => fitting("estimate", bins, 9, { method: "l1" })],
  ["T-Â with l0, bins", BINS, (bins) => fitting("estimate", bins, 9, { method: "l0" })],
  ["T-Â with l1, sources", SOURCES, (count) => fitting("estimate", 9000, count, { method: "l1" })],
  ["Adaptive, bins", BINS, (bins) => fitting("estimate", bins, 9)],
  ["Adaptive, sources", SOURCES, (count) => fitting("estimate", 9000, count)],
  ["Check, bins", BINS, (bins) => fitting("check", bins, 9)],
  ["A study, trials", [10, 100, 1000], (trials) => ({ call: "study", args: [{ sweep: "signal", trials }] })],
  ["Double-sparse, groups", [10, 100, 1000, 10_000], (m) => ({ call: "fitSparse", args: [{ design: { n: 200, m } }] })],
  ["Double-sparse, rows", [50, 500, 5000, 50_000], (n) => ({ call: "fitSparse", args: [{ design: { n, m: 40 } }] })],
  ["Export the fits, bins", BINS, (bins) => fitting("export", bins, 9, FIXED)],
  ["Save a project, bins", BINS, (bins) => fitting("save", bins, 9)],
  ["Reopen it, bins", BINS, (bins) => fitting("reopen", bins, 9)],
];

/** @param {Job} job @returns {Promise<Cost | undefined>} */
async function throughApi({ call, args }) {
  const { api, bytesUsed } = await freshModule();
  const work = Reflect.get(api, call);
  if (work) return { ms: fastest(() => work(...args), 300), bytes: bytesUsed() };
}

/** @param {Job} job @returns {Cost} */
function throughCrate(job) {
  let files = 0;
  const text = JSON.stringify(job, (_, part) => (ArrayBuffer.isView(part) ? scratchFile(`${files++}.bin`, /** @type {Uint8Array} */ (part)) : part));
  const command = ["bench", "--quiet", "--bench", "scale", "--", scratchFile("job.json", text)];
  /** @type {() => Cost} */
  const run = () => JSON.parse(output("cargo", command) || fail(`${job.call} failed in the crate.`));
  const first = run();
  return first.ms > 3000 ? first : { ...first, ms: Math.min(first.ms, run().ms, run().ms) };
}

/** @param {string} side @param {(Cost | undefined)[]} costs */
function summary(side, costs) {
  if (!costs.every((cost) => cost !== undefined)) return {};
  const steepest = (/** @type {keyof Cost} */ key) => Math.max(...costs.slice(1).map((cost, k) => cost[key] / costs[k][key]));
  const times = costs.map(({ ms }) => Number(ms.toPrecision(2)).toLocaleString("en")).join(" · ");
  return { [`${side}, ms`]: times, [`${side}: worst step in time`]: steepest("ms"), [`${side}: in memory`]: steepest("bytes"), [`${side}: MB at the limit`]: costs[costs.length - 1].bytes / 1e6 };
}

const rows = [];
for (const [feature, sizes, prepare] of FEATURES.filter(([name]) => name.includes(process.env.FEATURE ?? ""))) {
  const [api, crate] = [/** @type {(Cost | undefined)[]} */ ([]), /** @type {Cost[]} */ ([])];
  for (const size of sizes.slice(0, Number(process.env.STEPS ?? sizes.length))) {
    const job = prepare(size);
    api.push(await throughApi(job));
    crate.push(throughCrate(job));
  }
  const span = [sizes[0], sizes[crate.length - 1]].map((size) => size.toLocaleString("en")).join(" to ");
  rows.push({ Feature: `${feature}: ${span}`, ...summary("API", api), ...summary("Crate", crate) });
  console.error(`${feature}: done`);
}
table(rows);
