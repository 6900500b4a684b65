// The board for two people.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, fileOf, open, written } from "./harness.mjs";

const BOARD = written(["play"]);

test("a tap shows a piece's moves, and a reload keeps the game", async () => {
  const reader = await open(BOARD, PHONE);
  await reader.tap("g1");
  assert.deepEqual(await reader.dots(), ["f3", "h3"]);
  await reader.tap("f3 e7 e5");
  await reader.page.reload();
  await reader.shows("Nf3 e5");
});

test("the mouse drags a piece", async () => {
  const reader = await open(BOARD);
  await reader.square("e2").dragTo(reader.square("e4"));
  await reader.shows("e4");
  await reader.square("e7").dragTo(reader.square("e4"));
  await reader.says("e7e4 is illegal");
});

test("a finger drags a piece", async () => {
  const reader = await open(BOARD, PHONE);
  const [from, to] = await Promise.all(["d2", "d4"].map((name) => reader.square(name).boundingBox()));
  const device = await reader.page.context().newCDPSession(reader.page);
  for (const [type, box] of [["touchStart", from], ["touchMove", to], ["touchEnd"]]) {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: box ? [{ x: box.x + 20, y: box.y + 20 }] : [] });
  }
  await reader.shows("d4");
});

test("the keyboard plays a move, which a screen reader is told", async () => {
  const reader = await open(BOARD);
  await reader.square("e2").focus();
  for (const key of ["Enter", "ArrowUp", "ArrowUp", "Enter"]) await reader.page.keyboard.press(key);
  await reader.shows("e4");
  assert.equal(await reader.page.locator(".spoken").textContent(), "white pawn e2 to e4");
});

test("a promotion asks which piece", async () => {
  const reader = await open(written(["play", "8/P7/8/8/8/8/7p/K1k5 w - - 0 1"]), PHONE);
  await reader.tap("a7 a8");
  await reader.press("white knight");
  await reader.page.locator('[data-fen^="N7/8/"]').waitFor();
});

test("a repetition is offered as a claim", async () => {
  const reader = await open(written(["play", "--moves", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"]));
  await reader.tap("f6 g8");
  await reader.press("Claim the draw");
  await reader.says("drawn by threefold repetition");
});

test("under tournament rules a touched piece must move, even after a reload", async () => {
  const reader = await open(BOARD, PHONE);
  await reader.page.getByRole("switch").check();
  await reader.tap("g1");
  await reader.page.reload();
  await reader.tap("e2");
  await reader.says("must move the knight on g1");
});

test("a resigned game is saved with its names and its result", async () => {
  const reader = await open(BOARD);
  await reader.page.getByLabel("White's name").fill('Side "A"');
  await reader.page.keyboard.press("Enter");
  await reader.tap("e2 e4");
  await reader.press("Resign");
  await reader.press("Yes, resign");
  assert.match(await reader.saved("Save"), /\[White "Side \\"A\\""\][^]*\n1\. e4 1-0\n/);
});

test("a new game refuses an impossible FEN", async () => {
  const reader = await open(BOARD);
  await reader.press("New game");
  await reader.page.locator("#fen").fill("8/8/8/8/8/8/8/K7 w - - 0 1");
  await reader.page.keyboard.press("Enter");
  await reader.page.getByRole("alert").filter({ hasText: "king" }).waitFor();
});

test("an opened file shows its finding and its text as text, and the game in play can be had back", async () => {
  const reader = await open(BOARD);
  await reader.tap("d2 d4");
  const text = '\ufeff[White "<img src=x>"]\r\n\r\n1. e4 {<img src=y>} e5 2. Ke3 *';
  await reader.page.locator("#file").setInputFiles(fileOf(Buffer.from(text, "utf16le")));
  await reader.shows("e4 e5");
  assert.match(await reader.page.locator("#moves").textContent(), /<img src=y> 1\.\.\. e5 error: 2\. Ke3 is illegal/);
  assert.equal(await reader.page.locator("img").count(), 0);
  await reader.press("Your earlier game");
  await reader.shows("d4");
});

test("no game that was played is lost to the next", async () => {
  const reader = await open(BOARD);
  for (const squares of ["d2 d4", "c2 c4"]) {
    await reader.tap(squares);
    await reader.press("New game");
    await reader.page.keyboard.press("Enter");
  }
  for (const moves of ["c4", "d4", "c4"]) {
    await reader.press("Your earlier game");
    await reader.shows(moves);
  }
});

test("without WebAssembly it shows the position and says what is missing", async () => {
  const reader = await open(BOARD, { lacksWebAssembly: true });
  await reader.says("cannot run WebAssembly");
  assert.ok(await reader.page.locator(".diagram").isVisible());
});

test("on a phone every control is 44 pixels each way", async () => {
  const reader = await open(BOARD, PHONE);
  await reader.shows("");
  for (const control of await reader.page.locator("button:visible, .player input, #rules-switch").all()) {
    const { width, height } = await control.boundingBox();
    assert.ok(Math.min(width, height) >= 44, await control.textContent());
  }
});
