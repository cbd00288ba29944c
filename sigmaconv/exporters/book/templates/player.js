// The board of one entry, and the move that it shows.

class Player {
  constructor(section) {
    const { steps, lines } = section.querySelector(".game").dataset;
    const game = { from: 0, steps: steps.split(" "), moves: [...section.querySelectorAll(".moves b")] };
    // Line 0 is the game. A variation shares its first `from` moves.
    this.lines = [game];
    for (const words of lines?.split(",") ?? []) {
      const [from, ...own] = words.split(" ");
      const typed = section.querySelectorAll(`[data-line="${this.lines.length}"]`);
      this.lines.push({
        from: +from,
        steps: [...game.steps.slice(0, +from + 1), ...own],
        moves: [...game.moves.slice(0, +from), ...typed],
      });
    }
    this.section = section;
    this.flipped = "flip" in document.body.dataset;
    this.panel = section.querySelector(".player");
    this.panel.append(document.getElementById("player").content.cloneNode(true));
    this.show(0, 0);
  }

  show(ply, line = this.line) {
    const { from, steps, moves } = this.lines[line] ?? this.lines[0];
    this.ply = Math.max(0, Math.min(ply, moves.length));
    this.line = this.ply > from && line in this.lines ? line : 0;
    this.move?.removeAttribute("aria-current");
    this.move = moves[this.ply - 1];
    this.move?.setAttribute("aria-current", "step");
    this.panel.classList.toggle("in-variation", this.line > 0);
    this.panel.querySelector("output").value = this.caption(moves);
    draw(this.panel.querySelector(".board"), steps.slice(0, this.ply + 1), this.flipped);
  }

  // Within a run, Black's move has no number of its own.
  caption(moves) {
    const text = this.move?.textContent ?? "";
    if (!text || this.line || /^\d/.test(text)) return text;
    return `${parseInt(moves[this.ply - 2].textContent)}... ${text}`;
  }

  showMove(move) {
    const line = +(move.dataset.line ?? 0);
    this.show(this.lines[line].moves.indexOf(move) + 1, line);
  }

  // Back to the move whose comment holds the variation, from where the reading goes on.
  leaveVariation() {
    if (!this.line) return;
    const isEarlier = (move) => move.compareDocumentPosition(this.move) & Node.DOCUMENT_POSITION_FOLLOWING;
    this.show(this.lines[0].moves.filter(isEarlier).length, 0);
  }

  act(action) {
    if (action === "flip") this.flipped = !this.flipped;
    if (action === "leave") this.leaveVariation();
    const plies = { start: 0, back: this.ply - 1, forward: this.ply + 1, end: Infinity };
    this.show(plies[action] ?? this.ply);
  }

  // The first and the last element that the reader should see: the move, and what is said of it.
  passage() {
    if (this.line || this.move?.nextElementSibling?.matches("b")) return [this.move, this.move];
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
  watcher.observe(game.parentElement);
  const firstMoves = new Map();
  for (const move of [...game.querySelectorAll("[data-line]")].reverse()) firstMoves.set(move.dataset.line, move);
  for (const move of firstMoves.values()) Object.assign(move, { tabIndex: 0, role: "button" });
}
