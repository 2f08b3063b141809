import assert from "node:assert/strict";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";

browserTest("each example opens already fitted, with its credit", async (visit) => {
  assert.match(await visit.headline(), /2009.* of 13 sources/);
  assert.match(await visit.control("Data").innerText(), /thinned.*Bureau of Labor Statistics/s);
  await visit.choose("Example", "US jobs gained by sector");
  assert.match(await visit.headline(), /^No step, .* of 14 sources/);
  await visit.choose("Example", "The paper's Scenario 1");
  assert.match(await visit.headline(), /from point \d+ \(.*\); \d+ of 20 sources/);
  assert.ok((await visit.keptSources()).every((name) => Number(name.split(" ")[1]) <= 10));
  assert.ok(!visit.requests.some((url) => url.includes("importer")), "the importer stays out of the first load");
});

browserTest("one file gives its change, named by the new level's first month", async (visit) => {
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  assert.match(await visit.headline(), /^1 level change, \+(5\.0\d|4\.9\d), from August 2024/);
  assert.deepEqual((await visit.rows(".changes")).map((row) => row[0]), ["August 2024"]);
  await visit.press("Few changes (L0)");
  assert.match(await visit.page.locator(".steady").innerText(), /Any λ from 0\.00[12]\d+ to 3\.04 gives 1 change/);
});

browserTest("files without dates line up by position", async (visit) => {
  const dense = ONE_STEP.flatMap((value) => [Math.round(value) + 0.05, Math.round(value) - 0.04]);
  await visit.upload({ "dense.csv": `x\n${dense.join("\n")}`, "sparse.csv": `y\n${ONE_STEP.join("\n")}` });
  assert.match(await visit.headline(), /from point 8 \(shared with its sources\); 1 of 1 source/);
});

browserTest("files can be dropped on the page", async (visit) => {
  await visit.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "a.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, monthly("A", ONE_STEP));
  await visit.settled();
  assert.match(await visit.headline(), /August 2024/);
});

browserTest("bad input gets a message beside it, and the rest stays loaded", async (visit) => {
  await visit.upload({
    "good.csv": monthly("<b>A</b>,Empty", ONE_STEP.map((value) => `${value},`)),
    "words.csv": "just,some\nwords,here",
    "old.csv": monthly("Old", ONE_STEP, 1990),
  });
  assert.match(await visit.page.getByRole("alert").innerText(), /words\.csv was not added\..*number/);
  assert.match(await visit.page.locator(".series li", { hasText: "Old" }).innerText(), /does not overlap the target: it runs from January 1990/);
  assert.match(await visit.page.locator(".files").innerText(), /1 series, \d note/);
  assert.match(await visit.page.locator(".series .is-target").innerText(), /<b>A<\/b>/);
  assert.match(await visit.headline(), /August 2024/);
});

browserTest("the span can be cropped, and an empty one is explained", async (visit) => {
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  await visit.type("To", "2024-07-15");
  assert.match(await visit.headline(), /^No change/);
  await visit.type("From", "2031-01-01");
  assert.match(await visit.page.locator(".target [role=alert]").innerText(), /no values in the chosen span/);
  await visit.type("From", "");
  await visit.type("To", "");
  assert.match(await visit.headline(), /August 2024/);
});

browserTest("a worker that fails is replaced, with the data intact", async (visit) => {
  const before = await visit.headline();
  const workers = visit.page.workers();
  for (const worker of workers) await worker.evaluate(() => void (self.onmessage = () => reportError(new Error("planted"))));
  await visit.choose("Using", "the average");
  await visit.choose("Using", "one value");
  assert.equal(await visit.headline(), before);
  assert.ok(visit.page.workers().some((worker) => !workers.includes(worker)));
  visit.errors = visit.errors.filter((error) => !error.includes("planted"));
});

browserTest("a long job shows its progress and can be cancelled", async (visit) => {
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  await visit.press("Few changes (L0)");
  await visit.press("Remove a.csv");
  const ramp = Array.from({ length: 300_000 }, (_, i) => i).join("\n");
  await visit.page.locator("input[type=file]").first().setInputFiles({ name: "ramp.csv", mimeType: "text/csv", buffer: Buffer.from(`y\n${ramp}`) });
  await visit.page.locator(".fit .progress").first().getByText("Cancel").click();
  await visit.page.getByText("The fit was cancelled.").waitFor();
  await visit.type("To point", 50);
  assert.match(await visit.headline(), /^No step, only a rising trend/);
});

browserTest("an l0 fit of a noiseless ramp shows its progress, and can be cancelled", async (visit) => {
  const ramp = Array.from({ length: 200_000 }, (_, i) => i).join("\n");
  await visit.upload({ "ramp.csv": `y\n${ramp}` });
  await visit.page.getByRole("button", { name: "Few changes (L0)" }).click();
  const progress = visit.page.locator(".fit .progress");
  await progress.getByRole("progressbar", { name: /Fitting|Choosing λ/ }).waitFor();
  await progress.getByText("Cancel").click();
  await visit.page.getByText("The fit was cancelled.").waitFor();
  assert.equal(await progress.isVisible(), false);
  await visit.press("Undo");
  assert.match(await visit.headline(), /^No step, only a rising trend/);
});

browserTest("a change of settings does not wait behind a fit that has far to go", async (visit) => {
  await visit.upload({ "ramp.csv": `y\n${Array.from({ length: 200_000 }, (_, i) => i).join("\n")}` });
  await visit.page.getByRole("button", { name: "Few changes (L0)" }).click();
  await visit.page.locator(".fit .progress").getByRole("progressbar", { name: "Choosing λ" }).waitFor();
  await visit.page.waitForTimeout(2000);
  await visit.press("Undo");
  assert.match(await visit.headline(), /^No step, only a rising trend/);
});
