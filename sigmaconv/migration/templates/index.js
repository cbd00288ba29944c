// Narrows the table to the rows that hold every word typed, whatever its case and accents.

const PLAIN_FORMS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ı: "i", ł: "l", đ: "d" };

const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[øæœßıłđ]/g, (letter) => PLAIN_FORMS[letter]);

const search = document.getElementById("search");
const rows = [...document.querySelectorAll("tbody tr")];
const texts = rows.map((row) => plain([...row.cells].map((cell) => cell.textContent).join(" ")));

function narrow() {
  const words = plain(search.value).match(/\S+/g) ?? [];
  rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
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
