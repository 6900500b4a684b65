// Holds the WebAssembly modules against the command. MODULES names a folder of freshly built ones, to test those too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";

import { chesstool } from "./harness.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const PERFT_POSITIONS = [
  START,
  "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
  "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
  "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
  "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
];
const HARD_POSITIONS = [
  ...PERFT_POSITIONS,
  "4k3/8/8/8/1b6/2N5/5r2/R3K2R w KQ - 0 1",
  "8/8/8/K2pP2r/8/8/8/4k3 w - d6 0 1",
  "4k3/P7/8/8/8/8/4r3/R3K2R w K - 0 1",
];
const SQUARES = [..."abcdefgh"].flatMap((file) => [..."12345678"].map((rank) => file + rank));

/**
 * Gives the function that asks a module a question.
 * @param {string} path
 */
async function load(path) {
  const { exports } = (await WebAssembly.instantiate(gunzipSync(readFileSync(path)))).instance;
  const bytesOf = (/** @type {number} */ length) => {
    const address = exports.buffer(length);
    return Buffer.from(exports.memory.buffer, address, length);
  };
  return (/** @type {object} */ question) => {
    const asked = Buffer.from(JSON.stringify(question));
    asked.copy(bytesOf(asked.length));
    return JSON.parse(bytesOf(exports.answer()).toString());
  };
}

for (const [kind, folder] of Object.entries({ committed: join(root, "web/modules"), fresh: process.env.MODULES })) {
  if (!folder) continue;
  const board = await load(join(folder, "board.wasm.gz"));
  const table = await load(join(folder, "table.wasm.gz"));
  /** @param {string} fen */
  const seated = (fen, acts = []) => table({ start: [table({ new: fen }), "en", acts] });

  test(`the ${kind} modules count the moves that perft counts`, () => {
    for (const fen of PERFT_POSITIONS) {
      const wanted = Number(chesstool(["perft", "2", fen]));
      for (const movesOf of [(own) => board({ moves: [own, "en"] }).moves, (own) => seated(own).choices?.moves ?? []]) {
        assert.equal(movesOf(fen).flatMap((move) => movesOf(move.step.fen)).length, wanted, fen);
      }
    }
  });

  test(`the ${kind} modules refuse every illegal move in the words of play`, () => {
    for (const fen of HARD_POSITIONS) {
      const { moves, pieces } = board({ moves: [fen, "en"] });
      const own = Object.keys(pieces).filter((square) => !pieces[square].includes("cannot move now"));
      const isLegal = (from, to) => moves.some((move) => move.from === from && [move.to, move.rook, move.step.uci.slice(2, 4)].includes(to));
      const attempts = own.flatMap((from) => SQUARES.filter((to) => to !== from && !isLegal(from, to)).map((to) => [from, to]));
      const printed = chesstool(["play", "--plain", fen], attempts.map((squares) => `${squares.join("")}\n`).join(""));
      const lines = new Set(printed.split("\n").map((line) => line.replace(/; did you mean.*/, "")));
      seated(fen);
      for (const attempt of attempts) {
        const reason = board({ explain: [fen, ...attempt] });
        assert.ok(lines.has(reason), `${fen}: ${reason}`);
        assert.equal(table({ act: { attempt } }).said, reason);
      }
    }
  });

  test(`the ${kind} module ends a game in the words of play`, () => {
    const shuffle = "g1f3 g8f6 f3g1 f6g8 ".repeat(2);
    for (const [fen, typed] of [
      [START, "f2f3 e7e5 g2g4 d8h4"],
      [START, "e2e4 resign"],
      [START, `${shuffle}claim`],
      [START, shuffle + shuffle],
      [START, "e2e4 e7e5 draw accept"],
      ["7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7"],
      ["7k/8/8/8/8/8/6q1/7K w - - 0 1", "h1g2"],
      ["7k/8/8/8/8/8/8/R6K w - - 149 90", "a1a2"],
      ["7k/8/8/8/8/8/8/R6K w - - 0 1", "resign"],
    ]) {
      const words = typed.trim().split(" ");
      const acts = words.map((word) => (/\d/.test(word) ? { move: word } : word.replace("draw", "offer")));
      const { situation, choices } = seated(fen, [{ tournament: true }, ...acts]);
      assert.equal(choices, null);
      assert.equal(situation, chesstool(["play", "--plain", "--tournament", fen], words.join("\n")).trim().split("\n").at(-1));
    }
  });

  test(`the ${kind} module finds in a file what validate finds`, () => {
    for (const name of ["faults.pgn", "annotated.pgn", "games.pgn"]) {
      const path = join(root, "testdata", name);
      const records = chesstool(["validate", "--format", "json", path]).trim().split("\n").map((line) => JSON.parse(line));
      const games = table({ open: readFileSync(path, "utf8") });
      assert.equal(games.length, records.at(-1).games);
      games.forEach(({ pgn }, index) => {
        const wanted = records.filter((record) => record.type === "finding" && record.game === index + 1);
        const runs = table({ start: [pgn, "en", []] }).paragraphs.flatMap((paragraph) => paragraph.runs);
        const found = runs.filter((run) => run.kind === "finding").map((run) => run.text);
        assert.equal(found.length, wanted.length);
        for (const { severity, message } of wanted) assert.ok(found.some((text) => text.startsWith(`${severity}: ${message}`)), message);
      });
    }
  });

  test(`the ${kind} module saves a game as convert writes it`, () => {
    const pgn = chesstool(["convert", "--to", "pgn", "--games", "1", join(root, "testdata/annotated.pgn")]);
    assert.equal(board({ save: [pgn, []] }), pgn);
  });
}
