// Files for the page's benchmarks to upload.

import { random, scratchFile, transferJob } from "./jobs.js";

/** @param {string} name @param {Float64Array[]} columns */
export function csv(name, columns, heading = (/** @type {number} */ k) => name + k) {
  const rows = Array.from(columns[0], (_, i) => columns.map((column) => column[i].toFixed(2)).join());
  return scratchFile(`${name}.csv`, [columns.map((_, k) => heading(k)).join(), ...rows].join("\n"));
}

/** A target, and a file of sources twice as dense. @param {number} bins @param {number} count */
export function transferFiles(bins, count) {
  const { target, sources } = transferJob(bins, count);
  return [csv("target", [target]), ...(count ? [csv("source", sources)] : [])];
}

/** A response, and predictors in groups of ten, of which the first dozen matter. @param {number} rows @param {number} width */
export function designFile(rows, width) {
  const columns = Array.from({ length: width }, () => Float64Array.from({ length: rows }, () => random.normal()));
  const response = Float64Array.from({ length: rows }, (_, i) => columns.slice(0, 12).reduce((sum, column) => sum + column[i], random.normal()));
  return [csv("design", [response, ...columns], (k) => (k ? `g${Math.ceil(k / 10)}_${k}` : "y"))];
}
