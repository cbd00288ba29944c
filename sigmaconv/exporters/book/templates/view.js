// What is on the screen, and scrolling. Only this page scrolls, never one that holds it in a frame.

const AIR = 36;
const sections = [...document.querySelectorAll("main > section")];

const box = (element) => element.getBoundingClientRect();
const ceiling = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

function isInView(section) {
  const { top, bottom } = box(section);
  return bottom > ceiling() + AIR / 2 && top < innerHeight - AIR / 2;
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
    const floor = position === "fixed" ? panel.top : innerHeight;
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

function markInContents(section) {
  const row = document.querySelector(`.contents a[href="#${section.id}"]`);
  document.querySelector(".here")?.classList.remove("here");
  if (!row) return;
  row.classList.add("here");
  const list = row.closest("ol");
  if (box(row).top < box(list).top || box(row).bottom > box(list).bottom) {
    list.scrollTop += box(row).top - box(list).top - list.clientHeight / 3;
  }
}
