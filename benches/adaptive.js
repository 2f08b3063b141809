// The adaptive estimator: its accuracy, its speed in wasm beside its prototype, and how it scales.

import { run } from "../scripts/lib/shell.js";
import { needsOutsideData, outside } from "../tests/support/outside.js";
import { fastest, table } from "./lib/figures.js";
import { asJson, freshModule, scratchFile, transferJob } from "./lib/jobs.js";
import { askPeer, ensurePeers } from "./lib/python.js";

const jobs = [100, 1000, 10_000, 100_000].map((bins) => transferJob(bins, 20));
/** @type {number[]} */
let prototype = [];
if (!needsOutsideData.skip) {
  ensurePeers(["numpy", "scipy", "numba"]);
  prototype = askPeer("prototype.py", [outside("design/prototype"), scratchFile("jobs.json", asJson(jobs.slice(0, 2)))]);
}
const rows = [];
let last;
for (const [k, { target, sources }] of jobs.entries()) {
  const { api, bytesUsed } = await freshModule();
  const [ms, bytes] = [fastest(() => api.estimate(target, sources), 1000), bytesUsed()];
  rows.push({
    "Bins, 20 sources": target.length,
    "Wasm, ms": ms,
    "Memory, MB": bytes / 1e6,
    ...(last && { "Time over the last": ms / last.ms, "Memory over the last": bytes / last.bytes }),
    ...(k < prototype.length && { "Prototype, ms": prototype[k], "Times as fast": prototype[k] / ms }),
  });
  last = { ms, bytes };
}
table(rows);
if (!process.env.SPEED_ONLY) run("cargo", ["bench", "--locked", "--quiet", "--bench", "accuracy"]);
