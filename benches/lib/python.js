// The peers are Python packages. They live in an environment of their own, under .tools.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { attempt, fail, find, output, root, run, say, toolsFolder } from "../../scripts/lib/shell.js";

const environment = join(toolsFolder, "python");
const python = join(environment, process.platform === "win32" ? "Scripts" : "bin", "python");

/** @param {string[]} packages */
export function ensurePeers(packages) {
  if (!existsSync(python)) run(find("python3") ?? find("python") ?? fail("The peers need Python 3."), ["-m", "venv", environment]);
  if (attempt(python, ["-m", "pip", "install", "--quiet", "--no-index", ...packages], { stdio: "ignore" })) return;
  say(`Installing ${packages.join(", ")}`);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...packages]);
}

/**
 * Runs one of the scripts in benches/peers on one thread, and gives the JSON that it prints.
 * @param {string} script
 * @param {string[]} args
 */
export function askPeer(script, args) {
  for (const name of ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"]) process.env[name] = "1";
  return JSON.parse(output(python, [join(root, "benches", "peers", script), ...args]) || fail(`${script} failed.`));
}
