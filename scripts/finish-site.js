// Trunk runs this on the built files, just before they replace dist/.
//
// Trunk names the page's files by their content, but not the workers'. Moving those into a folder
// that is named by theirs means that no cache can pair a page with another build's worker.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const workerFiles = readdirSync(site).filter((file) => /^(worker|fitter|analyst|importer)[._]/.test(file)).sort();
const hash = createHash("sha256");
for (const file of workerFiles) hash.update(readFileSync(join(site, file)));

const folder = `workers-${hash.digest("hex").slice(0, 16)}`;
mkdirSync(join(site, folder));
for (const file of workerFiles) renameSync(join(site, file), join(site, folder, file));
const page = join(site, "index.html");
writeFileSync(page, readFileSync(page, "utf8").replaceAll("WORKERS_FOLDER", folder));
