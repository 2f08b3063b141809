import assert from "node:assert/strict";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";
import { needsOutsideData, outside } from "../support/outside.js";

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

browserTest("a step under a trend and a cycle is found unasked, and the cycle is drawn", async (visit) => {
  const values = Array.from({ length: 96 }, (_, i) => 40 + 0.3 * i + 6 * Math.sin((i * Math.PI) / 6) - (i < 50 ? 0 : 5) + wobble(i));
  await visit.upload({ "a.csv": monthly("A", values) });
  assert.match(await visit.headline(), /^1 level change, −[45]\.\d, from March 2028 \(−\d+(\.\d)?%\)/);
  assert.match(await visit.page.locator(".fit-notes").innerText(), /allows for a rising trend and a yearly cycle/);
  assert.equal(await visit.page.locator(".part h2").innerText(), "Cycles");
});

browserTest("the seat-belt law is read from the file as it is", async (visit) => {
  await visit.upload([outside("data/known/seatbelts_drivers_rear.csv")]);
  assert.match(await visit.headline(), /^1 level change, −[23]\d\d, from February 1983 \(−\d\d%, its own\); 1 of 1 source used/);
}, needsOutsideData);

browserTest("the Red Line's closure is read from the file as it is", async (visit) => {
  await visit.upload([outside("data/known/cta_daily.csv")]);
  await visit.choose("Series to fit", "Garfield (Green Line)");
  assert.match(await visit.headline(), /the largest, .* from (19|20) (May|Oct) 2013/);
  assert.match(await visit.page.locator(".fit-notes").innerText(), /weekly/);
}, needsOutsideData);
