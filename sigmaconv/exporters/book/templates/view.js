// What is on the screen, and scrolling. Only this page scrolls, never one that holds it in a frame.

const AIR = 36;
const sections = [...document.querySelectorAll("main > section")];

const box = (element) => element.getBoundingClientRect();
const ceiling = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

const isPopUp = (panel) => getComputedStyle(panel).position === "fixed";

// An entry with a board beside it is in view only while the middle of that board is.
function isInView(section) {
  const { top, bottom } = box(section);
  if (bottom < ceiling() + AIR / 2 || top > innerHeight - AIR / 2) return false;
  const board = section.matches(".playable") && box(playerOf(section).panel.querySelector(".board"));
  const middle = board.top + board.height / 2;
  return !board.height || (middle > 0 && middle < innerHeight);
}

// The entry that the reader is looking at; above the first, there is none.
const sectionAtEye = () => sections.findLast((section) => box(section).top < innerHeight / 4);

function gameNearEye() {
  const fromEye = sections.slice(Math.max(0, sections.indexOf(sectionAtEye())));
  return fromEye.find((section) => section.matches(".playable") && isInView(section));
}

// Games far from the screen have only a guessed height, so the target may shift for a few frames.
let pendingFrame;
function scrollSteadily(distance, frames = 3) {
  cancelAnimationFrame(pendingFrame);
  scrollBy(0, distance());
  if (frames) pendingFrame = requestAnimationFrame(() => scrollSteadily(distance, frames - 1));
}

const scrollToTop = (element, top) => scrollSteadily(() => box(element).top - (top ?? ceiling()));

// Scrolls as little as shows the move, its comment and the board. The move wins over its comment.
function reveal(player) {
  scrollSteadily(() => {
    const [first, last = first] = player.passage().map(box);
    const [panel, section] = [box(player.panel), box(player.section)];
    const { position, top } = getComputedStyle(player.panel);
    const floor = isPopUp(player.panel) ? panel.top : innerHeight;
    let [least, most] = [last.bottom + AIR - floor, first.top - ceiling()];
    if (position === "sticky") {
      least = Math.max(least, section.top + panel.height + ceiling() - floor);
      most = Math.min(most, section.bottom - panel.height - parseFloat(top));
    }
    return Math.min(Math.max(0, least), most);
  });
}

// Keeps a board's buttons under the finger while the text scrolls by.
const hold = (panel) => panel.style.setProperty("--held-at", `${box(panel).top}px`);
const release = (panel) => panel?.style.removeProperty("--held-at");

const contents = document.querySelector(".contents ol");
const rowOf = (id) => contents?.querySelector(`a[href="#${id}"]`);

// The list moves only when the reading has gone on to a row that is out of sight.
function markInContents(section) {
  const [row, marked] = [rowOf(section.id), document.querySelector(".here")];
  if (row === marked) return;
  marked?.classList.remove("here");
  row?.classList.add("here");
  if (row && (box(row).bottom <= box(contents).top || box(row).top >= box(contents).bottom)) {
    contents.scrollTop += box(row).top - box(contents).top - contents.clientHeight / 3;
  }
}
