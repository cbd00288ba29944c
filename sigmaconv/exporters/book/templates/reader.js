// Follows the reader: which entry the keys move, and what a click, a key or a link does.

// The entry last opened or played, for as long as it is in view.
let chosen = null;

function choose(section) {
  if (section === chosen) return;
  chosen?.classList.remove("active");
  release(players.get(chosen)?.panel);
  chosen = section;
  if (section) markInContents(section);
}

function play(section, change) {
  choose(section);
  section.classList.add("active");
  change(playerOf(section));
  reveal(playerOf(section));
}

function close(section) {
  const hadFocus = playerOf(section).panel.contains(document.activeElement);
  section.classList.remove("active");
  if (hadFocus) section.querySelector("[data-action=open]").focus({ preventScroll: true });
}

function updateAddress() {
  if (chosen && !isInView(chosen)) choose(null);
  const section = chosen ?? sectionAtEye();
  if (section && !chosen) markInContents(section);
  remember(addressOf(section, players.get(chosen)), section && box(section).top);
}

function visit(address, top) {
  const { target, ply, line } = placeAt(address);
  choose(null);
  if (!target) return;
  if (sections.includes(target)) choose(target);
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  scrollToTop(target, top);
  if (!target.matches(".playable")) return;
  if (ply || line) play(target, (player) => player.show(ply, line));
  else playerOf(target).show(0, 0);
}

function onLink(event, address) {
  event.preventDefault();
  updateAddress();
  remember(address, null, "pushState");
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
  const isPlayable = chosen?.matches(".playable") && isInView(chosen);
  if (key === "Escape" && isPlayable) {
    playerOf(chosen).leaveVariation();
    close(chosen);
  } else if ((key === "Enter" || key === " ") && target.matches("[data-line]")) {
    target.click();
  } else {
    const section = action && (isPlayable ? chosen : gameNearEye());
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
  if (!section) return;
  playerOf(section);
  choose(section);
});

let timer;
function updateSoon() {
  clearTimeout(timer);
  timer = setTimeout(updateAddress, 150);
}

addEventListener("scroll", updateSoon);
addEventListener("popstate", () => visit(location.hash, history.state));
visit(location.hash, history.state);
