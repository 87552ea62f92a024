import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["templates/js/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, docsbuild: "readonly", searchIndex: "readonly" },
    },
    // The scripts that declare the two shared names would otherwise count as redeclaring them.
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
