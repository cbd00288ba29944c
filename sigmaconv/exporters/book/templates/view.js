// What is on the screen, and scrolling. Only this page scrolls, never one that holds it in a frame.

const AIR = 36;
const sections = [...document.querySelectorAll("main > section")];

const box = (element) => element.getBoundingClientRect();
const ceiling = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

const isPopUp = (panel) => getComputedStyle(panel).position === "fixed";

const isOnScreen = (section) => box(section).bottom > ceiling() && box(section).top < innerHeight;

// The entry at the middle of the screen, or the first or last at the book's ends. A title page has none.
function sectionAtEye() {
  if (scrollY < 1) return sections.slice(0, 1).find(isOnScreen);
  if (scrollY + innerHeight > document.documentElement.scrollHeight - 1) return sections.at(-1);
  return sections.findLast((section) => Math.floor(box(section).top) <= innerHeight / 2);
}

// Games far from the screen have only a guessed height, so the target may shift for a few frames.
let pendingFrame;
function scrollSteadily(distance, frames = 3) {
  stopScrolling();
  scrollBy(0, distance());
  measurePlace();
  if (frames) pendingFrame = requestAnimationFrame(() => scrollSteadily(distance, frames - 1));
}

function stopScrolling() {
  cancelAnimationFrame(pendingFrame);
  pendingFrame = null;
}

// Whatever the reader does next comes first.
for (const type of ["wheel", "touchmove", "keydown"]) {
  addEventListener(type, stopScrolling, { capture: true, passive: true });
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
// A search takes rows out of the list, so they are kept here.
const rows = new Map([...(contents?.querySelectorAll("a") ?? [])].map((row) => [row.getAttribute("href"), row]));
const rowOf = (id) => rows.get(`#${id}`);
let marked;

// The list moves only when the reading has gone on to a row that is out of sight.
function markInContents(section) {
  const row = rowOf(section?.id);
  if (row === marked) return;
  marked?.classList.remove("here");
  row?.classList.add("here");
  marked = row;
  if (row?.isConnected && (box(row).bottom <= box(contents).top || box(row).top >= box(contents).bottom)) {
    contents.scrollTop += box(row).top - box(contents).top - contents.clientHeight / 3;
  }
}
