// A game's text.
import { make } from "./dom.js";

/** @import { Step } from "./steps.js" */
/** @typedef {{ indent: number, opens_line: boolean, runs: { kind: string, text?: string }[] }} Paragraph */

/** The room that is kept above and below the current move, in pixels. */
const MARGIN = 10;

/**
 * Builds what `templates/text.html` writes.
 * @param {Paragraph} paragraph
 */
export function paragraphElement({ indent, opens_line: opensLine, runs }) {
  const element = make("p", indent ? `variation${opensLine ? " opens" : ""}` : "");
  element.style.setProperty("--indent", String(indent));
  /** @type {HTMLElement} */
  let parent = element;
  runs.forEach(({ kind, text }, index) => {
    if (index > 0 && kind !== "close" && runs[index - 1]?.kind !== "open") parent.append(" ");
    if (kind === "open") {
      parent = parent.appendChild(make("span", "aside", "("));
    } else if (kind === "close") {
      parent.append(")");
      parent = parent.parentElement ?? element;
    } else {
      parent.append(kind === "move" ? make("b", "", text) : make("span", kind, text));
    }
  });
  return element;
}

/**
 * A move with the comments and findings that follow it, or those that come before the first move.
 * @param {Step} step
 * @param {Element} text
 */
export function remarksOn(step, text) {
  const all = [...text.querySelectorAll("b, .comment, .finding, .opens, .aside")];
  const following = all.slice(step.element ? all.indexOf(step.element) + 1 : 0);
  const end = following.findIndex((element) => !element.matches(".comment, .finding"));
  return [...(step.element ? [step.element] : []), ...(end < 0 ? following : following.slice(0, end))];
}

/**
 * Scrolls as little as it takes to show some neighbouring elements, or else as many of them as fit.
 * @param {Element[]} elements
 * @param {HTMLElement} pane
 * @returns {boolean} Whether all of them fit.
 */
export function keepInView(elements, pane) {
  const [first, last] = [elements[0], elements.at(-1)];
  if (!first || !last) return true;
  const view = pane.getBoundingClientRect();
  const above = first.getBoundingClientRect().top - MARGIN - view.top;
  const below = last.getBoundingClientRect().bottom + MARGIN - view.bottom;
  pane.scrollTop += Math.min(above, Math.max(below, 0));
  return below <= above;
}
