// What a click, a key, a link or a scroll does.

// The entry that is marked, and whose board may be up.
let chosen = null;

function choose(section) {
  if (section === chosen) return;
  if (chosen) rest(chosen);
  chosen = section;
  markInContents(section);
}

// On a phone this brings a diagram back, which must not push away the text below the entry.
function rest(section) {
  const { bottom } = box(section);
  section.classList.remove("active");
  if (bottom < innerHeight && box(section).bottom !== bottom) scrollBy(0, box(section).bottom - bottom);
  release(players.get(section)?.panel);
}

function play(section, change) {
  choose(section);
  pick(section);
  section.classList.add("active");
  change(playerOf(section));
  reveal(playerOf(section));
}

function close(section) {
  const hadFocus = playerOf(section).panel.contains(document.activeElement);
  section.classList.remove("active");
  if (hadFocus) section.querySelector("[data-action=open]").focus({ preventScroll: true });
}

// Where the reader is at a title or a page of text, the keys go on to the next game on the screen.
function gameForKeys() {
  const onward = sections.slice(Math.max(0, sections.indexOf(currentSection())));
  return onward.find((section) => section.matches(".playable") && isOnScreen(section));
}

function rememberPlace(leftBy) {
  const section = currentSection();
  const view = { top: section && box(section).top, listTop: contents?.scrollTop, leftBy };
  remember(addressOf(section, players.get(section)), view);
}

function updateAddress() {
  choose(currentSection());
  rememberPlace();
}

function visit(address, view) {
  const { target, ply, line } = placeAt(address);
  choose(null);
  if (target) target.tabIndex = -1;
  (rowOf(view?.leftBy) ?? target)?.focus({ preventScroll: true });
  pick(sections.includes(target) ? target : null);
  choose(place.section);
  if (view && contents) contents.scrollTop = view.listTop;
  if (!target) return;
  scrollToTop(target, view?.top);
  if (!target.matches(".playable")) return;
  if (ply || line) play(target, (player) => player.show(ply, line));
  else playerOf(target).show(0, 0);
}

function onLink(event, address) {
  event.preventDefault();
  rememberPlace(address.slice(1));
  // The second click of a double click is no step to go back to.
  remember(address, null, event.detail > 1 ? "replaceState" : "pushState");
  visit(address);
}

function onButton(section, action) {
  if (action === "close") return close(section);
  play(section, (player) => {
    hold(player.panel);
    player.act(action);
  });
  // Both of these buttons vanish or fall behind, so the focus moves on.
  if (action === "open" || action === "leave") {
    section.querySelector("[data-action=forward]").focus({ preventScroll: true });
  }
}

const isModified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

document.addEventListener("click", (event) => {
  const { target } = event;
  const [link, section] = [target.closest("a[href^='#']"), target.closest(".playable")];
  if (event.defaultPrevented) return;
  if (link && !isModified(event)) return onLink(event, link.getAttribute("href"));
  if (target.dataset.action) onButton(section, target.dataset.action);
  else if (section && target.matches(".moves b, [data-line]")) play(section, (player) => player.showMove(target));
  else return;
  updateAddress();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (isModified(event) || target.matches("input")) return;
  const action = { ArrowLeft: "back", ArrowRight: "forward" }[key];
  const inUse = currentSection();
  const isPlayable = inUse?.matches(".playable");
  // An Escape with nothing to close is left to any page that holds the book in a frame.
  const isOpen = isPlayable && (playerOf(inUse).line || isPopUp(playerOf(inUse).panel));
  if (key === "Escape" && isOpen) {
    playerOf(inUse).act("leave");
    close(inUse);
  } else if ((key === "Enter" || key === " ") && target.matches("[data-line]")) {
    target.click();
  } else {
    const section = action && gameForKeys();
    if (!section) return;
    play(section, (player) => player.act(action));
  }
  event.preventDefault();
  // Browsers limit how often the address may change, and a held key would pass that.
  if (event.repeat) updateSoon();
  else updateAddress();
});

document.addEventListener("focusin", ({ target }) => {
  const section = target.closest(".playable");
  if (!section || target === section) return;
  playerOf(section);
  pick(section);
  scrollSteadily(() => 0); // The browser may now scroll to the focus, and that is not the reader's doing.
  updateSoon();
});

let timer;
function updateSoon() {
  clearTimeout(timer);
  timer = setTimeout(updateAddress, 150);
}

addEventListener("scroll", () => {
  currentSection();
  updateSoon();
});
addEventListener("popstate", () => visit(location.hash, history.state));
visit(location.hash, history.state);
