// The lessons' pages and the report, in a copy of the course whose answers the tests edit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, assertAccessible, inEachBrowser, root, serve } from "./browsers.mjs";

/** @import { Page } from "puppeteer-core" */

const course = mkdtempSync(path.join(tmpdir(), "my course "));
for (const name of ["Cargo.toml", "Cargo.lock", "crates", "docs", "exercises"]) {
  cpSync(path.join(root, name), path.join(course, name), { recursive: true });
}
// These build the site and the libraries in the real course, which the copy then shares.
execFileSync("cargo", ["build", "--quiet", "--package", "site"], { cwd: root });
execFileSync("cargo", ["xtask", "check", "1", "--solutions"], { cwd: root, stdio: "ignore" });
const target = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const program = path.join(target, "debug", "polylings-site");
// A busy machine must not cut the search for a suspect line short.
const env = { ...process.env, CARGO_TARGET_DIR: target, POLYLINGS_SEARCH_SECONDS: "60" };
const options = { cwd: course, env };

const LESSON = "01_generate_data";
const right = readFileSync(path.join(root, `solutions/${LESSON}.rs`), "utf8");
const wrong = right.replace("(y + ", "(y - ");
/** @param {string} source */
const save = (source) => writeFileSync(path.join(course, `exercises/${LESSON}.rs`), source);

let site = await serve([program, "play"], options);
const url = `${site.origin}/lessons/${LESSON}`;
after(async () => {
  await site.stop();
  rmSync(course, { recursive: true });
});

/** @type {(page: Page, selector: string, text: string) => Promise<unknown>} */
const sees = (page, selector, text) =>
  page.waitForFunction(
    (where, what) => document.querySelector(where)?.textContent?.includes(what),
    { timeout: 60_000 },
    selector,
    text,
  );
/** @type {(page: Page) => Promise<unknown>} */
const drawn = (page) =>
  page.waitForSelector('#experiment[aria-busy="false"]:not(.outdated) #plots svg');
/** @type {(page: Page, selector: string) => Promise<boolean>} */
const isOpen = (page, selector) => page.$eval(selector, (fold) => fold.hasAttribute("open"));
/** @type {(page: Page) => Promise<string>} */
const plots = (page) => drawn(page).then(() => page.$eval("#plots", (box) => box.outerHTML));

/** @type {(page: Page, selector: string) => Promise<{x: number, y: number, width: number, height: number}>} */
const box = (page, selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());

/** @type {(page: Page, selector: string) => Promise<void>} Clear of the bars that stay in view. */
async function click(page, selector) {
  await page.$eval(selector, (it) => it.scrollIntoView({ block: "center" }));
  await page.click(selector);
}

inEachBrowser((visit) => {
  test("a save brings the verdict, and moves no text and closes no fold", async (t) => {
    rmSync(path.join(course, "target/polylings/hints"), { recursive: true, force: true });
    save(wrong);
    const page = await visit(t, url);
    await sees(page, "#status", "true_curve");
    await sees(page, "#plots", "the target, where yours differs");
    await sees(page, "#verdict .suspect", "(y - ");
    await page.click("#hint");
    await sees(page, "#hints", "1 of");
    assert(await (await page.$("#hints li"))?.isIntersectingViewport());
    await click(page, "#verdict summary");
    const chosen = await isOpen(page, "#verdict details");
    await click(page, "main li summary");
    await assertAccessible(page);
    const place = await box(page, "main li summary");

    save("fn broken(");
    await sees(page, "#status", "compile error");
    save(`${wrong}\n`);
    await sees(page, "#verdict .suspect", "(y - ");
    assert.equal(await isOpen(page, "#verdict details"), chosen);
    save(right);
    await sees(page, "#list", "1 of");
    assert.deepEqual(await box(page, "main li summary"), place);
    assert(await isOpen(page, "main li details"));
    assert.equal(page.url(), url);
  });

  test("a slider redraws the plots, runs only its latest place, and outlasts a restart", async (t) => {
    save(right);
    const page = await visit(t, url);
    const usual = await plots(page);
    const { runs, taken } = await page.evaluate(async () => {
      const slider = /** @type {HTMLInputElement} */ (document.getElementById("slider-0"));
      const busy = /** @type {Element} */ (document.getElementById("experiment"));
      /** @param {number[]} places */
      const move = async (...places) => {
        const start = performance.now();
        for (const place of places) {
          slider.valueAsNumber = place;
          slider.dispatchEvent(new Event("input"));
        }
        do await new Promise(requestAnimationFrame);
        while (busy.ariaBusy === "true");
        return performance.now() - start;
      };
      performance.clearResourceTimings();
      await move(1, 2, 3, 4, 5, 6);
      const requests = performance.getEntriesByType("resource");
      return { runs: requests.filter(({ name }) => name.endsWith("/run")).length, taken: await move(7) };
    });
    t.diagnostic(`from a move to the next frame: ${taken.toFixed(0)} ms`);
    assert.equal(runs, 2);
    const moved = await plots(page);
    assert.notEqual(moved, usual);

    await site.stop();
    await sees(page, "#notice", "The site has stopped");
    site = await serve([program, "play"], options);
    await page.waitForSelector("#notice:empty");
    await sees(page, "#status", "passed");
    assert.equal(await plots(page), moved);
    await page.click("#sliders button");
    assert.equal(await plots(page), usual);
  });

  test("a prediction unfolds the target, is remembered, and comes again if missed", async (t) => {
    rmSync(path.join(course, ".questions.json"), { force: true });
    const page = await visit(t, url);
    assert(!(await isOpen(page, ".target")));
    await click(page, ".question .wrong summary");
    assert(await isOpen(page, ".target"));
    await sees(page, "#list", "Try 1 missed question again");
    await page.reload();
    assert((await isOpen(page, ".target")) && (await isOpen(page, ".question .wrong")));

    await page.goto(`${site.origin}/lessons/4`);
    await page.waitForSelector("#review a");
    await Promise.all([page.waitForNavigation(), click(page, "#review a")]);
    await page.waitForSelector("#list .again");
    await page.focus(".question .right summary");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#list .again", { hidden: true });
    await assertAccessible(page);
  });

  test("big brackets stand level", async (t) => {
    const page = await visit(t, `${site.origin}/lessons/19`);
    const middles = await page.$$eval("mo[minsize]", (brackets) =>
      brackets.map((it) => it.getBoundingClientRect()).map(({ top, bottom }) => (top + bottom) / 2),
    );
    assert(middles.length >= 2 && Math.abs(middles[0] - middles[1]) < 1, String(middles));
  });

  test("on a phone, all fits and can be read, and a finger drags a slider", async (t) => {
    save(right);
    const page = await visit(t, url, PHONE);
    const usual = await plots(page);
    await page.tap("#unfold");
    const { x, y, width, height } = await box(page, "#slider-0");
    const finger = await page.touchscreen.touchStart(x + 0.5 * width, y + height / 2);
    await finger.move(x + 0.7 * width, y + height / 2);
    await finger.move(x + 0.9 * width, y + height / 2);
    await finger.end();
    await page.waitForSelector("#sliders button:enabled");
    assert.notEqual(await plots(page), usual);
    await assertAccessible(page);

    const report = execFileSync(program, ["report", "--no-open"], options).toString().trim();
    for (const address of [url, pathToFileURL(report).href]) {
      await page.goto(address);
      const found = await page.evaluate(() => {
        for (const fold of document.querySelectorAll("details")) fold.open = true;
        const { scrollWidth, clientWidth } = document.documentElement;
        const cut = [...document.querySelectorAll("table")].filter((it) => it.scrollWidth > it.clientWidth + 1);
        const shown = [...document.querySelectorAll("svg")].filter((it) => it.getBoundingClientRect().width > 0);
        const sizes = shown.flatMap((svg) => {
          const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
          return [...svg.querySelectorAll("text")].map((it) => scale * parseFloat(getComputedStyle(it).fontSize));
        });
        return {
          overflow: scrollWidth - clientWidth,
          cut: cut.map((table) => table.textContent?.slice(0, 80)),
          smallest: sizes.reduce((a, b) => Math.min(a, b)),
          dark: matchMedia("(prefers-color-scheme: dark)").matches,
          inverted: getComputedStyle(shown[0]).filter.includes("invert"),
        };
      });
      assert.deepEqual([found.overflow, found.cut, found.inverted], [0, [], found.dark]);
      assert(found.smallest >= 10, `text of ${found.smallest} px`);
    }
  });
});
