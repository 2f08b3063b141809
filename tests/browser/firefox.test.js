import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { findFirefox } from "../../scripts/lib/browsers.js";
import { serve } from "../../scripts/lib/server.js";
import { root } from "../../scripts/lib/shell.js";
import { ONE_STEP, monthly } from "../support/browser-test.js";
import { scratchFolder } from "../support/scratch.js";

const executablePath = findFirefox();

// Playwright drives only its own build of Firefox, and Puppeteer any.
test("in Firefox a file is fitted, and is still there after a reload", { skip: !executablePath && "Firefox is not installed" }, async (context) => {
  const server = await serve(join(root, "dist"));
  context.after(server.close);
  const browser = await launch({ browser: "firefox", executablePath });
  context.after(() => browser.close());
  const [page, errors, file] = [await browser.newPage(), [], join(scratchFolder(), "a.csv")];
  page.on("pageerror", (error) => errors.push(error.message));
  const answers = (text) => page.waitForSelector(`#headline::-p-text(${text})`);
  await page.goto(server.url);
  await answers("of 13 sources");
  writeFileSync(file, monthly("A", ONE_STEP));
  await (await page.$("main input[type=file]")).uploadFile(file);
  await answers("August 2024");
  const reload = async () => {
    await page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await page.reload();
  };
  await reload();
  await answers("August 2024");
  // So much data is stored as a blob.
  await page.click("[aria-label='Remove a.csv']");
  writeFileSync(file, `y\n${Array.from({ length: 140_000 }, (_, i) => (i < 70_000 ? 0 : 9) + Math.sin(i * i)).join("\n")}`);
  await (await page.$("main input[type=file]")).uploadFile(file);
  await answers("70,001");
  await reload();
  await answers("70,001");
  assert.deepEqual(errors, []);
});
