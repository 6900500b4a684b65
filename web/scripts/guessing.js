// Guessing a game's moves, or drilling a repertoire. The reader plays one side, and the page answers for the other.
import { byId, make, say } from "./dom.js";
import { turnOf } from "./pieces.js";
import { remarksOn } from "./text.js";

/** @import { Move } from "./rules.js" */
/** @import { Step } from "./steps.js" */

const REPLY_MILLISECONDS = 450;

/** @param {Step} step */
function ownChildren(step) {
  return step.children.filter((child) => !child.isTried);
}

export class Guessing {
  /** @type {Set<Step>} The steps whose every line has been played to its end. */
  drilled = new Set();
  /** @type {Map<Step, boolean>} For each position that was asked, whether the first guess was right. */
  firstGuesses = new Map();
  /** @type {Step | undefined} The position in which the reader was last asked. */
  asked;
  /** @type {Step | undefined} The reader's latest right guess. */
  found;
  reply = 0;

  /**
   * @param {string} side The reader's colour.
   * @param {Element} text
   * @param {(step: Step) => void} go
   */
  constructor(side, text, go) {
    this.side = side;
    this.text = text;
    this.go = go;
  }

  stop() {
    clearTimeout(this.reply);
  }

  /**
   * Shows the moves so far, and then asks for the next or plays it.
   * @param {Step} step
   */
  arriveAt(step) {
    this.stop();
    const path = step.path;
    const isOwnTurn = turnOf(step.data.fen) === this.side;
    // A comment on the opponent's move would often name the answer.
    const guessed = isOwnTurn ? step.parent : step;
    const comments = guessed?.element ? remarksOn(guessed, this.text).slice(1) : [];
    const words = comments.map((comment) => comment.textContent).join(" ");
    byId("guessed").replaceChildren(path.map((own) => own.element?.textContent).join(" "), make("br"), make("span", "comment", words));
    const praise = guessed && guessed === this.found ? `${guessed.element?.textContent} is the move. ` : "";
    // A move that the reader has stepped over was not found.
    const positions = path.flatMap((own) => own.parent ?? []);
    const since = this.asked && positions.includes(this.asked) ? positions.slice(positions.indexOf(this.asked)) : [];
    for (const own of since) if (turnOf(own.data.fen) === this.side && !this.firstGuesses.has(own)) this.firstGuesses.set(own, false);
    if (isOwnTurn) this.asked = step;
    const replies = ownChildren(step);
    const reply = replies.find((child) => !this.drilled.has(child)) ?? replies[0];
    if (!reply) return say(praise + this.finishLine(step));
    say(isOwnTurn ? `${praise}What does ${this.side === "white" ? "White" : "Black"} play?` : praise);
    if (!isOwnTurn) this.reply = setTimeout(() => this.go(reply), REPLY_MILLISECONDS);
  }

  /** @param {Step} end */
  finishLine(end) {
    const path = end.path;
    const start = path[0]?.parent ?? end;
    for (const step of [start, ...path].reverse()) {
      // The reader needs only one move in a position, but must meet each of the opponent's.
      const done = ownChildren(step).map((child) => this.drilled.has(child));
      if (step === end || (turnOf(step.data.fen) === this.side ? done.includes(true) : !done.includes(false))) this.drilled.add(step);
    }
    const right = [...this.firstGuesses.values()].filter(Boolean).length;
    const more = this.drilled.has(start) ? "" : " Go to the start for the next line.";
    return `The line ends here. You found ${right} of ${this.firstGuesses.size} at the first try.${more}`;
  }

  /**
   * @param {Step} step
   * @param {Move} move
   */
  guess(step, move) {
    if (turnOf(step.data.fen) !== this.side || !step.next) return;
    const known = ownChildren(step).find((child) => child.data.uci === move.step.uci);
    if (!this.firstGuesses.has(step)) this.firstGuesses.set(step, known === step.next);
    // A variation may be a refuted try, so only the line's own move counts.
    if (known !== step.next) return say(`${move.label} is ${known ? "only a side line" : "not the move"}. Try again, or step forward to see it.`);
    this.found = known;
    this.go(step.next);
  }
}
