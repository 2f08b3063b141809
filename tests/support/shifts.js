// Seeded series with and without one step, and how well the default estimator tells them apart.

import { readFileSync } from "node:fs";
import { mean } from "../../benches/lib/figures.js";
import { seeded } from "../../benches/lib/random.js";
import { estimate, readTable } from "../../pkg/index.js";
import { outside } from "./outside.js";

/**
 * @typedef {{ target: any, sources: any[] }} Draw
 * @typedef {{ index: number, size: number, without: Draw, stepped: Draw }} Pair
 * @typedef {ReturnType<typeof randomness>} Randomness
 * @typedef {(bin: number) => number} Signal
 */

const DAY = 864e5;
/** @template T @param {number} length @param {(index: number) => T} make */
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const months = (/** @type {number} */ count, step = 1) => range(count, (i) => Date.UTC(2005, i * step, 1));
const wave = (/** @type {number} */ i, /** @type {number} */ period, /** @type {number} */ phase) => Math.sin((2 * Math.PI * i) / period + phase);

/** @param {number} seed */
function randomness(seed) {
  const { uniform, normal } = seeded(Math.imul(seed, 0x9e3779b1));
  return {
    uniform,
    normal,
    sign: () => (uniform() < 0.5 ? -1 : 1),
    below: (/** @type {number} */ count) => Math.floor(uniform() * count),
    /** @param {number} count @param {number} rho */
    swings(count, rho) {
      let swing = rho < 1 ? normal() / Math.sqrt(1 - rho * rho) : 0;
      return range(count, () => (swing = rho * swing + normal()));
    },
    /** @param {number} rate */
    poisson(rate) {
      let count = 0;
      for (let product = uniform(); product > Math.exp(-rate); product *= uniform()) count++;
      return count;
    },
  };
}

/** @param {Signal} signal */
const monthly = (signal) => ({ target: { times: months(120), values: range(120, signal) }, sources: [] });

/** @param {Randomness} r @param {Signal} step @param {number} slope */
function seasonal(r, step, slope) {
  const [a, b] = [7 * r.uniform(), 7 * r.uniform()];
  return monthly((i) => 30 + slope * i + 5 * (wave(i, 12, a) + 0.4 * wave(i, 6, b) + 0.5 * Number(i % 12 === 11)) + step(i) + r.normal());
}

/** @param {Randomness} r @param {Signal} step @param {number} rho */
function swinging(r, step, rho) {
  const swings = r.swings(120, rho);
  return monthly((i) => 50 + swings[i] + step(i));
}

/** Monthly sources, each in its own units, share the quarterly target's swings. @param {Randomness} r @param {Signal} own @param {Signal} shared */
function sharing(r, own, shared) {
  const swings = r.swings(180, 0.8).map((swing, i) => 2 * swing + shared(Math.floor(i / 3)));
  const values = range(60, (quarter) => 20 + mean(swings.slice(3 * quarter, 3 * quarter + 3)) + 0.5 * r.normal() + own(quarter));
  const source = () => {
    const [offset, factor] = [100 * r.uniform(), 0.5 + 3 * r.uniform()];
    return { times: months(180), values: swings.map((swing) => offset + factor * (swing + 2 * r.normal())) };
  };
  return { target: { times: months(60, 3), values }, sources: range(8, source) };
}

/** The bins, the step's size, and the draw. @type {Record<string, [number, number, (r: Randomness, step: Signal) => Draw]>} */
const FAMILIES = {
  Flat: [120, 1.5, (r, step) => monthly((i) => 10 + step(i) + r.normal())],
  "Linear trend": [120, 3, (r, step, slope = r.sign() * (0.05 + 0.3 * r.uniform())) => monthly((i) => 60 + slope * i + step(i) + r.normal())],
  Growth: [120, 0.06, (r, step) => monthly((i) => 100 * Math.exp(0.012 * i + step(i) + 0.015 * r.normal()))],
  "A bend": [120, 4, (r, step, at = 30 + r.below(60)) => monthly((i) => 50 + 0.3 * i - 0.5 * Math.max(0, i - at) + step(i) + r.normal())],
  Season: [120, 2, (r, step) => seasonal(r, step, 0)],
  "Trend and season": [120, 3, (r, step) => seasonal(r, step, 0.2)],
  "Random walk": [120, 6, (r, step) => swinging(r, step, 1)],
  "Slow swings": [120, 6, (r, step) => swinging(r, step, 0.85)],
  "Low counts": [120, 3, (r, step) => monthly((i) => r.poisson(1 + Math.abs(step(i))))],
  "Noise that triples": [120, 4, (r, step, at = 30 + r.below(60)) => monthly((i) => 20 + step(i) + (i < at ? 0.7 : 2.1) * r.normal())],
  "Days, with a week and a year": [730, 3, (r, step) => {
    const [phase, swings] = [7 * r.uniform(), r.swings(730, 0.3)];
    const values = range(730, (i) => 100 + 0.01 * i + 6 * wave(i, 365.25, phase) - 8 * Number(i % 7 > 4) + step(i) + swings[i]);
    return { target: { times: range(730, (i) => Date.UTC(2021, 0, 4 + i)), values }, sources: [] };
  }],
  "Own step, shared swings": [60, 3, (r, step) => sharing(r, step, () => 0)],
  "Shared step, shared swings": [60, 14, (r, step) => sharing(r, () => 0, step)],
};

/** The step of these is not `size` in the target's units. */
export const OTHER_UNITS = ["Growth", "Low counts"];

/** @param {Randomness} r @param {number} bins */
const somewhere = (r, bins) => Math.floor(bins * (0.15 + 0.7 * r.uniform()));

/** @param {number} seed @param {number} draws @returns {[string, Pair[]][]} */
export function simulated(seed, draws) {
  return Object.entries(FAMILIES).map(([name, [bins, unsigned, draw]], family) => [name, range(draws, (k) => {
    const r = randomness(seed + 1000 * family + k);
    const [index, size, again] = [somewhere(r, bins), r.sign() * unsigned, r.below(2 ** 31)];
    return { index, size, without: draw(randomness(again), () => 0), stepped: draw(randomness(again), (i) => size * Number(i >= index)) };
  })]);
}

/** The file; the values in a bin; the bins; the step, as a share of the mean. @type {Record<string, [string, number, number, number]>} */
const PANELS = {
  "New York zones": ["electricity/new-york-daily.csv", 7, 156, 0.05],
  "US employment": ["panels/us-employment.csv", 3, 60, 0.04],
  "US activity": ["panels/us-activity.csv", 3, 60, 0.06],
};

/** A real series by the week or quarter, with up to 20 others as its sources. @param {number} seed @param {number} draws @returns {[string, Pair[]][]} */
export function planted(seed, draws) {
  return Object.entries(PANELS).map(([name, [file, per, most, share]]) => {
    const { series } = readTable(readFileSync(outside(`data/${file}`)));
    const times = [...(series[0].times ?? [])];
    const first = per === 7 ? times.findIndex((time) => (time / DAY + 3) % 7 === 0) : 0;
    const whole = Math.floor((times.length - first) / per);
    const bins = Math.min(most, whole);
    const average = (/** @type {number[]} */ values) => mean(values.filter((value) => !Number.isNaN(value)));
    return [name, range(draws, (k) => {
      const r = randomness(seed + k);
      const from = first + per * r.below(whole - bins + 1);
      const picked = series.map((one) => ({ one, order: r.uniform() })).sort((a, b) => a.order - b.order).slice(0, 21);
      const [fine, ...sources] = picked.map(({ one }) => ({ times: times.slice(from, from + per * bins), values: [...one.values].slice(from, from + per * bins) }));
      const values = range(bins, (bin) => average(fine.values.slice(per * bin, per * (bin + 1))));
      const [index, size] = [somewhere(r, bins), r.sign() * share * average(values)];
      const withStep = (/** @type {number} */ step) => ({
        target: { times: fine.times.filter((_, i) => i % per === 0), values: values.map((value, i) => value + step * Number(i >= index)) },
        sources,
      });
      return { index, size, without: withStep(0), stepped: withStep(size) };
    })];
  });
}

/**
 * A step is found if it is listed within 2 bins, and nothing is listed there without it.
 * @param {Pair[]} pairs
 */
export function judge(pairs) {
  const runs = pairs.map(({ index, size, without, stepped }) => {
    const [before, after] = [without, stepped].map(({ target, sources }) => estimate(target, sources).changes);
    const isNear = (/** @type {{ index: number }} */ change) => Math.abs(change.index - index) <= 2;
    const hit = before.some(isNear) ? undefined : after.find(isNear);
    const claims = [...before.map((change) => ({ ...change, isReal: false })), ...after.map((change) => ({ ...change, isReal: isNear(change) }))];
    return { listed: before.length, isSized: hit && Math.abs(hit.after - hit.before - size) <= (hit.margin ?? 0), claims };
  });
  const hits = runs.filter((run) => run.isSized !== undefined);
  return {
    found: hits.length / runs.length,
    alarms: mean(runs.map((run) => Number(run.listed > 0))),
    listed: mean(runs.map((run) => run.listed)),
    sized: mean(hits.map((run) => Number(run.isSized))),
    claims: runs.flatMap((run) => run.claims),
  };
}

/** Of the steps given a probability from `low` up to `high`, the share that are real. @param {ReturnType<typeof judge>[]} rows @param {number} low @param {number} high */
export function realShare(rows, low, high) {
  const claims = rows.flatMap((row) => row.claims).filter(({ probability = 0 }) => low <= probability && probability < high);
  return mean(claims.map((claim) => Number(claim.isReal)));
}

/** Steps and bends against people's marks, by van den Burg and Williams' (2020) F1 and cover. */
export function annotated() {
  /** @type {{ values: number[], dates?: string[], marks: number[][] }[]} */
  const all = JSON.parse(readFileSync(outside("data/panels/annotated.json"), "utf8"));
  const starts = (/** @type {number[]} */ indices) => [...new Set([0, ...indices])].sort((a, b) => a - b);
  const scores = all.map(({ values, dates, marks }) => {
    const { changes, bends = [] } = estimate({ values, ...(dates && { times: dates.map(Date.parse) }) }, []);
    const ours = starts([...changes, ...bends].map((change) => change.index));
    const matched = (/** @type {number[]} */ theirs) => {
      const free = new Set(ours);
      const nearest = (/** @type {number} */ mark) => [...free].filter((x) => Math.abs(x - mark) <= 5).sort((a, b) => Math.abs(a - mark) - Math.abs(b - mark))[0];
      return theirs.filter((mark) => free.delete(nearest(mark))).length;
    };
    const [precision, recall] = [matched(starts(marks.flat())) / ours.length, mean(marks.map(starts).map((theirs) => matched(theirs) / theirs.length))];
    const segments = (/** @type {number[]} */ edges) => edges.map((start, k) => [start, edges[k + 1] ?? values.length]);
    const overlap = (/** @type {number[]} */ [a, b]) => Math.max(...segments(ours).map(([c, d]) => (Math.min(b, d) - Math.max(a, c)) / (Math.max(b, d) - Math.min(a, c))));
    const covered = (/** @type {number[]} */ theirs) => segments(starts(theirs)).reduce((sum, segment) => sum + (segment[1] - segment[0]) * overlap(segment), 0);
    return { f1: (2 * precision * recall) / (precision + recall), cover: mean(marks.map(covered)) / values.length };
  });
  return { f1: mean(scores.map((score) => score.f1)), cover: mean(scores.map((score) => score.cover)) };
}
