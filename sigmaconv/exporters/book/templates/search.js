// Narrows a list of games to those that hold every word typed, whatever its case, accents and punctuation.

const PLAIN_FORMS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ı: "i" };
const MAX_SHOWN = 1000;

const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[øæœßı]/g, (letter) => PLAIN_FORMS[letter]);
// A result or a date, such as 1-0 or 1985.09, is one word.
const wordsIn = (text) => plain(text).match(/\d+(?:[-./]\d+)+|[\p{L}\p{N}]+/gu) ?? [];
const spaced = (text) => ` ${wordsIn(text).join(" ")} `;
// A name is there a second time without its marks, so that "OKelly" finds "O'Kelly".
function searchable(row) {
  const names = spaced(`${row.players} ${row.players.replace(/['’`´-]/g, "")}`);
  return { ...row, names, all: spaced(row.text) + names };
}
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// For "Tal": his games, the Tal Memorial, Talbot's games, Tallinn, and last Italy.
function rank({ all, names }, words) {
  const rankOf = (whole) => {
    const start = whole.trimEnd();
    return [names.includes(whole), all.includes(whole), names.includes(start), all.includes(start), true].indexOf(true);
  };
  return words.reduce((sum, word) => sum + rankOf(word), 0);
}

function linkToOtherPart({ file, address, text, info, part }) {
  const link = element("a", { href: file + address, textContent: text.slice(0, text.length - info.length) });
  link.append(element("mark", { textContent: `part ${part}` }), element("small", { textContent: info }));
  const item = element("li");
  item.append(link);
  return item;
}

const search = document.querySelector(".search");
const [input, list] = [search.querySelector("input"), document.querySelector(".contents ol")];
const thisPart = +search.dataset.part;
const ownList = readList();
const ownRows = ownList.rows.map((row, index) => ({ ...searchable(row), part: thisPart, item: list.children[index] }));
const rowsByPart = { [thisPart]: ownRows };
const missingParts = [];
let otherParts = "unread";

async function readOtherParts() {
  otherParts = "reading";
  for (const [side, step] of [["prev", -1], ["next", 1]]) {
    for (let file = ownList[side], part = thisPart + step; file; part += step) {
      const other = await readListOf(file);
      if (other) rowsByPart[part] = other.rows.map((row) => ({ ...searchable(row), part, file }));
      else missingParts.push(part);
      file = other?.[side];
      if (file && part % 10 === 0) filter();
    }
  }
  otherParts = "read";
  filter();
}

function filter() {
  const words = wordsIn(input.value);
  const output = search.querySelector("output");
  list.classList.toggle("found", words.length > 0);
  if (!words.length) {
    output.value = "";
    return list.replaceChildren(...ownRows.map((row) => row.item));
  }
  if (otherParts === "unread") readOtherParts();
  const [rows, wholeWords] = [Object.values(rowsByPart).flat(), words.map(spaced)];
  const found = rows.filter((row) => words.every((word) => row.all.includes(word)));
  for (const row of found) row.rank = rank(row, wholeWords);
  const shown = found.sort((a, b) => a.rank - b.rank).slice(0, Math.max(MAX_SHOWN, ownRows.length));
  list.replaceChildren(...shown.map((row) => (row.item ??= linkToOtherPart(row))));
  const notes = [
    `${found.length} of ${rows.filter((row) => row.address.startsWith("#game-")).length}`,
    shown.length < found.length && `the first ${shown.length} are listed`,
    otherParts === "reading" && "searching the other parts…",
    ...missingParts.map((part) => `part ${part} is not beside this file, so the search ends there`),
  ];
  output.value = notes.filter(Boolean).join("; ");
}

search.hidden = false;
input.addEventListener("input", () => {
  filter();
  list.scrollTop = 0;
});
// Taken, so that a page that holds the book in a frame does not close it.
input.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !input.value) return;
  event.preventDefault();
  input.value = "";
  filter();
});
// After Back, the browser puts the text into the box again, and sends no event for that.
addEventListener("pageshow", () => setTimeout(() => input.value && filter()));
