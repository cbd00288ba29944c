// The board of one entry, and the move that it shows.

class Player {
  constructor(section) {
    const { steps, lines } = section.querySelector(".game").dataset;
    const game = { from: 0, steps: steps.split(" "), moves: [...section.querySelectorAll(".moves b")] };
    // Line 0 is the game. A variation shares its first `from` moves with its parent.
    this.lines = [game];
    for (const words of lines?.split(",") ?? []) {
      const [start, ...own] = words.split(" ");
      const [from, parent = 0] = start.split(":").map(Number);
      const typed = section.querySelectorAll(`[data-line="${this.lines.length}"]`);
      this.lines.push({
        from,
        parent,
        steps: [...this.lines[parent].steps.slice(0, from + 1), ...own],
        moves: [...this.lines[parent].moves.slice(0, from), ...typed],
      });
    }
    this.section = section;
    this.flipped = "flip" in document.body.dataset;
    this.panel = section.querySelector(".player");
    this.panel.append(document.getElementById("player").content.cloneNode(true));
    this.show(0, 0);
  }

  // A variation lasts back to the position that it starts from, so that → undoes ←.
  show(ply, line = this.line) {
    this.line = line in this.lines ? line : 0;
    while (this.line && ply < this.lines[this.line].from) this.line = this.lines[this.line].parent;
    const { steps, moves } = this.lines[this.line];
    this.ply = Math.max(0, Math.min(ply, moves.length));
    this.move?.removeAttribute("aria-current");
    this.move = moves[this.ply - 1];
    this.move?.setAttribute("aria-current", "step");
    for (const figure of this.section.querySelectorAll("figure")) {
      figure.classList.toggle("on-board", +figure.dataset.ply === this.gamePly());
    }
    this.panel.classList.toggle("in-variation", this.line > 0);
    this.panel.querySelector("output").value = this.caption(moves);
    draw(this.panel.querySelector(".board"), steps.slice(0, this.ply + 1), this.flipped);
  }

  // Within a run, Black's move has no number of its own.
  caption(moves) {
    const text = this.move?.textContent ?? "";
    if (!text || this.move.dataset.line || /^\d/.test(text)) return text;
    return `${parseInt(moves[this.ply - 2].textContent)}... ${text}`;
  }

  showMove(move) {
    const line = +(move.dataset.line ?? 0);
    this.show(this.lines[line].moves.indexOf(move) + 1, line);
  }

  // Where the reading is. In a variation, that is the move whose comment holds it.
  gamePly() {
    if (!this.line) return this.ply;
    const typed = this.lines[this.line].moves.at(-1);
    const isEarlier = (move) => move.compareDocumentPosition(typed) & Node.DOCUMENT_POSITION_FOLLOWING;
    return this.lines[0].moves.filter(isEarlier).length;
  }

  act(action) {
    if (action === "flip") this.flipped = !this.flipped;
    const plies = { start: 0, back: this.ply - 1, forward: this.ply + 1, end: Infinity, leave: this.gamePly() };
    const lines = { start: 0, forward: this.lineAhead(), leave: 0 };
    this.show(plies[action] ?? this.ply, lines[action]);
  }

  // Where a variation ends and forks, the way on is its first branch.
  lineAhead() {
    if (!this.line || this.ply < this.lines[this.line].moves.length) return this.line;
    const branch = this.lines.findIndex(({ from, parent }) => parent === this.line && from === this.ply);
    return branch < 0 ? this.line : branch;
  }

  // The first and the last element that the reader should see: the move, and what is said of it.
  passage() {
    const { from, moves } = this.lines[this.line];
    if (this.line) return [moves[Math.max(from, this.ply - 1)]];
    if (this.move?.nextElementSibling?.matches("b")) return [this.move];
    let last = this.move?.parentElement ?? this.section.querySelector("header");
    let next = this.move ? last.nextElementSibling : this.section.querySelector(".game > *");
    const first = this.move ?? last;
    for (; next && !next.matches(".moves"); next = next.nextElementSibling) {
      if (next.offsetHeight) last = next;
    }
    return [first, last];
  }
}

const players = new Map();

// A board is drawn when it is first needed: a thousand at once would stall the page.
function playerOf(section) {
  if (!players.has(section)) players.set(section, new Player(section));
  return players.get(section);
}

const watcher = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && playerOf(entry.target)),
  { rootMargin: "50% 0px" },
);

// An empty player takes the focus, so that Tab reaches boards that are not drawn yet.
for (const game of document.querySelectorAll("[data-steps]")) {
  game.before(document.getElementById("empty-player").content.cloneNode(true));
  game.parentElement.classList.add("playable");
  document.body.classList.add("with-players");
  watcher.observe(game.parentElement);
  const firstMoves = new Map();
  for (const move of [...game.querySelectorAll("[data-line]")].reverse()) firstMoves.set(move.dataset.line, move);
  for (const move of firstMoves.values()) {
    move.tabIndex = 0;
    move.setAttribute("role", "button");
  }
}
