// The part of the page's address that names a position.

/** @import { Step } from "./steps.js" */

/** Safari refuses more than a hundred changes of the address in ten seconds. */
const RETRY_MILLISECONDS = 1000;
let retry = 0;

/**
 * @param {string} hash
 * @param {boolean} isJump Whether Back should return to the place that is left. Single steps are not worth that.
 */
export function setAddress(hash, isJump) {
  clearTimeout(retry);
  if (hash === (location.hash || "#")) return;
  try {
    history[isJump ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    retry = setTimeout(() => setAddress(hash, isJump), RETRY_MILLISECONDS);
  }
}

/**
 * Names a step by its plies of the main line and then its further moves, as in `4,c7c5,c2c3`. If a position has the same
 * move twice, the second is `c7c5~1`.
 * @param {Step} step
 */
export function placeOf(step) {
  const path = step.path;
  const further = path.filter((own) => !own.isMain).map((own) => {
    const twin = own.parent?.after(own.data.uci).indexOf(own);
    return twin ? `${own.data.uci}~${twin}` : own.data.uci;
  });
  return [path.length - further.length, ...further].join(",");
}

/**
 * Follows a place from the start, as far as it can be followed.
 * @param {Step} start
 * @param {string} place
 * @param {(step: Step, uci: string) => Step | undefined} tryMove Adds a move that the game does not have.
 */
export function stepAt(start, place, tryMove) {
  const [plies, ...further] = place.split(/,|%2C/i);
  let step = start;
  for (let ply = 0; ply < Number(plies) && step.next; ply++) step = step.next;
  for (const move of further) {
    const [uci = "", twin = "0"] = move.split("~");
    const next = step.after(uci)[Number(twin)] ?? step.after(uci)[0] ?? tryMove(step, uci);
    if (!next) break;
    step = next;
  }
  return step;
}
