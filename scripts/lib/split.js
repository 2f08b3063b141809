// Splits the page's binary at the functions of src/app/parts.rs, which Trunk cannot do.

import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { attempt, output, run } from "./shell.js";
import { WASM } from "./tools.js";

/**
 * Replaces the page that Trunk put in `site` with its modules.
 * @param {string} site
 * @param {boolean} isRelease
 */
export function splitPage(site, isRelease) {
  const target = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"])).target_directory;
  for (const file of readdirSync(site).filter((file) => file.startsWith("app-"))) rmSync(join(site, file));
  const pieces = join(target, "split");
  rmSync(pieces, { recursive: true, force: true });
  run("wasm-split-cli", [join(target, WASM, isRelease ? "page" : "debug", "app.wasm"), pieces, "--out-name", "app"]);
  run("wasm-bindgen", ["--target", "web", "--no-typescript", "--keep-lld-exports", "--no-demangle", "--out-dir", site, join(pieces, "app.wasm")]);
  const others = readdirSync(pieces).filter((file) => file !== "app.wasm");
  for (const file of others) copyFileSync(join(pieces, file), join(site, file));
  if (!isRelease) return;
  for (const file of ["app_bg.wasm", ...others.filter((file) => file.endsWith(".wasm"))].map((file) => join(site, file))) {
    // In order of name, the copies of a generic function lie together, and compress better.
    const args = ["-Oz", "--reorder-functions-by-name", "--strip-producers", file, "-o", file];
    // It warns of each module's label names, which it drops. So it is heard only if it fails.
    if (!attempt("wasm-opt", args, { stdio: "ignore" })) run("wasm-opt", args);
  }
}
