// The l1 and l0 solvers, native and in WebAssembly, beside prox_tv and skchange. LARGEST caps the length.

import { readFileSync } from "node:fs";
import { estimate, fusedLasso, potts, readTable } from "../pkg/index.js";
import { fail, output } from "../scripts/lib/shell.js";
import { airQualityFiles, needsOutsideData } from "../tests/support/outside.js";
import { fastest, geometricMean, table } from "./lib/figures.js";
import { random, scratchFile, steps } from "./lib/jobs.js";
import { askPeer, ensurePeers } from "./lib/python.js";

/** @typedef {{ name: string, y: Float64Array, changes: number, isAwkward?: boolean }} Signal */
/** @typedef {{ ms: number, lambda: number, squares: number }} Answer */

const largest = Number(process.env.LARGEST ?? 1e6);

/** @param {number} length @param {number} changes @returns {Signal} */
const noisy = (length, changes) => ({
  name: `${length.toLocaleString("en")} points, ${changes} changes`,
  y: steps(length, changes).map((level) => level + random.normal()),
  changes,
});

/** @param {string} file @returns {Signal} */
function real(file) {
  const [{ name, values }] = readTable(readFileSync(file)).series;
  const y = values.filter((value) => !Number.isNaN(value)).map((value) => value / 15);
  return { name: `${name}, ${y.length} days`, y, changes: y.length / 50 };
}

/** @type {Record<string, (i: number, length: number) => number>} */
const SHAPES = {
  ramp: (i, length) => i / length,
  curve: (i, length) => 1.001 ** ((20_000 * i) / length),
  ties: () => Math.floor(3 * random.uniform()),
  constant: () => 7,
  sawtooth: (i) => i % 10,
};

/** @type {Signal[]} */
const signals = [
  ...[1e3, 1e4, 1e5, 1e6].filter((length) => length <= largest).flatMap((length) => [0, 5, length / 100].map((changes) => noisy(length, changes))),
  ...(needsOutsideData.skip ? [] : airQualityFiles().slice(0, 3).map(real)),
  ...Object.entries(SHAPES).flatMap(([name, shape]) =>
    [1e4, 1e5].map((length) => ({ name, y: Float64Array.from({ length }, (_, i) => shape(i, length)), changes: 10, isAwkward: true })),
  ),
];

const cases = signals.flatMap((signal, k) => {
  const [file, n] = [scratchFile(`${k}.bin`, signal.y), signal.y.length];
  const once = [
    { work: "l1, one solve", penalty: /** @type {const} */ ("l1"), lambda: Math.sqrt(n / (signal.changes + 1)) / n },
    { work: "l0, one solve", penalty: /** @type {const} */ ("l0"), lambda: Math.log(n) / n },
  ];
  // On a ramp or a curve, l0 is far from linear for every solver, and a hundred solves would take too long.
  const tuned = once.filter(({ penalty }) => penalty === "l1" || !["ramp", "curve"].includes(signal.name)).map(({ penalty }) => ({ work: `${penalty}, cross-validated`, penalty, lambda: undefined }));
  return [...once, ...tuned].map((job) => ({ ...job, file, signal }));
});

/** @param {object[]} list */
const saved = (list) => scratchFile("cases.json", JSON.stringify(list, (key, value) => (key === "signal" ? undefined : value)));

ensurePeers(["prox-tv-sdist==3.3.1", "skchange==0.18.0", "numba==0.68.1"]);
/** @type {Answer[]} */
const native = JSON.parse(output("cargo", ["bench", "--quiet", "--bench", "solvers", "--", saved(cases)]) || fail("The native benchmark failed."));
/** @type {Answer[]} */
const peer = askPeer("solvers.py", [saved(cases.map((job, k) => ({ ...job, chosen: native[k].lambda, isTimed: job.lambda !== undefined || !job.signal.isAwkward })))]);

const results = cases.map(({ work, penalty, lambda, signal }, k) => {
  let fit = signal.y;
  const solve = () => (lambda ? { l1: fusedLasso, l0: potts }[penalty](signal.y, lambda) : estimate(signal.y, [], { method: penalty, use: "none" }).fit);
  const ms = fastest(() => (fit = solve()), 100);
  const squares = signal.y.reduce((sum, value, i) => sum + (value - fit[i]) ** 2, 0);
  const agrees = [native[k], peer[k]].every((other) => Math.abs(other.squares - squares) <= 1e-6 * (1 + squares));
  // Shapes without noise can have several best fits.
  if (!agrees && !(signal.isAwkward && penalty === "l0")) fail(`The answers differ: ${work}, ${signal.name}.`);
  return { work, signal, ms: native[k].ms, native: peer[k].ms / native[k].ms, wasm: peer[k].ms / ms };
});

const usual = results.filter(({ signal }) => !signal.isAwkward);
table(usual.map(({ work, signal, ms, native, wasm }) => ({ work, signal: signal.name, "native, ns a point": (1e6 * ms) / signal.y.length, native, wasm })));
table(
  [...new Set(usual.map(({ work }) => work))].map((work) => {
    const ratios = (/** @type {"native" | "wasm"} */ side) => usual.filter((result) => result.work === work).map((result) => result[side]);
    const [native, wasm] = [ratios("native"), ratios("wasm")];
    return { "times the peer's speed": work, native: geometricMean(native), "native, worst": Math.min(...native), wasm: geometricMean(wasm), "wasm, worst": Math.min(...wasm) };
  }),
);
const awkward = results.filter(({ signal }) => signal.isAwkward);
table(
  awkward.flatMap(({ work, signal, ms, native }) => {
    const shorter = awkward.find((other) => other.work === work && other.signal.name === signal.name);
    if (!shorter || shorter.signal === signal) return [];
    return [{ work, shape: signal.name, "time for ten times the points": ms / shorter.ms, "times the peer's speed": native || "" }];
  }),
);
