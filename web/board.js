// The board of a page of games. It knows no chess: each move in the text carries its position and its squares.
"use strict";

(() => {
  /** The side of a square, in the units of the page's SVG definitions. */
  const SQUARE = 45;
  const SIDE = 8 * SQUARE;

  /**
   * A position of the shown game.
   * @typedef {object} Step
   * @property {HTMLElement} element
   * @property {Step | undefined} parent
   * @property {Step | undefined} next The next step in the same line.
   */

  /** @param {string} id */
  function byId(id) {
    const found = document.getElementById(id);
    if (!found) throw new Error(`The page has no #${id}.`);
    return found;
  }

  /**
   * @param {string} name
   * @param {Record<string, string | number>} attributes
   */
  function shape(name, attributes) {
    const made = document.createElementNS(byId("board").namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    return made;
  }

  /**
   * Lists a game's starting position and its moves, in the order of the text.
   * @param {HTMLElement} article
   */
  function stepsOf(article) {
    /** @type {Step[]} */
    const steps = [];
    for (const element of article.querySelectorAll("b[data-position]")) {
      if (!(element instanceof HTMLElement)) continue;
      const parent = steps[Number(element.dataset.parent ?? steps.length - 1)];
      const step = { element, parent, next: undefined };
      if (parent) parent.next ??= step;
      steps.push(step);
    }
    return steps;
  }

  class Board {
    isFlipped = false;

    /**
     * @param {number} column From the left, with White at the bottom.
     * @param {number} row From the top.
     */
    corner(column, row) {
      return this.isFlipped ? { x: (7 - column) * SQUARE, y: (7 - row) * SQUARE } : { x: column * SQUARE, y: row * SQUARE };
    }

    /** @param {string} name Such as e4. */
    cornerOf(name) {
      return this.corner("abcdefgh".indexOf(name.charAt(0)), 8 - Number(name.charAt(1)));
    }

    /**
     * @param {Step} step
     * @param {boolean} slides Whether the move is animated.
     */
    draw(step, slides) {
      const { position = "", squares, check, share } = step.element.dataset;
      const moved = squares?.split(" ") ?? [];
      byId("board").dataset.fen = position;
      byId("frame").setAttribute("href", this.isFlipped ? "#board-black" : "#board-white");
      /** @type {(square: string, fill: string) => Element} */
      const tint = (square, fill) => shape("rect", { ...this.cornerOf(square), width: SQUARE, height: SQUARE, fill });
      const tints = moved.map((square) => tint(square, "#9bc70069"));
      byId("tints").replaceChildren(...tints, ...(check ? [tint(check, "#e0202099")] : []));
      this.drawPieces(position, slides ? moved : []);

      const markings = step.element.querySelector("template")?.content.firstElementChild?.cloneNode(true);
      byId("markings").replaceChildren(...(markings?.childNodes ?? []));
      byId("markings").setAttribute("transform", `rotate(${this.isFlipped ? 180 : 0} ${SIDE / 2} ${SIDE / 2})`);
      byId("bar").style.opacity = share ? "1" : "0.15";
      byId("share").style.height = `${(SIDE * Number(share ?? 50)) / 100}px`;
      byId("share").setAttribute("transform", this.isFlipped ? "" : `matrix(1 0 0 -1 0 ${SIDE})`);
    }

    /**
     * @param {string} fen
     * @param {string[]} slide The squares between which a piece slides, if one does.
     */
    drawPieces(fen, slide) {
      const [from, to] = slide.map((square) => this.cornerOf(square));
      const rows = fen.replace(/ .*/, "").replace(/\d/g, (gap) => " ".repeat(Number(gap))).split("/");
      const layer = byId("pieces");
      layer.replaceChildren();
      rows.forEach((letters, row) => {
        [...letters].forEach((letter, column) => {
          if (letter === " ") return;
          const at = this.corner(column, row);
          const piece = layer.appendChild(shape("use", { href: `#piece-${letter}`, ...at }));
          if (from && to?.x === at.x && to.y === at.y && !matchMedia("(prefers-reduced-motion)").matches) {
            piece.animate({ translate: [`${from.x - at.x}px ${from.y - at.y}px`, "0 0"] }, { duration: 140, easing: "ease-out" });
          }
        });
      });
    }
  }

  class Page {
    board = new Board();
    articles = [...document.querySelectorAll("article")];
    entries = this.articles.map((article, index) => this.addEntry(article, index));
    game = -1;
    /** @type {Step[]} */
    steps = [];
    /** @type {Step | undefined} */
    step = undefined;

    /**
     * @param {HTMLElement} article
     * @param {number} index
     */
    addEntry(article, index) {
      const [entry, button] = [document.createElement("li"), document.createElement("button")];
      const said = (/** @type {string} */ selector) => article.querySelector(selector)?.textContent ?? "";
      /** @type {[string, string][]} */
      const parts = [["span", `${index + 1}. ${said(".title")}`], ["span", said("h2 .result")], ["small", said(".occasion")]];
      for (const [tag, text] of parts) button.appendChild(document.createElement(tag)).textContent = text;
      button.title = said(".title");
      button.addEventListener("click", () => {
        document.documentElement.classList.remove("listing");
        this.open(index);
      });
      entry.append(button);
      byId("list").lastElementChild?.append(entry);
      return entry;
    }

    /** @param {number} game */
    open(game) {
      const [article, entry] = [this.articles[game], this.entries[game]];
      if (!article || !entry) return;
      if (game !== this.game) {
        this.articles[this.game]?.classList.remove("shown");
        this.entries[this.game]?.firstElementChild?.removeAttribute("aria-current");
        article.classList.add("shown");
        entry.firstElementChild?.setAttribute("aria-current", "true");
        entry.scrollIntoView({ block: "nearest" });
        this.board.isFlipped = article.dataset.viewer === "black";
        this.game = game;
        this.steps = stepsOf(article);
      }
      byId("stage").classList.toggle("empty", this.steps.length === 0);
      byId("stage").classList.toggle("evaluated", this.steps.some((each) => each.element.dataset.evaluation));
      byId("board").dataset.fen = "";
      this.step?.element.removeAttribute("aria-current");
      this.step = undefined;
      article.parentElement?.scrollTo(0, 0);
      this.go(this.steps[0]);
      this.updateControls();
    }

    /**
     * @param {Step | undefined} step
     * @param {boolean} scrolls Whether the text scrolls to show the move.
     */
    go(step, scrolls = true) {
      if (!step) return;
      this.board.draw(step, this.step !== undefined && step.parent === this.step);
      this.step?.element.removeAttribute("aria-current");
      this.step = step;
      step.element.setAttribute("aria-current", "true");
      const article = this.articles[this.game];
      article?.querySelector(".graph [aria-current]")?.removeAttribute("aria-current");
      article?.querySelector(`.graph [data-step="${this.steps.indexOf(step)}"]`)?.setAttribute("aria-current", "true");
      if (!step.parent) article?.parentElement?.scrollTo(0, 0);
      else if (scrolls) step.element.scrollIntoView({ block: "nearest" });
      this.showPlayers(step);
      this.updateControls();
      byId("evaluation").textContent = step.element.dataset.evaluation ?? "";
    }

    /** @param {Step} step */
    showPlayers(step) {
      const turn = step.element.dataset.position?.includes(" w ") ? "white" : "black";
      for (const [id, side] of Object.entries(this.board.isFlipped ? { far: "white", near: "black" } : { far: "black", near: "white" })) {
        const [name, clock] = byId(id).children;
        const ownMove = side === turn ? step.parent : step;
        if (name) name.textContent = this.articles[this.game]?.dataset[side] ?? "";
        if (clock) clock.textContent = ownMove?.element.dataset.clock ?? "";
        byId(id).classList.toggle("to-move", side === turn && step.next !== undefined);
      }
    }

    updateControls() {
      const { parent, next } = this.step ?? {};
      const usable = { start: parent, back: parent, forward: next, end: next, "previous-game": this.neighbour(-1) >= 0, "next-game": this.neighbour(1) >= 0 };
      for (const [id, isUsable] of Object.entries(usable)) byId(id).toggleAttribute("disabled", !isUsable);
    }

    /**
     * The index of the next or previous game that the search has not hidden, or -1 if there is none.
     * @param {1 | -1} direction
     */
    neighbour(direction) {
      let game = this.game + direction;
      while (this.entries[game]?.hidden) game += direction;
      return this.entries[game] ? game : -1;
    }

    goToEnd() {
      let last = this.step;
      while (last?.next) last = last.next;
      this.go(last);
    }

    /**
     * Goes to the next or previous alternative to the current move. If there is none, goes down or up a line of text.
     * @param {1 | -1} direction
     */
    goAcross(direction) {
      const { step: from, steps } = this;
      if (!from) return;
      const alternatives = steps.filter((step) => step.parent === from.parent);
      const top = (/** @type {Step} */ step) => (step.parent ? step.element.getBoundingClientRect().top : -Infinity);
      const beyond = steps.filter((step) => (top(step) - top(from)) * direction > 8);
      const nearest = beyond.at(direction > 0 ? 0 : -1);
      const startOfLine = nearest && beyond.find((step) => step === nearest || Math.abs(top(step) - top(nearest)) <= 8);
      this.go(alternatives[alternatives.indexOf(from) + direction] ?? startOfLine);
    }

    flip() {
      this.board.isFlipped = !this.board.isFlipped;
      this.go(this.step);
    }

    /** @param {string} query */
    search(query) {
      const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
      const words = plain(query).split(" ");
      this.entries.forEach((entry, index) => {
        const text = plain(this.articles[index]?.textContent ?? "");
        entry.hidden = !words.every((word) => text.includes(word));
      });
      this.updateControls();
    }

    /** Opens what the URL names: `#3` is the third game, and `#3.12` is that game after twelve plies. */
    followAddress() {
      const [game = 0, plies = 0] = location.hash.slice(1).split(".").map(Number);
      this.open(this.articles[game - 1] ? game - 1 : 0);
      let step = this.step;
      for (let ply = 0; ply < plies && step?.next; ply++) step = step.next;
      this.go(step);
      this.showSummary(!game);
    }

    /** @param {boolean} isWanted Whether to show the summary, which only a player's review has. */
    showSummary(isWanted) {
      const button = document.getElementById("show-summary");
      if (!button) return;
      document.documentElement.classList.toggle("summarising", isWanted);
      button.textContent = isWanted ? "Games" : "Summary";
      button.onclick = () => (location.hash = isWanted ? String(this.game + 1) : "");
    }

    /** @param {EventTarget | null} target A move in the text, or an element whose `data-step` names one. */
    goToClicked(target) {
      const named = target instanceof Element ? target.getAttribute("data-step") : null;
      if (named) this.go(this.steps[Number(named)], false);
      else this.go(this.steps.find((step) => step.element === target));
    }
  }

  function start() {
    const page = new Page();
    /** @type {[id: string, key: string, action: () => void][]} */
    const commands = [
      ["start", "Home", () => page.go(page.steps[0])],
      ["back", "ArrowLeft", () => page.go(page.step?.parent)],
      ["forward", "ArrowRight", () => page.go(page.step?.next)],
      ["end", "End", () => page.goToEnd()],
      ["flip", "f", () => page.flip()],
      ["previous-game", "p", () => page.open(page.neighbour(-1))],
      ["next-game", "n", () => page.open(page.neighbour(1))],
      ["show-list", "", () => document.documentElement.classList.toggle("listing")],
      ["", "ArrowUp", () => page.goAcross(-1)],
      ["", "ArrowDown", () => page.goAcross(1)],
    ];
    for (const [id, , action] of commands) document.getElementById(id)?.addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      const command = commands.find(([, key]) => key === event.key);
      if (!command || event.ctrlKey || event.altKey || event.metaKey || event.target instanceof HTMLInputElement) return;
      if (document.documentElement.classList.contains("summarising")) return;
      event.preventDefault();
      command[2]();
    });
    document.addEventListener("click", ({ target }) => page.goToClicked(target));
    byId("search").addEventListener("input", ({ target }) => {
      if (target instanceof HTMLInputElement) page.search(target.value);
    });
    addEventListener("hashchange", () => page.followAddress());
    document.documentElement.classList.toggle("lone", page.articles.length < 2);
    page.followAddress();
  }

  // The class is added before anything is laid out, so that the browser never lays out all the games at once.
  document.documentElement.classList.add("live");
  document.addEventListener("DOMContentLoaded", start);
})();
