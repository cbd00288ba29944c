// Narrows a list of games to those that hold every word typed, or a player of that name.

const MAX_SHOWN = 1000;
const FEW_GAMES = 10;

// A result or a date, such as 1-0 or 1985.09, is one word.
const wordsIn = (text) => Names.plain(text).match(/\d+(?:[-./]\d+)+|[\p{L}\p{N}]+/gu) ?? [];
const spaced = (text) => ` ${wordsIn(text).join(" ")} `;
// A name is there a second time without its marks, so that "OKelly" finds "O'Kelly".
function searchable(row) {
  const players = row.players.join(" ");
  const names = spaced(`${players} ${players.replace(/['’`´-]/g, "")}`);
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

function linkToOtherPart({ text, info, home, part }) {
  const link = element("a", { textContent: text.slice(0, text.length - info.length) });
  if (home) link.dataset.home = home;
  link.append(element("mark", { textContent: `part ${part}` }), element("small", { textContent: info }));
  const item = element("li");
  item.append(link);
  return item;
}

const search = document.querySelector(".search");
const [input, output, offer] = search.children;
const [list, skipLink] = [document.querySelector(".contents ol"), document.querySelector(".skip")];
const thisPart = +search.dataset.part;
const ownList = readList();
const ownRows = ownList.rows.map((row, index) => ({ ...searchable(row), part: thisPart, item: list.children[index] }));
const rowsByPart = { [thisPart]: ownRows };
const missingParts = [];
let otherParts; // Settles when they have been read.
let isReading = false;

async function readOtherParts() {
  isReading = true;
  await null; // The search that asked for them comes first.
  for (const [side, step] of [["prev", -1], ["next", 1]]) {
    for (let file = ownList[side], part = thisPart + step; file; part += step) {
      const other = await readListOf(file);
      if (other) rowsByPart[part] = other.rows.map((row) => ({ ...searchable(row), part, file }));
      else missingParts.push(part);
      file = other?.[side];
      if (file && part % 10 === 0) filter();
    }
  }
  isReading = false;
  filter();
}

// Returns the rows that match, the best first. A word, or all of them, may be a name in another spelling.
function matches(rows, typed) {
  const words = wordsIn(typed);
  const [wholeWords, isPlayer] = [words.map(spaced), Names.finder(typed)];
  const finders = words.length > 1 ? words.map(Names.finder) : [isPlayer];
  const hasWord = (row, word, index) => row.all.includes(word) || row.players.some(finders[index]);
  return rows
    .filter((row) => {
      const isNamed = row.players.some(isPlayer);
      if (!isNamed && !words.every((word, index) => hasWord(row, word, index))) return false;
      // "Tal" also names Talbot, who is ranked by his spelling.
      const isRankedByText = !isNamed || (words.length === 1 && row.all.includes(words[0]));
      row.rank = isRankedByText ? rank(row, wholeWords) : 0;
      return true;
    })
    .sort((a, b) => a.rank - b.rank);
}

const gamesIn = (rows) => rows.filter((row) => row.address.startsWith("#game-")).length;

// A file may know a player by another first name, or by none.
function offerSurname(rows, gamesFound) {
  const surname = gamesFound < FEW_GAMES && Names.surname(input.value, rows.flatMap((row) => row.players));
  const games = surname ? gamesIn(matches(rows, surname)) : 0;
  if (games <= gamesFound) return;
  const textContent = `Search for “${surname}”: ${games} ${games > 1 ? "games" : "game"}`;
  offer.append(element("button", { textContent, onclick: () => (searchFor(surname), input.focus()) }));
}

const listAll = () => show(ownRows);

function show(rows) {
  list.classList.toggle("found", rows !== ownRows);
  list.replaceChildren(...rows.map((row) => (row.item ??= linkToOtherPart(row))));
  for (const { file, address, item } of rows) {
    if (file) item.firstChild.href = `${file}?${new URLSearchParams({ search: input.value })}${address}`;
  }
}

function filter() {
  output.value = "";
  offer.replaceChildren();
  if (!wordsIn(input.value).length) return listAll();
  otherParts ??= readOtherParts();
  const rows = Object.values(rowsByPart).flat();
  const found = matches(rows, input.value);
  const shown = found.slice(0, Math.max(MAX_SHOWN, ownRows.length));
  offerSurname(rows, gamesIn(found));
  show(shown);
  const notes = [
    `${gamesIn(found)} of ${gamesIn(rows)}`,
    shown.length < found.length && `the first ${shown.length} are listed`,
    isReading && "searching the other parts…",
    ...missingParts.map((part) => `part ${part} is not beside this file, so the search ends there`),
  ];
  output.value = notes.filter(Boolean).join("; ");
}

function searchFor(text) {
  input.value = text;
  filter();
  list.scrollTop = 0;
}

async function openFirstResult() {
  const typed = input.value;
  if (!list.firstChild) await otherParts;
  if (typed === input.value) document.querySelector(".found a")?.click();
}

function goToSearch(event) {
  event.preventDefault();
  input.focus();
  input.select();
}

search.hidden = skipLink.hidden = false;
skipLink.addEventListener("click", goToSearch);
// Many keyboards need Shift for a slash.
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) goToSearch(event);
});
input.addEventListener("input", () => {
  filter();
  list.scrollTop = 0;
});
input.addEventListener("keydown", (event) => {
  if (event.isComposing || !input.value) return;
  if (event.key === "Enter") openFirstResult();
  else if (event.key === "Escape") searchFor("");
  else return;
  event.preventDefault(); // So a page that holds the book in a frame does not close it.
});
addEventListener("beforeprint", listAll);
addEventListener("afterprint", filter);
// After Back, the browser puts the text into the box again, and sends no event for that.
addEventListener("pageshow", () => setTimeout(() => input.value && filter()));

// A result in another part brings its search along, but the address to pass on is only the game's.
const brought = new URLSearchParams(location.search).get("search");
if (brought) {
  history.replaceState(history.state, "", location.href.replace(location.search, ""));
  searchFor(brought);
}
