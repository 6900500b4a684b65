// An opening tree, walked on the board. The page's table holds the whole tree, and the script shows one position's rows.
import { setAddress } from "./address.js";
import { Board } from "./board.js";
import { bindCommands, byId, dataIn, enable, make, say, setAttribute } from "./dom.js";
import { holdingsOf } from "./pieces.js";
import { NO_RULES, Rules, friendlyReferee } from "./rules.js";
import { makeSortable } from "./sorting.js";

/** @import { StepData } from "./rules.js" */
/** @typedef {{ label: string, step: StepData }} Ply */

const root = /** @type {{ step: StepData, is_flipped: boolean, depth: number, fields: number, is_variant: boolean }} */ (dataIn(byId("root")));

/** @param {string} fen */
function keyOf(fen) {
  return fen.split(" ", root.fields).join(" ");
}

/**
 * @param {HTMLTableRowElement} row
 * @returns {Ply}
 */
function plyOf(row) {
  return { label: row.cells[0]?.textContent.trim() ?? "", step: { fen: row.dataset.after ?? "", uci: row.dataset.uci } };
}

/** @param {Ply[]} line */
function labelsOf(line) {
  return line.map(({ label }, ply) => (ply === 0 ? label : label.replace(/^\d+\.\.\. /, "")));
}

/** One of the page's trees. A player has one for each colour. */
class Tree {
  /** @type {Map<string, Map<string, HTMLTableRowElement>>} The rows of each position, by their moves. */
  moves = new Map();
  /** @type {Map<string, HTMLTableRowElement[][]>} The lines by which the tree reaches each position. */
  lines = new Map();
  shown = make("table", "figures walked");

  /** @param {HTMLTableElement} whole */
  constructor(whole) {
    /** @type {HTMLTableRowElement[]} */
    let line = [];
    for (const row of whole.querySelectorAll("tbody tr")) {
      if (!(row instanceof HTMLTableRowElement)) continue;
      line = line.slice(0, Number(row.dataset.depth));
      const from = keyOf(line.at(-1)?.dataset.after ?? root.step.fen);
      const to = keyOf(row.dataset.after ?? "");
      line.push(row);
      this.moves.set(from, (this.moves.get(from) ?? new Map()).set(row.dataset.uci, row));
      this.lines.set(to, [...(this.lines.get(to) ?? []), line]);
    }
    this.shown.append(whole.tHead?.cloneNode(true) ?? "", make("tbody"));
    whole.after(this.shown);
    makeSortable(this.shown);
  }

  /**
   * @param {string} fen
   * @param {(ply: Ply) => void} play
   */
  show(fen, play) {
    const rows = [...(this.moves.get(keyOf(fen))?.values() ?? [])].map((row) => {
      const copy = /** @type {HTMLTableRowElement} */ (row.cloneNode(true));
      const button = make("button", "", plyOf(row).label);
      button.append(make("small", "", row.lastElementChild?.textContent));
      copy.cells[0]?.replaceChildren(button);
      copy.addEventListener("click", () => play(plyOf(row)));
      return copy;
    });
    this.shown.tBodies[0]?.replaceChildren(...rows);
    this.shown.hidden = rows.length === 0;
    for (const heading of this.shown.querySelectorAll("th")) setAttribute(heading, "aria-sort", false);
  }
}

class TreePage {
  trees = [...document.querySelectorAll("table")].filter((table) => table.matches(".tree")).map((table) => new Tree(table));
  headings = new Map([...document.querySelectorAll("h1, h2")].map((heading) => [heading, heading.textContent]));
  /** @type {Ply[]} The moves from the root, with those that were stepped back over. */
  line = [];
  ply = 0;

  /** @param {Rules | undefined} rules */
  constructor(rules) {
    this.rules = rules;
    this.board = new Board(byId("board"), friendlyReferee(rules, { step: () => this.step, isVariant: () => root.is_variant, say, play: (move) => this.play(move) }));
    this.board.turn(root.is_flipped);
  }

  get step() {
    return this.line[this.ply - 1]?.step ?? root.step;
  }

  /**
   * The rules are asked first, since a row has the move counters of the line that came first in the tree.
   * @param {string | undefined} uci
   * @returns {Ply | undefined}
   */
  plyFor(uci) {
    const row = this.rows().find((own) => own.dataset.uci === uci);
    return this.rules?.choices(this.step.fen)?.moves.find((move) => move.step.uci === uci) ?? (row && plyOf(row));
  }

  rows() {
    return this.trees.flatMap((tree) => [...(tree.moves.get(keyOf(this.step.fen))?.values() ?? [])]);
  }

  /** @param {Ply | undefined} ply */
  extend(ply) {
    if (!ply) return false;
    if (this.line[this.ply]?.step.uci !== ply.step.uci) this.line.splice(this.ply, Infinity, ply);
    this.ply += 1;
    return true;
  }

  /** @param {Ply} ply */
  play(ply) {
    if (this.extend(this.plyFor(ply.step.uci))) this.go(this.ply, true);
  }

  /** Goes on along the line, or else by the commonest move. */
  goForward() {
    const next = this.line[this.ply] ?? this.plyFor(this.rows()[0]?.dataset.uci ?? "");
    if (this.extend(next)) this.go(this.ply);
  }

  /** @param {number} ply */
  go(ply, isJump = false) {
    this.ply = Math.max(0, ply);
    this.show();
    setAddress(`#${this.line.slice(0, this.ply).map(({ step }) => step.uci).join(",")}`, isJump);
  }

  followAddress() {
    this.ply = 0;
    location.hash.slice(1).split(/,|%2C/i).every((uci) => this.extend(this.plyFor(uci)));
    this.show();
  }

  show() {
    const before = this.line[this.ply - 2]?.step ?? root.step;
    this.board.show(this.step, this.board.step === before);
    document.documentElement.classList.toggle("off-root", this.ply > 0);
    // The headings count the games that reach the root, so they must not seem to speak of a later position.
    this.headings.forEach((text, heading) => heading.replaceChildren(this.ply > 0 ? text.replace(/ reach(es)? this position$/, " in the tree").replace(/^(The book) has .*/, "$1") : text));
    for (const tree of this.trees) tree.show(this.step.fen, (ply) => this.play(ply));
    const moves = labelsOf(this.line).map((label, index) => {
      const move = make("b", "", label);
      setAttribute(move, "aria-current", index + 1 === this.ply && "true");
      move.addEventListener("click", () => this.go(index + 1, true));
      return move;
    });
    byId("line").replaceChildren(...moves.flatMap((move) => [move, " "]));
    moves[this.ply - 1]?.scrollIntoView({ block: "nearest" });
    enable({ start: this.ply, back: this.ply, forward: this.ply < this.line.length || this.rows().length, end: this.ply < this.line.length });
    byId("holdings").replaceChildren(...["white", "black"].flatMap((side) => {
      const held = holdingsOf(this.step.fen, side);
      return held.length > 0 ? [side === "white" ? " White: " : " Black: ", ...held] : [];
    }));
    say(this.remark());
  }

  /** Says by which other moves the position arises, and whether the tree goes on from it. */
  remark() {
    if (this.ply === 0) return this.rules || root.is_variant ? "" : NO_RULES;
    const lines = this.trees.flatMap((tree) => tree.lines.get(keyOf(this.step.fen)) ?? []);
    if (lines.length === 0) return "This position is not in the tree.";
    const own = labelsOf(this.line.slice(0, this.ply)).join(" ");
    const other = lines.map((line) => labelsOf(line.map(plyOf)).join(" ")).find((line) => line !== own);
    const isDeepest = lines.every((line) => line.length >= root.depth);
    const end = isDeepest ? `The tree stops here, after ${root.depth} ${root.depth === 1 ? "ply" : "plies"}.` : "The tree has no move from here.";
    return [other && `By transposition, this is also ${other}.`, this.rows().length === 0 && end].filter(Boolean).join(" ");
  }
}

document.querySelectorAll("table.figures:not(.tree)").forEach(makeSortable);
const page = new TreePage(root.is_variant ? undefined : await Rules.load());
bindCommands([
  ["start", "Home", () => page.go(0)],
  ["back", "ArrowLeft", () => page.go(page.ply - 1)],
  ["forward", "ArrowRight", () => page.goForward()],
  ["end", "End", () => page.go(page.line.length)],
  ["flip", "f", () => page.board.turn(!page.board.isFlipped)],
]);
addEventListener("hashchange", () => page.followAddress());
page.followAddress();
