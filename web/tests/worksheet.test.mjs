// Solving a worksheet on the screen.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, open, written } from "./harness.mjs";

const PUZZLE = '[FEN "r5k1/5ppp/8/8/8/8/3R4/3R2K1 w - - 0 1"]\n\n1. Rd8+ Rxd8 2. Rxd8# 1-0\n\n';
const SHEET = written(["board"], PUZZLE.repeat(7));

test("a wrong move is refused, and the right ones are answered to the end", async () => {
  const reader = await open(SHEET, PHONE);
  await reader.tap("d2 d7");
  await reader.says("1. Rd7 is not the solution");
  await reader.tap("d2 d8");
  await reader.says("The reply is 1... Rxd8");
  await reader.tap("d1 d8");
  await reader.says("Solved");
});

test("each of an EPD's best moves is right", async () => {
  const reader = await open(written(["board"], "7k/8/8/8/8/8/8/R3K3 w - - bm Ra7 Ra6;"));
  await reader.tap("a1 a6");
  await reader.says("Solved");
});

test("a move that is marked as a mistake is wrong, and its correction is right", async () => {
  const reader = await open(written(["board", "--ply", "2"], "1. f3 e5 2. g4?? (2. Kf2) Qh4# 0-1"));
  await reader.tap("g2 g4");
  await reader.says("is a mistake");
  await reader.tap("e1 f2");
  await reader.says("Solved");
});

test("an EPD's move to avoid is wrong", async () => {
  const reader = await open(written(["board"], "7k/8/8/8/8/8/8/R3K3 w - - am Ra7;"));
  await reader.tap("a1 a7");
  await reader.says("is a mistake");
});

test("the solution shows only when it is asked for", async () => {
  const reader = await open(SHEET);
  await reader.square("a1").waitFor();
  assert.equal(await reader.page.getByText("Rd8+").locator("visible=true").count(), 0);
  await reader.press("Solution");
  assert.equal(await reader.page.getByText("Rd8+").locator("visible=true").count(), 1);
});

test("seven diagrams print on two sheets, with the solutions on a third", async () => {
  const reader = await open(SHEET);
  await reader.square("a1").waitFor();
  assert.equal((await reader.page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g).length, 3);
});
