import assert from "node:assert/strict";
import { browserTest } from "../support/browser-test.js";

const sizes = (visit) =>
  visit.page.locator(".fit canvas").first().evaluate((canvas) => ({ pixels: canvas.width, box: canvas.parentElement.getBoundingClientRect().width }));

browserTest("a chart has one pixel for each of the device's, at any window size", async (visit) => {
  const wide = await sizes(visit);
  await visit.page.setViewportSize({ width: 390, height: 800 });
  await visit.settled();
  const narrow = await sizes(visit);
  assert.ok(narrow.box < wide.box);
  for (const { pixels, box } of [wide, narrow]) assert.equal(pixels, Math.floor(box * 2.5));
  assert.equal(await visit.page.evaluate(() => document.documentElement.scrollWidth), 390);
}, { deviceScaleFactor: 2.5 });

browserTest("zoom and pan are shared by the time charts", async (visit) => {
  const pictures = async () => [await visit.picture(".fit"), await visit.picture(".multiples")];
  const whole = await pictures();
  await visit.press("Zoom in");
  const zoomed = await pictures();
  const [panned] = await visit.drag(visit.page.locator(".fit .chart").first(), [0.8], pictures);
  for (const chart of [0, 1]) assert.equal(new Set([whole[chart], zoomed[chart], panned[chart]]).size, 3);
  await visit.press("Whole span");
  assert.deepEqual(await pictures(), whole);
}, { viewport: { width: 1440, height: 2200 } });

browserTest("hovering reads out the period and each fit", async (visit) => {
  await visit.page.locator(".fit .chart").first().hover();
  assert.match(await visit.page.locator(".readout").innerText(), /^Q\d 200\d\s+Observed\s+\d/);
});
