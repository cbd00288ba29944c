// Narrows the table to the rows that name the player typed, or hold every word, whatever its case
// and accents.

const plain = Names.plain;
const search = document.getElementById("search");
const rows = [...document.querySelectorAll("tbody tr")];
const players = rows.map((row) => JSON.parse(row.dataset.players ?? "[]"));
const texts = rows.map((row, index) =>
  plain([...[...row.cells].map((cell) => cell.textContent), ...players[index]].join(" ")),
);

function narrow() {
  const words = plain(search.value).match(/\S+/g) ?? [];
  const finds = Names.finder(search.value);
  rows.forEach((row, index) => {
    const hasWords = words.every((word) => texts[index].includes(word));
    row.hidden = !(hasWords || players[index].some((name) => finds(name)));
  });
  const found = rows.filter((row) => !row.hidden).length;
  const said = found ? `${found} of ${rows.length} files` : "No file matches. Try fewer letters.";
  document.getElementById("found").textContent = words.length ? said : "";
}

// The words are kept in the history, since a browser refills a field only after scripts have run.
search.hidden = false;
search.value = history.state ?? "";
narrow();
search.addEventListener("input", () => {
  narrow();
  history.replaceState(search.value, "");
});
addEventListener("hashchange", () => history.replaceState(search.value, ""));
