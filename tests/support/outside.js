// Real data that lives beside the checkout, and not in it.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";

const folder = join(root, "..", "shared");

/** Options for a test that needs the data. */
export const needsOutsideData = { skip: !existsSync(folder) && "../shared is absent" };

/** @param {string} path */
export const outside = (path) => join(folder, path);

/** @param {string} name */
export const reference = (name) => JSON.parse(readFileSync(outside(`reference/${name}.json`), "utf8"));

export const airQualityFiles = () =>
  readdirSync(outside("data/air-quality")).filter((file) => file.endsWith(".csv")).map((file) => outside(`data/air-quality/${file}`));
