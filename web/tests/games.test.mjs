// Pages of games, with and without a review.
import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, open, written } from "./harness.mjs";

const GAMES = written(
  ["convert"],
  `[White "Side <img src=x onerror=alert(1)> A"]

1. e4 {[%clk 0:03:00]} e5 (1... c5 {Sharper. </script> [%cal Gg1f3]} 2. c3 (2. Nf3 d6) d5) 2. Nf3 {[#]} *

[White "Łukasz Sørensenfield"]

1. c4 *

[White "Sørensen"]

1. d4 {${"A long comment. ".repeat(36)}The end.} *
`,
);

test("keys walk through variations and games", async () => {
  const reader = await open(GAMES);
  await reader.shows("");
  for (const [key, moves] of [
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
    ["End", "c4"],
  ]) {
    await reader.page.keyboard.press(key);
    await reader.shows(moves);
  }
});

test("a click on a move shows it, with its arrows and clocks", async () => {
  const reader = await open(GAMES);
  await reader.page.getByText("1... c5").click();
  await reader.shows("e4 c5");
  assert.equal(await reader.page.locator(".markings path").count(), 1);
  assert.equal(await reader.page.locator("#near .clock").textContent(), "3:00");
  assert.equal(await reader.page.locator("img").count(), 0);
});

test("the address names a tried move in a variation, and Back and reload work", async () => {
  const reader = await open(`${GAMES}#1.1`);
  await reader.tap("c7 c5 a2 a3");
  assert.ok(reader.page.url().endsWith("#1.1,c7c5,a2a3"));
  await reader.page.reload();
  await reader.shows("e4 c5 a3");
  await reader.page.goBack();
  await reader.shows("e4 c5");
});

test("a capture en passant that would expose the king is refused for that reason", async () => {
  const reader = await open(`${written(["convert"], '[FEN "8/3p4/8/K3P2r/8/8/8/4k3 b - - 0 1"] 1... d5 *')}#1.1`);
  await reader.tap("e5 d6");
  await reader.says("would leave the king in check from the rook on h5");
});

test("tried lines are saved as variations, and one step returns to the game", async () => {
  const reader = await open(`${GAMES}#1.2`, PHONE);
  await reader.tap("f2 f4 e5 f4");
  assert.match((await reader.saved("Save PGN")).replaceAll("\n", " "), /\{Sharper\..*2\. Nf3 \{\[#\]\} \(2\. f4 exf4\) \*/);
  await reader.press("Back to the game");
  await reader.shows("e4 e5");
});

test("guessing hides the moves, and drills each of the opponent's replies", async () => {
  const reader = await open(GAMES);
  await reader.press("Hide the moves and guess them");
  assert.equal(await reader.page.getByText("1... c5").isVisible(), false);
  await reader.tap("d2 d4");
  await reader.says("1. d4 is not the move");
  await reader.tap("e2 e4");
  await reader.shows("e4 e5");
  await reader.tap("g1 f3");
  await reader.says("You found 1 of 2 at the first try. Go to the start");
  await reader.press("Start");
  await reader.tap("e2 e4");
  await reader.shows("e4 c5");
});

test("a side line is no right guess, and a move that is stepped over is not found", async () => {
  const reader = await open(written(["convert"], "1. e4 (1. d4) e5 2. Nf3 *"));
  await reader.press("Hide the moves and guess them");
  await reader.tap("d2 d4");
  await reader.says("only a side line");
  await reader.press("End of the line");
  await reader.says("You found 0 of 2");
});

test("search knows letters without accents, puts whole words first, and says when it finds nothing", async () => {
  const { page } = await open(GAMES, PHONE);
  await page.getByText("3 games").click();
  const found = async (query) => {
    await page.getByLabel("Search the games").fill(query);
    return (await page.locator("#list li").allTextContents()).map((entry) => entry[0]).join("");
  };
  assert.deepEqual([await found("sorensen"), await found("lukasz"), await found("nobody")], ["32", "2", ""]);
  assert.match(await page.locator("#found").textContent(), /No game/);
});

test("on a phone the move and its whole comment are in view", async () => {
  const reader = await open(`${GAMES}#3.1`, PHONE);
  await reader.shows("d4");
  const [pane, move, comment] = await Promise.all(["main", ".shown .moves b", ".shown .comment"].map((own) => reader.page.locator(own).boundingBox()));
  assert.ok(move.y >= pane.y && comment.y + comment.height <= pane.y + pane.height);
  assert.equal(await reader.page.evaluate("document.documentElement.scrollWidth"), 390);
});

test("without WebAssembly the games still replay", async () => {
  const reader = await open(`${GAMES}#1.1,c7c5`, { lacksWebAssembly: true });
  await reader.says("cannot run WebAssembly");
  await reader.press("Forward");
  await reader.shows("e4 c5 c3");
});

const MANY = written(["convert"], "1. e4 *\n\n".repeat(119) + "1. d4 {</noscript> The last.} *");

test("a game far down a long page opens", async () => {
  await (await open(`${MANY}#120.1`)).shows("d4");
});

test("without scripts every game is in the bulletin", async () => {
  const { page } = await open(MANY, { javaScriptEnabled: false });
  assert.equal(await page.locator(".diagram:visible").count(), 120);
});

test("printing gives every game, and no live board", async () => {
  const reader = await open(MANY);
  await reader.shows("");
  const pages = (await reader.page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g);
  assert.ok(pages.length >= 120 / 8, `${pages.length} pages`);
  await reader.page.emulateMedia({ media: "print" });
  assert.deepEqual([await reader.page.locator(".diagram:visible").count(), await reader.page.locator("#board:visible").count()], [120, 0]);
});

test("a review's card opens its own move with both arrows, and the summary keeps the place", async () => {
  const game = '[White "A"]\n\n1. f3 {[%eval -0.6]} e5 {[%eval -0.55]} 2. g4 {[%eval #-1] Kf2 was best.} (2. Kf2) Qh4# 0-1\n\n';
  const reader = await open(written(["review", "--player", "A"], `1. e4 *\n\n${game}${game}`));
  await reader.page.locator(".worst a").filter({ hasText: "game 1," }).click();
  await reader.shows("f3 e5 g4");
  assert.equal(await reader.page.locator(".markings path").count(), 2);
  await reader.press("Summary");
  await reader.press("Games");
  await reader.shows("f3 e5 g4");
});

const VARIANTS = written(["convert"], '[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. Nc3 Qxa2 4. P@e4 *\n\n[Variant "Three-check"]\n\n1. e4 f5 2. Qh5+ *\n');

test("a variant's pockets and checks stand beside its players", async () => {
  const { page } = await open(`${VARIANTS}#1.6`);
  await page.locator("#far .holdings", { hasText: "2" }).waitFor();
  assert.equal(await page.locator("#near .holdings svg").getAttribute("aria-label"), "white pawn in the pocket");
  await page.goto(`${VARIANTS}#2.3`);
  await page.locator("#near .holdings", { hasText: "checks 1/3" }).waitFor();
});

test("the rules of chess are not applied to a variant", async () => {
  const { page } = await open(VARIANTS);
  await page.locator('[data-square="e2"]').click();
  await page.locator("#status", { hasText: "only in chess" }).waitFor();
  assert.equal(await page.locator("[data-target]").count(), 0);
});
