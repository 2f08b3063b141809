import assert from "node:assert/strict";
import { browserTest } from "../support/browser-test.js";
import { needsOutsideData } from "../support/outside.js";

const rising = (counts) => counts.every((count, i) => i === 0 || count > counts[i - 1]);
const changeCount = async (visit) => Number(await visit.control("Number of changes").inputValue());

async function dragBothSliders(visit, sources) {
  const look = async () => ({
    changes: await changeCount(visit),
    kept: (await visit.keptSources()).length,
    fit: await visit.picture(".fit"),
  });
  const byLambda = await visit.drag(visit.control("λ"), [0.99, 0.45, 0.1], look);
  assert.ok(rising(byLambda.map((seen) => seen.changes)), "a lower λ makes more changes");
  assert.equal(byLambda[0].changes, 0);
  assert.equal(new Set(byLambda.map((seen) => seen.fit)).size, 3);

  const byTau = await visit.drag(visit.control("τ"), [0.01, 0.5, 0.99], look);
  assert.ok(rising(byTau.map((seen) => seen.kept)), "a higher τ keeps more sources");
  assert.deepEqual([byTau[0].kept, byTau[2].kept], [0, sources]);
  assert.equal(new Set(byTau.map((seen) => seen.fit)).size, 3);
}

browserTest("a stretch of λ too narrow to print is not given as a range", async (visit) => {
  await visit.upload({ "a.csv": "y\n0\n1\n0\n1.0001\n0\n1.0002\n0\n1.0003\n0\n" });
  await visit.type("Number of changes", 4);
  assert.match(await visit.page.locator(".steady").innerText(), /^Only a λ very near/);
});

browserTest("the fits and the kept set follow λ and τ", (visit) => dragBothSliders(visit, 13));

browserTest("the air-quality job, from upload to drag", async (visit) => {
  await visit.openAirQuality();
  assert.match(await visit.headline(), /of 18 sources/);
  assert.equal(await visit.page.locator(".multiples canvas").count(), 18);
  await dragBothSliders(visit, 18);
}, needsOutsideData);

browserTest("the τ line can be dragged, and the deviation vectors follow", async (visit) => {
  await visit.page.locator(".multiples li").first().scrollIntoViewIfNeeded();
  const look = async () => [(await visit.keptSources()).length, await visit.picture(".multiples")];
  const [none, all] = await visit.drag(visit.page.locator(".sources .chart"), [0.02, 0.99], look);
  assert.deepEqual([none[0], all[0]], [0, 13]);
  assert.notEqual(none[1], all[1]);
});

browserTest("the cross-validation curve can be dragged, and Auto undoes it", async (visit) => {
  const tuned = await visit.control("Value of λ").inputValue();
  assert.ok(rising(await visit.drag(visit.control("Cross-validation error against λ"), [0.97, 0.2], () => changeCount(visit))));
  await visit.control("How λ is chosen").getByText("Auto").click();
  await visit.settled();
  assert.equal(await visit.control("Value of λ").inputValue(), tuned);
});

browserTest("a number of changes can be asked for", async (visit) => {
  await visit.type("Number of changes", 1);
  assert.match(await visit.page.locator(".steady").innerText(), /gives 1 change\./);
  await visit.type("Number of changes", -2);
  assert.match(await visit.page.getByRole("alert").innerText(), /whole number from 0/);
});

browserTest("every estimator can be overlaid", async (visit) => {
  await visit.page.getByText("Compare estimators").click();
  for (const box of await visit.page.locator(".overlays input:enabled").all()) await box.check();
  await visit.settled();
  await visit.page.locator(".fit .chart").first().hover();
  const names = await visit.page.locator(".readout dt").allInnerTexts();
  assert.equal(new Set(names.filter((name) => /L[01]/.test(name))).size, 12);
});
