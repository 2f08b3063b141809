import { buildPackage, buildSite } from "./lib/products.js";
import { ensureBuildTools } from "./lib/tools.js";

ensureBuildTools();
buildSite();
buildPackage();
