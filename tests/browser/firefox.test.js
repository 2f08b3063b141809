import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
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
  await setTimeout(600);
  await page.reload();
  await answers("August 2024");
  assert.deepEqual(errors, []);
});
