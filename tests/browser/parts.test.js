import assert from "node:assert/strict";
import { test } from "node:test";
import { browserTest } from "../support/browser-test.js";
import { firstVisit } from "../support/footprint.js";

test("the first chart needs at most 600 kB, and nothing that it does not use", async () => {
  const early = (await firstVisit("")).filter(({ isBeforeChart }) => isBeforeChart);
  assert.deepEqual(early.map(({ file }) => file).filter((file) => /wasm$|^service/.test(file)), ["app_bg.wasm", "fitter_bg.wasm"]);
  const kB = early.reduce((sum, { kB }) => sum + kB, 0);
  assert.ok(kB <= 600, `${kB} kB`);
});

browserTest("a screen that cannot be fetched says so, and can be tried again", async (visit) => {
  await visit.page.context().route("**/split_lab.wasm", (route) => route.abort());
  await visit.reload();
  await visit.page.getByRole("link", { name: "Lab", exact: true }).click();
  await visit.page.getByRole("alert").getByText("could not be fetched").waitFor();
  await visit.page.context().unrouteAll();
  await visit.press("Try again");
  assert.match(await visit.headline(), /of 20 sources/);
  visit.errors = visit.errors.filter((error) => !/fetch|ERR_FAILED/.test(error));
});

browserTest("the Lab and Sparse keep their state while another screen is shown", async (visit) => {
  const go = async (name) => (await visit.page.getByRole("link", { name, exact: true }).click(), visit.settled());
  await visit.type("Seed of the data", 77);
  await go("Sparse");
  await visit.choose("Method", "Adaptive");
  const sparse = await visit.headline();
  await go("Estimate");
  await go("Lab");
  assert.equal(await visit.control("Seed of the data").inputValue(), "77");
  await go("Sparse");
  assert.deepEqual([await visit.headline(), await visit.control("Method").inputValue()], [sparse, "Adaptive"]);
}, { address: "#/lab" });
