import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, estimate, fusedLasso, potts, readTable } from "../../pkg/index.js";
import { airQualityFiles, needsOutsideData, reference } from "../support/outside.js";

const ONE_STEP = [0.1, -0.2, 0.2, 0, -0.1, 0.1, -0.1, 5.1, 4.8, 5.2, 5.0, 4.9];

function assertClose(found, wanted, tolerance, message) {
  assert.equal(found.length, wanted.length, message);
  found.forEach((value, i) => assert.ok(Math.abs(value - wanted[i]) <= tolerance, `${message}: [${i}] is ${value}, not ${wanted[i]}`));
}

test("the solvers match the references", needsOutsideData, () => {
  const largest = (y) => Math.max(...y.map(Math.abs));
  for (const { name, y, lambda, weights, theta } of reference("l1").cases) {
    assertClose(fusedLasso(y, lambda, { weights }), theta, 1e-14 * largest(y), name);
  }
  for (const { name, y, lambda, weights, min_length, change_points, levels } of reference("l0").cases.filter((c) => c.unique)) {
    const wanted = y.map((_, i) => levels[change_points.filter((point) => point <= i).length]);
    assertClose(potts(y, lambda, { weights, minLength: min_length }), wanted, 1e-14 * largest(y), name);
  }
  for (const { name, y, lambda_min, theta } of reference("cv").cases) {
    const { lambda, fit } = estimate(y, [], { method: "l1" });
    assertClose([lambda, ...fit], [lambda_min, ...theta], 1e-10, name);
  }
});

test("arrays may be plain or typed, with null or NaN for a gap", () => {
  const wanted = Float64Array.of(2, 2, 5);
  for (const y of [[1, 2, 6], Float64Array.of(1, 2, 6), Int16Array.of(1, 2, 6), Float32Array.of(0, 1, 2, 6).subarray(1)]) {
    assert.deepEqual(fusedLasso(y, 1 / 3), wanted);
  }
  assert.deepEqual(potts([null, 1, NaN, 4], 0.01), Float64Array.of(1, 1, 1, 4));
  const long = Array.from({ length: 1000 }, (_, i) => (i < 400 ? 1 : 3));
  assert.deepEqual(potts(long, 0.01), Float64Array.from(long));
});

test("dated series line up by the calendar", () => {
  const csv = (rows) => readTable(new TextEncoder().encode(`date,value\n${rows.join("\n")}`)).series[0];
  const target = csv(["2024-03-31,1", "2024-06-30,2"]);
  const source = csv([1, 2, 3, 4, 5, 6, 7, 8].map((month) => `2024-0${month}-01,${10 * month}`));
  const result = estimate(target, [source], { method: "l0", use: "all", lambda: 0, scale: "none" });
  assert.deepEqual(result.times, Float64Array.of(Date.UTC(2024, 0), Date.UTC(2024, 3)));
  assert.deepEqual(result.changes, [{ index: 1, time: Date.UTC(2024, 3), before: 20, after: 50 }]);
  assert.deepEqual(result.sources[0].aligned, Float64Array.of(20, 50));
  assert.match(result.notes.find((note) => note.kind === "unused").message, /July 2024 and August 2024/);
});

test("the default is adaptive, with a band and probabilities", () => {
  const dense = ONE_STEP.flatMap((y, i) => [y + 0.03 * (i % 3), y - 0.05, 5 * (i > 6) + 0.02]);
  const { fit, lower, upper, changes, sources, lambda, changeProbability, outliers } = estimate(ONE_STEP, [dense]);
  assert.ok(fit.every((level, i) => lower[i] < level && level < upper[i]));
  assert.deepEqual(changes.map(({ index, probability }) => [index, probability > 0.99]), [[7, true]]);
  assert.ok(changeProbability[7] > 0.99 && sources[0].kept && sources[0].weight > 0.5);
  assert.deepEqual([lambda, outliers], [undefined, new Uint32Array()]);
  assert.deepEqual(estimate(ONE_STEP, [dense], { use: "all" }), estimate(ONE_STEP, [dense], { use: "all", method: "l1" }));
  assert.throws(() => estimate(ONE_STEP, [], { method: "adaptive", lambda: 1 }), /apply only to method "l1" or "l0"/);
  assert.deepEqual(check(ONE_STEP, [dense]).map(({ error }) => error > 0), Array(8).fill(true));
});

test("a series can carry a transform", () => {
  const { target } = estimate({ values: [1, 2, 6], transform: { change: "percent" } }, [], { method: "l0" });
  assert.deepEqual(target, Float64Array.of(NaN, 100, 200));
  assert.throws(() => estimate({ values: [1], transform: { logs: true } }, [], { method: "l0" }), /target\.transform.*unknown option `logs`/);
});

test("each way of choosing λ and τ has its effect", () => {
  const sources = [0, 0.2, 3].map((offset) => ONE_STEP.flatMap((y) => [y + offset + 0.1, y + offset - 0.1]));
  const run = (options) => estimate(ONE_STEP, sources, { method: "l0", scale: "none", ...options });
  const kept = (options) => run(options).sources.map((source) => source.kept);
  assert.deepEqual(kept({ threshold: 1 }), [true, true, false]);
  assert.deepEqual(kept({ use: Uint32Array.of(2) }), [false, false, true]);
  assert.deepEqual(kept({ threshold: { s0: 1, constant: 1e6 } }), [true, true, true]);
  assert.equal(run({ threshold: 0 }).notes.at(-1).kind, "target-alone");
  assert.ok(run({ width: 1 }).sources[2].statistic < run({}).sources[2].statistic);
  assert.equal(run({ lambda: { changes: 4 } }).changes.length, 4);
  assert.equal(run({ lambda: { s0: 1, constant: 1e9 } }).changes.length, 0);
  assert.equal(run({ lambda: 0.01, minLength: 6 }).changes[0].index, 6);
  assert.deepEqual(run({ seed: 7 }), run({ seed: 7 }));
});

test("the air-quality job runs from the files", needsOutsideData, () => {
  const cities = airQualityFiles().map((file) => ({ ...readTable(readFileSync(file)).series.find(({ name }) => name === "pm25"), name: file }));
  const paris = cities.find(({ name }) => name.includes("paris"));
  const span = { from: Date.UTC(2020, 6, 2), to: Date.UTC(2023, 5, 30) };
  const result = estimate(paris, cities.filter((city) => city !== paris), { method: "l1", thin: "week", ...span });
  assert.equal(result.fit.length, 157);
  assert.ok(result.sources.some((source) => source.kept) && result.fit.every(Number.isFinite));
});

test("bad input throws an Error that names the argument, and the module still works", () => {
  const l1 = { method: "l1" };
  for (const [call, message] of [
    [() => fusedLasso("1,2", 1), /^y must be an array/],
    [() => fusedLasso([1, "2"], 1), /^y\[1\] must be a number/],
    [() => fusedLasso([], 1), /^y has no value/],
    [() => fusedLasso([1, Infinity], 1), /^y\[1\]/],
    [() => fusedLasso([1], "1"), /^lambda must be a number/],
    [() => fusedLasso([1], NaN), /^lambda is NaN/],
    [() => fusedLasso([1], 1, { minLength: 2 }), /unknown option `minLength`/],
    [() => potts([1, 2], 1, { weights: [1] }), /^weights has 1/],
    [() => potts([1], 1, { minLength: 1.5 }), /^options\.minLength/],
    [() => potts([1], 1, 4), /^options must be an object/],
    [() => readTable("a,b"), /^bytes must be a Uint8Array/],
    [() => readTable(new Uint8Array()), /^bytes: /],
    [() => readTable(Uint8Array.of(49), { colour: 1 }), /unknown option `colour`/],
    [() => estimate(null, [], l1), /^target must be/],
    [() => estimate([null], [], l1), /target has no values/],
    [() => estimate([1], [1, 2], l1), /^sources\[0\] must be/],
    [() => estimate([1], undefined, l1), /^sources must be an array/],
    [() => estimate([1], Array(1001).fill([1]), l1), /1,000 sources.*1,001/],
    [() => estimate({ values: [1, 2], times: [2, 1] }, [], l1), /^target: times must ascend/],
    [() => estimate([1], [{ name: "x", values: [1], times: [] }], l1), /^sources\[0\] \(x\) has 0 times/],
    [() => estimate([1], [], { method: "l2" }), /^options\.method: unknown value/],
    [() => estimate([1], [], { ...l1, lamda: 1 }), /unknown option `lamda`/],
    [() => estimate([1], [], { ...l1, lambda: -1 }), /^lambda is -1/],
    [() => estimate([1], [], { ...l1, lambda: NaN }), /^options\.lambda must be finite/],
    [() => estimate([1], [], { ...l1, lambda: { changes: 1, s0: 1 } }), /^options\.lambda: expected/],
    [() => estimate([1], [[1]], { ...l1, use: [1] }), /index in use is 1/],
    [() => estimate([1], [], { ...l1, minLength: 2 }), /minLength applies only/],
    [() => estimate([1], [], { ...l1, width: 0 }), /^width is 0/],
  ]) {
    assert.throws(call, (error) => error instanceof Error && message.test(error.message), String(call));
  }
  assert.equal(estimate(ONE_STEP, [], { method: "l0" }).changes[0].index, 7);
});
