import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["web/{figures,report,results,dashboard/explore,dashboard/collect}/**"],
    languageOptions: { globals: { d3: "readonly", Plot: "readonly" } },
  },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  {
    files: [
      "tests/browser/**",
      "tests/bench/map.bench.js",
      "tests/bench/everything/{labs,views.part}.js",
      "tests/support/{browser,clips}.js",
    ],
    languageOptions: { globals: globals.browser },
  },
];
