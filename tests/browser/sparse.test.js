import assert from "node:assert/strict";
import { browserTest } from "../support/browser-test.js";
import { needsOutsideData, outside } from "../support/outside.js";

const SPARSE = { address: "#/sparse" };

browserTest("it opens on a simulated design, and steps through the iterations", async (visit) => {
  assert.match(await visit.headline(), /^\d+ of 400 columns selected, in 4 of 40 groups/);
  assert.match(await visit.page.locator("main").innerText(), /reconstructions.*Nothing here reproduces/s);
  await visit.choose("Method", "DSIHT");
  await visit.control("Step").fill("0");
  await visit.settled();
  const first = await visit.picture(".iterations");
  await visit.press("Play");
  await visit.page.getByText(/^Step ([3-9]|\d\d) of/).waitFor();
  assert.notEqual(await visit.picture(".iterations"), first);
}, { ...SPARSE, viewport: { width: 1440, height: 1600 } });

browserTest("from an upload to the table of selected columns", async (visit) => {
  const rows = Array.from({ length: 60 }, (_, i) => {
    const [a, b, c] = [1, 2, 3].map((k) => Math.sin(i * i * k + k));
    return [2 * a + (i % 3 === 2 ? 3 : 0) + 0.1 * Math.cos(7 * i * i), a, i === 9 ? "" : b, c, ["oak", "elm", "ash"][i % 3]].join(",");
  });
  await visit.upload({ "trees.csv": `growth,soil_1,soil_2,rain_1,kind\n${rows.join("\n")}` });
  assert.match(await visit.headline(), /1 of 60 rows have a gap, the first in soil_2 on line 11/);
  await visit.control("Drop the 1 row with gaps").check();
  await visit.settled();
  assert.deepEqual((await visit.rows(".selected")).map((row) => row.slice(0, 2)), [["soil_1", "soil"], ["kind = ash", "kind"]]);
}, SPARSE);

browserTest("birth weights, with the groups edited", async (visit) => {
  await visit.upload([outside("data/grouped/birthwt.csv")]);
  await visit.choose("Method", "Adaptive");
  await visit.press("Edit the groups");
  for (const column of ["white", "black"]) await visit.type(column, "race");
  await visit.press("Done");
  assert.deepEqual((await visit.rows(".selected")).map((row) => row[0]), ["age2", "white", "smoke", "ptl1", "ht", "ui"]);
}, { ...SPARSE, ...needsOutsideData });

browserTest("a study compares the five methods", async (visit) => {
  await visit.type("Trials", 4);
  await visit.press("Run the sweep");
  assert.deepEqual((await visit.rows(".study")).map((row) => row.length), [7, 7, 7, 7]);
}, { address: "#/sparse/study" });

browserTest("the rates explorer says when a theorem does not apply", async (visit) => {
  assert.equal((await visit.rows(".terms")).length, 4);
  await visit.type("Value of Groups that matter, s", 40);
  assert.match(await visit.headline(), /outside the theorem's range/);
}, { address: "#/sparse/rates" });

browserTest("any column of a very wide table can be found and made the response", async (visit) => {
  const names = Array.from({ length: 700 }, (_, k) => `x_${k}`);
  const rows = Array.from({ length: 30 }, (_, i) => names.map((_, k) => Math.sin((i + 1) * (k + 1) ** 2).toFixed(3)).join());
  await visit.upload({ "wide.csv": [names.join(), ...rows].join("\n") });
  await visit.type("Search for the response", "_699");
  await visit.choose("Response", "x_699");
  await visit.type("Search for the response", "");
  assert.equal(await visit.control("Response").evaluate((menu) => menu.selectedOptions[0].text), "x_699");
  await visit.press("Export");
  assert.match((await visit.saved("Save report")).bytes.toString(), /x_699 was regressed/);
}, SPARSE);
