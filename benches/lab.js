// One trial of the authors' work in wasm, and Figure 1 in the page.

import { study } from "../pkg/index.js";
import { launch } from "../tests/support/site.js";
import { fastest, table } from "./lib/figures.js";
import { longestTask, watchMainThread } from "./lib/painting.js";

const TRIALS = 200;
const work = () => study({ sweep: "signal", values: [0.5], estimators: [{ selected: "l1" }, { selected: "l0" }], trials: TRIALS, seed: Date.now() });
/** @type {Record<string, string | number>[]} */
const rows = [{ Work: "Draw, select, and tune an l1 and an l0 fit", ms: fastest(work) / TRIALS }];

const site = await launch();
const visit = await site.visit({}, "#/lab/studies", watchMainThread);
for (const withOurs of [false, true]) {
  await visit.control("Add the adaptive estimator").setChecked(withOurs);
  await longestTask(visit);
  const start = performance.now();
  await visit.press("Figure 1");
  const name = `Figure 1, 100 trials, the paper's eight${withOurs ? " and ours" : ""}`;
  rows.push({ Work: name, ms: performance.now() - start, "Longest task, ms": await longestTask(visit) });
}
table(rows);
await site.close();
