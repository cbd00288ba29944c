// The reader's place: the one entry that the address, the mark in the list and the keys agree on.
// It is the one last opened or played until the reader scrolls, and then the one at the eye.

// Unlike `innerHeight`, this stays the same when a phone hides its address bar.
const screenSize = () => `${document.documentElement.clientWidth}×${document.documentElement.clientHeight}`;

const place = { section: null, isPicked: false, size: screenSize() };

function measurePlace() {
  const { top, height } = place.section ? box(place.section) : {};
  Object.assign(place, { top, height, scrollY, eye: innerHeight / 2 });
}

function pick(section) {
  Object.assign(place, { section, isPicked: Boolean(section) });
  measurePlace();
}

// When the text above an entry changes its height, either the entry or the page moves, but not both.
function readerHasScrolled() {
  if (pendingFrame) return false;
  const hasMovedBoth = Math.abs(box(place.section).top - place.top) >= 1 && scrollY !== place.scrollY;
  return hasMovedBoth || !isOnScreen(place.section);
}

function currentSection() {
  if (place.size !== screenSize()) restorePlace();
  if (!place.section || readerHasScrolled()) Object.assign(place, { section: sectionAtEye(), isPicked: false });
  measurePlace();
  return place.section;
}

// On a screen of another size, the heading stays near the top, or else the same words at the eye.
function restorePlace() {
  const { section, isPicked, top, height, eye } = place;
  place.size = screenSize();
  if (!section || !(place.scrollY || isPicked)) return;
  const newTop = () => {
    if (top >= 0) return Math.max(ceiling(), Math.min(top, innerHeight / 3));
    return innerHeight / 2 - Math.min(1, (eye - top) / height) * box(section).height;
  };
  scrollSteadily(() => box(section).top - newTop());
  if (isPicked && section.matches(".active")) reveal(playerOf(section));
}

addEventListener("resize", currentSection);
