// The built site in a browser, and the steps that a user takes on it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/lib/browsers.js";
import { serve } from "../../scripts/lib/server.js";
import { root } from "../../scripts/lib/shell.js";
import { airQualityFiles } from "./outside.js";

/**
 * Serves dist/ from a sub-path, as a shared host would, and starts a browser.
 * @param {(body: Buffer, file: string) => void} [onServed]
 */
export async function launch(folder = join(root, "dist"), onServed) {
  const server = await serve(folder, { base: "/some/where/", onServed });
  const browser = await chromium.launch({ executablePath: await findChromium() });
  return {
    url: server.url,
    unplug: server.close,
    /**
     * A first visit, with nothing stored.
     * @param {import("playwright-core").BrowserContextOptions} [options]
     * @param {string} [address]
     * @param {() => void} [beforehand] Runs in each page, before its own scripts.
     */
    async visit(options, address = "", beforehand) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block", ...options });
      context.setDefaultTimeout(10_000);
      if (beforehand) await context.addInitScript(beforehand);
      const visit = new Visit(await context.newPage());
      await visit.page.goto(server.url + address);
      await visit.settled();
      return visit;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

export class Visit {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    /** @type {string[]} */
    this.errors = [];
    /** @type {string[]} */
    this.requests = [];
    /** How long the workers may take, in milliseconds. */
    this.patience = 120_000;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.context().on("request", (request) => this.requests.push(request.url()));
  }

  /** Waits until the workers are idle and their results are painted. */
  async settled() {
    const painted = () => this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await painted();
    await this.page.locator(".opening[aria-busy=false] ~ main[aria-busy=false]").waitFor({ state: "attached", timeout: this.patience });
    await painted();
  }

  /** @param {string} label */
  control(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /**
   * @param {string} label
   * @param {string} option
   */
  async choose(label, option) {
    await this.control(label).selectOption({ label: option });
    await this.settled();
  }

  /**
   * @param {string} label
   * @param {string | number} value
   */
  async type(label, value) {
    await this.control(label).fill(String(value));
    await this.control(label).blur();
    await this.settled();
  }

  /** @param {string | RegExp} name */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await this.settled();
  }

  /** @param {string[] | Record<string, string | Buffer>} files Paths, or contents by name. */
  async upload(files) {
    const named = () => Object.entries(files).map(([name, text]) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) }));
    await this.page.locator("main input[type=file]").first().setInputFiles(Array.isArray(files) ? files : named());
    await this.settled();
  }

  /** Weekly PM2.5 in Paris, with 18 other cities' daily readings as sources. */
  async openAirQuality() {
    await this.upload(airQualityFiles());
    await this.choose("Column to take from each file", "pm25");
    await this.choose("Series to fit", "Paris");
    await this.choose("Taken", "weekly");
  }

  /**
   * Drags across an element with the button held, and collects what `look` sees at each stop.
   * @template T
   * @param {import("playwright-core").Locator} element
   * @param {number[]} shares Of its width.
   * @param {() => Promise<T>} look
   */
  async drag(element, shares, look) {
    await element.scrollIntoViewIfNeeded();
    const box = await element.boundingBox();
    if (!box) throw new Error("there is nothing to drag");
    const seen = [];
    await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await this.page.mouse.down();
    for (const share of shares) {
      await this.page.mouse.move(box.x + share * box.width, box.y + box.height / 2, { steps: 3 });
      await this.settled();
      seen.push(await look());
    }
    await this.page.mouse.up();
    await this.settled();
    return seen;
  }

  /** The file that a button saves. @param {string | RegExp} name */
  async saved(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download", { timeout: this.patience }), this.press(name)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** Waits until the page would let the tab close: its data is in the browser's storage. */
  async stored() {
    await this.page.waitForFunction(() => dispatchEvent(new Event("beforeunload", { cancelable: true })), null, { timeout: this.patience });
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Another tab of the same browser. */
  async newTab() {
    const tab = new Visit(await this.page.context().newPage());
    await tab.page.goto(this.page.url());
    await tab.settled();
    return tab;
  }

  headline() {
    return this.page.locator("#headline").innerText();
  }

  /** @param {string} selector Of a table, or of what holds one. */
  rows(selector) {
    return this.page.locator(`${selector} tbody tr`).evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
  }

  keptSources() {
    return this.page.locator(".multiples .kept h3 > :first-child").allInnerTexts();
  }

  /** @param {string} selector Of what holds a chart. */
  picture(selector) {
    return this.page.locator(`${selector} canvas`).first().evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  }
}
