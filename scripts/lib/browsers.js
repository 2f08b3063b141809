import { existsSync } from "node:fs";
import { attempt, fail, find, say } from "./shell.js";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/** @returns {Promise<string | undefined>} The browser named by CHROMIUM, on PATH, or downloaded by Playwright. */
export async function findChromium() {
  const named = process.env.CHROMIUM;
  if (named) return existsSync(named) ? named : (find(named) ?? fail(`CHROMIUM is set to ${named}, which was not found.`));
  const { chromium } = await import("playwright-core");
  return [...CHROMIUM_NAMES.map(find), chromium.executablePath()].find((path) => path && existsSync(path));
}

/** @param {string} name */
function installFromDebian(name) {
  if (process.getuid?.() !== 0 || !find("apt-get")) return;
  say(`Installing Debian's ${name}`);
  attempt("apt-get", ["update"]);
  attempt("apt-get", ["install", "--yes", "--no-install-recommends", name], { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

export async function ensureChromium() {
  if (await findChromium()) return;
  say("Downloading Playwright's Chromium");
  if (!attempt("playwright-core", ["install", "--no-shell", "chromium"], { timeout: 300_000 })) installFromDebian("chromium");
  if (!(await findChromium())) fail("The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
}

/** @returns {string | undefined} The browser named by FIREFOX, or on PATH. */
export const findFirefox = () => process.env.FIREFOX ?? ["firefox", "firefox-esr"].map(find).find(Boolean);

export function ensureFirefox() {
  if (!findFirefox()) installFromDebian("firefox-esr");
}
