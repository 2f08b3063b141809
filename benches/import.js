// 50 MB files, read by pandas, by the JavaScript API and by the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { launch } from "../tests/support/site.js";
import { fastest, table } from "./lib/figures.js";
import { freshModule, random, scratchFile } from "./lib/jobs.js";
import { longestTask, watchMainThread } from "./lib/painting.js";
import { askPeer, ensurePeers } from "./lib/python.js";

const SIZE = 50e6;
const { normal } = random;
/** @param {number} minutes */
const stamp = (minutes) => new Date(Date.UTC(2015, 0) + minutes * 60_000).toISOString().slice(0, 19).replace("T", " ");
/** @param {number} count @param {(k: number) => string} cell */
const cells = (count, cell) => Array.from({ length: count }, (_, k) => cell(k)).join(",");

/** @type {Record<string, [string, (row: number) => string]>} */
const LAYOUTS = {
  "5 columns": [`time,${cells(5, (k) => `s${k}`)}`, (row) => `${stamp(row)},${cells(5, () => (100 + 10 * normal()).toFixed(3))}`],
  "200 columns": [`time,${cells(200, (k) => `s${k}`)}`, (row) => `${stamp(60 * row)},${cells(200, () => (50 + 9 * normal()).toFixed(2))}`],
  "long, 50 keys": ["time,station,value", (row) => `${stamp(60 * Math.floor(row / 50))},station ${row % 50},${normal().toFixed(4)}`],
};

ensurePeers(["pandas"]);
const site = await launch();
const rows = [];
for (const [name, [header, line]] of Object.entries(LAYOUTS)) {
  const lines = [header];
  for (let size = 0; size < SIZE; size += lines[lines.length - 1].length + 1) lines.push(line(lines.length - 1));
  const file = scratchFile("large.csv", lines.splice(0).join("\n"));

  const [bytes, pandas, { api, bytesUsed }] = [readFileSync(file), askPeer("read_csv.py", [file]), await freshModule()];
  const total = api.readTable(bytes).series.reduce((sum, { values }) => values.reduce((a, b) => a + b, sum), 0);
  assert.ok(Math.abs(total / pandas.total - 1) < 1e-6, "the two readings differ");
  const peak = bytesUsed();
  const ms = fastest(() => api.readTable(bytes), 1500);

  const visit = await site.visit({}, "", watchMainThread);
  await longestTask(visit);
  const start = performance.now();
  await visit.page.locator("main input[type=file]").first().setInputFiles(file);
  await visit.page.locator(".files").waitFor();
  const inPage = performance.now() - start;
  rows.push({
    File: name,
    "pandas, ms": pandas.ms,
    "readTable, ms": ms,
    "Times as fast": pandas.ms / ms,
    "Memory / file": peak / bytes.length,
    "Page, ms": inPage,
    "Longest task, ms": await longestTask(visit),
  });
  await visit.page.context().close();
}
table(rows);
await site.close();
