// Run from the course's folder, as `npm run lint` does: the patterns start there.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["crates/programs/*/assets/**/*.js"], languageOptions: { globals: globals.browser } },
  // Tests also hold functions that run in the page.
  {
    files: [".ci/**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
