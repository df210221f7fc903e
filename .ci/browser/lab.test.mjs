// The playground, by real clicks, drags, touches and keys.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { LAPTOP, PHONE, assertAccessible, inEachBrowser, serve } from "./browsers.mjs";

/** @import { KeyInput, Page } from "puppeteer-core" */
/** @import { TestContext } from "node:test" */
/** @import { Screen } from "./browsers.mjs" */
/** @typedef {[number, number]} Place */

const site = await serve();
const folder = mkdtempSync(path.join(tmpdir(), "playground-"));
after(async () => {
  rmSync(folder, { recursive: true });
  await site.stop();
});

/** @param {Page} page */
const settled = (page) =>
  page.waitForFunction(() => document.querySelector("#lab")?.ariaBusy === "false", { polling: 10 });

/** @type {(page: Page, id: string) => Promise<string>} */
const text = (page, id) =>
  settled(page).then(() => page.$eval(`#${id}`, (found) => found.textContent ?? ""));
/** @type {(page: Page, id: string) => Promise<number>} */
const number = async (page, id) => Number((await text(page, id)).replaceAll("−", "-"));
/** @type {(page: Page) => Promise<number>} */
const count = async (page) => parseInt(await text(page, "about-data"));
/** @type {(page: Page, id: string) => Promise<string>} */
const value = (page, id) =>
  page.$eval(`#${id}`, (found) => /** @type {HTMLInputElement} */ (found).value);
/** @type {(page: Page, selector: string) => Promise<unknown>} */
const click = (page, selector) => page.click(selector).then(() => settled(page));
/** @type {(page: Page) => Promise<(string | null)[]>} */
const ticks = (page) =>
  page.$$eval('#stage > text[text-anchor="middle"]', (all) => all.map((t) => t.textContent));

/** @type {(page: Page, id: string, ...keys: KeyInput[]) => Promise<void>} */
async function press(page, id, ...keys) {
  await page.$eval(`#${id}`, (found) => /** @type {HTMLElement} */ (found).focus());
  for (const key of keys) await page.keyboard.press(key);
}

/** @type {(page: Page, id: string, to: string) => Promise<void>} */
const set = (page, id, to) =>
  page.$eval(
    `#${id}`,
    (field, typed) =>
      void Object.assign(field, { value: typed }).dispatchEvent(
        new Event("input", { bubbles: true }),
      ),
    to,
  );

/**
 * The place on the screen that is this far across and down the plot.
 * @type {(page: Page, across: number, down: number) => Promise<Place>}
 */
async function spot(page, across, down) {
  const box = await (await page.$("#stage"))?.boundingBox();
  assert(box);
  return [Math.round(box.x + across * box.width), Math.round(box.y + down * box.height)];
}

/**
 * Whether a line or dot of this kind is painted at a place on the screen.
 * @type {(page: Page, kind: string, place: Place) => Promise<boolean>}
 */
async function painted(page, kind, place) {
  await settled(page);
  return page.$eval(
    `#stage path.${kind}`,
    (found, [x, y]) => {
      const line = /** @type {SVGPathElement} */ (found);
      return line.isPointInStroke(
        new DOMPoint(x, y).matrixTransform(line.getScreenCTM()?.inverse()),
      );
    },
    place,
  );
}

/** @type {(page: Page, from: Place, to: Place) => Promise<void>} */
async function swipe(page, from, to) {
  await page.touchscreen.touchStart(...from);
  await page.touchscreen.touchMove((from[0] + to[0]) / 2, (from[1] + to[1]) / 2);
  await page.touchscreen.touchMove(...to);
  await page.touchscreen.touchEnd();
}

/** @type {(page: Page, content: string) => Promise<void>} */
async function load(page, content) {
  const file = path.join(folder, "mine.csv");
  writeFileSync(file, content);
  await (await page.$("input#file"))?.uploadFile(file);
  await settled(page);
}

/** @type {(page: Page, x: string) => Promise<void>} */
async function choose(page, x) {
  await page.waitForSelector("#columns[open]");
  await page.select("#x-column", x);
  await page.click('#columns [value="load"]');
}

/** @type {(page: Page, id: string, part: string) => Promise<unknown>} */
const shows = (page, id, part) =>
  page.waitForFunction(
    (where, what) => document.getElementById(where)?.textContent?.includes(what),
    { polling: 10 },
    id,
    part,
  );

/** @type {(page: Page) => Promise<string>} */
const saved = (page) =>
  page.evaluate(() => {
    let address = "";
    HTMLAnchorElement.prototype.click = function () {
      address = this.href;
    };
    document.getElementById("save")?.click();
    return decodeURIComponent(address.replace("data:text/csv,", ""));
  });

inEachBrowser((visit) => {
  /** @type {(t: TestContext, query?: string, screen?: Screen) => Promise<Page>} */
  async function open(t, query = "", screen) {
    const page = await visit(t, `${site.origin}/playground${query}`, screen);
    await settled(page);
    return page;
  }

  test("the mouse adds, moves and removes points, and pans", async (t) => {
    const page = await open(t);
    const [a, b, c, moved] = await Promise.all([
      spot(page, 0.2, 0.7),
      spot(page, 0.5, 0.3),
      spot(page, 0.8, 0.6),
      spot(page, 0.45, 0.8),
    ]);
    for (const place of [a, b, c]) await page.mouse.click(...place);
    assert.match(await text(page, "notes"), /needs 4 distinct x.* Drew degree 2/);
    assert.match(await text(page, "held-out"), /too few are left above degree 1/);
    await press(page, "degree", "ArrowLeft");
    assert.equal(await text(page, "notes"), "");
    for (const place of [a, b, c]) assert(await painted(page, "fit", place));

    await page.mouse.move(...b);
    await page.mouse.down();
    await page.mouse.move(...moved, { steps: 3 });
    assert(await painted(page, "fit", moved), "it follows before the button is let go");
    await page.mouse.up();
    await click(page, "#undo");
    assert((await painted(page, "fit", b)) && !(await painted(page, "fit", moved)));

    await page.mouse.move(...moved);
    await page.mouse.down();
    await page.mouse.move(moved[0] + 40, moved[1] - 30, { steps: 3 });
    await page.mouse.up();
    await page.mouse.click(a[0] + 40, a[1] - 30);
    assert.equal(await count(page), 2);
    await click(page, "#clear");
    assert.deepEqual([await count(page), await text(page, "polynomial")], [0, ""]);
    await page.keyboard.down("Control");
    await press(page, "degree", "z", "z");
    assert.equal(await count(page), 3);
  });

  test("the keyboard edits points, and never one that is out of view", async (t) => {
    const page = await open(t);
    await press(page, "stage", "Enter", "ArrowRight", "ArrowRight", "Enter");
    assert.equal(await text(page, "polynomial"), "y = 0");
    await press(page, "stage", "p", "ArrowUp");
    assert.match(await text(page, "polynomial"), /^y = \d\.\d+ \* x$/);
    await press(page, "zoom-in", ...Array(9).fill("Enter"));
    await press(page, "stage", "p");
    // A refit draws the ring anew.
    await settled(page);
    const ring = await page.$eval("#stage path.mark", (it) => it.getBoundingClientRect().toJSON());
    const [left, right] = [await spot(page, 0, 0), await spot(page, 1, 1)];
    assert(ring && ring.x > left[0] && ring.x < right[0] && ring.y > left[1] && ring.y < right[1]);
    await press(page, "stage", "Delete");
    assert.deepEqual([await count(page), await text(page, "polynomial")], [1, "y = 0"]);
  });

  test("on a phone a finger taps, drags and scrolls, and a warning is by the plot", async (t) => {
    const page = await open(t, "?rate=1&epochs=50", PHONE);
    const [from, to] = [await spot(page, 0.4, 0.3), await spot(page, 0.8, 0.7)];
    await page.touchscreen.tap(...from);
    await swipe(page, from, to);
    assert.equal(await count(page), 1);
    assert.match(await text(page, "notes"), /Diverged/);
    const notes = await (await page.$("#notes"))?.boundingBox();
    assert(notes && notes.y + notes.height < PHONE.height);
    await page.touchscreen.tap(to[0] + 10, to[1]);
    assert.equal(await count(page), 0);
    await swipe(page, to, [to[0], to[1] - 120]);
    assert.equal(await count(page), 0);

    await page.goto(`${site.origin}/playground?data=co2&degree=25&ridge=0.1&lasso=0.1`);
    assert.equal(await count(page), 2225);
    assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.width);
    await assertAccessible(page);
  });

  test("an address sets it up, and a reload keeps what was changed since", async (t) => {
    const page = await open(t, "?data=few_points&degree=15&lasso=100&epochs=-1&colour=red");
    assert.equal(await text(page, "notes"), "Exactly zero: 15 of 15 weights.");
    assert.match(await text(page, "address-problem"), /epochs=-1, colour=red$/);
    await press(page, "degree", "ArrowLeft");
    await page.select("#penalty", "ridge");
    await click(page, "#resample");
    const before = await text(page, "polynomial");
    await page.reload();
    assert.equal(await text(page, "polynomial"), before);
    assert.deepEqual([await value(page, "degree"), await value(page, "penalty")], ["14", "ridge"]);

    await page.goto(`${site.origin}/playground?data=narrow_range&degree=15&solver=normal`);
    assert.match(await text(page, "notes"), /broken down/);
    await click(page, "#undo");
    assert.equal(await count(page), 18);
  });

  test("Undo brings one's own points back after any number of links and reloads", async (t) => {
    const page = await open(t);
    for (const across of [0.2, 0.5, 0.8]) await page.mouse.click(...(await spot(page, across, 0.4)));
    const mine = await saved(page);
    for (const data of ["data_a", "data_b"]) {
      await page.goto(`${site.origin}/playground?data=${data}`);
      await settled(page);
    }
    await page.reload();
    for (let i = 0; i < 2; i++) await click(page, "#undo");
    assert.equal(await saved(page), mine);
    await page.reload();
    await click(page, "#redo");
    assert.equal(await count(page), 150);

    // With a history that is far too large for the tab's storage.
    const rows = Array.from({ length: 4900 }, (_, i) => `${Math.sin(i)},${Math.cos(3 * i)}`);
    await load(page, `x,y\n${rows.join("\n")}\n`);
    await shows(page, "about-data", "4900");
    await press(page, "stage", ...Array(40).fill(["n", "Delete"]).flat());
    await page.goto(`${site.origin}/playground?data=few_points`);
    await settled(page);
    await page.reload();
    await click(page, "#undo");
    assert.equal(await count(page), 4860);
    for (let i = 0; i < 20 && (await count(page)) > 3; i++) await click(page, "#undo");
    assert.equal(await saved(page), mine);
  });

  test("only a click on the chart of errors sets the degree", async (t) => {
    const page = await open(t, "?data=data_a");
    const chart = await (await page.$("#errors"))?.boundingBox();
    assert(chart);
    const [x, y] = [chart.x + chart.width - 20, chart.y + 50];
    await page.mouse.click(x, y, { button: "middle" });
    await page.mouse.move(x, chart.y - 30);
    await page.mouse.down();
    await page.mouse.move(x, y);
    await page.mouse.up();
    assert.equal(await value(page, "degree"), "3");
    await page.mouse.click(x, y);
    assert.equal(await value(page, "degree"), "25");
  });

  test("a long formula leaves warnings and residuals in view, and hidden points are counted", async (t) => {
    const page = await open(t, "?data=co2&degree=25&solver=normal");
    assert.match(await text(page, "notes"), /broken down/);
    const chart = await (await page.$("#residuals"))?.boundingBox();
    assert(chart && chart.y + chart.height <= LAPTOP.height);
    await load(page, "x,y\n0,0\n5,5\n10,10\n");
    await shows(page, "about-data", "3 points");
    assert.doesNotMatch(await text(page, "stage"), /outside/);
    await click(page, "#zoom-in");
    for (const id of ["stage", "residuals"]) assert.match(await text(page, id), /2 of 3 points are outside/);
  });

  test("a file that it saved loads again as the same points, without a question", async (t) => {
    const page = await open(t);
    for (const file of [
      "x;y\n980;-1,2550\n1,2550;12\n",
      'größe;"a;b, c"\n2020;2021\n2022;1e-9\n',
      "day,share\n2024-01-01T06:30:00.250,5%\n2024-02-01,12.1250%\n",
      "x,y\n1,250\n",
    ]) {
      await click(page, "[value=few_points]");
      await load(page, file);
      await shows(page, "about-data", "mine.csv");
      const first = await saved(page);
      await click(page, "#clear");
      await load(page, first);
      await shows(page, "about-data", "mine.csv");
      assert.deepEqual([await saved(page), await page.$("#columns[open]")], [first, null]);
    }
  });

  test("the dialog offers columns of numbers, and its keys leave the plot alone", async (t) => {
    const page = await open(t, "?data=few_points");
    await load(page, "name,a,b,note\nAnn,1,2,hi\nBo,2,5,no\n");
    await page.waitForSelector("#columns[open]");
    assert.deepEqual([await value(page, "x-column"), await value(page, "y-column")], ["1", "2"]);
    await page.keyboard.down("Control");
    for (const id of ["x-column", "na"]) await press(page, id, "z");
    assert.equal(await count(page), 18);
  });

  test("a number that is zero or wrong never leaves old results standing", async (t) => {
    const page = await open(t, "?data=data_a&ridge=0");
    await press(page, "noise", "Home");
    assert.equal(await text(page, "polynomial"), "y = 4 - 0.7 * x + 1.2 * x^2 - 0.5 * x^3");
    await set(page, "lambda", "-1");
    assert.match(await text(page, "notes"), /λ has to be/);
    assert.equal(await text(page, "mse"), "–");
    await page.select("#solver", "descent");
    await press(page, "rate", "ArrowUp");
    assert.equal(await value(page, "rate"), "0.002");
    await set(page, "epochs", "1.5");
    assert.match(await text(page, "notes"), /whole number/);
    await assertAccessible(page);
  });

  test("descent steps, plays, and calls divergence divergence", async (t) => {
    const page = await open(t, "?data=data_a&solver=descent");
    await press(page, "noise", "Home");
    assert.equal(await number(page, "mse"), 63.55);
    await click(page, "#step");
    assert((await number(page, "mse")) < 63);
    await set(page, "epochs", "2499");
    assert.equal(await number(page, "mse"), 0.08645);

    await click(page, "#restart");
    await set(page, "degree", "15");
    await set(page, "rate", "0.0005");
    await page.click("#play");
    await shows(page, "notes", "Diverged: the loss overflowed at epoch 21");
    assert.equal(await text(page, "play"), "Play");
    await click(page, "#scaled");
    assert.equal(await text(page, "notes"), "");
  });

  test("files come in by a choice of columns, go out named, and their text stays text", async (t) => {
    const page = await open(t, "?degree=1");
    await load(page, "x,y\n1,<b>2</b>\n");
    await shows(page, "data-problem", 'mine.csv: row 2, column "y": "<b>2</b>" is not');

    await load(page, "Title\r\nx;=<i>t,</i>;y\r\na;0;0,5\r\nb;1;2,5\r\nc;2;?\r\n");
    await choose(page, "1");
    await shows(page, "about-data", "Left out 1 row");
    assert.equal(await text(page, "polynomial"), "y = 0.5 + 2 * (=<i>t,</i>)");
    assert.equal(await saved(page), `"'=<i>t,</i>",y\n0,0.5\n1,2.5\n`);

    await load(page, "day\tsales\n2024-01-01\t980\n2024-01-11\t1.250\n");
    await shows(page, "file-problem", "could be 1.25 or 1250");
    await page.select("#decimal", "comma");
    await choose(page, "0");
    await shows(page, "polynomial", "+ 27 * ");
    assert((await ticks(page)).includes("2024-01-05"));
    assert.equal(await saved(page), "day,sales\n2024-01-01,980\n2024-01-11,1250\n");

    await load(page, "t,v\n1700000000000,1\n1700000000010,2\n");
    await shows(page, "polynomial", "v = 1.5 + 0.5 * ((t - 1700000000005) / 5)");
    const labels = await ticks(page);
    assert(labels.length > 2 && new Set(labels).size === labels.length);
  });

  test("a slow reply never overwrites what came after it", async (t) => {
    const page = await open(t, "?data=data_a");
    /**
     * Holds back the request that `first` makes while `meanwhile` runs.
     * @type {(first: () => Promise<void>, meanwhile: () => Promise<void>) => Promise<void>}
     */
    const delayed = async (first, meanwhile) => {
      await page.evaluate(() => {
        const send = window.fetch;
        window.fetch = async (...request) => {
          window.fetch = send;
          await new Promise((resolve) => addEventListener("release", resolve));
          return send(...request);
        };
      });
      await first();
      await meanwhile();
      await page.evaluate(() => dispatchEvent(new Event("release")));
    };
    await delayed(
      () => set(page, "degree", "9"),
      () => set(page, "degree", "1"),
    );
    assert.equal(await text(page, "fit-key"), "degree 1");
    await delayed(
      () => page.click('[value="data_b"]'),
      () => page.click("#clear"),
    );
    assert.equal(await count(page), 0);
  });
});
