// Opening trees and tables.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, open, written } from "./harness.mjs";

const TREE = written(["explore", "--depth", "6"], "1. d4 Nf6 2. c4 e6 1-0\n\n1. c4 e6 2. d4 Nf6 3. g3 0-1\n");

test("a tree is walked through a transposition, on the board and by its rows", async () => {
  const reader = await open(TREE, PHONE);
  await reader.tap("d2 d4 g8 f6 c2 c4 e7 e6");
  await reader.says("this is also 1. c4 e6 2. d4 Nf6");
  await reader.page.getByRole("button", { name: "3. g3" }).tap();
  await reader.page.reload();
  await reader.shows("d4 Nf6 c4 e6 g3");
  await reader.page.goBack();
  await reader.shows("d4 Nf6 c4 e6");
});

test("a move that leaves the tree says so", async () => {
  const reader = await open(TREE);
  await reader.tap("a2 a3");
  await reader.says("not in the tree");
});

test("without scripts the whole tree shows, with its transposition", async () => {
  const { page } = await open(TREE, { javaScriptEnabled: false });
  assert.deepEqual([await page.locator(".tree tbody tr:visible").count(), await page.locator(".transposes").count()], [9, 1]);
});

const NAMES = [..."ABCDEFGHIJKL"].map((letter) => `Side ${letter}`);
const EVENT = NAMES.flatMap((white, place) => NAMES.slice(place + 1).map((black) => `[White "${white}"]\n[Black "${black}"]\n\n1. e4 0-1\n\n`));
const CROSSTABLE = written(["standings", "--crosstable"], EVENT.join(""));

test("a table sorts by names and by figures", async () => {
  const reader = await open(CROSSTABLE);
  const leader = () => reader.page.locator("td.name").first().textContent();
  await reader.press("Name");
  assert.equal(await leader(), "Side A");
  await reader.press("Points");
  assert.equal(await leader(), "Side L");
});

test("on a phone the names and the points stay in view", async () => {
  const { page } = await open(CROSSTABLE, PHONE);
  await page.locator("table.overflowing").waitFor();
  await page.locator(".scroll").evaluate((table) => (table.scrollLeft = 9999));
  const [name, points] = await Promise.all(["td.name", "td.key"].map((cell) => page.locator(cell).first().boundingBox()));
  assert.ok(name.x >= 0 && points.x >= name.x + name.width - 1 && points.x + points.width <= 390);
});
