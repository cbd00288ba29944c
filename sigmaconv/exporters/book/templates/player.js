// The board beside each game. Its positions come from replay.py, so there are no rules here.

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

class Player {
  constructor(game) {
    this.steps = game.dataset.steps.split(" ").map(changesIn);
    this.moves = [...game.querySelectorAll(".moves b")];
    this.flipped = "flip" in document.body.dataset;
    this.ply = 0;
    this.panel = game.querySelector(".player");
    this.panel.append(document.getElementById("player").content.cloneNode(true));
    this.show(0);
  }

  show(ply) {
    this.moves[this.ply - 1]?.removeAttribute("aria-current");
    this.ply = Math.max(0, Math.min(ply, this.moves.length));
    const move = this.moves[this.ply - 1];
    move?.setAttribute("aria-current", "step");
    this.panel.querySelector("output").value = move?.textContent ?? "";
    this.draw();
  }

  draw() {
    const squares = new Map(this.steps.slice(0, this.ply + 1).flat());
    const position = [...squares].filter(([, piece]) => piece !== "-");
    const changed = this.ply ? this.steps[this.ply] : [];
    const board = this.panel.querySelector(".board");
    board.setAttribute("aria-label", inWords(position));
    board.innerHTML = [
      `<use href="#${this.flipped ? "board-flipped" : "board"}"/>`,
      ...changed.map(([square]) => `<rect ${this.at(square)} width="${SQUARE}" height="${SQUARE}"/>`),
      ...position.map(
        ([square, piece]) => `<use href="#${colorOf(piece)}-${nameOf(piece)}" ${this.at(square)}/>`,
      ),
    ].join("");
  }

  at(square) {
    const [file, rank] = [FILES.indexOf(square[0]), square[1] - 1];
    const [column, row] = this.flipped ? [7 - file, rank] : [file, 7 - rank];
    return `x="${column * SQUARE}" y="${row * SQUARE}"`;
  }

  act(action) {
    if (action === "flip") this.flipped = !this.flipped;
    const plies = { start: 0, back: this.ply - 1, forward: this.ply + 1, end: this.moves.length };
    this.show(plies[action] ?? this.ply);
  }
}

const players = new Map();
const onScreen = new Set();
let active = null;

// A board is drawn when it is first needed: a thousand at once would stall the page.
function playerOf(game) {
  if (!players.has(game)) players.set(game, new Player(game));
  return players.get(game);
}

function activate(game) {
  active?.classList.remove("active");
  active = game;
  active?.classList.add("active");
}

function nearestTheEye() {
  const eye = innerHeight / 4;
  const distance = (game) => {
    const { top, bottom } = game.getBoundingClientRect();
    return Math.max(top - eye, eye - bottom, 0);
  };
  return [...onScreen].sort((a, b) => distance(a) - distance(b))[0];
}

const watcher = new IntersectionObserver((sightings) => {
  for (const { target: game, isIntersecting } of sightings) {
    if (isIntersecting) {
      onScreen.add(game);
      playerOf(game);
    } else if (onScreen.delete(game) && game === active) {
      activate(null);
    }
  }
});

for (const game of document.querySelectorAll("[data-steps]")) {
  game.insertAdjacentHTML("afterbegin", '<div class="player"></div>');
  game.classList.add("playable");
  watcher.observe(game);
}

document.addEventListener("click", ({ target }) => {
  const game = target.closest(".playable");
  const { action } = target.dataset;
  if (!game || !(action || target.matches(".moves b"))) return;
  const player = playerOf(game);
  activate(action === "close" ? null : game);
  if (action) player.act(action);
  else player.show(player.moves.indexOf(target) + 1);
});

document.addEventListener("keydown", (event) => {
  const action = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!action || modified || event.target.matches("input")) return;
  const game = active ?? nearestTheEye();
  if (!game) return;
  event.preventDefault();
  activate(game);
  playerOf(game).act(action);
});
