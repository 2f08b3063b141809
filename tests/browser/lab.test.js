import assert from "node:assert/strict";
import { study } from "../../pkg/index.js";
import { browserTest } from "../support/browser-test.js";

const PLAYGROUND = { address: "#/lab" };
const STUDIES = { address: "#/lab/studies" };

browserTest("each screen has an address, and the back button works", async (visit) => {
  await visit.page.getByRole("link", { name: "Lab" }).click();
  await visit.page.getByRole("link", { name: "Studies" }).click();
  await visit.page.goBack();
  await visit.page.getByText("Draw the true signal").waitFor();
  await visit.page.goBack();
  await visit.page.getByText("Add files").waitFor();
});

browserTest("the signal can be drawn, and a source dragged until it is dropped", async (visit) => {
  const errors = await visit.rows(".true-errors");
  await visit.drag(visit.control("The true signal"), [0.9], async () => {});
  assert.equal(await visit.control("Signal").inputValue(), "drawn");
  const drawn = await visit.rows(".true-errors");
  await visit.control("Draw the true signal").press("ArrowUp");
  await visit.settled();
  assert.equal(new Set([errors, drawn, await visit.rows(".true-errors")].map(String)).size, 3);

  await visit.type("Value of τ", 3);
  assert.match(await visit.page.locator(".pull").innerText(), /keeps it/);
  const box = await visit.page.locator(".pull .chart").boundingBox();
  await visit.page.mouse.move(box.x + 150, box.y + box.height / 2);
  await visit.page.mouse.down();
  await visit.page.mouse.move(box.x + 150, box.y + 5, { steps: 4 });
  await visit.settled();
  assert.match(await visit.page.locator(".pull").innerText(), /drops it/);
}, { ...PLAYGROUND, viewport: { width: 1440, height: 1300 } });

browserTest("a link gives the same picture elsewhere, and a damaged one a message", async (visit, site) => {
  await visit.choose("Preset", "Skewed noise");
  await visit.press("New noise");
  await visit.type("Number of changes", 4);
  await visit.press("Copy link");
  const address = new URL(await visit.page.evaluate(() => navigator.clipboard.readText())).hash;
  const other = await site.visit({ locale: "ja-JP" }, address);
  assert.equal(await other.picture(".fit"), await visit.picture(".fit"));
  await other.page.goto(site.url + address.slice(0, -20));
  assert.match(await other.page.getByRole("alert").innerText(), /link is damaged/);
  await other.page.context().close();
}, { ...PLAYGROUND, permissions: ["clipboard-read", "clipboard-write"] });

browserTest("a study on the pool of workers equals one on a single thread", async (visit) => {
  await visit.page.getByRole("link", { name: "Playground" }).click();
  await visit.type("Seed of the data", 12);
  await visit.page.getByRole("link", { name: "Studies" }).click();
  await visit.type("Trials", 7);
  await visit.press("Figure 1");
  assert.equal(await visit.page.locator("[data-trials]").innerText(), "182 of 182 trials");
  const wanted = study({ figure: 1, trials: 7, seed: 12 }).panels.flatMap((panel) => panel.points.map((point) => point.means.map((mean) => Number(mean.toPrecision(3)))));
  assert.deepEqual((await visit.rows(".study")).map((row) => row.slice(2).map(parseFloat)), wanted);
}, STUDIES);

browserTest("a study can be cancelled, and keeps what it has", async (visit) => {
  await visit.type("Trials", 5000);
  await visit.page.getByRole("button", { name: "Figure 3" }).click();
  await visit.page.locator("[data-trials]", { hasText: /^[1-9]/ }).waitFor();
  await visit.press("Cancel");
  assert.match(await visit.page.locator("[data-trials]").innerText(), /of 130,000 trials, then stopped/);
  assert.ok((await visit.rows(".study")).length > 0);
}, STUDIES);

browserTest("Table 1's protocol runs on the loaded data", async (visit) => {
  await visit.press("Run the protocol");
  await visit.page.locator(".table-one tbody tr").nth(8).waitFor();
  assert.ok((await visit.rows(".table-one")).every(([, error]) => Number(error) > 0 && Number(error) < 1));
}, STUDIES);

browserTest("a lesson is live, and the arrow keys turn the page", async (visit) => {
  const error = async () => Number((await visit.rows(".true-errors"))[0][1]);
  const near = await error();
  await visit.type("Value of Shift of the first source", 2);
  assert.ok((await error()) > 20 * near);
  assert.equal(await visit.page.locator("math mfrac").count(), 2);

  await visit.press("Present");
  await visit.page.keyboard.press("ArrowRight");
  await visit.page.getByText("How Algorithms 1 and 2 choose").waitFor();
  assert.ok(await visit.page.locator(".masthead").isHidden());
}, { address: "#/lab/lesson-4" });
