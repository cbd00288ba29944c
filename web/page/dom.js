// Making elements. Text is only ever added as text, so nothing in a file can become markup.

const MAX_LINES = 2000;

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const asPlace = (path) => path.replaceAll("/", " › ");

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
