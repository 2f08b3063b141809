// The adaptive estimator: its speed in wasm beside Rbeast, how it scales, and its accuracy.

import { estimate } from "../pkg/index.js";
import { run } from "../scripts/lib/shell.js";
import { needsOutsideData } from "../tests/support/outside.js";
import { OTHER_UNITS, annotated, judge, planted, realShare, simulated } from "../tests/support/shifts.js";
import { fastest, mean, table } from "./lib/figures.js";
import { asJson, freshModule, random, scratchFile, steps, transferJob } from "./lib/jobs.js";
import { askPeer, ensurePeers } from "./lib/python.js";

const SEED = Number(process.env.SEED ?? 100);

ensurePeers(["numpy", "Rbeast"]);
const monthly = simulated(Date.now() % 1e6, 3).map(([name, pairs]) => ({ name, targets: pairs.map((pair) => pair.stepped.target) }));
table(monthly.filter(({ targets }) => targets[0].values.length === 120).map(({ name, targets }) => {
  const ours = mean(targets.map((target) => fastest(() => estimate(target, []), 100)));
  const peer = mean(askPeer("beast.py", [scratchFile("monthly.json", asJson(targets.map((target) => target.values)))]));
  return { "120 months": name, "Wasm, ms": ours, "Rbeast, ms": peer, "Times as fast": peer / ours };
}));

/** Hours with three cycles, a trend, steps and noise that lasts. @param {number} bins */
function hours(bins) {
  let swing = 0;
  const cycles = (/** @type {number} */ i) => [24, 168, 8766].reduce((sum, period) => sum + 3 * Math.sin((2 * Math.PI * i) / period), 0);
  const values = steps(bins, 10).map((level, i) => 50 + level + (10 * i) / bins + cycles(i) + (swing = 0.6 * swing + random.normal()));
  return { target: { times: values.map((_, i) => 36e5 * i), values }, sources: [] };
}

/** @type {Record<string, (bins: number) => { target: any, sources: any[] }>} */
const shapes = { "Steps, 20 sources": (bins) => transferJob(bins, 20), "Steps, alone": (bins) => transferJob(bins, 0), "Hours with cycles": hours };
const rows = [];
for (const [shape, make] of Object.entries(shapes)) {
  let last;
  for (const bins of [100, 1000, 10_000, 100_000]) {
    const [{ target, sources }, { api, bytesUsed }] = [make(bins), await freshModule()];
    const [ms, bytes] = [fastest(() => api.estimate(target, sources), 1000), bytesUsed()];
    rows.push({ Shape: shape, Bins: bins, "Wasm, ms": ms, "Memory, MB": bytes / 1e6, ...(last && { "Time over the last": ms / last.ms, "Memory over the last": bytes / last.bytes }) });
    last = { ms, bytes };
  }
}
table(rows);

if (!process.env.SPEED_ONLY) {
  const judged = (/** @type {ReturnType<typeof simulated>} */ sets) => sets.map(([name, pairs]) => ({ name, ...judge(pairs) }));
  const families = judged(simulated(1000 * SEED, 200));
  const panels = needsOutsideData.skip ? [] : judged(planted(1000 * SEED, 200));
  table([...families, ...panels].map(({ name, found, alarms, listed, sized }) => (
    { Series: name, Found: found, Alarms: alarms, Listed: listed, Sized: OTHER_UNITS.includes(name) ? "" : sized }
  )));
  table([{ "Real, of 90% or more": realShare(families, 0.9, 2), "Of 50 to 70%": realShare(families, 0.5, 0.7), ...(!needsOutsideData.skip && annotated()) }]);
  run("cargo", ["bench", "--locked", "--quiet", "--bench", "accuracy"]);
}
