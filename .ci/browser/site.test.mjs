// The lessons' pages and the report, in a copy of the course whose answers the tests edit.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { HALF, LAPTOP, PHONE, assertAccessible, assertFits, inEachBrowser, root, serve } from "./browsers.mjs";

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
/** @type {(source: string, lesson?: string) => void} */
const save = (source, lesson = LESSON) =>
  writeFileSync(path.join(course, `exercises/${lesson}.rs`), source);
/** @param {string} lesson */
const solution = (lesson) => readFileSync(path.join(root, `solutions/${lesson}.rs`), "utf8");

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

const QUESTIONS = path.join(course, ".questions.json");
const ids = readdirSync(path.join(course, "crates/lessons")).filter((name) => /^\d/.test(name));

inEachBrowser((visit) => {
  // The plots wait for the prediction, which most of these tests are not about.
  beforeEach(() => {
    const skipped = ids.map((id) => [id, { skipped: true }]);
    writeFileSync(QUESTIONS, JSON.stringify(Object.fromEntries(skipped)));
  });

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
    await sees(page, "#verdict .advice", "brackets do not pair up");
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

    const field = "#sliders [type=number]";
    await page.type(field, "e-");
    await page.waitForSelector(`${field}:invalid`);
    await page.click("#sliders button");
    assert.equal(await page.$(`${field}:invalid`), null);
  });

  test("a new error comes into view, and a save without one leaves the panel where it is", async (t) => {
    save(right);
    const page = await visit(t, url, { ...LAPTOP, height: 420 });
    const scrollDown = () => page.$eval("#sheet", (sheet) => sheet.scrollTo(0, 300));
    await drawn(page);
    await scrollDown();
    save(right.replace("Noisy observations", "Mine"));
    await sees(page, "#plots", "Mine");
    assert((await page.$eval("#sheet", (sheet) => sheet.scrollTop)) > 200);

    save(`${right.replace("fn main()", "fn draw()")} fn main() { draw().unwrap(); panic!() }`);
    await sees(page, "#plots", "did not reach its end");
    const [reason, sliders] = [await box(page, "#plots > p"), await box(page, "#sliders")];
    assert(reason.y >= sliders.y + sliders.height);

    await scrollDown();
    save(wrong);
    await sees(page, "#verdict .suspect", "(y - ");
    assert.equal(await page.$eval("#sheet", (sheet) => sheet.scrollTop), 0);
  });

  test("the untouched lesson 25 and a straight line in lesson 26 show all their points", async (t) => {
    /** @type {(page: Page, name: string) => Promise<number>} */
    const dots = (page, name) =>
      sees(page, "#plots", name).then(() =>
        page.$$eval(
          "#plots figure",
          (all, caption) =>
            all
              .find((figure) => figure.textContent?.includes(caption))
              ?.querySelectorAll('circle:not([fill="#FAD66E"])').length ?? 0,
          name,
        ),
      );
    const page = await visit(t, `${site.origin}/lessons/25`);
    // Each series has one more dot, in the legend.
    assert.equal(await dots(page, "25_misses"), 301 + 16);
    const last = "26_your_own_model";
    const line = "if true { return Surface::fit(&training.x, &training.y, 1)?.predict(x); }";
    save(solution(last).replace("// Step: any method at all", line), last);
    await page.goto(`${site.origin}/lessons/26`);
    assert.equal(await dots(page, "26_residuals"), 121);
    await sees(page, "#plots", "(2 of 5 cut off)");
  });

  test("the results wait until the prediction is made or skipped, and the diagnosis does not", async (t) => {
    /** @type {(page: Page) => Promise<boolean[]>} */
    const visible = (page) =>
      Promise.all(
        ["#verdict .steps", "#skip", "#sliders", "#plots svg", "#plots pre"].map((selector) =>
          page.$eval(selector, (it) => it.checkVisibility()),
        ),
      );
    for (const way of [".question .wrong summary", ".target > summary", "#skip"]) {
      rmSync(QUESTIONS);
      const page = await visit(t, `${site.origin}/lessons/25`);
      await drawn(page);
      assert.deepEqual(await visible(page), [true, true, false, false, false]);
      if (way === "#skip") await assertAccessible(page);
      const stored = page.waitForResponse((reply) => /(skip|choose)$/.test(reply.url()));
      await click(page, way);
      assert(await isOpen(page, ".target"));
      await click(page, ".target > summary");
      assert.deepEqual(await visible(page), [true, false, true, true, true]);
      await stored;
      await page.reload();
      await drawn(page);
      assert.deepEqual(await visible(page), [true, false, true, true, true]);
    }

    save(right.replace("Role::Data, x, y", "Role::Data, y, x"));
    const page = await visit(t, url);
    await sees(page, "#plots", "Step plot");
    const shown = await page.$$eval("#plots figcaption", (all) =>
      all.filter((it) => it.checkVisibility()).map((it) => it.textContent?.slice(0, 9)),
    );
    assert.deepEqual(shown, ["Step plot"]);
  });

  test("a prediction unfolds the target, is remembered, and comes again if missed", async (t) => {
    rmSync(QUESTIONS);
    const page = await visit(t, url);
    assert(!(await isOpen(page, ".target")));
    await click(page, ".question .wrong summary");
    assert(await isOpen(page, ".target"));
    await sees(page, "#list", "Try 1 missed question again");
    await page.reload();
    assert((await isOpen(page, ".target")) && (await isOpen(page, ".question .wrong")));

    save(solution("04_overfitting_sweep"), "04_overfitting_sweep");
    await page.goto(`${site.origin}/lessons/4`);
    await sees(page, "#status", "Next: Try 1 missed question again");
    await click(page, ".question .wrong summary");
    for (const place of ["#status", "#onward", "#list"]) await sees(page, place, "Try 2 missed");
    await Promise.all([page.waitForNavigation(), click(page, "#onward a")]);
    await page.waitForSelector("#list .again");
    for (const choice of await page.$$(".question .right summary")) await choice.press("Enter");
    await page.waitForSelector("#list .again", { hidden: true });
    await sees(page, "#onward", "Next: 05");
    await assertAccessible(page);
    await page.goBack();
    for (const place of ["#status", "#onward"]) await sees(page, place, "Next: 05");
  });

  test("every page fits a phone, a window beside an editor, and a laptop", async (t) => {
    save(wrong);
    const lessons = readdirSync(path.join(course, "exercises")).filter((name) => /^\d.*\.md$/.test(name));
    assert.equal(lessons.length, ids.length);
    const report = execFileSync(program, ["report", "--no-open"], options).toString().trim();
    for (const screen of [PHONE, HALF, LAPTOP]) {
      const page = await visit(t, url, screen);
      await click(page, ".question .wrong summary");
      for (const name of lessons) {
        await page.goto(`${site.origin}/lessons/${parseInt(name)}`);
        await page.waitForSelector('#work[aria-busy="false"]', { timeout: 60_000 });
        if (screen === PHONE) await page.tap("#unfold");
        await assertFits(page);
      }
      for (const address of ["lessons", "docs/candle", "docs/ending", "review/1", "playground/?data=co2&degree=25", "nowhere"]) {
        await page.goto(`${site.origin}/${address}`);
        await page.waitForSelector('[aria-busy="true"]', { hidden: true });
        await assertFits(page);
      }
      await assertAccessible(page);
      await page.goto(pathToFileURL(report).href);
      await assertFits(page);
    }
  });

  test("big brackets stand level", async (t) => {
    const page = await visit(t, `${site.origin}/lessons/19`);
    const middles = await page.$$eval("mo[minsize]", (brackets) =>
      brackets.map((it) => it.getBoundingClientRect()).map(({ top, bottom }) => (top + bottom) / 2),
    );
    assert(middles.length >= 2 && Math.abs(middles[0] - middles[1]) < 1, String(middles));
  });

  test("on a phone, the plots can be read, and a finger drags a slider", async (t) => {
    save(right);
    const page = await visit(t, url, PHONE);
    const usual = await plots(page);
    await page.tap("#unfold");
    const { x, y, width, height } = await box(page, "#slider-0");
    const finger = await page.touchscreen.touchStart(x + 0.5 * width, y + height / 2);
    await finger.move(x + 0.7 * width, y + height / 2);
    await finger.move(x + 0.9 * width, y + height / 2);
    await finger.end();
    await page.waitForFunction(() => Object.values(sessionStorage).some((moved) => moved !== "[]"));
    assert.notEqual(await plots(page), usual);
    await assertAccessible(page);

    const report = execFileSync(program, ["report", "--no-open"], options).toString().trim();
    for (const address of [url, pathToFileURL(report).href]) {
      await page.goto(address);
      const found = await page.evaluate(() => {
        for (const fold of document.querySelectorAll("details")) fold.open = true;
        const shown = [...document.querySelectorAll("svg")].filter((it) => it.getBoundingClientRect().width > 0);
        const sizes = shown.flatMap((svg) => {
          const scale = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;
          return [...svg.querySelectorAll("text")].map((it) => scale * parseFloat(getComputedStyle(it).fontSize));
        });
        return {
          smallest: sizes.reduce((a, b) => Math.min(a, b)),
          dark: matchMedia("(prefers-color-scheme: dark)").matches,
          inverted: getComputedStyle(shown[0]).filter.includes("invert"),
        };
      });
      assert.equal(found.inverted, found.dark);
      assert(found.smallest >= 10, `text of ${found.smallest} px`);
    }
  });
});
