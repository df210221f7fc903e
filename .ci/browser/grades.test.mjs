// The instructor's class page and a student's feedback, for the example class.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, assertAccessible, inEachBrowser, root } from "./browsers.mjs";

const folder = mkdtempSync(path.join(tmpdir(), "grades-"));
/** @param {string} file */
const address = (file) => pathToFileURL(path.join(folder, file)).href;

before(() => {
  const command = ["xtask", "grade", "docs/example-class", "--out", folder, "--lessons", "1-3"];
  execFileSync("cargo", command, { cwd: root, stdio: "pipe" });
});
after(() => rmSync(folder, { recursive: true }));

inEachBrowser((visit) => {
  test("the table sorts by number, and filters", async (t) => {
    const page = await visit(t, address("class.html"));
    const students = () =>
      page.$$eval("#students tbody tr:not([hidden]) a", (all) => all.map((a) => a.textContent));
    await page.click("th.total button");
    const sorted = await students();
    assert.deepEqual([sorted[0], sorted[3]], ["hard-coded", "all-right"]);
    await page.click("th.total button");
    assert.equal((await students())[0], "all-right");
    await page.type("#filter", "COMPILE error");
    assert.deepEqual(await students(), ["untidy"]);
  });

  test("Back returns to the filtered and sorted table", async (t) => {
    const page = await visit(t, address("class.html"));
    await page.click("th.total button");
    await page.type("#filter", "wrong");
    const students = () =>
      page.$$eval("#students tbody tr:not([hidden]) a", (all) => all.map((a) => a.textContent));
    const shown = await students();
    assert.deepEqual(shown, ["hard-coded", "classic-mistakes", "untidy"]);
    // A page with this listener is loaded anew on Back, which is when the filter could be lost.
    await page.evaluate(() => addEventListener("unload", () => {}));
    await page.click("#students tr:not([hidden]) a");
    await page.waitForSelector(".points");
    await page.evaluate(() => setTimeout(() => history.back(), 100));
    await page.waitForSelector("#shown:not(:empty)");
    assert.deepEqual(await students(), shown);
  });

  test("both pages fit a phone", async (t) => {
    for (const file of ["class.html", "feedback/classic-mistakes.html", "feedback/untidy.html"]) {
      const page = await visit(t, address(file), PHONE);
      await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= PHONE.width, `${file} is ${width} px wide`);
      await assertAccessible(page);
    }
  });
});
