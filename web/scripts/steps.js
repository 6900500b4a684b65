// The positions of a game, as a tree.

/** @import { StepData } from "./rules.js" */

export class Step {
  isMain = true;
  /** @type {Step[]} The game's own moves come first. */
  children = [];

  /**
   * @param {StepData} data
   * @param {Step | undefined} parent
   * @param {HTMLElement | undefined} element The move in the text.
   * @param {boolean} isTried Whether the reader made the move, and the game does not have it.
   */
  constructor(data, parent, element, isTried = false) {
    this.data = data;
    this.parent = parent;
    this.element = element;
    this.isTried = isTried;
    this.isMain = !parent || (parent.isMain && parent.children.length === 0 && !isTried);
    parent?.children.push(this);
  }

  /** The next step in the same line. */
  get next() {
    return this.children.find((child) => child.isTried === this.isTried);
  }

  get end() {
    /** @type {Step} */
    let last = this;
    while (last.next) last = last.next;
    return last;
  }

  /** The steps that lead here from the start, which is not among them. */
  get path() {
    const path = [];
    for (let step = /** @type {Step} */ (this); step.parent; step = step.parent) path.push(step);
    return path.reverse();
  }

  /** @param {string | undefined} uci */
  after(uci) {
    return this.children.filter((child) => child.data.uci === uci);
  }
}

/**
 * Lists a game's starting position and its moves, in the order of the text.
 * @param {StepData[]} list
 * @param {Element} text
 */
export function stepsOf(list, text) {
  const moves = text.querySelectorAll("b");
  /** @type {Step[]} */
  const steps = [];
  list.forEach((data, index) => {
    const parent = steps[data.parent ?? index - 1];
    // The parts of a FEN that the move has not changed are left empty.
    const earlier = parent?.data.fen.split(/([/ ])/) ?? [];
    const fen = data.fen.split(/([/ ])/).map((part, place) => part || earlier[place]).join("");
    steps.push(new Step({ ...data, fen }, parent, moves[index - 1]));
  });
  return steps;
}
