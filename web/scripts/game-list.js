// The list of a page's games, and its search.
import { byId, make, makeButton, setAttribute } from "./dom.js";

const MAX_LISTED_AT_ONCE = 200;
/** @type {Record<string, string>} Letters that have no accent to drop. */
const PLAIN_SPELLINGS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/**
 * The words of a text in lower case and without accents, with a space before and after each.
 * @param {string} text
 */
function plainWords(text) {
  const bare = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
  const plain = bare.replace(/[øłđðħıßæœþ]/g, (letter) => PLAIN_SPELLINGS[letter] ?? letter);
  return ` ${plain.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")} `;
}

/**
 * Turns the rest of a game into elements. A long page holds most games as text, which the browser reads far faster.
 * @param {HTMLElement} article
 */
export function unfold(article) {
  const folded = article.querySelector("noscript");
  if (folded) folded.outerHTML = folded.textContent;
}

export class GameList {
  list = byId("list").appendChild(make("ol"));
  /** @type {{ heading: string, whole: string }[] | undefined} */
  words;

  /**
   * @param {HTMLElement[]} articles
   * @param {(game: number) => void} open
   */
  constructor(articles, open) {
    this.articles = articles;
    this.entries = articles.map((article, game) => {
      const said = (/** @type {string} */ selector) => article.firstElementChild?.querySelector(selector)?.textContent ?? "";
      const button = makeButton("", () => open(game));
      const about = [said(".chapter"), said(".occasion")].filter(Boolean).join(", ");
      button.append(make("span", "", `${game + 1}. ${article.dataset.title}`), make("span", "", said(".result")), make("small", "", about));
      const entry = make("li");
      entry.append(button);
      return entry;
    });
    /** The games that the list shows, in its order. */
    this.found = articles.map((_, game) => game);
    // A long list takes a moment to lay out, which the board should not wait for.
    if (articles.length <= MAX_LISTED_AT_ONCE) this.fill();
    else requestAnimationFrame(() => setTimeout(() => this.fill()));
    byId("search").addEventListener("input", ({ target }) => target instanceof HTMLInputElement && this.search(target.value));
  }

  fill() {
    this.list.replaceChildren();
    for (const game of this.found) this.list.append(this.entries[game] ?? "");
    if (this.found.length === this.entries.length) this.reveal();
  }

  reveal() {
    // The entries of a long list get their true heights only once they are in view.
    const scroll = () => this.list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    scroll();
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  /** @param {number} game */
  mark(game) {
    this.entries.forEach((entry, own) => setAttribute(entry.firstElementChild, "aria-current", own === game && "true"));
    this.reveal();
  }

  /**
   * The next or the previous game in the list.
   * @param {number} game
   * @param {1 | -1} direction
   */
  neighbour(game, direction) {
    return this.found[this.found.indexOf(game) + direction];
  }

  /**
   * Lists the games that have every word. Whole words come before parts of words, and headings before the text.
   * @param {string} query
   */
  search(query) {
    this.words ??= this.articles.map((article) => {
      unfold(article);
      const textOf = (/** @type {string} */ selector) => [...article.querySelectorAll(selector)].map((own) => own.textContent).join(" ");
      const heading = plainWords(textOf("header > *"));
      return { heading, whole: heading + plainWords(textOf(".moves > p")) };
    });
    const sought = plainWords(query).split(" ").filter(Boolean);
    const hasAll = (/** @type {string} */ text, edge = "") => sought.every((word) => text.includes(edge + word + edge));
    const ranks = this.words.map(({ heading, whole }) => [hasAll(heading, " "), hasAll(whole, " "), hasAll(heading), hasAll(whole)].indexOf(true));
    this.found = [0, 1, 2, 3].flatMap((rank) => ranks.flatMap((own, game) => (own === rank ? [game] : [])));
    this.fill();
    const count = this.found.length === 0 ? "No game has all of these words." : `${this.found.length} of ${ranks.length} games`;
    byId("found").textContent = sought.length > 0 ? count : "";
  }
}
