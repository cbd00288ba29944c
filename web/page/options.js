// The options, under the names that `glue` has for them.

const options = $("#options");
const box = (name) => $(`[name=${name}]`, options);

const TITLED = ["html", "md"];
const bookTitle = make("input", { id: "book-title", type: "text", placeholder: "All games", maxLength: 200 });

// Those that change only a download.
function writingOptions(key, target) {
  const ticks = ["unique", "by_date", "variations"].map((name) => [name, box(name).checked]);
  const title = key === TOGETHER && TITLED.includes(target) ? bookTitle.value.trim() : "";
  return { target, title, ...Object.fromEntries(ticks) };
}

function titleField(card) {
  const isWanted = card.key === TOGETHER && card.targets.some((target) => TITLED.includes(target));
  return isWanted && make("label", { className: "book-title" }, "Title for Book and Markdown", bookTitle);
}
