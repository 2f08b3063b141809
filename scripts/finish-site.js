// Trunk runs this on the built files, just before they replace dist/.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitPage } from "./lib/split.js";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
/** @param {string} file */
const read = (file) => readFileSync(join(site, file));
/** @param {string} file @param {(text: string) => string} change */
const rewrite = (file, change) => writeFileSync(join(site, file), change(read(file).toString()));

splitPage(site, process.env.TRUNK_PROFILE === "release");
const files = readdirSync(site).sort();

// All the code moves into a folder that is named by the whole build, so no cache can pair parts of two builds.
const build = `build-${files.reduce((hash, file) => hash.update(read(file)), createHash("sha256")).digest("hex").slice(0, 16)}`;
const isCode = (/** @type {string} */ file) => /\.(js|wasm)$/.test(file) && file !== "service-worker.js";
mkdirSync(join(site, build));
for (const file of files.filter(isCode)) renameSync(join(site, file), join(site, build, file));

rewrite("index.html", (html) => html.replaceAll("BUILD_FOLDER", build));

const kept = files.filter((file) => !["index.html", "service-worker.js"].includes(file)).map((file) => (isCode(file) ? `${build}/${file}` : file));
rewrite("service-worker.js", (script) => script.replace("BUILD_NAME", build).replace('"BUILD_FILES"', JSON.stringify(JSON.stringify(kept))));
