// Writing pages and opening them in Chromium. CHESSTOOL and CHROMIUM are the paths of the two programs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true };

const folder = mkdtempSync(join(tmpdir(), "chesstool-"));
let files = 0;
/** @type {Browser | undefined} */
let browser;
/** @type {string[]} */
const faults = [];

afterEach(async () => {
  await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {string[]} args
 * @param {string} input
 */
export function chesstool(args, input = "") {
  const { status, stdout, stderr } = spawnSync(process.env.CHESSTOOL ?? "chesstool", args, { input, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

/** @param {string} moves */
export const fenAfter = (moves) => chesstool(["convert", "--to", "csv", "--fields", "fen"], `[Event "?"] ${moves} *`).split("\n")[1];

/** @param {string | Buffer} content */
export function fileOf(content) {
  const path = join(folder, `${++files}.pgn`);
  writeFileSync(path, content);
  return path;
}

/**
 * Runs a command that writes a page, and returns the page's address.
 * @param {string[]} args
 */
export function written(args, input = "") {
  const path = join(folder, `${++files}.html`);
  chesstool([...args, "-o", path], input);
  return pathToFileURL(path).href;
}

/** A page as its reader uses it. */
export class Reader {
  /**
   * @param {Page} page
   * @param {boolean} hasTouch
   */
  constructor(page, hasTouch) {
    this.page = page;
    this.hasTouch = hasTouch;
  }

  /** @param {string} name */
  square(name) {
    return this.page.locator(`[data-square="${name}"]`).first();
  }

  /** @param {string} squares Their names, with spaces between them. */
  async tap(squares) {
    for (const name of squares.split(" ")) await (this.hasTouch ? this.square(name).tap() : this.square(name).click());
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** @param {string} moves */
  shows(moves) {
    return this.page.locator(`[data-fen="${fenAfter(moves)}"]`).first().waitFor();
  }

  /** @param {string} words */
  says(words) {
    return this.page.getByRole("status").filter({ hasText: words }).first().waitFor();
  }

  async dots() {
    return (await Promise.all((await this.page.locator("[data-target]").all()).map((dot) => dot.getAttribute("data-square")))).sort();
  }

  /** @param {string} button The button that saves a file, whose text this returns. */
  async saved(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path(), "utf8");
  }
}

/**
 * Opens a page offline. Any error that it logs fails the test, a breach of its security policy too.
 * @param {string} address
 * @param {BrowserContextOptions & { lacksWebAssembly?: boolean }} options
 */
export async function open(address, { lacksWebAssembly, ...options } = {}) {
  browser ??= await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true, reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  if (lacksWebAssembly) await page.addInitScript("delete window.WebAssembly");
  await page.goto(address);
  return new Reader(page, options.hasTouch ?? false);
}
