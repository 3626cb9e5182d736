// Run from the repository root, so that it covers the examples too.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "**/node_modules/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
