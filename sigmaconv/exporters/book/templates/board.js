// Draws a position. Its squares come from replay.py, so there are no rules of chess here.

const SQUARE = 45;
const FILES = "abcdefgh";
const PIECE_NAMES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

const colorOf = (piece) => (piece in PIECE_NAMES ? "black" : "white");
const nameOf = (piece) => PIECE_NAMES[piece.toLowerCase()];
const changesIn = (step) => (step.match(/.../g) ?? []).map((word) => [word.slice(1), word[0]]);

function inWords(position) {
  const side = (color) =>
    Object.keys(PIECE_NAMES)
      .flatMap((kind) => position.filter(([, piece]) => piece.toLowerCase() === kind))
      .filter(([, piece]) => colorOf(piece) === color)
      .map(([square, piece]) => `${nameOf(piece)} ${square}`)
      .join(", ");
  return `Chess board. White: ${side("white")}. Black: ${side("black")}.`;
}

// The first of `steps` is the start, and each of the others a move.
function draw(board, steps, flipped) {
  const at = (square) => {
    const [file, rank] = [FILES.indexOf(square[0]), square[1] - 1];
    const [column, row] = flipped ? [7 - file, rank] : [file, 7 - rank];
    return `x="${column * SQUARE}" y="${row * SQUARE}"`;
  };
  const position = [...new Map(steps.flatMap(changesIn))].filter(([, piece]) => piece !== "-");
  const lastMove = steps.length > 1 ? changesIn(steps.at(-1)) : [];
  board.setAttribute("aria-label", inWords(position));
  board.innerHTML = [
    `<use href="#${flipped ? "board-flipped" : "board"}"/>`,
    ...lastMove.map(([square]) => `<rect ${at(square)} width="${SQUARE}" height="${SQUARE}"/>`),
    ...position.map(([square, piece]) => `<use href="#${colorOf(piece)}-${nameOf(piece)}" ${at(square)}/>`),
  ].join("");
}
