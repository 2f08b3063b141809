import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { ONE_STEP, monthly } from "../support/browser-test.js";
import { scratchFolder } from "../support/scratch.js";
import { launch } from "../support/site.js";

async function visitOnce(context) {
  const folder = scratchFolder();
  cpSync(join(root, "dist"), folder, { recursive: true });
  const site = await launch(folder);
  context.after(site.close);
  const visit = await site.visit({ serviceWorkers: "allow" });
  await visit.page.evaluate(() => new Promise((done) => (navigator.serviceWorker.controller ? done() : (navigator.serviceWorker.oncontrollerchange = () => done()))));
  return { folder, site, visit };
}

test("after one visit every screen works offline", async (context) => {
  const { site, visit } = await visitOnce(context);
  site.unplug();
  await visit.reload();
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  assert.match(await visit.headline(), /August 2024/);
  for (const [name, answer] of [["Lab", /sources/], ["Sparse", /group/]]) {
    await visit.page.getByRole("link", { name, exact: true }).click();
    await visit.settled();
    assert.match(await visit.headline(), answer);
  }
});

test("an update leaves an open page its own workers, and keeps its work", async (context) => {
  const { folder, visit } = await visitOnce(context);
  const old = readdirSync(folder).find((name) => name.startsWith("build-"));
  renameSync(join(folder, old), join(folder, "build-next"));
  for (const file of ["index.html", "service-worker.js"].map((name) => join(folder, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(old, "build-next"));
  }
  await visit.upload({ "a.csv": monthly("A", ONE_STEP) });
  await visit.stored();
  visit.requests.length = 0;
  await visit.reload();
  assert.match(await visit.headline(), /August 2024/);
  assert.deepEqual([old, "build-next"].map((build) => visit.requests.some((url) => url.includes(build))), [false, true]);
});
