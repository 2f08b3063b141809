// Runs the named benchmarks, or all of them: `npm run bench -- page`.

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ensureChromium } from "./lib/browsers.js";
import { buildPackage, buildSite } from "./lib/products.js";
import { fail, root, run, say } from "./lib/shell.js";
import { ensureBuildTools } from "./lib/tools.js";

const known = readdirSync(join(root, "benches")).filter((file) => file.endsWith(".js")).map((file) => basename(file, ".js"));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
for (const name of wanted) if (!known.includes(name)) fail(`There is no benchmark "${name}". Choose from: ${known.join(", ")}.`);

ensureBuildTools();
await ensureChromium();
buildSite();
buildPackage();
for (const name of wanted) {
  say(`Benchmark: ${name}`);
  run(process.execPath, ["--expose-gc", join("benches", `${name}.js`)]);
}
