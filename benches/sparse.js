// Double-sparse regression in wasm: its methods on designs A to D, and the default beside abess.

import { sparseStudy } from "../pkg/index.js";
import { fastest, mean, table } from "./lib/figures.js";
import { freshModule, random, scratchFile } from "./lib/jobs.js";
import { askPeer, ensurePeers } from "./lib/python.js";

const DESIGNS = {
  A: { n: 300, m: 100, d: 10, s: 4, s0: 4, snr: 5, signs: false },
  B: { n: 300, m: 250, d: 20, s: 4, s0: 5, snr: 1, signs: true },
  C: { n: 500, m: 200, d: 20, s: 10, s0: 5, snr: 3, signs: true },
  D: { n: 1000, m: 1000, d: 10, s: 8, s0: 3, snr: 10, signs: false },
};
const [BESIDE_ABESS, NOISE_RUNS] = [4, 100];

/** @param {number} count @param {number} size */
function sample(count, size) {
  const chosen = new Set();
  while (chosen.size < size) chosen.add(Math.floor(random.uniform() * count));
  return [...chosen];
}

/** Drawn here, apart from the Lab's own generator. @param {typeof DESIGNS.A} design */
function draw({ n, m, d, s, s0, snr, signs }) {
  const [truth, values] = [new Float64Array(m * d), new Float64Array(n * m * d + n)];
  for (const group of sample(m, s)) for (const member of sample(d, s0)) truth[group * d + member] = (signs ? Math.sign : Number)(random.normal());
  const x = Array.from({ length: n }, (_, i) => values.subarray(i * m * d, (i + 1) * m * d));
  for (const row of x) row.forEach((_, j) => (row[j] = j ? 0.5 * row[j - 1] + Math.sqrt(0.75) * random.normal() : random.normal()));
  const signal = x.map((row) => row.reduce((sum, value, j) => sum + value * truth[j], 0));
  const [y, sigma] = [values.subarray(-n), Math.sqrt(mean(signal.map((value) => value ** 2)) / snr) || 1];
  y.set(signal.map((value) => value + sigma * random.normal()));
  /** @param {ArrayLike<number>} estimate */
  const error = (estimate) => Math.hypot(...truth.map((value, j) => value - estimate[j])) / Math.hypot(...truth);
  return { x, y, values, error, groups: Array.from(truth, (_, j) => Math.floor(j / d)) };
}

ensurePeers(["abess"]);
const [accuracy, speed] = /** @type {Record<string, string | number>[][]} */ ([[], []]);
for (const [name, design] of Object.entries(DESIGNS)) {
  const { estimators, panels } = sparseStudy({ sweep: "n", values: [design.n], design, trials: design.n < 500 ? 400 : 40, seed: Date.now() });
  const { means } = panels[0].points[0];
  accuracy.push({ Design: name, ...Object.fromEntries(estimators.map((method, k) => [method, means[k]])), "Averaged / adaptive": means[0] / means[1] });

  const { api, bytesUsed } = await freshModule();
  const runs = Array.from({ length: BESIDE_ABESS }, () => {
    const { x, y, values, error, groups } = draw(design);
    const peer = askPeer("grouped.py", [scratchFile("design", values), ...[design.n, design.m, design.d].map(String)]);
    return [error(api.doubleSparse(x, y, groups).coefficients), error(peer.coefficients), fastest(() => api.doubleSparse(x, y, groups), 100), peer.ms];
  });
  const [ours, theirs, ms, peerMs] = [0, 1, 2, 3].map((k) => mean(runs.map((run) => run[k])));
  const memory = bytesUsed() / (8 * design.n * design.m * design.d);
  speed.push({ Design: name, Error: ours, "abess's": theirs, ms, "abess, ms": peerMs, "Times as fast": peerMs / ms, "Memory / matrix": memory });
}
table(accuracy);
table(speed);

const { api } = await freshModule();
const empty = Array.from({ length: NOISE_RUNS }, () => draw({ ...DESIGNS.A, s: 0 })).map(({ x, y, groups }) => Number(api.doubleSparse(x, y, groups).support.length === 0));
console.log(`\nOn pure noise, nothing was selected in ${Math.round(100 * mean(empty))}% of ${NOISE_RUNS} runs.`);
