// Sorting a table by any of its columns.
import { makeButton, setAttribute } from "./dom.js";

const collator = new Intl.Collator("en", { numeric: true });

/**
 * The number in a cell such as `1,204`, `52.2%` or `+0.3`. A crosstable's `1 ½ 0` is the points of those games, and its
 * `18w1` the points of that round. Any other cell gives NaN.
 * @param {string} text
 */
function figureIn(text) {
  /** @type {Record<string, number>} */
  const points = { 1: 1, "+": 1, "½": 0.5, 0: 0, "-": 0 };
  const games = text.split(" ").map((game) => points[game.replace(/^\d+[wb]/, "")] ?? NaN);
  if (!games.some(Number.isNaN)) return games.reduce((sum, own) => sum + own, 0);
  return text === "" ? NaN : Number(text.replace(/[,%]|\/\d+$/g, ""));
}

/**
 * Empty cells come last in either direction, and equal ones keep their order.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {1 | -1} direction
 */
function sortBy(table, heading, direction) {
  const body = table.tBodies[0];
  const cells = [...(body?.rows ?? [])].map((row) => {
    const text = row.cells[heading.cellIndex]?.textContent.trim() ?? "";
    return { row, text, figure: heading.classList.contains("text") ? NaN : figureIn(text) };
  });
  const group = (/** @type {typeof cells[0]} */ { text, figure }) => (text === "" ? 2 : Number(Number.isNaN(figure)));
  cells.sort((one, other) => group(one) - group(other) || direction * (group(one) === 0 ? one.figure - other.figure : collator.compare(one.text, other.text)));
  for (const { row } of cells) body?.append(row);
  for (const own of table.querySelectorAll("th")) setAttribute(own, "aria-sort", own === heading && (direction > 0 ? "ascending" : "descending"));
}

/** @param {Element} table */
export function makeSortable(table) {
  if (!(table instanceof HTMLTableElement)) return;
  for (const heading of table.querySelectorAll("th")) {
    // Names and ranks are first sorted upwards, and figures with the largest first.
    const first = heading.classList.contains("text") || heading.textContent === "#" ? 1 : -1;
    const direction = () => (heading.hasAttribute("aria-sort") ? (heading.getAttribute("aria-sort") === "ascending" ? -1 : 1) : first);
    heading.replaceChildren(makeButton(heading.textContent, () => sortBy(table, heading, direction())));
  }
  // The key figure comes to rest beside the name when the table is scrolled.
  const name = table.querySelector(".name");
  const measure = () => {
    table.style.setProperty("--name-width", `${name?.getBoundingClientRect().width ?? 0}px`);
    table.classList.toggle("overflowing", table.offsetWidth > (table.parentElement?.clientWidth ?? Infinity) + 1);
  };
  new ResizeObserver(measure).observe(table);
}
