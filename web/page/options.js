// The options, under the names that `glue` has for them, and each file's choice of a script.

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

// The file's own words in each script. `others` are the cards that could take the same.
function scriptChoice(card, others) {
  const chosen = card.scripts.find(({ codec }) => codec === card.codec);
  if (!chosen) return null;
  const sampleOf = ({ sample }) => make("bdi", { className: "sample" }, sample);
  const rows = card.scripts.map((script) => {
    const radio = make("input", {
      type: "radio",
      id: `${script.codec} ${card.key}`,
      name: card.key,
      checked: script === chosen,
      onchange: () => chooseScript([card], script),
    });
    return make("label", {}, radio, make("span", {}, sampleOf(script), make("small", {}, script.name)));
  });
  const unlike = others.filter((other) => other.scripts.length && other.codec !== card.codec);
  const forAll = { className: "plain", onclick: () => chooseScript(unlike, chosen) };
  return make(
    "details",
    { className: "scripts", id: `scripts ${card.key}` },
    make("summary", {}, ...(card.has_accents ? ["Garbled? It has words such as ", sampleOf(chosen)] : ["Garbled text?"])),
    make("fieldset", {}, make("legend", {}, "Choose the line that looks right for this file."), make("div", {}, ...rows)),
    unlike.length > 1 && make("button", forAll, `Read ${unlike.length} other files as ${chosen.name} too`),
  );
}
