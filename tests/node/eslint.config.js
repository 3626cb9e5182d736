// Run from the repository root, so that it covers the examples too.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "**/node_modules/", "**/vendor/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["src/report/page/*.js", "tests/node/report_*.js"],
    languageOptions: { globals: { ...globals.browser, dagre: "readonly" } },
  },
];
