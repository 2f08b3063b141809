import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ensureChromium, ensureFirefox } from "./lib/browsers.js";
import { buildPackage, buildSite } from "./lib/products.js";
import { root, run, say } from "./lib/shell.js";
import { ensureBuildTools } from "./lib/tools.js";

ensureBuildTools();
await ensureChromium();
ensureFirefox();
say("Testing the crate");
run("cargo", ["test", "--locked", "--features", "app"]);
buildSite();
buildPackage();
say("Testing the JavaScript API and the site");
const files = ["api", "browser"].flatMap((folder) => readdirSync(join(root, "tests", folder)).map((file) => join("tests", folder, file)));
run(process.execPath, ["--test", "--test-concurrency=1", "--test-reporter=spec", ...files]);
