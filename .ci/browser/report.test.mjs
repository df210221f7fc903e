// The learner's report, in a copy of the course with a wrong answer to lesson 01.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, root, visit } from "./chromium.mjs";

const course = mkdtempSync(path.join(tmpdir(), "my course "));
for (const name of ["Cargo.toml", "Cargo.lock", "crates", "docs", "exercises"]) {
  cpSync(path.join(root, name), path.join(course, name), { recursive: true });
}
// This builds the libraries in the real course, which the copy then shares.
execFileSync("cargo", ["xtask", "check", "1", "--solutions"], { cwd: root, stdio: "ignore" });
const target = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const xtask = path.join(target, "debug", "xtask");
const options = { cwd: course, env: { ...process.env, CARGO_TARGET_DIR: target } };

const answer = path.join(course, "exercises/01_generate_data.rs");
const right = readFileSync(path.join(root, "solutions/01_generate_data.rs"), "utf8");
writeFileSync(answer, right.replace("iter()", "iter().rev()"));
const printed = execFileSync(xtask, ["report", "--no-open"], options).toString();
const url = pathToFileURL(printed.trim()).href;
const lesson = '[id="01_generate_data"]';

const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(course, { recursive: true });
});

test("a wrong plot stands beside its target, on the same axes, under its diagnosis", async (t) => {
  const page = await visit(t, browser, url, { offline: true });
  assert.match(await page.locator(`${lesson} .mistake`).innerText(), /look reversed/);
  const plots = await page.locator(`${lesson} .pair`).first().locator("svg").all();
  const [yours, aim] = await Promise.all(plots.map((plot) => plot.boundingBox()));
  assert(yours && aim && yours.y === aim.y && yours.x + yours.width <= aim.x);
  const [yourTicks, aimTicks] = await Promise.all(
    plots.map(async (plot) => (await plot.locator("text").allTextContents()).slice(0, 10)),
  );
  assert.deepEqual(yourTicks, aimTicks);
  const power = await page.locator(`${lesson} math msup`).first().boundingBox();
  assert(power && power.width > 0);
});

test("it is dark when asked, and fits a narrow screen with every lesson open", async (t) => {
  const viewport = { width: 360, height: 700 };
  const page = await visit(t, browser, url, { colorScheme: "dark", viewport });
  const { paper, width } = await page.evaluate(() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
    const { backgroundColor } = getComputedStyle(document.body);
    return { paper: backgroundColor, width: document.documentElement.scrollWidth };
  });
  assert.equal(paper, "rgb(20, 24, 29)");
  assert.equal(width, viewport.width);
});

test("left open during watch, it follows a save and keeps its place", async (t) => {
  const page = await visit(t, browser, url);
  await page.locator('[id="text-03_linear_vs_cubic"] summary').click();
  const watch = spawn(xtask, ["watch"], { ...options, stdio: "ignore" });
  const ended = new Promise((resolve) => watch.on("exit", resolve));
  t.after(() => watch.kill() && ended);
  writeFileSync(answer, right);
  await page.locator(`${lesson} h2 .badge.passed`).waitFor({ timeout: 120_000 });
  await page.waitForFunction(() => scrollY > 0);
  assert.equal(await page.locator('[id="text-03_linear_vs_cubic"]').getAttribute("open"), "");
});
