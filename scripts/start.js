import { join } from "node:path";
import { buildSite } from "./lib/products.js";
import { serve } from "./lib/server.js";
import { root, say } from "./lib/shell.js";
import { ensureBuildTools } from "./lib/tools.js";

ensureBuildTools();
buildSite();
const site = join(root, "dist");
const { url } = await serve(site, { port: Number(process.env.PORT ?? 8080) }).catch(() => serve(site));
say(`terrace is at ${url} (Ctrl+C stops it)`);
