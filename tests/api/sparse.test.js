import assert from "node:assert/strict";
import { test } from "node:test";
import { doubleSparse, sparseStudy } from "../../pkg/index.js";
import { needsOutsideData, reference } from "../support/outside.js";

const x = Array.from({ length: 40 }, (_, i) => Array.from({ length: 9 }, (_, j) => Math.sin((i + 1) * (j + 2) ** 1.5)));
const y = x.map((row, i) => 1 + 3 * row[0] - 2 * row[2] + 0.05 * Math.cos(i * i));
const groups = ["a", "a", "a", 1, 1, 1, "1", "1", "1"];

test("the adaptive fit matches its authors' package", needsOutsideData, () => {
  for (const { X, y, groups, adsiht } of reference("double-sparse").regression_cases) {
    const { coefficients, support } = doubleSparse(X.map((row) => Float64Array.from(row)), y, groups, { method: "adaptive" });
    assert.deepEqual([...support], adsiht.support);
    assert.ok(coefficients.every((value, j) => Math.abs(value - adsiht.beta[j]) < 1e-8));
  }
});

test("the default finds the columns that matter, the same for the same seed", () => {
  const fit = doubleSparse(x, y, groups, { seed: 3 });
  assert.deepEqual(fit.support, Uint32Array.of(0, 2));
  assert.ok(Math.abs(fit.coefficients[0] - 3) < 0.05 && Math.abs(fit.intercept - 1) < 0.05);
  assert.deepEqual(doubleSparse(x, y, groups, { seed: 3 }), fit);
  assert.equal(sparseStudy({ sweep: "snr", trials: 2 }).panels[0].points.length, 4);
});

test("bad input names its row, column or setting", () => {
  for (const [args, message] of [
    [[x.with(3, x[3].with(4, null)), y, groups], /^x\[3\]\[4\] is missing/],
    [[x.with(3, [1]), y, groups], /^x\[3\] has 1 entries/],
    [[x, y.with(2, Infinity), groups], /^y\[2\]/],
    [[x, y.slice(1), groups], /^y has 39 entries/],
    [[x, y, groups.slice(1)], /^groups has 8 entries/],
    [[x, y, groups.with(1, null)], /^groups\[1\]/],
    [[x.slice(0, 3), y.slice(0, 3), groups], /at least 4 rows/],
    [[x.map(() => [1]), y, [0]], /no usable column/],
    [[x, y, groups, { method: "dsiht", s: 4, s0: 1, sigma: 1 }], /^s is 4, but must be from 1 to 3/],
    [[x, y, groups, { method: "dsiht", s: 1, s0: 1 }], /^sigma must be given/],
    [[x, y, groups, { s: 1 }], /^s does not apply/],
    [[x.slice(0, 7), y.slice(0, 7), groups, { method: "iht", s: 2, s0: 3 }], /6 columns/],
  ]) {
    assert.throws(() => doubleSparse(...args), { message });
  }
});
