// The page's address: `#game-7`, `#game-7-ply-12`, or in a variation `#game-7-ply-12-line-2`.

const hasMoved = (player) => player?.ply || player?.line;

function addressOf(section, player) {
  if (!section) return "";
  return `#${section.id}${hasMoved(player) ? `-ply-${player.ply}` : ""}${player?.line ? `-line-${player.line}` : ""}`;
}

function placeAt(address) {
  const [, id, ply, line] = address.match(/^#?(.*?)(?:-ply-(\d+)(?:-line-(\d+))?)?$/);
  return { target: document.getElementById(id), ply: +(ply ?? 0), line: +(line ?? 0) };
}

// `view` has the entry's `top` on the screen, which the browser would restore by the guessed heights
// of the games above it; how far the list is scrolled; and the row by which the reader left.
function remember(address, view, method = "replaceState") {
  try {
    history[method](view, "", location.href.split("#")[0] + address);
    history.scrollRestoration = address ? "manual" : "auto";
  } catch {
    // A sandboxed frame has no address of its own.
  }
}
