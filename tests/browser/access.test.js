import assert from "node:assert/strict";
import { AxeBuilder } from "@axe-core/playwright";
import { serve } from "../../scripts/lib/server.js";
import { root } from "../../scripts/lib/shell.js";
import { browserTest } from "../support/browser-test.js";

const ADDRESSES = ["#/", "#/lab", "#/lab/lesson-5", "#/lab/studies", "#/sparse", "#/sparse/rates", "#/sparse/study"];

async function violations({ page }) {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  return violations.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 160))}`);
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]]) {
  browserTest(`axe finds nothing, and nothing overflows: ${colorScheme}, ${width} px`, async (visit, site) => {
    const found = [];
    for (const address of ADDRESSES) {
      await visit.page.goto(site.url + address);
      await visit.settled();
      found.push(...(await violations(visit)));
      assert.ok(await visit.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), address);
    }
    await visit.page.goto(site.url + ADDRESSES[0]);
    for (const name of ["Export", "Project", /^Save or read the chart/]) {
      await visit.press(name);
      found.push(...(await violations(visit)));
      await visit.page.keyboard.press("Escape");
    }
    assert.deepEqual(found, []);
  }, { colorScheme, viewport: { width, height: 900 } });
}

browserTest("Tab reaches every control, and a dialog gives the focus back", async ({ page }) => {
  const controls = await page.locator(":is(a[href], button, input, select, summary):not(:disabled, [tabindex='-1']):visible").elementHandles();
  await page.evaluate(() => ((self.reached = new Set()), addEventListener("focusin", ({ target }) => self.reached.add(target))));
  for (let i = 0; i < 2 * controls.length; i++) await page.keyboard.press("Tab");
  assert.deepEqual(await page.evaluate((all) => all.filter((control) => !self.reached.has(control)).map((control) => control.outerHTML), controls), []);
  await page.getByRole("button", { name: "Export" }).press("Enter");
  await page.getByRole("dialog").press("Escape");
  await page.locator("button:focus", { hasText: "Export" }).waitFor();
});

browserTest("the policy stops a request to any other origin", async (visit) => {
  const other = await serve(root);
  const outcome = await visit.page.evaluate((url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "stopped"), `${other.url}README.md`);
  other.close();
  assert.equal(outcome, "stopped");
  assert.match(visit.errors.splice(0).join(), /Content Security Policy/);
});

browserTest("a browser without WebAssembly is told so", async (visit) => {
  await visit.page.addInitScript(() => delete self.WebAssembly);
  await visit.page.reload();
  await visit.page.getByText("terrace has not started").waitFor({ timeout: 1000 });
  visit.errors.length = 0;
});
