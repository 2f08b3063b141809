// Builds the site into dist/ and the npm package into pkg/.

import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, root, run, say } from "./shell.js";
import { WASM } from "./tools.js";

export function buildSite() {
  say("Building the site into dist/");
  // Trunk reads NO_COLOR as "true" or "false", and stops at the usual "1".
  run("trunk", ["build", "--release"], { env: { ...process.env, NO_COLOR: process.env.NO_COLOR && "true" } });
}

export function buildPackage() {
  say("Building the JavaScript package into pkg/");
  const metadata = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const { name, version, description, license } = metadata.packages[0];
  const folder = join(root, "pkg");
  const wasm = join(folder, `${name}_bg.wasm`);

  run("cargo", ["rustc", "--lib", "--crate-type", "cdylib", "--release", "--locked", "--target", WASM, "--features", "js-api"]);
  rmSync(folder, { recursive: true, force: true });
  run("wasm-bindgen", ["--target", "web", "--omit-default-module-path", "--out-dir", folder, join(metadata.target_directory, WASM, "release", `${name}.wasm`)]);
  run("wasm-opt", ["-O3", "--one-caller-inline-max-function-size=20", wasm, "-o", wasm]);

  writeFileSync(join(folder, "module.js"), `export default "${readFileSync(wasm, "base64")}";\n`);
  cpSync(join(root, "scripts", "package"), folder, { recursive: true });
  for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join(root, file), join(folder, file));
  copyFileSync(join(root, "docs", "api.md"), join(folder, "README.md"));
  writeFileSync(join(folder, "index.d.ts"), `export * from "./${name}.js";\n`);
  const entry = { types: "./index.d.ts", default: "./index.js" };
  const files = ["**/*.js", "index.d.ts", `${name}.d.ts`, "LICENSE-*"];
  const manifest = { name, version, description, license, type: "module", main: entry.default, types: entry.types, exports: { ".": entry }, files };
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}
