// What the browser tests share: Chromium and Firefox, the site, and a check of accessibility.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import puppeteer from "puppeteer-core";

/** @import { Browser, Page } from "puppeteer-core" */
/** @import { TestContext } from "node:test" */

/** The course's folder. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * @typedef {object} Screen
 * @property {number} width
 * @property {number} height
 * @property {boolean} [hasTouch]
 */

/** @type {Screen} */
export const LAPTOP = { width: 1280, height: 800 };
/** @type {Screen} Use `page.touchscreen` and `page.tap` with it. */
export const PHONE = { width: 390, height: 800, hasTouch: true };
/** @type {Screen} A window beside an editor. */
export const HALF = { width: 800, height: 800 };

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const paths = folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  return paths.find(existsSync) ?? assert.fail(`the browser tests need \`${names[0]}\``);
}

/**
 * Chromium is light and Firefox is dark, so that tests which run in both cover both.
 * @param {string} name
 * @returns {Promise<Browser>}
 */
export function launch(name) {
  if (name === "firefox") {
    return puppeteer.launch({
      browser: "firefox",
      executablePath: onPath("firefox-esr", "firefox"),
      extraPrefsFirefox: {
        "layout.css.prefers-color-scheme.content-override": 0,
        "dom.w3c_touch_events.enabled": 1,
      },
    });
  }
  return puppeteer.launch({
    executablePath: onPath("chromium", "chromium-browser"),
    // Chromium's own sandbox does not start as root, which CI is.
    args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--disable-component-update"],
  });
}

/**
 * Opens `url` for one test, which fails if the page throws or asks another site for anything.
 * @callback Visit
 * @param {TestContext} test
 * @param {string} url
 * @param {Screen} [screen]
 * @returns {Promise<Page>}
 */

/**
 * Declares `tests` once for each browser. `BROWSERS=firefox` runs only that one.
 * @param {(visit: Visit, name: string) => void} tests
 */
export function inEachBrowser(tests) {
  for (const name of (process.env.BROWSERS ?? "chromium,firefox").split(",")) {
    describe(name, () => {
      /** @type {Browser} */
      let browser;
      before(async () => void (browser = await launch(name)));
      after(() => browser.close());
      tests((test, url, screen = LAPTOP) => visit(browser, test, url, screen), name);
    });
  }
}

/** @type {(browser: Browser, test: TestContext, url: string, screen: Screen) => Promise<Page>} */
async function visit(browser, test, url, screen) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  /** @type {unknown[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && origin !== new URL(url).origin) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport(screen);
  await page.goto(url);
  return page;
}

/**
 * Starts the site, by `cargo xtask play` unless `command` is another way.
 * @param {string[]} [command]
 * @param {import("node:child_process").SpawnOptions} [options]
 * @returns {Promise<{origin: string, stop: () => Promise<unknown>}>}
 */
export async function serve(command = ["cargo", "xtask", "play"], options = { cwd: root }) {
  const [program, ...args] = [...command, "--no-open"];
  const server = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  for await (const line of createInterface(/** @type {NodeJS.ReadableStream} */ (server.stdout))) {
    const address = line.match(/http:\S+/);
    if (address) return { origin: new URL(address[0]).origin, stop: () => (server.kill(), ended) };
  }
  assert.fail("the site did not start");
}

/**
 * Opens every fold. Fails if the page is then wider than its window, if a formula or a table is cut
 * off, or if a line breaks inside a word of a table. Program output may scroll, behind a shadow.
 * @param {Page} page
 */
export async function assertFits(page) {
  const faults = await page.evaluate(() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    const found = [];
    for (const box of document.querySelectorAll("html, body *:not(svg *, math *, input, select, #announcer)")) {
      const { overflowX, backgroundImage } = getComputedStyle(box);
      const clips = overflowX !== "visible" || box.matches("html");
      const mayScroll = box.matches("pre") && backgroundImage.includes("gradient");
      if (clips && !mayScroll && box.scrollWidth > box.clientWidth + 1) {
        found.push(`cut off: ${box.tagName} ${box.textContent?.slice(0, 60)}`);
      }
    }
    for (const cell of document.querySelectorAll("th, td")) {
      const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        for (const word of (texts.currentNode.textContent ?? "").matchAll(/\w+/g)) {
          const range = new Range();
          range.setStart(texts.currentNode, word.index);
          range.setEnd(texts.currentNode, word.index + word[0].length);
          const lines = new Set([...range.getClientRects()].filter((it) => it.width).map((it) => it.top));
          if (lines.size > 1) found.push(`broken: ${word[0]}`);
        }
      }
    }
    return found;
  });
  assert.deepEqual(faults, [], `${page.url()} at ${page.viewport()?.width} px: ${faults.join("; ")}`);
}

/**
 * Fails on anything that axe finds in the page as it is now.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  await page.evaluate(`${axe.source}; null`);
  const faults = await page.evaluate(`axe.run({ resultTypes: ["violations"] }).then((results) =>
    results.violations.map(({ id, nodes }) => id + ": " + nodes[0].html.slice(0, 200)))`);
  assert.deepEqual(faults, []);
}
