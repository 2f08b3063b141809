import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/shell.js";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";
import { scratchFolder } from "../support/scratch.js";

const daily = (name) =>
  [`date,${name}`, ...Array.from({ length: 366 }, (_, i) => `${new Date(Date.UTC(2024, 0, 1 + i)).toISOString().slice(0, 10)},${(i < 213 ? 0 : 5) + Math.sin(i * i)}`)].join("\n");
const FILES = { "a.csv": monthly("=1+1", ONE_STEP), "b.csv": daily("<b>x</b>") };
const rowsOf = ({ bytes }) => bytes.toString().trim().split("\n").map((line) => line.match(/(?<=^|,)("[^"]*"|[^,]*)/g));

/** Runs a saved script beside its files, and returns its `result`. */
function resultOf(script, files = {}) {
  const folder = scratchFolder();
  const api = JSON.stringify(pathToFileURL(join(root, "pkg", "index.js")).href);
  const report = "console.log(JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));";
  const all = { ...files, "analysis.mjs": script.bytes.toString().replace('"terrace"', api) + report };
  for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
  return JSON.parse(execFileSync(process.execPath, ["analysis.mjs"], { cwd: folder, encoding: "utf8" }).trim().split("\n").at(-1));
}

browserTest("a chart leaves as SVG and PNG, and names stay text", async (visit) => {
  await visit.upload({ "a.csv": monthly("<b>x</b> & y", ONE_STEP) });
  await visit.press(/^Save or read the chart: .*fitted levels/);
  const svg = (await visit.saved("Save SVG")).bytes.toString();
  const text = await visit.page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return parsed.querySelector("b, parsererror") ? "" : parsed.documentElement.textContent;
  }, svg);
  assert.match(text, /<b>x<\/b> & y.*Adaptive/s);
  const { bytes } = await visit.saved("Save PNG");
  assert.ok(bytes.subarray(1, 4).toString() === "PNG" && bytes.readUInt32BE(16) > 3000);
  assert.ok((await visit.rows("dialog")).length >= 12);
});

browserTest("the sheet, the clipboard and the script hold the same numbers", async (visit) => {
  await visit.upload(FILES);
  await visit.press("Export");
  const [header, ...rows] = rowsOf(await visit.saved("Save Fits and band as CSV"));
  assert.deepEqual([header.slice(0, 3), rows[7][0]], [["date", `"'=1+1, monthly"`, "adaptive estimate"], "2024-08-01"]);
  assert.deepEqual(resultOf(await visit.saved("Save script"), FILES).fit, rows.map((row) => Number(row[2])));
  await visit.press("Copy");
  await visit.page.getByText("Copied").waitFor();
  assert.equal((await visit.page.evaluate(() => navigator.clipboard.readText())).split("\n")[8], rows[7].join("\t"));

  await visit.page.keyboard.press("Escape");
  await visit.press("Few changes (L0)");
  await visit.press("Export");
  const sizes = rowsOf(await visit.saved("Save Changes as CSV")).slice(1).map((row) => Number(row[2]));
  assert.deepEqual(resultOf(await visit.saved("Save script"), FILES).changes.map(({ after }) => after), sizes);
}, { permissions: ["clipboard-read", "clipboard-write"] });

browserTest("the report stands alone", async (visit) => {
  await visit.upload(FILES);
  await visit.press("Export");
  const page = await visit.page.context().newPage();
  await page.setContent((await visit.saved("Save report")).bytes.toString());
  assert.equal(await page.locator("h1").innerText(), await visit.headline());
  const text = await page.locator("main").innerText();
  assert.deepEqual(["August 2024", "<b>x</b>", "Methods", "Wang", "a.csv"].filter((part) => !text.includes(part)), []);
  assert.deepEqual([(await page.locator("figure svg").count()) > 0, await page.locator("b, script, [src]").count()], [true, 0]);
});

browserTest("the Lab's script draws the same data", async (visit) => {
  await visit.press("Export");
  const rows = rowsOf(await visit.saved("Save Fits and band as CSV")).slice(1);
  assert.deepEqual(resultOf(await visit.saved("Save script")).target, rows.map((row) => Number(row[1])));
}, { address: "#/lab" });

browserTest("the Sparse screen's script gives its coefficients", async (visit) => {
  await visit.press("Export");
  const rows = rowsOf(await visit.saved("Save Coefficients as CSV")).slice(2);
  assert.deepEqual(resultOf(await visit.saved("Save script")).coefficients, rows.map((row) => Number(row[2])));
}, { address: "#/sparse" });

browserTest("a sheet that is slow to come can be cancelled, and asked for again", async (visit) => {
  const context = visit.page.context();
  await context.route("**/scribe_bg.wasm", () => {});
  await visit.press("Export");
  await visit.press("Save Changes as CSV");
  await visit.page.locator("dialog .progress").getByText("Cancel").click();
  await visit.page.locator("dialog .progress").waitFor({ state: "hidden" });
  await context.unrouteAll();
  assert.equal(rowsOf(await visit.saved("Save Source statistics as CSV")).length, 14);
});

browserTest("a scene that a worker draws is the script's too", async (visit) => {
  await visit.type("Value of Source length, nₖ", 10_100);
  const rows = rowsOf(await visit.saved("Sources")).slice(1);
  await visit.press("Export");
  const { fit } = resultOf(await visit.saved("Save script"));
  assert.equal(rows.length, 10_100);
  assert.deepEqual(fit, rowsOf(await visit.saved("Save Fits and band as CSV")).slice(1).map((row) => Number(row[2])));
}, { address: "#/lab" });
