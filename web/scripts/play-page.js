// The board for two people. The arbiter is in the rules, and this page only shows what it says.
import { Board } from "./board.js";
import { bindCommands, byId, dataIn, download, enable, make, setAttribute, withStorage } from "./dom.js";
import { colourOf, pieceImage, piecesOf, turnOf } from "./pieces.js";
import { NO_RULES, Rules } from "./rules.js";
import { stepsOf } from "./steps.js";
import { keepInView, paragraphElement, remarksOn } from "./text.js";

/** @import { Choices, StepData } from "./rules.js" */
/** @import { Step } from "./steps.js" */
/** @import { Paragraph } from "./text.js" */

/**
 * A game as it is kept between visits: the PGN that it began with, and all that the players have done since.
 * @typedef {{ pgn: string, acts: Act[] }} Sitting
 * @typedef {string | Record<string, string | string[] | boolean | undefined>} Act
 */

/**
 * @typedef {object} State
 * @property {StepData[]} steps
 * @property {Paragraph[]} paragraphs
 * @property {string[]} names
 * @property {string | null} opening
 * @property {Choices | null} choices
 * @property {string | null} selected
 * @property {string | null} said
 * @property {string} situation
 * @property {boolean} is_closed
 * @property {boolean} is_tournament
 * @property {boolean} can_undo
 * @property {boolean} can_claim
 * @property {boolean} has_offer
 * @property {string} pgn
 */

/** A larger file would hold the page up for seconds. */
const MAX_FILE_MEGABYTES = 10;
const MAX_REPLACED_GAMES = 50;
const SIDES = ["White", "Black"];

const first = /** @type {{ pgn: string, is_dated: boolean, is_tournament: boolean }} */ (dataIn(byId("game")));
const storageKey = `chesstool ${location.pathname} ${JSON.stringify(first)}`;

/** @param {string} id */
const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @returns {Act} */
function dateOfToday() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return { tag: ["Date", parts.map((part) => String(part).padStart(2, "0")).join(".")] };
}

/**
 * The pieces that a side has taken on the way to a step, the most valuable first.
 * @param {Step} step
 * @param {string} side
 */
function capturedBy(step, side) {
  const theirs = (/** @type {Step} */ own) => [...piecesOf(own.data.fen).values()].filter((letter) => colourOf(letter) !== side).sort();
  const taken = step.path.filter((own) => turnOf(own.data.fen) !== side).flatMap((own) => {
    const after = theirs(own);
    return theirs(own.parent ?? own).find((letter, place) => letter !== after[place]) ?? [];
  });
  return taken.sort((one, other) => "qrbnp".indexOf(one.toLowerCase()) - "qrbnp".indexOf(other.toLowerCase()));
}

class PlayPage {
  /** @type {Sitting} */
  sitting = { pgn: first.pgn, acts: [{ tournament: first.is_tournament }, ...(first.is_dated ? [] : [dateOfToday()])] };
  /** @type {Sitting[]} The games that were played here until a new one or an opened file took their place, the latest first. */
  replaced = [];
  /** @type {{ title: string, has_error: boolean, pgn: string }[]} The games of the opened file. */
  opened = [];
  /** @type {Step[]} */
  steps = [];
  /** @type {Step | undefined} */
  step;

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    this.board = new Board(byId("board"), {
      choices: () => (this.isAtEnd() ? (this.state.choices ?? undefined) : undefined),
      touch: (square) => this.touch(square),
      play: (move) => this.act({ move: move.step.uci }),
      attempt: (from, to) => this.act({ attempt: [from, to] }),
    });
    const resumed = withStorage(() => {
      const kept = JSON.parse(localStorage.getItem(storageKey) ?? "");
      const state = this.stateOf(kept.sitting);
      this.sitting = kept.sitting;
      this.replaced = kept.replaced;
      this.board.turn(kept.isFlipped);
      return state;
    });
    this.state = resumed ?? this.stateOf(this.sitting);
    this.showState();
  }

  /** @param {Sitting} sitting */
  stateOf({ pgn, acts }) {
    return /** @type {State} */ (this.rules.ask({ start: [pgn, this.rules.language, acts] }));
  }

  /** Returns whether the browser has kept the game. */
  keep() {
    const { sitting, replaced, board } = this;
    return withStorage(() => {
      localStorage.setItem(storageKey, JSON.stringify({ sitting, replaced, isFlipped: board.isFlipped }));
      return true;
    });
  }

  /** @param {Act} act */
  act(act) {
    this.state = /** @type {State} */ (this.rules.ask({ act }));
    this.sitting.acts.push(act);
    if (!this.keep()) this.state.said ??= "This browser does not let the page keep the game, so save it before you leave.";
    this.showState();
  }

  /** @param {Sitting} sitting */
  switchTo(sitting) {
    const wasPlayed = this.sitting.acts.some((act) => typeof act === "object" && "move" in act);
    const others = this.replaced.filter((own) => own !== sitting);
    const left = wasPlayed && sitting !== this.sitting ? [this.sitting] : [];
    // On the way back through the earlier games, the one that is left goes last, so that each has its turn.
    this.replaced = (others.length < this.replaced.length ? [...others, ...left] : [...left, ...others]).slice(0, MAX_REPLACED_GAMES);
    this.sitting = sitting;
    this.state = this.stateOf(sitting);
    this.keep();
    this.showState();
  }

  isAtEnd() {
    return this.step === this.steps[0]?.end;
  }

  /** @param {string} square */
  touch(square) {
    const { choices } = this.state;
    if (!choices) return false;
    if (!this.isAtEnd()) {
      this.say("This is an earlier position. Go to the last move to play on.");
      return false;
    }
    if (this.board.isMovable(square)) {
      this.act({ touch: square });
      if (this.state.selected !== square) return false;
    }
    this.say(choices.pieces[square] ?? "");
    return true;
  }

  /** @param {string} words */
  say(words, isWarning = false) {
    byId("said").textContent = words;
    byId("status").classList.toggle("refused", isWarning);
  }

  showState() {
    const { state } = this;
    const shownFen = this.step?.data.fen;
    byId("moves").replaceChildren(...state.paragraphs.map(paragraphElement));
    byId("opening").textContent = state.opening;
    this.steps = stepsOf(state.steps, byId("moves"));
    const end = this.steps[0]?.end;
    this.show(end, end?.parent?.data.fen === shownFen);
    byId("situation").textContent = state.situation;
    byId("status").classList.toggle("over", !state.choices && !state.is_closed);
    const welcome = this.steps.length === 1 && state.choices ? "Tap a piece to see where it can go." : "";
    this.say(state.said ?? welcome, state.said !== null);
    inputById("tournament").checked = state.is_tournament;
    const isOpen = !state.is_closed;
    const isShown = {
      accept: state.has_offer,
      claim: state.can_claim,
      undo: isOpen && !state.is_tournament,
      resign: isOpen,
      offer: isOpen && !state.has_offer && !state.can_claim,
      restore: this.replaced.length > 0,
    };
    for (const [id, own] of Object.entries(isShown)) byId(id).hidden = !own;
    enable({ undo: state.can_undo, resign: state.choices, offer: state.choices });
  }

  /** @param {Step | undefined} step */
  show(step, isNext = step?.parent === this.step) {
    setAttribute(this.step?.element, "aria-current", false);
    setAttribute(step?.element, "aria-current", "true");
    this.step = step;
    this.board.show(step?.data, isNext);
    enable({ start: step?.parent, back: step?.parent, forward: step?.next, end: !this.isAtEnd() });
    SIDES.forEach((name, place) => {
      const side = name.toLowerCase();
      const bar = byId((place === 1) === this.board.isFlipped ? "near" : "far");
      const input = bar.querySelector("input") ?? make("input");
      bar.className = `player ${side}`;
      bar.classList.toggle("to-move", Boolean(this.state.choices && step && turnOf(step.data.fen) === side));
      bar.lastElementChild?.replaceChildren(...(step ? capturedBy(step, side).map(pieceImage) : []));
      input.setAttribute("aria-label", `${name}'s name`);
      Object.assign(input, { value: this.state.names[place], placeholder: name, readOnly: this.state.is_closed });
      input.onchange = () => this.act({ tag: [name, input.value.trim() || "?"] });
    });
    if (step) keepInView(remarksOn(step, byId("moves")), byId("moves"));
  }

  /** @param {Step | undefined} step */
  go(step) {
    if (step) this.show(step);
  }

  flip() {
    this.board.turn(!this.board.isFlipped);
    this.keep();
    this.show(this.step);
  }

  askToResign() {
    byId("resigner").textContent = `Does ${turnOf(this.steps[0]?.end.data.fen ?? "") === "white" ? "White" : "Black"} resign?`;
    dialogById("resignation").showModal();
  }

  /** @param {Event} event The click, which closes the dialog unless the FEN is refused. */
  begin(event) {
    try {
      const pgn = String(this.rules.ask({ new: inputById("fen").value }));
      const names = this.state.is_closed ? [] : this.state.names.flatMap((name, place) => (name ? [{ tag: [SIDES[place] ?? "", name] }] : []));
      this.switchTo({ pgn, acts: [{ tournament: this.state.is_tournament }, dateOfToday(), ...names] });
      byId("fen-fault").textContent = "";
      byId("games").hidden = true;
    } catch (error) {
      event.preventDefault();
      byId("fen-fault").textContent = `That position cannot be used: ${error instanceof Error ? error.message : error}`;
    }
  }

  /** @param {File} file */
  openFile(file) {
    if (file.size > MAX_FILE_MEGABYTES * 1e6) return this.say(`That file is too large: this page opens up to ${MAX_FILE_MEGABYTES} MB.`, true);
    // Unlike `file.text()`, a FileReader heeds the byte-order mark of UTF-16.
    const reader = new FileReader();
    reader.onload = () => this.openText(String(reader.result));
    reader.onerror = () => this.say("That file cannot be read.", true);
    reader.readAsText(file);
  }

  /** @param {string} text */
  openText(text) {
    const games = /** @type {PlayPage["opened"]} */ (this.rules.ask({ open: text }));
    if (games.length === 0) return this.say("That file has no game in PGN.", true);
    this.opened = games;
    const list = byId("games");
    list.replaceChildren();
    games.forEach(({ title, has_error: hasError }, index) => list.append(new Option(`${index + 1}. ${title || "Game"}${hasError ? " (has an error)" : ""}`)));
    list.hidden = games.length === 1;
    this.openGame(0);
    const errors = games.filter((game) => game.has_error).length;
    const count = games.length > 1 && `The file has ${games.length} games${errors ? `, ${errors} of them with an error` : ""}.`;
    const loss = text.includes("\ufffd") && "Its text is not UTF-8, so some letters show as \ufffd, and a saved copy would lack them.";
    this.say([count, loss].filter(Boolean).join(" "), Boolean(loss));
  }

  /** @param {number} index */
  openGame(index) {
    const pgn = this.opened[index]?.pgn ?? "";
    const continued = [this.sitting, ...this.replaced].find((sitting) => sitting.pgn === pgn);
    this.switchTo(continued ?? { pgn, acts: [{ tournament: this.state.is_tournament }] });
  }
}

/** @param {PlayPage} page */
function connect(page) {
  bindCommands([
    ["start", "Home", () => page.go(page.steps[0])],
    ["back", "ArrowLeft", () => page.go(page.step?.parent)],
    ["forward", "ArrowRight", () => page.go(page.step?.next)],
    ["end", "End", () => page.go(page.steps[0]?.end)],
    ["flip", "f", () => page.flip()],
    ["new", "", () => dialogById("new-game").showModal()],
    ["open", "", () => byId("file").click()],
    ["save", "", () => download(page.state.names.join(" "), page.state.pgn)],
    ["resign", "", () => page.askToResign()],
    ["give-up", "", () => page.act("resign")],
    ["restore", "", () => page.replaced[0] && page.switchTo(page.replaced[0])],
    ["tournament", "", () => page.act({ tournament: inputById("tournament").checked })],
  ]);
  for (const act of ["undo", "offer", "accept", "claim"]) byId(act).addEventListener("click", () => page.act(act));
  byId("begin").addEventListener("click", (event) => page.begin(event));
  byId("moves").addEventListener("click", ({ target }) => page.go(page.steps.find((step) => step.element === target)));
  byId("games").addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && page.openGame(target.selectedIndex));
  byId("file").addEventListener("change", () => {
    const file = inputById("file").files?.[0];
    if (file) page.openFile(file);
    // The same file can then be chosen again.
    inputById("file").value = "";
  });
}

const rules = await Rules.load();
if (rules) {
  connect(new PlayPage(rules));
} else {
  document.documentElement.classList.remove("live");
  byId("still").appendChild(make("p", "", NO_RULES)).setAttribute("role", "status");
}
