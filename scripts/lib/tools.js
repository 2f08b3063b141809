// Installs what a build needs, given rustup and Node. Programs go into .tools, not onto the machine.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, fail, find, output, root, run, say, toolsFolder } from "./shell.js";

export const WASM = "wasm32-unknown-unknown";
const TRUNK = "0.21.14";
const SPLITTER = "0.2.4";

export function ensureNodePackages() {
  const installed = join(root, "node_modules", ".package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs) return;
  say("Installing the npm packages");
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]);
}

export function ensureRust() {
  if (!find("cargo")) fail("Rust is missing. Install it with rustup: https://rustup.rs");
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM]).trim())) {
    say("Adding Rust's WebAssembly target");
    run("rustup", ["target", "add", WASM]);
  }
  run("cargo", ["fetch", "--locked"]);
}

/**
 * Tries each route that this machine offers, fastest first, until `program` reports `version`.
 * @param {string} program
 * @param {string} version
 * @param {{ needs: string, how: string, args: string[] }[]} routes
 * @param {() => boolean} [isReady] For a program that cannot say its version.
 */
function ensureProgram(program, version, routes, isReady = () => output(program, ["--version"]).split(/\s+/).includes(version)) {
  for (const { needs, how, args } of routes) {
    if (isReady()) return;
    if (!find(needs)) continue;
    say(`Installing ${program} ${version} ${how}`);
    attempt(needs, args, { env: { ...process.env, CARGO_PROFILE_DEV_DEBUG: "false" } });
  }
  if (!isReady()) fail(`Could not install ${program} ${version}.`);
}

/**
 * @param {string} crate
 * @param {string} version
 * @param {string[]} buildFlags
 */
function cargoRoutes(crate, version, buildFlags) {
  const what = [`${crate}@${version}`, "--root", toolsFolder, "--locked", "--force"];
  return [
    { needs: "cargo-binstall", how: "from its makers' release", args: [...what, "--no-confirm", "--strategies", "crate-meta-data"] },
    { needs: "cargo", how: "from source, which takes a few minutes once", args: ["install", ...what, "--debug", ...buildFlags] },
  ];
}

export function ensureBuildTools() {
  ensureRust();
  ensureNodePackages();
  const fromConda = ["micromamba", "mamba", "conda"].map((needs) => ({
    needs,
    how: "from conda-forge",
    args: ["create", "--yes", "--quiet", "--prefix", join(toolsFolder, "conda"), "--override-channels", "-c", "conda-forge", `trunk=${TRUNK}`],
  }));
  ensureProgram("trunk", TRUNK, [...fromConda, ...cargoRoutes("trunk", TRUNK, ["--no-default-features"])]);

  // The program and the library must be of one version.
  const locked = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, "Cargo.lock"), "utf8"));
  const version = locked?.[1] ?? fail("Cargo.lock does not list wasm-bindgen.");
  ensureProgram("wasm-bindgen", version, cargoRoutes("wasm-bindgen-cli", version, ["--bin", "wasm-bindgen"]));

  const hasSplitter = () => output("cargo", ["install", "--list", "--root", toolsFolder]).includes(`wasm_split_cli_support v${SPLITTER}:`);
  const fromSource = cargoRoutes("wasm_split_cli_support", SPLITTER, ["--features", "build-binary"]).slice(-1);
  ensureProgram("wasm-split-cli", SPLITTER, fromSource, hasSplitter);
}
