// The npm package as its users get it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { build, createServer } from "vite";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/lib/browsers.js";
import { serve } from "../../scripts/lib/server.js";
import { root } from "../../scripts/lib/shell.js";
import { ONE_STEP, monthly } from "../support/browser-test.js";
import { scratchFolder } from "../support/scratch.js";

const JOB = `import { estimate, readTable } from "terrace";
const [target] = readTable(new TextEncoder().encode(${JSON.stringify(monthly("A", ONE_STEP))})).series;
console.log("change at " + estimate(target, [], { method: "l0" }).changes.map((change) => change.index));`;
const folder = scratchFolder();
const run = (command, ...rest) => execFileSync(command, rest, { cwd: folder, encoding: "utf8" }).trim();

before(() => {
  const script = '<script type="module" src="./job.js"></script>';
  const map = '<script type="importmap">{ "imports": { "terrace": "./node_modules/terrace/index.js" } }</script>';
  const files = { "package.json": '{ "type": "module" }', "job.js": JOB, "job.ts": JOB, "index.html": script, "plain.html": map + script };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", join(root, "pkg"))}`);
});

test("the package runs in Node, and passes tsc --strict", () => {
  assert.equal(run(process.execPath, "job.js"), "change at 7");
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  assert.equal(run(process.execPath, tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "job.ts"), "");
});

test("the package runs in a plain page, and under Vite", async (context) => {
  await build({ root: folder, base: "./", logLevel: "error" });
  const development = await (await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1" } })).listen();
  const [server, browser] = [await serve(folder), await chromium.launch({ executablePath: await findChromium() })];
  context.after(() => Promise.all([server.close(), browser.close(), development.close()]));
  for (const url of [`${server.url}plain.html`, `${server.url}dist/`, development.resolvedUrls.local[0]]) {
    const page = await browser.newPage();
    const [message] = await Promise.all([page.waitForEvent("console", (message) => message.type() === "log"), page.goto(url)]);
    assert.equal(message.text(), "change at 7", url);
  }
});
