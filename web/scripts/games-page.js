// A page of games: a list, a board, and one game's text at a time.
import { placeOf, setAddress } from "./address.js";
import { Board } from "./board.js";
import { bindCommands, byId, download, enable, say, setAttribute } from "./dom.js";
import { GameList, unfold } from "./game-list.js";
import { Guessing } from "./guessing.js";
import { holdingsOf, turnOf } from "./pieces.js";
import { NO_RULES, Rules, friendlyReferee } from "./rules.js";
import { ShownGame } from "./shown-game.js";
import { makeSortable } from "./sorting.js";
import { keepInView, remarksOn } from "./text.js";

/** @import { Step } from "./steps.js" */

const modes = document.documentElement.classList;

class GamesPage {
  articles = [...document.querySelectorAll("article")];
  pane = document.querySelector("main") ?? document.body;
  list = new GameList(this.articles, (game) => this.openFromList(game));
  /** @type {ShownGame[]} The games that have been opened so far. */
  games = [];
  /** @type {ShownGame | undefined} */
  game;
  /** @type {Step | undefined} */
  step;
  /** @type {Guessing | undefined} */
  guessing;

  /** @param {Rules | undefined} rules */
  constructor(rules) {
    this.rules = rules;
    const referee = friendlyReferee(rules, {
      step: () => this.step?.data,
      isVariant: () => Boolean(this.game?.isVariant),
      say,
      play: (move) => {
        if (this.step && this.guessing) this.guessing.guess(this.step, move);
        else if (this.step) this.go(this.game?.stepAfter(this.step, move), true);
      },
    });
    this.board = new Board(byId("board"), referee);
  }

  /** @param {number} index */
  switchTo(index) {
    const article = this.articles[index];
    if (!article || index === this.game?.index) return;
    this.game?.article.classList.remove("shown");
    this.game = this.games[index] ??= new ShownGame(article, index, this.rules);
    article.classList.add("shown");
    this.list.mark(index);
    this.board.turn(article.dataset.viewer === "black");
    this.setGuessing(Boolean(this.guessing));
    modes.remove("cramped");
    byId("stage").classList.toggle("empty", this.game.steps.length === 0);
    byId("stage").classList.toggle("evaluated", this.game.steps.some((step) => step.data.evaluation));
    this.pane.scrollTop = 0;
  }

  /** @param {number | undefined} index */
  openFromList(index) {
    if (index === undefined) return;
    modes.remove("listing");
    this.switchTo(index);
    this.show(this.game?.steps[0]);
    setAddress(this.address(), true);
  }

  /** `#3` is the third game, and `#3.12` is that game after twelve plies. */
  address() {
    return `#${(this.game?.index ?? 0) + 1}${this.step?.parent ? `.${placeOf(this.step)}` : ""}`;
  }

  followAddress() {
    const [number, place = "0"] = location.hash.slice(1).split(".");
    const index = this.articles[Number(number) - 1] && Number(number) - 1;
    const showsSummary = index === undefined && document.getElementById("summary") !== null;
    modes.toggle("summarising", showsSummary);
    document.getElementById("show-summary")?.replaceChildren(showsSummary ? "Games" : "Summary");
    if (showsSummary && this.game) return;
    this.switchTo(index ?? 0);
    this.show(this.game?.stepAt(place));
    if (!showsSummary) setAddress(this.address(), false);
  }

  /**
   * @param {Step | undefined} step
   * @param {boolean} isJump Whether Back should return to the position that is left.
   * @param {boolean} scrolls Whether the text scrolls to show the move.
   */
  go(step, isJump = false, scrolls = true) {
    if (!step) return;
    this.show(step, scrolls);
    setAddress(this.address(), isJump);
  }

  /** @param {Step | undefined} step Nothing for a game that has no position. */
  show(step, scrolls = true) {
    const { game } = this;
    if (!game) return;
    const isNext = this.step !== undefined && step?.parent === this.step;
    setAttribute(this.step?.element, "aria-current", false);
    setAttribute(step?.element, "aria-current", "true");
    setAttribute(game.article.querySelector(".graph [aria-current]"), "aria-current", false);
    setAttribute(step && game.article.querySelector(`.graph [data-step="${game.steps.indexOf(step)}"]`), "aria-current", "true");
    this.step = step;
    this.board.show(step?.data, isNext);
    byId("evaluation").textContent = step?.data.evaluation?.replace("\n", ", ").replace(/^, /, "") ?? "";
    byId("bar").style.opacity = step?.data.share === undefined ? "0.15" : "1";
    byId("share").style.width = `${step?.data.share ?? 50}%`;
    byId("tried").hidden = game.tried.length === 0 || this.guessing !== undefined;
    byId("tried-lines").replaceChildren(...game.triedParagraphs());
    enable({ start: step?.parent, back: step?.parent, forward: step?.next, end: step?.next, return: step?.isTried, guess: game.rules });
    this.enableNeighbours();
    say(step?.isTried ? (this.rules?.choices(step.data.fen)?.situation ?? "") : "");
    if (!step) return;
    this.showPlayers(step);
    if (this.guessing) this.guessing.arriveAt(step);
    else if (step.isTried) keepInView(step.element ? [step.element] : [], byId("tried-lines"));
    else if (scrolls) this.scrollTo(step, game.text);
  }

  enableNeighbours() {
    enable({ "previous-game": this.neighbour(-1) !== undefined, "next-game": this.neighbour(1) !== undefined });
  }

  /** @param {1 | -1} direction */
  neighbour(direction) {
    return this.list.neighbour(this.game?.index ?? 0, direction);
  }

  /**
   * @param {Step} step
   * @param {Element} text
   */
  scrollTo(step, text) {
    if (!step.parent) this.pane.scrollTop = 0;
    if (keepInView(remarksOn(step, text), this.pane)) return;
    modes.add("cramped");
    keepInView(remarksOn(step, text), this.pane);
  }

  /** @param {Step} step */
  showPlayers(step) {
    const turn = turnOf(step.data.fen);
    for (const [id, side] of Object.entries(this.board.isFlipped ? { far: "white", near: "black" } : { far: "black", near: "white" })) {
      byId(id).firstElementChild?.replaceChildren(this.game?.article.dataset[side] ?? "");
      byId(id).lastElementChild?.replaceChildren((side === turn ? step.parent : step)?.data.clock ?? "");
      byId(id).querySelector(".holdings")?.replaceChildren(...holdingsOf(step.data.fen, side));
      byId(id).classList.toggle("to-move", side === turn && step.next !== undefined);
    }
  }

  /**
   * Goes to the next or previous alternative to the current move. If there is none, goes down or up a line of text.
   * @param {1 | -1} direction
   */
  goAcross(direction) {
    const from = this.step;
    if (!from || this.guessing) return;
    const alternatives = from.parent?.children ?? [];
    const top = (/** @type {Step} */ step) => step.element?.getBoundingClientRect().top ?? -Infinity;
    const beyond = this.game?.steps.filter((step) => (top(step) - top(from)) * direction > 8) ?? [];
    const nearest = beyond.at(direction > 0 ? 0 : -1);
    const startOfLine = nearest && beyond.find((step) => step === nearest || Math.abs(top(step) - top(nearest)) <= 8);
    this.go(alternatives[alternatives.indexOf(from) + direction] ?? startOfLine);
  }

  /** While the reader guesses, this goes back to their own turn, since the page would answer again at once. */
  goBack() {
    const parent = this.step?.parent;
    this.go(parent && this.guessing && turnOf(parent.data.fen) !== this.guessing.side ? parent.parent : parent);
  }

  /** The last position of the game itself on the way to the current one. */
  branchingPoint() {
    return this.step?.path.find((step) => step.isTried)?.parent ?? this.step;
  }

  /** @param {boolean} isOn The reader guesses for the side at the bottom. */
  setGuessing(isOn) {
    this.guessing?.stop();
    const side = this.board.isFlipped ? "black" : "white";
    this.guessing = isOn && this.game?.rules ? new Guessing(side, this.game.text, (step) => this.go(step)) : undefined;
    modes.toggle("guessing", this.guessing !== undefined);
    byId("guess").setAttribute("aria-pressed", String(this.guessing !== undefined));
  }

  toggleGuessing() {
    this.setGuessing(!this.guessing);
    const step = this.branchingPoint();
    this.go(this.guessing && !step?.next ? this.game?.steps[0] : step);
  }

  flip() {
    this.board.turn(!this.board.isFlipped);
    this.setGuessing(Boolean(this.guessing));
    this.go(this.step);
  }

  clearTried() {
    const step = this.branchingPoint();
    this.game?.forgetTried();
    this.go(step);
  }

  save() {
    if (!this.game) return;
    download(this.game.article.dataset.title ?? "", this.game.withTriedLines());
    say(this.game.isPartial ? "This game has an error, so only its legal moves are saved with your lines." : "");
  }

  /** @param {EventTarget | null} target A move in the text, or an element whose `data-step` names one. */
  goToClicked(target) {
    const { steps = [], tried = [] } = this.game ?? {};
    const named = target instanceof Element ? target.getAttribute("data-step") : null;
    if (named) this.go(steps[Number(named)], true, false);
    else this.go([...steps, ...tried].find((step) => step.element === target), true);
  }
}

const page = new GamesPage(await Rules.load());
bindCommands([
  ["start", "Home", () => page.go(page.game?.steps[0])],
  ["back", "ArrowLeft", () => page.goBack()],
  ["forward", "ArrowRight", () => page.go(page.step?.next)],
  ["end", "End", () => page.go(page.step?.end)],
  ["", "ArrowUp", () => page.goAcross(-1)],
  ["", "ArrowDown", () => page.goAcross(1)],
  ["flip", "f", () => page.flip()],
  ["guess", "g", () => page.toggleGuessing()],
  ["return", "Escape", () => page.go(page.branchingPoint(), true)],
  ["save", "", () => page.save()],
  ["clear", "", () => page.clearTried()],
  ["previous-game", "p", () => page.openFromList(page.neighbour(-1))],
  ["next-game", "n", () => page.openFromList(page.neighbour(1))],
  ["show-list", "", () => modes.toggle("listing")],
  ["show-summary", "", () => (location.hash = modes.contains("summarising") ? page.address() : "summary")],
]);
document.addEventListener("click", ({ target }) => page.goToClicked(target));
byId("search").addEventListener("input", () => page.enableNeighbours());
addEventListener("hashchange", () => page.followAddress());
addEventListener("beforeprint", () => page.articles.forEach(unfold));
matchMedia("print").addEventListener("change", () => page.articles.forEach(unfold));
document.querySelectorAll("#summary table").forEach(makeSortable);
page.followAddress();
if (!page.rules) say(NO_RULES);
