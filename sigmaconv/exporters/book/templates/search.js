// Narrows a list of games to those that hold every word typed, whatever its case and accents.

const PLAIN_FORMS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ı: "i" };

const plain = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[øæœßı]/g, (letter) => PLAIN_FORMS[letter]);

const search = document.querySelector(".search");
if (search) {
  const rows = [...document.querySelectorAll(".contents li")];
  const texts = rows.map((row) => plain(row.textContent));
  search.hidden = false;
  search.addEventListener("input", ({ target }) => {
    const words = plain(target.value).match(/\S+/g) ?? [];
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    const found = rows.filter((row) => !row.hidden).length;
    search.querySelector("output").value = words.length ? `${found} of ${rows.length}` : "";
  });
}
