// chesstool's own rules, compiled to WebAssembly. `src/ui/browser/` answers the questions that are asked here.
import { byId } from "./dom.js";

/**
 * A position, with the move that leads to it.
 * @typedef {object} StepData
 * @property {string} fen
 * @property {string} [uci]
 * @property {number} [parent]
 * @property {string} [check]
 * @property {string} [passed]
 * @property {string} [clock]
 * @property {string} [evaluation]
 * @property {number} [share]
 * @property {string} [markings]
 */

/**
 * @typedef {object} Move
 * @property {string} from
 * @property {string} to
 * @property {string | null} rook
 * @property {string | null} promotion
 * @property {string} label
 * @property {boolean} mates
 * @property {StepData} step
 */

/** @typedef {{ moves: Move[], pieces: Record<string, string>, situation: string }} Choices */

/**
 * Whoever answers for a board.
 * @typedef {object} Referee
 * @property {() => Choices | undefined} choices What may be played now, if anything.
 * @property {(square: string) => boolean} touch Says whether the piece may be picked up.
 * @property {(move: Move) => void} play
 * @property {(from: string, to: string) => void} attempt Is told of a move that is not among the choices.
 */

export const NO_RULES = "This browser cannot run WebAssembly, so no move can be made on the board.";

export const ONLY_CHESS = "Moves can be tried on this board only in chess, and not in a variant.";

export class Rules {
  language = byId("rules").dataset.language ?? "en";
  /** @type {[fen: string, choices: Choices | undefined]} */
  latest = ["", undefined];

  /** @param {{ memory: WebAssembly.Memory, buffer(length: number): number, answer(): number }} module */
  constructor(module) {
    this.module = module;
  }

  /** Gives nothing if the browser cannot run the module. */
  static async load() {
    try {
      const bytes = atob(byId("rules").textContent);
      const packed = new Uint8Array(bytes.length);
      for (let at = 0; at < bytes.length; at++) packed[at] = bytes.charCodeAt(at);
      const unpacked = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
      const { instance } = await WebAssembly.instantiate(await unpacked.arrayBuffer());
      return new Rules(/** @type {Rules["module"]} */ (/** @type {unknown} */ (instance.exports)));
    } catch {
      return undefined;
    }
  }

  /**
   * Throws the reason if there is no answer.
   * @param {object} question
   * @returns {unknown}
   */
  ask(question) {
    // The module's memory may grow, and so move, with each call.
    const bytesOf = (/** @type {number} */ length) => {
      const address = this.module.buffer(length) >>> 0;
      return new Uint8Array(this.module.memory.buffer, address, length);
    };
    const asked = new TextEncoder().encode(JSON.stringify(question));
    bytesOf(asked.length).set(asked);
    const answer = JSON.parse(new TextDecoder().decode(bytesOf(this.module.answer())));
    if (typeof answer?.error === "string") throw new Error(answer.error);
    return answer;
  }

  /**
   * Gives nothing for a position that cannot be played from.
   * @param {string} fen
   */
  choices(fen) {
    if (this.latest[0] !== fen) {
      try {
        this.latest = [fen, /** @type {Choices} */ (this.ask({ moves: [fen, this.language] }))];
      } catch {
        this.latest = [fen, undefined];
      }
    }
    return this.latest[1];
  }
}

/**
 * The referee of a board on which any legal move may be tried.
 * @param {Rules | undefined} rules
 * @param {{ step(): StepData | undefined, isVariant?(): boolean, say(words: string): void, play(move: Move): void }} page
 * @returns {Referee}
 */
export function friendlyReferee(rules, page) {
  const choices = () => (page.isVariant?.() ? undefined : rules?.choices(page.step()?.fen ?? ""));
  return {
    choices,
    touch(square) {
      const known = choices();
      if (page.isVariant?.()) page.say(ONLY_CHESS);
      else page.say(known?.moves.length === 0 ? known.situation : (known?.pieces[square] ?? (rules ? "" : NO_RULES)));
      return Boolean(known?.moves.length);
    },
    play: (move) => page.play(move),
    attempt(from, to) {
      const { fen = "", passed } = page.step() ?? {};
      const whole = passed ? fen.replace(/- (\d+ \d+)$/, `${passed} $1`) : fen;
      page.say(String(rules?.ask({ explain: [whole, from, to] }) ?? ""));
    },
  };
}
