// Pieces, which are known by their letters in a FEN.

/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @param {string} letter */
export function colourOf(letter) {
  return letter === letter.toUpperCase() ? "white" : "black";
}

/** @param {string} letter */
export function nameOf(letter) {
  return `${colourOf(letter)} ${ROLES[letter.toLowerCase()]}`;
}

/** @param {string} fen */
export function turnOf(fen) {
  return fen.includes(" w ") ? "white" : "black";
}

/**
 * The letter on each square that has a piece.
 * @param {string} fen
 */
export function piecesOf(fen) {
  /** @type {Map<string, string>} */
  const pieces = new Map();
  const rows = fen.replace(/[ [].*|~/g, "").replace(/\d/g, (gap) => " ".repeat(Number(gap))).split("/");
  rows.forEach((letters, row) => {
    [...letters].forEach((letter, column) => {
      if (letter !== " ") pieces.set(`${"abcdefgh".charAt(column)}${8 - row}`, letter);
    });
  });
  return pieces;
}

/**
 * Pictures of the pieces in a side's pocket in crazyhouse, or its count of checks in three-check.
 * @param {string} fen
 * @param {string} side
 * @returns {(Element | string)[]}
 */
export function holdingsOf(fen, side) {
  const checksLeft = / (\d)\+(\d)/.exec(fen)?.[side === "white" ? 1 : 2];
  if (checksLeft) return [`checks ${3 - Number(checksLeft)}/3`];
  const kinds = /\[(.*)\]/.exec(fen)?.[1]?.match(/(.)\1*/g) ?? [];
  return kinds.filter((kind) => colourOf(kind) === side).flatMap((kind) => {
    const image = pieceImage(kind.charAt(0));
    image.removeAttribute("aria-hidden");
    image.setAttribute("role", "img");
    image.setAttribute("aria-label", `${nameOf(kind.charAt(0))} in the pocket`);
    return kind.length > 1 ? [image, String(kind.length)] : [image];
  });
}

/**
 * A picture that refers to the page's own drawing of the piece.
 * @param {string} letter
 */
export function pieceImage(letter) {
  const namespace = document.querySelector("defs")?.namespaceURI ?? null;
  const image = document.createElementNS(namespace, "svg");
  image.setAttribute("viewBox", "0 0 45 45");
  image.setAttribute("aria-hidden", "true");
  image.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#piece-${letter}`);
  return image;
}
