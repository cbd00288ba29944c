// What was found: a card for each Sigma file, and notes on all else.

function showFindings(drop, { cards, together, notes }) {
  const count = cards.length.toLocaleString("en");
  const found = cards.length === 1 ? "Found 1 Sigma Chess file" : `Found ${count} Sigma Chess files`;
  $("#findings h2").textContent = cards.length ? found : "No games were found";
  forgetDownloads($("#findings"));
  // The options stand under the first card, be that all together or the only file.
  const [first, ...others] = together ? [together, ...cards] : cards;
  $("#first-card").replaceChildren(first ? cardElement(drop, first) : "");
  const list = new DocumentFragment();
  for (const card of others) list.append(cardElement(drop, card, Boolean(together)));
  $("#cards").replaceChildren(list);
  showNotes([...drop.notes, ...notes], cards.length > 0);
  options.hidden = drop.files.length === 0;
  $("#findings").hidden = false;
  document.body.classList.add("has-findings");
}

function cardElement(drop, card, isOneOfMany = false) {
  const read = make("button", { className: "primary", onclick: () => readBook(drop, card) }, "Read and play");
  const buttons = card.targets.length > 0 && downloadButtons(drop, card);
  const download = isOneOfMany
    ? buttons && make("details", { className: "download" }, make("summary", {}, "Download only this file"), buttons)
    : buttons && make("div", { className: "download" }, make("h4", {}, "Download as"), buttons);
  return make(
    "article",
    { className: "card" },
    make(
      "header",
      {},
      make(
        "div",
        {},
        make("h3", {}, card.title),
        card.author && make("p", { className: "author" }, card.author),
        card.path && make("p", { className: "place" }, make("bdi", {}, card.path.replaceAll("/", " › ")), ` · ${card.kind}`),
      ),
      card.games > 0 && read,
    ),
    make("p", { className: card.is_loss ? "outcome remark" : "outcome" }, card.outcome),
    fold("Details", card.details),
    download,
  );
}

// Beside games, only a loss is shown unasked.
function showNotes(notes, hasGames) {
  const groups = grouped(notes);
  const urgent = groups.filter(([first]) => first.is_loss || !hasGames);
  const calm = groups.filter(([first]) => !first.is_loss && hasGames);
  // Without a heading, these would seem to be among the files that were found.
  const heading = hasGames && urgent.length ? make("h3", {}, "Not everything could be read") : "";
  $("#urgent-notes").replaceChildren(heading, ...urgent.map(noteElement));
  $("#other-notes div").replaceChildren(...calm.map(noteElement));
  $("#other-notes").hidden = calm.length === 0;
  $("#what-to-try").hidden = hasGames || notes.some((note) => note.is_loss);
}
