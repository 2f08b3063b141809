import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildPackage } from "./lib/products.js";
import { output, root, run, say } from "./lib/shell.js";
import { WASM, ensureBuildTools } from "./lib/tools.js";

ensureBuildTools();
if (!output("cargo", ["fmt", "--version"]) || !output("cargo", ["clippy", "--version"])) {
  say("Adding rustfmt and clippy");
  run("rustup", ["component", "add", "rustfmt", "clippy"]);
}
say("Checking the Rust");
run("cargo", ["fmt", "--check"]);
for (const flags of [[], ["--all-features"], ["--all-features", "--target", WASM]]) {
  run("cargo", ["clippy", "--locked", "--all-targets", ...flags, "--", "--deny", "warnings"]);
}
// The scripts that use the package are checked against its generated types.
if (!existsSync(join(root, "pkg", "index.d.ts"))) buildPackage();
say("Checking the JavaScript");
run("eslint", ["--max-warnings", "0", "."]);
for (const project of [".", "assets"]) run("tsc", ["--project", project]);
