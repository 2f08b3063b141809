import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { ONE_STEP, browserTest, monthly } from "../support/browser-test.js";
import { needsOutsideData, outside } from "../support/outside.js";

const listed = (visit) => visit.page.locator(".series li").allInnerTexts();

browserTest("the GDP study takes under ten clicks", async (visit) => {
  // The picker takes two clicks, each menu two, and the fold one: seven.
  await visit.upload([outside("data/gdp/gdp_q.csv"), outside("data/gdp/ip.csv")]);
  await visit.choose("Series to fit", "Hungary (gdp_q)");
  await visit.page.getByText("Transform the sources").click();
  await visit.choose("Sources' values", "change on a year earlier");

  assert.match(await visit.headline(), /level changes.* Q\d 20\d\d \(.*\); \d+ of 12 sources/);
  assert.equal((await listed(visit)).filter((row) => /\(ip\)\s+change on a year earlier; monthly/.test(row)).length, 12);
  assert.match(await visit.page.locator(".timeline").textContent(), /9 values unused.*January 2023 to September 2023/);
}, needsOutsideData);

browserTest("every portal export is fitted as it is", async (visit) => {
  const { files } = JSON.parse(readFileSync(outside("data/portals/expected.json"), "utf8"));
  for (const [name, { series }] of Object.entries(files)) {
    await visit.upload([outside(`data/portals/${name}`)]);
    await visit.choose("Series to fit", series[0].name);
    assert.match(await visit.headline(), /level|^No step/, name);
    await visit.press(`Remove ${name}`);
  }
}, needsOutsideData);

browserTest("where two date orders fit, one is named and the other offered", async (visit) => {
  const rows = ONE_STEP.map((value, i) => `01/${String(i + 1).padStart(2, "0")}/2024;${String(value).replace(".", ",")}`);
  await visit.upload({ "a.csv": rows.join("\r\n") });
  assert.match(await visit.headline(), /August 2024/);
  await visit.page.locator(".doubt button", { hasText: /month first/i }).click();
  await visit.settled();
  assert.match(await visit.headline(), /8 Jan 2024/);
}, { timezoneId: "Pacific/Auckland", locale: "de-DE" });

browserTest("the preview shows what was left out, and overrides a guess", async (visit) => {
  await visit.upload({ "a.csv": `My title\n\n${monthly("A,B", ONE_STEP.map((value) => `${value},7`))}\nSource: nobody` });
  await visit.press("Preview a.csv");
  assert.deepEqual((await visit.rows(".omissions")).map((row) => row[2]), ["My title", "Source: nobody"]);
  await visit.page.locator("dialog").getByLabel("B", { exact: true }).selectOption({ label: "ignored" });
  await visit.settled();
  await visit.type("Last line", 10);
  assert.match(await visit.page.locator("[data-found]").innerText(), /^1 series from 7 rows/);

  await visit.choose("Separator", "semicolon");
  assert.equal(await visit.page.locator("dialog [role=alert]").count(), 1);
  await visit.press("Done");
  assert.match(await visit.headline(), /^No change/, "the last good reading stays");
});

browserTest("a workbook offers its sheets", async (visit) => {
  await visit.upload([outside("data/portals/eurostat_unemployment.xlsx")]);
  await visit.press("Preview eurostat_unemployment.xlsx");
  assert.equal(await visit.control("Sheet").inputValue(), "Sheet 1");
  assert.equal(await visit.control("Sheet").locator("option").count(), 3);
}, needsOutsideData);

browserTest("cells can be pasted", async (visit) => {
  await visit.page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, monthly("A", ONE_STEP).replaceAll(",", "\t"));
  await visit.settled();
  assert.match(await visit.headline(), /August 2024/);
});

browserTest("hundreds of series can be searched and switched together", async (visit) => {
  const names = Array.from({ length: 300 }, (_, k) => `${k % 10 ? "north" : "south"} ${k}`);
  await visit.upload({ "wide.csv": monthly(names.join(","), ONE_STEP.map((value) => names.map((_, k) => value + k / 1000).join(","))) });
  await visit.press("Switch off all listed");
  await visit.type("Search the series", "south");
  assert.equal((await listed(visit)).length, 30);
  await visit.press("Switch on all listed");
  assert.match(await visit.page.locator("[data-kept]").innerText(), /of 29 kept/);
});

browserTest("tables name the transform that they show", async (visit) => {
  await visit.upload({ "a.csv": monthly("A", ONE_STEP.map(Math.exp)) });
  await visit.page.getByText("Transform the target").click();
  await visit.page.locator(".target").getByLabel("Take logs first").check();
  await visit.settled();
  assert.match(await visit.page.locator(".changes").innerText(), /A, monthly, log/);
  assert.match(await visit.headline(), /\+(4\.9|5\.0)\d, from August 2024/);
});
