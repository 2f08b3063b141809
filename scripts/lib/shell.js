import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const toolsFolder = join(root, ".tools");

const isWindows = process.platform === "win32";
const ownFolders = [join(toolsFolder, "bin"), join(toolsFolder, "conda", "bin"), join(root, "node_modules", ".bin")];
process.env.PATH = [...ownFolders, process.env.PATH].join(delimiter);

/** @param {string} message */
export function say(message) {
  console.log(`\n▸ ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n✗ ${message}`);
  process.exit(1);
}

/**
 * @param {string} name
 * @returns {string | undefined} The program's full path, if it is on PATH.
 */
export function find(name) {
  const names = isWindows ? [`${name}.exe`, `${name}.cmd`] : [name];
  const candidates = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((file) => join(folder, file)));
  return candidates.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} options
 */
function spawn(command, args, options) {
  // Node starts a .cmd file, such as npm's, only through a shell.
  return spawnSync(command, args, { cwd: root, shell: find(command)?.endsWith(".cmd") ?? false, ...options });
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {boolean} Whether it succeeded.
 */
export function attempt(command, args, options) {
  return spawn(command, args, { stdio: "inherit", ...options }).status === 0;
}

/**
 * Runs a command, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  if (!attempt(command, args, options)) fail(`Failed: ${command} ${args.join(" ")}`);
}

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {string} What it printed, or nothing if it could not run.
 */
export function output(command, args) {
  return spawn(command, args, { encoding: "utf8", maxBuffer: Infinity }).stdout?.toString() ?? "";
}
