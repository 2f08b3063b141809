// Trunk runs this on the built files, just before they replace dist/.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
/** @param {string} file */
const read = (file) => readFileSync(join(site, file));
/** @param {string} file @param {(text: string) => string} change */
const rewrite = (file, change) => writeFileSync(join(site, file), change(read(file).toString()));
const files = readdirSync(site).sort();

// Trunk names the page's files by their content, but not the workers'. Moving those into a folder that
// is named by the whole build means that no cache can pair a page with another build's worker.
const build = `build-${files.reduce((hash, file) => hash.update(read(file)), createHash("sha256")).digest("hex").slice(0, 16)}`;
const isUnnamed = (/** @type {string} */ file) => /^(page|worker|fitter|analyst|importer)[._]/.test(file);
mkdirSync(join(site, build));
for (const file of files.filter(isUnnamed)) renameSync(join(site, file), join(site, build, file));

rewrite("index.html", (html) => {
  const inline = [...html.matchAll(/<script type="module"[^>]*>(.*?)<\/script>/gs)];
  const hashes = inline.map(([, script]) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return html.replaceAll("BUILD_FOLDER", build).replace("SCRIPT_HASHES", hashes.join(" "));
});

const kept = files.filter((file) => !["index.html", "service-worker.js"].includes(file)).map((file) => (isUnnamed(file) ? `${build}/${file}` : file));
rewrite("service-worker.js", (script) => script.replace("BUILD_NAME", build).replace('"BUILD_FILES"', JSON.stringify(JSON.stringify(kept))));
