// Summaries and tables for the benchmarks.

/** @param {number[]} values @param {number} level */
export function quantile(values, level) {
  return values.toSorted((a, b) => a - b)[Math.round(level * (values.length - 1))];
}

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** @param {number[]} values */
export const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));

/**
 * The shortest of several runs, in milliseconds. Quick work is repeated more.
 * @param {() => unknown} work
 */
export function fastest(work, budget = 400) {
  let [best, spent] = [Infinity, 0];
  for (let runs = 0; runs < 2 || spent < budget; runs++) {
    const start = performance.now();
    work();
    const taken = performance.now() - start;
    [best, spent] = [Math.min(best, taken), spent + taken];
    if (taken > 10 * budget) break;
  }
  return best;
}

/**
 * Prints rows as a Markdown table, numbers to three digits.
 * @param {Record<string, string | number>[]} rows
 */
export function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  /** @param {string | number | undefined} cell */
  const text = (cell) => (typeof cell === "number" ? Number(cell.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 }) : (cell ?? ""));
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => text(row[column])))];
  console.log(`\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
