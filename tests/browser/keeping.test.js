import assert from "node:assert/strict";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";

/** Longer than the page waits before it saves. */
const stored = (visit) => visit.page.waitForTimeout(600);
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
  await stored(visit);
  const second = await visit.newTab();
  await load(second, 1990);
  await stored(second);
  await Promise.all([visit.reload(), second.reload()]);
  assert.match(await visit.headline(), /August 2024/);
  assert.match(await second.headline(), /August 1990/);

  await second.page.close();
  const third = await visit.newTab();
  assert.match(await third.headline(), /August 1990/);
  await third.page.close();
  await visit.press("Project");
  await visit.press("Erase it all");
  await stored(visit);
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
