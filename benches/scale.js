// Each feature of the JavaScript API at a usual size, and at ten and a hundred times that.

import { fastest, table } from "./lib/figures.js";
import { freshModule, random, transferJob } from "./lib/jobs.js";

/** @typedef {Awaited<ReturnType<typeof freshModule>>["api"]} Api */

/** @param {number} bins @param {number} count @param {import("../pkg/index.js").EstimateOptions} options */
function fitting(bins, count, options) {
  const { target, sources } = transferJob(bins, count);
  return (/** @type {Api} */ api) => api.estimate(target, sources, options);
}

/** @type {Record<string, (times: number) => (api: Api) => unknown>} */
const FEATURES = {
  "T-Â with l1, 1,000 bins": (times) => fitting(1000 * times, 20, { method: "l1" }),
  "T-Â with l0, 1,000 bins": (times) => fitting(1000 * times, 20, { method: "l0" }),
  "T-Â with l1, 10 sources": (times) => fitting(500, 10 * times, { method: "l1" }),
  "Adaptive, 10 sources": (times) => fitting(500, 10 * times, {}),
  "Check, 100 bins": (times) => {
    const { target, sources } = transferJob(100 * times, 20);
    return (api) => api.check(target, sources);
  },
  "Transforms, 1,000 days": (times) => {
    const values = Float64Array.from({ length: 1000 * times }, () => Math.exp(random.normal()));
    const series = { name: "a", values, times: values.map((_, day) => day * 864e5) };
    const options = /** @type {const} */ ({ method: "l1", lambda: 1, use: "none", average: "month" });
    return (api) => api.estimate({ ...series, transform: { log: true, cycle: "yearly", change: "difference" } }, [], options);
  },
  "A study, 2 trials": (times) => (api) => api.study({ sweep: "signal", trials: 2 * times }),
  "Double-sparse, 40 groups": (times) => (api) => api.fitSparse({ design: { n: 200, m: 40 * times } }),
};

const rows = [];
for (const [feature, prepare] of Object.entries(FEATURES)) {
  const costs = [];
  for (const times of [1, 10, 100]) {
    const [{ api, bytesUsed }, work] = [await freshModule(), prepare(times)];
    costs.push({ ms: fastest(() => work(api), 200), bytes: bytesUsed() });
  }
  const [usual, ten, hundred] = costs;
  rows.push({
    Feature: feature,
    ms: usual.ms,
    "Time, ×10": ten.ms / usual.ms,
    "Time, ×10 again": hundred.ms / ten.ms,
    "Memory, ×10 again": hundred.bytes / ten.bytes,
  });
}
table(rows);
