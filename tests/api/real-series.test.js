import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { mean, quantile } from "../../benches/lib/figures.js";
import { check, estimate, readTable } from "../../pkg/index.js";
import { needsOutsideData, outside } from "../support/outside.js";
import { OTHER_UNITS, annotated, judge, planted, realShare, simulated } from "../support/shifts.js";

const DAY = 864e5;
const known = (file) => readTable(readFileSync(outside(`data/known/${file}.csv`))).series;
const size = (change) => change.after - change.before;
const year = (time) => new Date(time).getUTCFullYear();
const fitOne = (all, target) => estimate(target, all.filter((series) => series !== target));

/** A step's interval excludes nil, and no bin outside the steps' ranges is likelier than not to hold one. */
function assertAgrees({ changes, changeProbability, fit, parts }, name) {
  for (const change of changes) assert.ok(change.margin < Math.abs(size(change)) && change.earliest <= change.index && change.index <= change.latest, name);
  changeProbability.forEach((chance, bin) => assert.ok(chance <= 0.5 || changes.some((step) => step.earliest <= bin && bin <= step.latest), `${name}: ${bin}`));
  fit.forEach((value, bin) => assert.ok(Math.abs(parts.trend[bin] + parts.cycle[bin] + parts.borrowed[bin] - value) <= 1e-6 * (1 + Math.abs(value)), name));
}

test("simulated steps are found, seldom invented, rightly sized and rightly doubted", () => {
  const rows = simulated(70_000, 100).map(([name, pairs]) => ({ name, ...judge(pairs) }));
  for (const { name, found, alarms } of rows) assert.ok(found >= 0.75 && alarms <= 0.1, `${name}: ${found} found, ${alarms} alarms`);
  assert.ok(mean(rows.map((row) => row.found)) >= 0.92 && mean(rows.map((row) => row.alarms)) <= 0.05);
  assert.ok(mean(rows.filter((row) => !OTHER_UNITS.includes(row.name)).map((row) => row.sized)) >= 0.9);
  const [sure, doubtful] = [realShare(rows, 0.9, 2), realShare(rows, 0.5, 0.7)];
  assert.ok(sure >= 0.9 && doubtful >= 0.45, `${sure} and ${doubtful} are real`);
});

test("steps planted in real panels are found", needsOutsideData, () => {
  const rows = planted(70_000, 100).map(([, pairs]) => judge(pairs));
  const found = mean(rows.map((row) => row.found));
  assert.ok(found >= 0.6 && rows.every((row) => row.listed <= 1.5), `${found} found; ${rows.map((row) => row.listed)} listed`);
});

test("it agrees with people's marks", needsOutsideData, () => {
  const { f1, cover } = annotated();
  assert.ok(f1 >= 0.7 && cover >= 0.63, `${f1} and ${cover}`);
});

test("the seat-belt law is the drivers' own fall", needsOutsideData, () => {
  const [drivers, rear] = known("seatbelts_drivers_rear");
  const result = estimate(drivers, [rear]);
  const [law, ...others] = result.changes.toSorted((a, b) => Math.abs(size(b)) - Math.abs(size(a)));
  assert.deepEqual([law.time, law.origin, result.cycles, result.sources[0].sign], [Date.UTC(1983, 1), "own", ["yearly"], 1]);
  assert.ok(-350 < size(law) && size(law) < -230 && law.percent < -14 && others.length <= 1, JSON.stringify(result.changes));
  assertAgrees(result, "drivers");
});

test("the Nile falls once", needsOutsideData, () => {
  const { changes } = estimate(known("nile")[0], []);
  assert.deepEqual(changes.map((change) => [year(change.time), Math.round(size(change) / 50) * 50]), [[1899, -250]]);
});

test("GDP has a trend, and steps only in recessions", needsOutsideData, () => {
  const { changes, notes } = estimate(known("gdp_level")[0], known("fredmd_raw"));
  const recessions = [1960, 1961, 1970, 1974, 1975, 1980, 1981, 1982, 1990, 1991, 2001, 2008, 2009, 2020];
  assert.ok(changes.every((change) => recessions.includes(year(change.time)) && Math.abs(change.percent) <= 12), JSON.stringify(changes));
  assert.match(notes.find((note) => note.kind === "structure").message, /rising trend/);
});

test("GDP growth before 2010 is told alike with and without later years", needsOutsideData, () => {
  const [[growth], sources] = [known("gdp_growth"), known("fredmd_raw")];
  const [first, ...later] = [Date.UTC(2018, 0), Date.UTC(2018, 11), Date.UTC(2020, 0), Date.UTC(2020, 11)].map((to) => {
    const { changes, moves, times } = estimate(growth, sources, { to });
    const spans = [...changes.map((step) => [step.index, step.index]), ...moves.map((move) => [move.first, move.last])];
    return spans.map((span) => span.map((bin) => year(times[bin]))).filter(([start]) => start < 2010);
  });
  assert.ok(first.some(([start, end]) => start <= 2008 && 2008 <= end), JSON.stringify(first));
  for (const account of later) assert.deepEqual(account, first);
});

test("Chicago's stations have few steps, and Garfield's largest are the Red Line's closure", needsOutsideData, () => {
  const stations = known("cta_daily");
  const results = stations.map((station) => {
    const result = fitOne(stations, station);
    assertAgrees(result, station.name);
    assert.ok(result.levels.every((level) => level >= 0), station.name);
    return result.changes;
  });
  const garfield = results[stations.findIndex((station) => station.name === "Garfield (Green Line)")];
  const [up, down] = garfield.toSorted((a, b) => Math.abs(size(b)) - Math.abs(size(a))).slice(0, 2).sort((a, b) => a.index - b.index);
  assert.ok(size(up) > 0 && Math.abs(up.time - Date.UTC(2013, 4, 19)) <= 3 * DAY, JSON.stringify(garfield));
  assert.ok(size(down) < 0 && Math.abs(down.time - Date.UTC(2013, 9, 20)) <= 3 * DAY, JSON.stringify(garfield));
  const inWinter = results.flat().filter((change) => [11, 0].includes(new Date(change.time).getUTCMonth()));
  assert.ok(quantile(results.map((changes) => changes.length), 0.5) <= 5 && 4 * inWinter.length < results.flat().length);
});

test("the adaptive estimator's options have their effect, or are refused", () => {
  const times = Array.from({ length: 96 }, (_, i) => Date.UTC(2010, i));
  const target = { times, values: times.map((_, i) => 50 + 0.5 * Math.abs(i - 30) + 6 * Math.sin((i * Math.PI) / 6) + 9 * (i >= 60) + Math.sin(i * i)) };
  const { changes, bends, cycles, noiseChanges } = estimate(target, [], { cycles: "auto", trend: "auto" });
  assert.deepEqual([changes.map((step) => step.time), bends.map((bend) => Math.round(bend.index / 5)), cycles, noiseChanges], [[times[60]], [6], ["yearly"], []]);
  assert.deepEqual(estimate(target, [], { cycles: [] }).cycles, []);
  assert.deepEqual(estimate(target, [], { trend: "none" }).bends, []);
  assert.deepEqual(estimate(target, [], { minSize: 15 }).changes, []);
  assert.notEqual(check(target, [], { cycles: [] })[0].error, check(target, [])[0].error);
  assert.throws(() => estimate(target, [], { cycles: ["daily"] }), /daily cycle/);
  assert.throws(() => estimate(target, [], { cycles: ["monthly"] }), /cycles/);
  assert.throws(() => estimate(target, [], { minSize: -1 }), /minSize/);
  assert.throws(() => estimate(target, [], { method: "l0", trend: "none" }), /only to method "adaptive"/);
  assert.throws(() => check(target, [], { minSize: 1 }), /minSize/);
});
