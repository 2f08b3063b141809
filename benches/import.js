// 50 MB files, read by pandas, by the JavaScript API and by the page.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../scripts/lib/shell.js";
import { launch } from "../tests/support/site.js";
import { fastest, table } from "./lib/figures.js";
import { watchMainThread } from "./lib/painting.js";
import { askPeer, ensurePeers } from "./lib/python.js";
import { seeded } from "./lib/random.js";

const SIZE = 50e6;
const { normal } = seeded(Date.now());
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

/** A module of its own for each file, as WebAssembly memory only grows. @param {string} tag */
async function freshModule(tag) {
  /** @type {typeof import("../pkg/terrace.js")} */
  const api = await import(`${pathToFileURL(join(root, "pkg", "terrace.js"))}?${tag}`);
  return { api, memory: api.initSync({ module: readFileSync(join(root, "pkg", "terrace_bg.wasm")) }).memory };
}

ensurePeers(["pandas"]);
const [folder, site, rows] = [mkdtempSync(join(tmpdir(), "terrace-")), await launch(), /** @type {Record<string, string | number>[]} */ ([])];
for (const [name, [header, line]] of Object.entries(LAYOUTS)) {
  const [file, lines] = [join(folder, "large.csv"), [header]];
  for (let size = 0; size < SIZE; size += lines[lines.length - 1].length + 1) lines.push(line(lines.length - 1));
  writeFileSync(file, lines.splice(0).join("\n"));

  const [bytes, pandas, { api, memory }] = [readFileSync(file), askPeer("read_csv.py", [file]), await freshModule(name)];
  const total = api.readTable(bytes).series.reduce((sum, { values }) => values.reduce((a, b) => a + b, sum), 0);
  assert.ok(Math.abs(total / pandas.total - 1) < 1e-6, "the two readings differ");
  const peak = memory.buffer.byteLength;
  const ms = fastest(() => api.readTable(bytes), 1500);

  const visit = await site.visit();
  const longestTask = await watchMainThread(visit);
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
    "Longest task, ms": await longestTask(),
  });
  await visit.page.context().close();
}
table(rows);
await site.close();
rmSync(folder, { recursive: true });
