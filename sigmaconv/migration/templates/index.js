const search = document.getElementById("search");
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ø", "o");
const rows = [...document.querySelectorAll("tbody tr")].map((row) => [row, fold(row.textContent)]);
search.hidden = false;
search.addEventListener("input", () => {
  const words = fold(search.value).split(/\s+/);
  for (const [row, text] of rows) row.hidden = !words.every((word) => text.includes(word));
});
