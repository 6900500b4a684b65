// One game of a page, with the lines that the reader has tried in it.
import { placeOf, stepAt } from "./address.js";
import { dataIn, make, withStorage } from "./dom.js";
import { unfold } from "./game-list.js";
import { Step, stepsOf } from "./steps.js";

/** @import { Move, Rules, StepData } from "./rules.js" */

export class ShownGame {
  /** @type {Step[]} */
  tried = [];

  /**
   * @param {HTMLElement} article
   * @param {number} index
   * @param {Rules | undefined} rules
   */
  constructor(article, index, rules) {
    unfold(article);
    const data = /** @type {{ steps: StepData[], pgn: string | null, is_partial: boolean, is_variant: boolean }} */ (dataIn(article.querySelector("script")));
    this.article = article;
    this.index = index;
    this.isVariant = data.is_variant;
    this.rules = data.is_variant ? undefined : rules;
    this.pgn = data.pgn;
    this.isPartial = data.is_partial;
    this.text = article.querySelector(".moves") ?? article;
    this.steps = stepsOf(data.steps, this.text);
    // The tried lines last as long as the tab does, so that a reload keeps them.
    this.storageKey = `chesstool ${location.pathname} ${index} ${this.steps.at(-1)?.data.fen}`;
    for (const place of withStorage(() => sessionStorage.getItem(this.storageKey))?.split(" ") ?? []) this.stepAt(place);
  }

  /** @param {string} place */
  stepAt(place) {
    const tryMove = (/** @type {Step} */ step, /** @type {string} */ uci) => {
      const move = this.rules?.choices(step.data.fen)?.moves.find((own) => own.step.uci === uci);
      return move && this.stepAfter(step, move);
    };
    return this.steps[0] && stepAt(this.steps[0], place, tryMove);
  }

  /**
   * The game's own step for a move, or else a tried one.
   * @param {Step} step
   * @param {Move} move
   */
  stepAfter(step, move) {
    const known = step.after(move.step.uci)[0];
    if (known) return known;
    const added = new Step(move.step, step, make("b", "", move.label), true);
    this.tried.push(added);
    withStorage(() => sessionStorage.setItem(this.storageKey, this.triedEnds().map(placeOf).join(" ")));
    return added;
  }

  triedEnds() {
    return this.tried.filter((step) => step.children.length === 0);
  }

  forgetTried() {
    for (const step of this.steps) step.children = step.children.filter((child) => !child.isTried);
    this.tried = [];
    withStorage(() => sessionStorage.removeItem(this.storageKey));
  }

  /** A paragraph for each tried line, from the move at which it branches off. */
  triedParagraphs() {
    return this.tried.filter((step) => !step.parent?.isTried || step.parent.next !== step).map((first) => {
      const paragraph = make("p");
      for (let step = /** @type {Step | undefined} */ (first); step?.element; step = step.next) {
        if (step !== first) step.element.textContent = step.element.textContent.replace(/^\d+\.\.\. /, "");
        paragraph.append(step.element, " ");
      }
      return paragraph;
    });
  }

  /** The game's PGN, with the tried lines as variations. */
  withTriedLines() {
    return String(this.rules?.ask({ save: [this.pgn, this.triedEnds().map((end) => end.path.map((step) => step.data.uci))] }));
  }
}
