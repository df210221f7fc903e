// Reloads the report when it is written again. A page opened from a file may not fetch anything,
// but it may load a script, so the report's version is kept in a script beside it.
"use strict";

(() => {
  const { version, versionFile } = document.currentScript?.dataset ?? {};
  const key = `polylings:${location.pathname}`;
  const folds = [...document.querySelectorAll("details")].filter((fold) => fold.id);

  /** @type {{open: string[], scroll: number} | null} */
  const before = JSON.parse(sessionStorage.getItem(key) ?? "null");
  sessionStorage.removeItem(key);
  if (before) {
    for (const fold of folds) fold.open = before.open.includes(fold.id);
    addEventListener("load", () => scrollTo(0, before.scroll));
  }

  addEventListener("report-version", (event) => {
    if (event instanceof CustomEvent && event.detail !== version) {
      const open = folds.filter((fold) => fold.open).map((fold) => fold.id);
      sessionStorage.setItem(key, JSON.stringify({ open, scroll: scrollY }));
      location.reload();
    }
  });

  /** @returns {void} */
  function look() {
    const script = document.createElement("script");
    script.src = `${versionFile}?${Date.now()}`;
    script.onload = () => {
      script.remove();
      setTimeout(look, 400);
    };
    document.head.append(script);
  }
  if (location.protocol === "file:") look();
})();
