// The air-quality job in Chromium, from the input event to the paint.

import { airQualityFiles, needsOutsideData } from "../tests/support/outside.js";
import { launch } from "../tests/support/site.js";
import { quantile, table } from "./lib/figures.js";
import { sweep, timeEach } from "./lib/painting.js";

/** @param {string} step @param {number[]} times */
const row = (step, times) => ({ Step: step, "Median, ms": quantile(times, 0.5), "Worst, ms": quantile(times, 1) });

if (needsOutsideData.skip) {
  console.log(`Skipped: ${needsOutsideData.skip}`);
} else {
  const site = await launch();
  const visit = await site.visit();
  const start = performance.now();
  await visit.upload(airQualityFiles());
  const rows = [row("Read 19 files, and fit a daily target", [performance.now() - start])];
  await visit.choose("Series to fit", "Paris");
  rows.push(row("First fit of weekly Paris", await timeEach(visit, "Taken", ["weekly"])));
  for (const slider of ["τ", "λ"]) {
    await visit.settled();
    rows.push(row(`Move ${slider}`, await timeEach(visit, slider, sweep(60))));
  }
  table(rows);
  await site.close();
}
