import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "./site.js";

let site;
before(async () => (site = await launch()));
after(() => site.close());

/** A test of one visit, which also fails if the page throws or asks anything of another host. */
export function browserTest(name, steps, { skip, address, ...options } = {}) {
  test(name, { skip }, async () => {
    const visit = await site.visit(options, address);
    try {
      await steps(visit, site);
      assert.deepEqual(visit.errors, []);
      assert.deepEqual(visit.requests.filter((url) => /^https?:/.test(url) && !url.startsWith(site.url)), []);
    } finally {
      await visit.page.context().close();
    }
  });
}

/** Monthly rows from January 2024, under a header. */
export function monthly(name, values, firstYear = 2024) {
  const row = (value, i) => `${new Date(Date.UTC(firstYear, i)).toISOString().slice(0, 10)},${value}`;
  return [`date,${name}`, ...values.map(row)].join("\n");
}

export const ONE_STEP = [0.1, -0.2, 0.2, 0, -0.1, 0.1, -0.1, 5.1, 4.8, 5.2, 5.0, 4.9];
