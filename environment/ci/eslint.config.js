import js from "@eslint/js";
import globals from "globals";

const shared = ["docsbuild", "searchWords", "searchIndex", "searchRanking", "searchLanding", "livePairs", "livePage", "livePlace", "livePanel"];

export default [
  js.configs.recommended,
  {
    files: ["templates/js/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.browser, ...Object.fromEntries(shared.map((name) => [name, "readonly"])) },
    },
    // The scripts that declare the shared names would otherwise count as redeclaring them.
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
  { files: ["benches/**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["environment/vscode/*.js"], languageOptions: { sourceType: "commonjs" } },
];
