// Splits the page's binary at the functions of src/app/parts.rs, which Trunk cannot do.

import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, output, run } from "./shell.js";
import { WASM } from "./tools.js";

/**
 * Replaces the page's files in `site` with those of its first module, under the same names, and adds the other modules.
 * @param {string} site
 * @param {boolean} isRelease
 */
export function splitPage(site, isRelease) {
  const target = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;
  const name = basename(readdirSync(site).find((file) => /^app-.*\.js$/.test(file)) ?? fail("Trunk built no page."), ".js");
  const pieces = join(target, "split");
  rmSync(pieces, { recursive: true, force: true });
  run("wasm-split-cli", [join(target, WASM, isRelease ? "page" : "debug", "app.wasm"), pieces, "--out-name", name]);
  const first = `${name}.wasm`;
  run("wasm-bindgen", ["--target", "web", "--no-typescript", "--keep-lld-exports", "--no-demangle", "--out-dir", site, join(pieces, first)]);
  const others = readdirSync(pieces).filter((file) => file !== first);
  for (const file of others) copyFileSync(join(pieces, file), join(site, file));
  if (!isRelease) return;
  for (const file of [`${name}_bg.wasm`, ...others.filter((file) => file.endsWith(".wasm"))].map((file) => join(site, file))) {
    run("wasm-opt", ["-Oz", "--strip-debug", "--strip-producers", file, "-o", file]);
  }
}
