import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools", "dist", "pkg", "target"] },
  js.configs.recommended,
  {
    // Tests and benchmarks run in Node and hand functions to the page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
