// The board that every page shares. It knows no rules: its referee hands it the legal moves.
import { make, makeButton, setAttribute } from "./dom.js";
import { colourOf, nameOf, pieceImage, piecesOf, turnOf } from "./pieces.js";

/** @import { Move, Referee, StepData } from "./rules.js" */

const FILES = "abcdefgh";
/** The squares from the top left, with White at the bottom. */
const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));
/** The side of the board, in the units in which arrows are drawn. */
const SIDE = 360;
/** A press becomes a drag once the pointer has gone so many pixels. */
const DRAG_DISTANCE = 6;
/** @type {Record<string, [columns: number, rows: number]>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  buttons = new Map(SQUARES.map((square) => [square, make("button", "square")]));
  markings = document.createElementNS(pieceImage("K").namespaceURI, "svg");
  spoken = make("span", "spoken");
  /** The squares as they are laid out. */
  order = SQUARES;
  /** @type {Map<string, string>} */
  pieces = new Map();
  /** @type {StepData | undefined} */
  step;
  /** @type {string | undefined} */
  selected;
  /** @type {{ square: string, x: number, y: number, isDragging: boolean } | undefined} */
  press;
  /** Whether the latest press was a drag, whose click must be ignored and whose move need not slide. */
  wasDragged = false;

  /**
   * @param {HTMLElement} element
   * @param {Referee} referee
   */
  constructor(element, referee) {
    this.element = element;
    this.referee = referee;
    element.classList.add("board");
    element.setAttribute("role", "group");
    element.setAttribute("aria-label", "Chess board");
    this.markings.setAttribute("class", "markings");
    this.markings.setAttribute("viewBox", `0 0 ${SIDE} ${SIDE}`);
    this.spoken.setAttribute("aria-live", "polite");
    this.buttons.forEach((button, square) => this.prepareSquare(button, square));
    // A square takes the focus only from the keyboard, so that after a click the arrow keys still step through a game.
    element.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("pointermove", (event) => this.drag(event));
    element.addEventListener("pointerup", (event) => this.drop(this.squareAt(event)));
    element.addEventListener("pointercancel", () => this.drop(undefined));
    this.turn(false);
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {string} square
   */
  prepareSquare(button, square) {
    const place = SQUARES.indexOf(square);
    button.dataset.square = square;
    button.classList.toggle("dark", (place + Math.floor(place / 8)) % 2 === 1);
    button.addEventListener("keydown", (event) => this.takeKey(event, square));
    button.addEventListener("click", (event) => {
      if (!this.wasDragged || event.detail === 0) this.tap(square);
    });
    button.addEventListener("pointerdown", ({ clientX: x, clientY: y, button: pressed, isPrimary }) => {
      if (!isPrimary) return;
      this.wasDragged = false;
      this.press = pressed === 0 && this.isMovable(square) ? { square, x, y, isDragging: false } : undefined;
    });
  }

  get isFlipped() {
    return this.order !== SQUARES;
  }

  /** @param {boolean} isFlipped Whether Black is at the bottom. */
  turn(isFlipped) {
    this.order = isFlipped ? [...SQUARES].reverse() : SQUARES;
    const buttons = this.order.flatMap((square, place) => {
      const button = this.buttons.get(square);
      setAttribute(button, "data-rank", place % 8 === 0 && square.charAt(1));
      setAttribute(button, "data-file", place >= 56 && square.charAt(0));
      setAttribute(button, "tabindex", place === 52 ? "0" : "-1");
      return button ?? [];
    });
    setAttribute(this.markings, "style", isFlipped && "rotate: 180deg");
    this.element.replaceChildren(...buttons, this.markings, this.spoken);
  }

  /**
   * @param {StepData | undefined} step
   * @param {boolean} isNext Whether the step's move is played from the position that is shown.
   */
  show(step, isNext = false) {
    const before = this.pieces;
    const [from, to] = [step?.uci?.slice(0, 2), step?.uci?.slice(2, 4)];
    this.step = step;
    this.pieces = piecesOf(step?.fen ?? "");
    this.element.dataset.fen = step?.fen ?? "";
    this.element.querySelector(".promotion")?.remove();
    this.buttons.forEach((button, square) => {
      const letter = this.pieces.get(square);
      if (letter !== before.get(square)) button.replaceChildren(...(letter ? [pieceImage(letter)] : []));
      button.classList.toggle("moved", square === from || square === to);
      button.classList.toggle("check", square === step?.check);
      button.classList.toggle("movable", this.isMovable(square));
    });
    // chesstool draws the arrows, and none of a game's own text is in them.
    this.markings.innerHTML = step?.markings ?? "";
    this.select(undefined);
    if (from && to && before.has(from) && isNext) this.announce(before, from, to);
  }

  /**
   * Slides the piece that has moved, and tells a screen reader of it.
   * @param {Map<string, string>} before
   * @param {string} from
   * @param {string} to
   */
  announce(before, from, to) {
    const [mover = "", victim, arrived] = [before.get(from), before.get(to), this.pieces.get(to)];
    const changed = SQUARES.filter((square) => before.get(square) !== this.pieces.get(square));
    const castles = mover.toUpperCase() === "K" && (changed.length > 2 || (victim && colourOf(victim) === colourOf(mover)));
    const parts = castles ? ["castles"] : [`${from} to ${to}`, victim && `takes ${nameOf(victim)}`, arrived && arrived !== mover && `becomes ${nameOf(arrived)}`];
    this.spoken.textContent = `${nameOf(mover)} ${[...parts, this.step?.check && "check"].filter(Boolean).join(", ")}`;
    if (this.press?.isDragging || matchMedia("(prefers-reduced-motion)").matches) return;
    const [start, end] = [this.order.indexOf(from), this.order.indexOf(to)];
    const offset = `${100 * ((start % 8) - (end % 8))}% ${100 * (Math.floor(start / 8) - Math.floor(end / 8))}%`;
    this.buttons.get(to)?.firstElementChild?.animate({ translate: [offset, "0 0"] }, { duration: 150, easing: "ease-out" });
  }

  /** @param {string} square */
  isMovable(square) {
    const letter = this.pieces.get(square);
    return letter !== undefined && colourOf(letter) === turnOf(this.step?.fen ?? "");
  }

  selectedMoves() {
    return this.selected ? (this.referee.choices()?.moves.filter((move) => move.from === this.selected) ?? []) : [];
  }

  /** @param {string | undefined} selected */
  select(selected) {
    this.selected = selected;
    const targets = new Set(this.selectedMoves().map((move) => move.to));
    this.buttons.forEach((button, square) => {
      const letter = this.pieces.get(square);
      setAttribute(button, "data-target", targets.has(square) && "");
      setAttribute(button, "aria-pressed", square === selected && "true");
      button.setAttribute("aria-label", [square, letter && nameOf(letter), targets.has(square) && "legal move"].filter(Boolean).join(", "));
    });
  }

  /** @param {string} square */
  tap(square) {
    if (square === this.selected) this.select(undefined);
    else if (this.selected && (this.movesTo(square).length > 0 || !this.isMovable(square))) this.moveTo(square);
    else if (this.pieces.has(square)) this.pickUp(square);
  }

  /** @param {string} square */
  pickUp(square) {
    this.select(this.referee.touch(square) && this.isMovable(square) ? square : undefined);
  }

  /** @param {string} square */
  movesTo(square) {
    return this.selectedMoves().filter((move) => move.to === square || move.rook === square);
  }

  /** @param {string} square */
  moveTo(square) {
    const from = this.selected;
    const moves = this.movesTo(square);
    this.select(undefined);
    if (moves.length > 1) this.askPromotion(moves);
    else if (moves[0]) this.referee.play(moves[0]);
    else if (from) this.referee.attempt(from, square);
  }

  /** @param {Move[]} moves */
  askPromotion(moves) {
    const dialog = make("div", "promotion");
    dialog.setAttribute("role", "dialog");
    dialog.setAttribute("aria-label", "Which piece does the pawn become?");
    const worth = (/** @type {Move} */ move) => "QRBN".indexOf(move.promotion?.toUpperCase() ?? "");
    for (const move of moves.sort((one, other) => worth(one) - worth(other))) {
      const button = dialog.appendChild(makeButton("", () => this.referee.play(move)));
      button.append(pieceImage(move.promotion ?? ""));
      button.setAttribute("aria-label", nameOf(move.promotion ?? ""));
    }
    const focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    const close = () => {
      dialog.remove();
      if (focused instanceof HTMLElement) focused.focus();
    };
    dialog.addEventListener("click", close);
    dialog.addEventListener("keydown", ({ key }) => key === "Escape" && close());
    this.element.append(dialog);
    if (focused) dialog.querySelector("button")?.focus();
  }

  /** @param {PointerEvent} event */
  squareAt({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const [column = -1, row = -1] = [clientX - left, clientY - top].map((distance) => Math.floor((8 * distance) / width));
    return column >= 0 && column < 8 ? this.order[8 * row + column] : undefined;
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const { press } = this;
    if (!press || !event.isPrimary || event.buttons === 0) return;
    if (!press.isDragging) {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_DISTANCE) return;
      this.wasDragged = true;
      this.pickUp(press.square);
      if (!this.selected) return void (this.press = undefined);
      press.isDragging = true;
      this.element.setPointerCapture(event.pointerId);
    }
    const button = this.buttons.get(press.square);
    const piece = button?.querySelector("svg");
    if (!button || !piece) return;
    const { left, top, width } = button.getBoundingClientRect();
    piece.classList.add("lifted");
    piece.style.translate = `${event.clientX - left - width / 2}px ${event.clientY - top - width / 2}px`;
  }

  /** @param {string | undefined} square Nothing if the piece is let go beside the board. */
  drop(square) {
    const piece = this.element.querySelector("svg.lifted");
    piece?.removeAttribute("class");
    piece?.removeAttribute("style");
    if (this.press?.isDragging && square && square !== this.press.square) this.moveTo(square);
    this.press = undefined;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} square The square that has the focus.
   */
  takeKey(event, square) {
    if (event.key === "Escape") this.select(undefined);
    const [columns, rows] = ARROW_KEYS[event.key] ?? [];
    if (columns === undefined || rows === undefined || event.altKey) return;
    event.preventDefault();
    const place = this.order.indexOf(square);
    const within = (/** @type {number} */ line) => Math.min(7, Math.max(0, line));
    const next = this.order[8 * within(Math.floor(place / 8) + rows) + within((place % 8) + columns)];
    this.buttons.forEach((button, own) => (button.tabIndex = own === next ? 0 : -1));
    this.buttons.get(next ?? square)?.focus();
  }
}
