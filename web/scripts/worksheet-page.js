// Solving a worksheet's diagrams on the screen.
import { Board } from "./board.js";
import { dataIn, make, makeButton } from "./dom.js";
import { NO_RULES, Rules, friendlyReferee } from "./rules.js";

/** @import { Move, StepData } from "./rules.js" */

const REPLY_MILLISECONDS = 450;
/** The first few boards are made at once, and the others as they come near the screen. */
const FIRST_BOARDS = 6;

class Solver {
  status = make("p");
  /** @type {string[]} */
  played = [];
  reply = 0;

  /**
   * @param {HTMLElement} figure
   * @param {Rules} rules
   * @param {{ step: StepData, is_flipped: boolean, answers: { lines: string[][], mistakes: string[] } }} exercise
   */
  constructor(figure, rules, exercise) {
    this.rules = rules;
    this.exercise = exercise;
    this.step = exercise.step;
    const element = make("div", "solver");
    const referee = friendlyReferee(rules, { step: () => this.step, say: (words) => this.say(words), play: (move) => this.judge(move) });
    // The solver waits while the opponent is to reply, and once the solution is complete.
    const touch = (/** @type {string} */ square) => this.isAsking() && referee.touch(square);
    this.board = new Board(element.appendChild(make("div")), { ...referee, touch });
    this.board.turn(exercise.is_flipped);
    this.status.setAttribute("role", "status");
    figure.querySelector(".diagram")?.after(element);
    figure.classList.add("has-board");
    this.restart();
  }

  /** @param {string} words */
  say(words, verdict = "") {
    this.status.textContent = words;
    this.status.className = verdict;
  }

  restart() {
    clearTimeout(this.reply);
    this.played = [];
    this.step = this.exercise.step;
    this.board.show(this.step);
    this.say("");
  }

  /** The moves with which the solution goes on from here. */
  nextMoves() {
    const followed = this.exercise.answers.lines.filter((line) => this.played.every((uci, ply) => line[ply] === uci));
    return followed.flatMap((line) => line[this.played.length] ?? []);
  }

  isAsking() {
    return this.played.length === 0 || (this.played.length % 2 === 0 && this.nextMoves().length > 0);
  }

  /** @param {Move} move */
  make(move) {
    this.played.push(move.step.uci ?? "");
    this.step = move.step;
    this.board.show(move.step, true);
  }

  /** @param {Move} move Any mate is right, even one that the solution does not have. */
  judge(move) {
    const wanted = this.nextMoves();
    const mistakes = this.played.length === 0 ? this.exercise.answers.mistakes : [];
    if (mistakes.includes(move.step.uci ?? "")) return this.say(`${move.label} is a mistake. Try again.`, "wrong");
    if (!move.mates && wanted.length === 0 && mistakes.length > 0) return this.say(`${move.label} avoids the mistake that is recorded.`);
    if (!move.mates && wanted.length === 0) return this.say(`${move.label} is legal, but no solution is recorded to compare it with.`);
    if (!move.mates && !wanted.includes(move.step.uci ?? "")) return this.say(`${move.label} is not the solution. Try again.`, "wrong");
    this.make(move);
    const reply = this.rules.choices(this.step.fen)?.moves.find((own) => own.step.uci === this.nextMoves()[0]);
    if (!reply) return this.say(`${move.label} is right${move.mates ? ": checkmate" : ""}. Solved!`, "right");
    this.say(`${move.label} is right.`, "right");
    this.reply = setTimeout(() => {
      this.make(reply);
      this.say(`${move.label} is right. The reply is ${reply.label}. ${this.isAsking() ? "Go on." : "Solved!"}`, "right");
    }, REPLY_MILLISECONDS);
  }
}

/**
 * Gives a diagram its board, and a button that shows its solution.
 * @param {HTMLElement} figure
 * @param {Element | null | undefined} solution
 * @param {Rules} rules
 */
function enliven(figure, solution, rules) {
  const exercise = /** @type {Solver["exercise"] | null} */ (dataIn(figure.querySelector("script")));
  const solver = exercise && new Solver(figure, rules, exercise);
  const below = figure.appendChild(make("div", "solver"));
  const actions = make("div", "actions");
  const answer = make("div");
  answer.hidden = true;
  answer.append(solution?.cloneNode(true) ?? "");
  if (solver) actions.append(makeButton("Start again", () => solver.restart()));
  actions.append(makeButton("Solution", () => (answer.hidden = !answer.hidden)));
  below.append(solver?.status ?? "", actions, answer);
}

const rules = await Rules.load();
if (rules) {
  const solutions = document.querySelectorAll(".solutions article > div");
  /** @type {Map<Element, () => void>} */
  const waiting = new Map();
  const near = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      near.unobserve(target);
      waiting.get(target)?.();
    }
  }, { rootMargin: "100%" });
  document.querySelectorAll("figure").forEach((figure, index) => {
    const start = () => enliven(figure, solutions[index], rules);
    if (index < FIRST_BOARDS) return start();
    waiting.set(figure, start);
    near.observe(figure);
  });
  document.documentElement.classList.add("solving");
} else {
  const notice = make("p", "solver", NO_RULES);
  notice.setAttribute("role", "status");
  document.querySelector("header")?.append(notice);
}
