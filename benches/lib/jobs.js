// Inputs and modules for the benchmarks.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/shell.js";
import { scratchFolder } from "../../tests/support/scratch.js";
import { seeded } from "./random.js";

/** New on every run, so that nothing can be tuned to the inputs. */
export const random = seeded(Date.now());

let modules = 0;

/** The package with a memory of its own, as WebAssembly memory only grows. */
export async function freshModule() {
  /** @type {typeof import("../../pkg/terrace.js")} */
  const api = await import(`${pathToFileURL(join(root, "pkg", "terrace.js"))}?${modules++}`);
  const { memory } = api.initSync({ module: readFileSync(join(root, "pkg", "terrace_bg.wasm")) });
  return { api, bytesUsed: () => memory.buffer.byteLength };
}

/**
 * Random levels, with `changes` at random places.
 * @param {number} length
 * @param {number} changes
 */
export function steps(length, changes) {
  const starts = new Set(Array.from({ length: changes }, () => Math.floor(random.uniform() * length)));
  let level = 0;
  return Float64Array.from({ length }, (_, i) => (level = starts.has(i) ? 2 * random.normal() : level));
}

/**
 * A target, and sources twice as dense of which every other one matches it.
 * @param {number} bins
 * @param {number} count
 */
export function transferJob(bins, count, changes = Math.ceil(Math.sqrt(bins))) {
  const truth = steps(bins, changes);
  /** @param {Float64Array} levels @param {number} perBin */
  const observe = (levels, perBin) => Float64Array.from({ length: perBin * bins }, (_, i) => levels[Math.floor(i / perBin)] + random.normal());
  return { target: observe(truth, 1), sources: Array.from({ length: count }, (_, k) => observe(k % 2 ? steps(bins, changes) : truth, 2)) };
}

const folder = scratchFolder();

/**
 * Writes a file that lasts as long as this run, and gives its path.
 * @param {string} name
 * @param {string | NodeJS.ArrayBufferView} contents
 */
export function scratchFile(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** JSON, with typed arrays as plain ones. @param {unknown} value */
export const asJson = (value) => JSON.stringify(value, (_, part) => (part instanceof Float64Array ? [...part] : part));
