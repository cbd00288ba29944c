// Making elements. Text is only ever added as text, so nothing in a file can become markup.

const MAX_LINES = 2000;
const MAX_PATHS_SHOWN = 3;

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const counted = (count, one, several = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : several}`;
const asPlace = (path) => path.replaceAll("/", " › ");

function quoted(names) {
  const shown = names.slice(0, MAX_PATHS_SHOWN).map((name) => `“${name}”`);
  const more = names.length - shown.length;
  return new Intl.ListFormat("en-GB").format(more ? [...shown, `${more.toLocaleString("en")} more`] : shown);
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function fromTemplate(id) {
  return $(`template#${id}`).content.cloneNode(true);
}

function listOf(lines) {
  const more = lines.length > MAX_LINES ? [`and ${(lines.length - MAX_LINES).toLocaleString("en")} more`] : [];
  return make("ul", {}, ...[...lines.slice(0, MAX_LINES), ...more].map((line) => make("li", {}, line)));
}

function fold(summary, lines, properties) {
  const details = { className: "fold", ...properties };
  return lines.length > 0 && make("details", details, make("summary", {}, summary), listOf(lines));
}

// A modal dialog makes all else inert, so `element` goes where the user is.
function bringInReach(element) {
  const home = $("dialog[open]") ?? document.body;
  if (element.parentNode !== home) home.append(element);
}

// A double click on a button acts once. Its second click would do the same again, or hit whatever has
// taken the button's place. Buttons of the class `repeats` are for pressing quickly.
function ignoreSecondClicks() {
  let beganOnButton = false;
  const onClick = (event) => {
    if (event.detail === 1) beganOnButton = event.target.closest("button:not(.repeats)") !== null;
    if (event.detail < 2 || !beganOnButton) return;
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener("click", onClick, { capture: true });
}

// Runs `redraw`. What has an id stays open if it was, and keeps the focus and its place on the screen.
function keepingPlace(redraw) {
  const open = $$("details[id][open]").map((details) => details.id);
  const focused = document.activeElement;
  const { top } = focused.getBoundingClientRect();
  redraw();
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  const again = focused.id && document.getElementById(focused.id);
  if (!again || again === document.activeElement) return;
  again.focus({ preventScroll: true });
  scrollBy(0, again.getBoundingClientRect().top - top);
}
