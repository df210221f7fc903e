// The playground, by real clicks, drags, touches and keys.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { launch, root, visit } from "./chromium.mjs";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

const server = spawn("cargo", ["xtask", "play", "--no-open"], {
  cwd: root,
  stdio: ["ignore", "pipe", "inherit"],
});
const [announcement] = await once(createInterface(server.stdout), "line");
const url = announcement.split(" ").at(-1);
const browser = await launch();
after(async () => {
  server.kill();
  await browser.close();
});

/** @param {Page} page */
const settled = (page) => page.waitForSelector('#lab[aria-busy="false"]');

/**
 * @param {TestContext} t
 * @param {BrowserContextOptions} [options]
 */
async function open(t, options) {
  const page = await visit(t, browser, url, { viewport: { width: 1280, height: 800 }, ...options });
  await settled(page);
  return page;
}

/** @type {(page: Page, id: string) => Promise<string>} */
const text = (page, id) => settled(page).then(() => page.locator(`#${id}`).innerText());
/** @type {(page: Page, id: string) => Promise<number>} */
const number = async (page, id) => Number((await text(page, id)).replaceAll("−", "-"));
/** @type {(page: Page) => Promise<number>} */
const count = async (page) => parseInt(await text(page, "about-data"));

/** @type {(page: Page, name: string) => Promise<unknown>} */
const press = (page, name) =>
  page
    .getByRole("button", { name, exact: true })
    .click()
    .then(() => settled(page));

/**
 * The place on the screen that is this far across and down the plot.
 * @type {(page: Page, across: number, down: number) => Promise<[number, number]>}
 */
async function spot(page, across, down) {
  const box = await page.locator("#stage").boundingBox();
  assert(box);
  return [Math.round(box.x + across * box.width), Math.round(box.y + down * box.height)];
}

/**
 * Whether a line or dot of this kind is painted at a place on the screen.
 * @type {(page: Page, kind: string, place: [number, number]) => Promise<boolean>}
 */
async function painted(page, kind, place) {
  await settled(page);
  return page.evaluate(
    ({ selector, place: [x, y] }) => {
      const path = /** @type {SVGPathElement} */ (document.querySelector(selector));
      return path.isPointInStroke(
        new DOMPoint(x, y).matrixTransform(path.getScreenCTM()?.inverse()),
      );
    },
    { selector: `#stage path.${kind}`, place },
  );
}

/** @type {(page: Page, name: string, content: string) => Promise<void>} */
async function load(page, name, content) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Load CSV")]);
  await chooser.setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
}

test("a reload keeps the points", async (t) => {
  const page = await open(t);
  const places = [await spot(page, 0.2, 0.7), await spot(page, 0.6, 0.3)];
  for (const place of places) await page.mouse.click(...place);
  await page.reload();
  assert.equal(await count(page), 2);
  for (const place of places) assert(await painted(page, "fit", place));
});

test("clicks add and remove points, a drag moves one, and the curve follows", async (t) => {
  const page = await open(t);
  const [a, b, c, moved] = await Promise.all([
    spot(page, 0.2, 0.7),
    spot(page, 0.5, 0.3),
    spot(page, 0.8, 0.6),
    spot(page, 0.45, 0.8),
  ]);
  for (const place of [a, b, c]) await page.mouse.click(...place);
  assert.match(await text(page, "notes"), /needs 4 distinct x.* Drew degree 2/);
  await page.locator("#degree").press("ArrowLeft");
  assert.equal(await text(page, "notes"), "");
  assert((await number(page, "sse")) < 1e-20);
  for (const place of [a, b, c]) assert(await painted(page, "fit", place));

  await page.mouse.move(...b);
  await page.mouse.down();
  await page.mouse.move(...moved, { steps: 5 });
  assert(await painted(page, "fit", moved), "it follows before the button is let go");
  await page.mouse.up();
  await press(page, "Undo");
  assert((await painted(page, "fit", b)) && !(await painted(page, "points", moved)));

  await page.mouse.click(...a);
  assert.equal(await count(page), 2);
  await press(page, "Clear");
  assert.deepEqual([await count(page), await text(page, "polynomial")], [0, ""]);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  assert.equal(await count(page), 3);
  await press(page, "Redo");
  assert.equal(await count(page), 2);
});

test("the keyboard alone adds, moves and removes points", async (t) => {
  const page = await open(t);
  while (!(await page.locator("#stage:focus").count())) await page.keyboard.press("Tab");
  for (const key of ["Enter", "ArrowRight", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.match(await text(page, "polynomial"), /^y = 0$/);
  for (const key of ["p", "ArrowUp"]) await page.keyboard.press(key);
  assert.match(await text(page, "polynomial"), / \+ 1\.\d+ x$/);
  await page.keyboard.press("Delete");
  assert.deepEqual([await count(page), await text(page, "polynomial")], [1, "y = 0"]);
});

test("a finger taps and drags, on a narrow dark screen", async (t) => {
  const viewport = { width: 360, height: 700 };
  const page = await open(t, { hasTouch: true, colorScheme: "dark", viewport });
  const [from, to] = [await spot(page, 0.4, 0.3), await spot(page, 0.7, 0.7)];
  await page.touchscreen.tap(...from);
  const input = await page.context().newCDPSession(page);
  for (const [type, [x, y]] of /** @type {const} */ ([
    ["touchStart", from],
    ["touchMove", to],
  ])) {
    await input.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert((await painted(page, "points", to)) && (await count(page)) === 1);
  await page.touchscreen.tap(to[0] + 10, to[1]);
  assert.equal(await count(page), 0);

  await press(page, "Data A");
  await page.locator("#solver").selectOption("descent");
  await page.locator("#degree").press("End");
  await settled(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
});

test("presets give the lessons' data, with more or less noise", async (t) => {
  const page = await open(t);
  for (const [name, points] of Object.entries({
    "CO₂": 2225,
    "Narrow range": 50,
    "Few points": 18,
    "Data B": 120,
    "Data A": 150,
  })) {
    await press(page, name);
    assert.equal(await count(page), points);
  }
  const first = await number(page, "mse");
  await press(page, "Resample");
  assert.notEqual(await number(page, "mse"), first);
  await page.locator("#noise").press("Home");
  assert.equal(await text(page, "polynomial"), "y = 4 − 0.7 x + 1.2 x2 − 0.5 x3");
});

test("penalties shrink, and the normal equations break", async (t) => {
  const page = await open(t);
  await press(page, "Few points");
  await page.locator("#degree").fill("15");
  const [train, held] = [await number(page, "mse"), await number(page, "held-out")];
  for (const penalty of ["ridge", "elastic", "lasso"]) {
    await page.locator("#penalty").selectOption(penalty);
    assert((await number(page, "mse")) > train && (await number(page, "held-out")) < held);
  }
  await page.locator("#lambda-slider").press("End");
  assert.equal(await text(page, "notes"), "Exactly zero: 15 of 15 weights.");

  await press(page, "Narrow range");
  await page.locator("#solver").selectOption("normal");
  assert.match(await text(page, "notes"), /broken down/);
});

test("descent steps, plays, and calls divergence divergence", async (t) => {
  const page = await open(t);
  await press(page, "Data A");
  await page.locator("#noise").press("Home");
  await page.locator("#solver").selectOption("descent");
  assert.equal(await number(page, "mse"), 63.55);
  await press(page, "Step");
  assert((await number(page, "mse")) < 63);
  await page.locator("#epochs").fill("2499");
  assert.equal(await number(page, "mse"), 0.08645);

  await press(page, "Restart");
  await page.locator("#degree").fill("15");
  await page.locator("#rate").fill("0.0005");
  await press(page, "Play");
  await page.getByText("Diverged: the loss overflowed at epoch 21").waitFor();
  assert.equal(await text(page, "play"), "Play");
  await page.locator("#scaled").check();
  assert.equal(await text(page, "notes"), "");
});

test("points go out to CSV and come back, and a file's text stays text", async (t) => {
  const page = await open(t);
  await press(page, "Few points");
  const polynomial = await text(page, "polynomial");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save CSV")]);
  await press(page, "Clear");
  await load(page, "points.csv", readFileSync(await download.path(), "utf8"));
  assert.equal(await text(page, "polynomial"), polynomial);

  await load(page, "bad.csv", "x,y\n1,<b>2</b>\n");
  assert.match(await text(page, "data-problem"), /bad.csv: row 2, column "y": "<b>2<\/b>" is not/);
  assert.equal(await count(page), 18);

  await load(page, "wide.csv", "Title\r\nid;<i>t</i>;h\r\na;0;0,5\r\nb;1;2,5\r\nc;2;NA\r\n");
  await page.locator("#x-column").selectOption("<i>t</i>");
  await press(page, "Load");
  await page.getByText("Left out 1 row").waitFor();
  assert.equal(await text(page, "polynomial"), "y = 0.5 + 2 x");
});

test("a slow reply never overwrites what came after it", async (t) => {
  const page = await open(t);
  /**
   * Holds back the next reply from `path` while `meanwhile` runs.
   * @type {(path: string, first: () => Promise<void>, meanwhile: () => Promise<void>) => Promise<void>}
   */
  const delayed = async (path, first, meanwhile) => {
    /** @type {Promise<import("playwright-core").Route>} */
    const held = new Promise((resolve) => page.route(url + path, resolve, { times: 1 }));
    await first();
    const route = await held;
    await meanwhile();
    await route.continue();
  };
  await press(page, "Data A");
  const degree = page.locator("#degree");
  await delayed(
    "fit",
    () => degree.fill("9"),
    () => degree.fill("1"),
  );
  assert.equal(await text(page, "fit-key"), "degree 1");

  await delayed(
    "preset",
    () => page.getByText("Data B").click(),
    () => page.locator("#clear").click(),
  );
  assert.equal(await count(page), 0);
});
