import assert from "node:assert/strict";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";

const wobble = (i) => Math.sin(i * i);

browserTest("a change comes with its probability, dates and interval", async (visit) => {
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  const [[from, , , size, interval, probability, dates]] = await visit.rows(".changes");
  const [low, high] = interval.split(" to ").map(Number);
  assert.deepEqual([from, probability, dates], ["August 2024", "over 99%", "August 2024"]);
  assert.ok(low < Number(size) && Number(size) < high && high - low < 1);
});

browserTest("it says what was borrowed, and the paper's answer is one click away", async (visit) => {
  await visit.choose("Example", "The paper's Scenario 1");
  assert.match(await visit.page.locator(".relation").innerText(), /matches that of Source \d+, Source/);
  await visit.press("The paper's fit");
  assert.match(await visit.page.locator(".changes").innerText(), /From the L0 fit/);
});

browserTest("the check says whether borrowing helped", async (visit) => {
  await visit.choose("Example", "The paper's Scenario 1");
  await visit.press("Run the check");
  await visit.page.locator("[data-verdict]", { hasText: /^Yes: .* lower, give or take/ }).waitFor();
});

browserTest("a cycle is pointed out, and removing it leaves the one change", async (visit) => {
  const values = Array.from({ length: 96 }, (_, i) => 6 * Math.sin((i * Math.PI) / 6) + (i < 50 ? 0 : 5) + wobble(i));
  await visit.upload({ "a.csv": monthly("A", values) });
  await visit.press("Remove the yearly cycle");
  assert.match(await visit.headline(), /^1 level change, .* March 2028/);
});
