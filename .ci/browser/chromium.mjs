// What the browser tests share.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** The course's folder. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/**
 * Starts the Chromium that is on the path. Close it when done.
 * @returns {Promise<Browser>}
 */
export function launch() {
  const executablePath = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find(existsSync);
  assert(executablePath, "the browser tests need `chromium` on the path");
  const args = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}

/**
 * Opens `url` for one test. The test fails if the page throws, or asks another site for anything.
 * @param {import("node:test").TestContext} test
 * @param {Browser} browser
 * @param {string} url
 * @param {BrowserContextOptions} [options]
 * @returns {Promise<Page>}
 */
export async function visit(test, browser, url, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && origin !== new URL(url).origin) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}
