// Clicks and keys through a page in Chromium. CHESSTOOL and CHROMIUM are the paths of the two programs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const GAMES = `[White "Side <img src=x onerror=alert(1)> A"]

1. e4 {[%clk 0:03:00]} e5 (1... c5 {Sharper. </script> [%cal Gg1f3]} 2. c3 (2. Nf3 d6) d5) 2. Nf3 {[#]} *

[White "Réti"]

1. d4 *
`;

/**
 * @param {string[]} args
 * @param {string} input
 */
const chesstool = (args, input = "") => execFileSync(process.env.CHESSTOOL ?? "chesstool", args, { input, encoding: "utf8" });

/** @param {string} moves */
const fenAfter = (moves) => chesstool(["convert", "--to", "csv", "--fields", "fen"], `[Event "?"] ${moves} *`).split("\n")[1];

const folder = mkdtempSync(join(tmpdir(), "chesstool-"));
const file = join(folder, "page.html");
chesstool(["convert", "-o", file], GAMES);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {import("playwright-core").BrowserContextOptions} options */
async function open(options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(pathToFileURL(file).href);
  /** @param {string} moves */
  const shows = async (moves) => assert.equal(await page.locator("[data-fen]").getAttribute("data-fen"), fenAfter(moves));
  return { page, shows };
}

test("keys walk through variations and games", async () => {
  const { page, shows } = await open();
  await shows("");
  const walk = [
    ["ArrowRight", "e4"],
    ["ArrowRight", "e4 e5"],
    ["ArrowDown", "e4 c5"],
    ["ArrowRight", "e4 c5 c3"],
    ["ArrowDown", "e4 c5 Nf3"],
    ["End", "e4 c5 Nf3 d6"],
    ["ArrowLeft", "e4 c5 Nf3"],
    ["Home", ""],
    ["End", "e4 e5 Nf3"],
    ["n", ""],
    ["End", "d4"],
  ];
  for (const [key, moves] of walk) {
    await page.keyboard.press(key);
    await shows(moves);
  }
});

test("clicks move the board, with its arrows and clocks", async () => {
  const { page, shows } = await open();
  await page.getByText("1... c5").click();
  await shows("e4 c5");
  assert.equal(await page.locator("#markings path").count(), 1);
  assert.equal(await page.locator("#near .clock").textContent(), "3:00");
  await page.getByLabel("Flip the board").click();
  assert.equal(await page.locator('#pieces [href="#piece-K"]').getAttribute("y"), "0");
  await page.getByLabel("Forward").click();
  await shows("e4 c5 c3");
  assert.equal(await page.locator("#pieces use").count(), 32);
  assert.equal(await page.locator("img").count(), 0);
});

test("a phone has the list behind a button, and does not scroll sideways", async () => {
  const { page, shows } = await open({ viewport: { width: 390, height: 750 } });
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
  await page.getByText("2 games").click();
  await page.getByLabel("Search the games").fill("reti");
  await page.locator("#list button:visible").click();
  await page.getByText("1. d4").click();
  await shows("d4");
});

test("on paper and without scripts it is a bulletin", async () => {
  const [printed, plain] = [await open(), await open({ javaScriptEnabled: false })];
  await printed.page.emulateMedia({ media: "print" });
  for (const { page } of [printed, plain]) {
    const counts = ["article", ".diagram", "#board"].map((selector) => page.locator(`${selector}:visible`).count());
    assert.deepEqual(await Promise.all(counts), [2, 2, 0]);
  }
});
