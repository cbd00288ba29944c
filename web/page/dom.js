// Making elements. Text is only ever added as text, so nothing in a file can become markup.

const $ = (selector, within = document) => within.querySelector(selector);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function fromTemplate(id) {
  return $(`template#${id}`).content.cloneNode(true);
}

function fold(summary, lines) {
  const items = lines.map((line) => make("li", {}, line));
  return lines.length > 0 && make("details", { className: "fold" }, make("summary", {}, summary), make("ul", {}, ...items));
}
