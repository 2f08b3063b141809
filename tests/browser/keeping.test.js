import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";

const load = (visit, year) => visit.upload({ "a.csv": monthly("A", ONE_STEP, year) });

browserTest("a project reopens to the same result, and a bad one replaces nothing", async (visit, site) => {
  await load(visit, 2024);
  await visit.press("Few changes (L0)");
  await visit.press("Project");
  const { name, bytes } = await visit.saved("Save project");
  const other = await site.visit();
  await other.upload({ [name]: bytes });
  await other.page.getByText("August 2024").first().waitFor();
  for (const [bad, message] of [[bytes.subarray(0, -9), "damaged"], ["terrace project 2\n", "newer terrace"]]) {
    await other.upload({ [name]: bad });
    await other.page.getByRole("alert").getByText(message).waitFor();
    assert.deepEqual([await other.headline(), await other.rows(".changes")], [await visit.headline(), await visit.rows(".changes")]);
  }
  await other.page.context().close();
});

browserTest("work survives a reload, two tabs keep their own, and one button erases it", async (visit) => {
  const example = await visit.headline();
  await load(visit, 2024);
  await visit.stored();
  const second = await visit.newTab();
  await load(second, 1990);
  await second.stored();
  await Promise.all([visit.reload(), second.reload()]);
  assert.match(await visit.headline(), /August 2024/);
  assert.match(await second.headline(), /August 1990/);

  await second.page.close();
  const third = await visit.newTab();
  assert.match(await third.headline(), /August 1990/);
  await third.page.close();
  await visit.press("Project");
  await visit.press("Erase it all");
  await visit.page.waitForTimeout(600);
  await visit.reload();
  assert.equal(await visit.headline(), example);
});

browserTest("with storage denied, the page says so and keeps working", async (visit) => {
  await visit.page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await visit.reload();
  await load(visit, 2024);
  assert.match(await visit.page.getByRole("alert").innerText(), /storage is full or switched off/);
  assert.match(await visit.headline(), /August 2024/);
});

browserTest("undo brings back a setting, a series, and data under an example", async (visit) => {
  await visit.upload({ "a.csv": monthly("A,B", ONE_STEP.map((value) => `${value},${value + 0.1}`)) });
  const state = async () => [await visit.headline(), await visit.page.locator(".series").innerText()];
  const states = [await state()];
  for (const step of [() => visit.type("To", "2024-07-15"), () => visit.press("Remove the series B"), () => visit.choose("Example", "US jobs gained by sector")]) {
    await step();
    assert.notDeepEqual(await state(), states[0]);
    states.unshift(await state());
  }
  for (const earlier of states.slice(1)) {
    await visit.press("Undo");
    assert.deepEqual(await state(), earlier);
  }
  await visit.page.keyboard.press("Control+Shift+Z");
  await visit.settled();
  assert.deepEqual(await state(), states[2]);
  assert.equal(new URL(visit.page.url()).hash.replace(/^#\/?/, ""), "", "the address holds no data");
});

/** More numbers than cross to a worker, or go to storage, in one piece. Only the first 40 are fitted. */
const LONG = { "long.csv": `y\n${Array.from({ length: 600_000 }, (_, i) => (i < 20 ? 0 : 9) + (i % 7) / 8).join("\n")}` };

browserTest("a long series is stored, and saved, to the last digit", async (visit) => {
  await visit.page.locator("main input[type=file]").setInputFiles({ name: "long.csv", mimeType: "text/csv", buffer: Buffer.from(LONG["long.csv"]) });
  await visit.type("To point", 40);
  await visit.stored();
  await visit.page.waitForTimeout(600);
  await visit.reload();
  assert.match(await visit.headline(), /^1 level change/);
  await visit.press("Project");
  const { bytes } = await visit.saved("Save project");
  const values = Float64Array.from(LONG["long.csv"].split("\n").slice(1), Number);
  assert.ok(bytes.includes(Buffer.from(values.buffer)));
});

browserTest("what the first release stored still opens", async (visit, site) => {
  const file = readFileSync(new URL("../fixtures/project-v1.terrace", import.meta.url));
  const cut = file.lastIndexOf("terrace project 1");
  const store = ([data, choices]) =>
    new Promise((done) => {
      indexedDB.open(`terrace ${location.pathname}`, 1).onsuccess = ({ target: { result } }) => {
        const transaction = result.transaction(["entries", "data"], "readwrite");
        transaction.objectStore("data").put(Uint8Array.from(data), "old");
        transaction.objectStore("entries").put({ key: "old", savedAt: 1, dataTag: 0.5, choices: Uint8Array.from(choices) });
        transaction.oncomplete = () => done();
      };
    });
  await visit.page.evaluate(store, [[...file.subarray(0, cut)], [...file.subarray(cut)]]);
  await visit.reload();
  const opened = await site.visit();
  await opened.upload({ "old.terrace": file });
  assert.match(await visit.headline(), /of 11 sources/);
  assert.deepEqual(await visit.rows(".changes"), await opened.rows(".changes"));
  await opened.page.context().close();
});

browserTest("if the worker that stores fails, the page says so and the last work stays whole", async (visit) => {
  await load(visit, 2024);
  await visit.stored();
  const context = visit.page.context();
  await context.route("**/scribe_bg.wasm", (route) => route.abort());
  await visit.choose("Example", "US jobs gained by sector");
  await visit.page.getByRole("alert").getByText("could not be stored").waitFor();
  await visit.reload();
  assert.match(await visit.page.getByRole("alert").innerText(), /left untouched/);
  await context.unrouteAll();
  await visit.reload();
  assert.match(await visit.headline(), /August 2024/);
  visit.errors = visit.errors.filter((error) => !/fetch|ERR_FAILED/.test(error));
});

browserTest("data on its way to storage holds the tab open, and erasing stops it", async (visit) => {
  const [example, context, held] = [await visit.headline(), visit.page.context(), []];
  await context.route("**/scribe_bg.wasm", (route) => void held.push(route));
  await load(visit, 2024);
  assert.equal(await visit.page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true }))), false);
  await visit.press("Project");
  await visit.press("Erase it all");
  await Promise.allSettled(held.map((route) => route.continue()));
  await context.unrouteAll();
  await visit.page.waitForTimeout(600);
  await visit.reload();
  assert.equal(await visit.headline(), example);
});
