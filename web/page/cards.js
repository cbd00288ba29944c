// What was found: a line for each item, a card for each Sigma file, and notes on all else.

const TOGETHER = "all"; // The key of the card of all files.
const MAX_ITEMS_SHOWN = 10;

function cardWith(key) {
  return key === TOGETHER ? findings.together : findings.cards.find((card) => card.key === key);
}

// For a request that has waited its turn.
function currentCard(key) {
  const card = cardWith(key);
  if (!card) throw new Failure("It is no longer on the page.");
  return card;
}

function showFindings() {
  const { cards, together, damaged_copies } = findings;
  dropOutdatedReceipts();
  keepingPlace(() => {
    const copies = damaged_copies ? `, and ${counted(damaged_copies, "damaged copy", "damaged copies")}` : "";
    $("#findings h2").textContent = cards.length ? `Found ${counted(cards.length, "Sigma Chess file")}${copies}` : "No games were found";
    // The options stand under the first card, be that all together or the only file.
    const [first, ...others] = together ? [together, ...cards] : cards;
    $("#first-card").replaceChildren(first ? cardElement(first, [copiesRemark(findings), ...pgnElements(findings)]) : "");
    $("#cards").replaceChildren(...others.map((card) => cardElement(card)));
    $("#items").replaceChildren(...itemElements(shown.items));
    $("#removed").replaceChildren(...Object.entries(findings.removed).map(removedElement));
    showNotes(findings, [...shown.items.flatMap((item) => item.notes), ...findings.notes]);
    $("#findings").hidden = shown.items.length === 0;
    document.body.classList.toggle("has-findings", shown.items.length > 0);
  });
}

function plainButton(text, path, onclick) {
  const button = make("button", { className: "plain", title: "Only on this page: your files stay as they are", onclick }, text);
  button.setAttribute("aria-label", `${text} ${asPlace(path)}`);
  return button;
}

// Of a long list, the latest stay in sight.
function itemElements(items) {
  const rows = items.map(itemElement);
  if (rows.length <= MAX_ITEMS_SHOWN) return rows;
  const earlier = rows.splice(0, rows.length - MAX_ITEMS_SHOWN + 1);
  const summary = make("summary", {}, `${earlier.length.toLocaleString("en")} more, before these`);
  return [make("li", {}, make("details", { id: "earlier-items" }, summary, make("ul", {}, ...earlier))), ...rows];
}

function itemElement(item) {
  const gave = findings.items[item.id] ?? (item.files.length ? "read with the file that it belongs to" : "not read");
  const text = make("span", {}, make("bdi", {}, asPlace(item.name)), " ", make("small", {}, gave));
  return make("li", {}, text, plainButton("Remove", item.name, () => removeItem(item)));
}

function removedElement([key, path]) {
  const text = make("span", {}, make("small", {}, "Removed:"), " ", make("bdi", {}, asPlace(path)));
  return make("li", {}, text, plainButton("Put back", path, () => putBack(key, path)));
}

function cardElement(card, remarks = []) {
  const isOneOfMany = card.key !== TOGETHER && findings.together !== null;
  const buttons = card.targets.length > 0 && downloadButtons(card);
  const download = isOneOfMany
    ? buttons && make("details", { className: "download", id: `download ${card.key}` }, make("summary", {}, "Download only this file"), buttons)
    : buttons && make("div", { className: "download" }, make("h4", {}, "Download as"), buttons);
  return make(
    "article",
    { className: "card" },
    cardHeader(card),
    make("p", { className: card.is_loss ? "outcome remark" : "outcome" }, card.outcome),
    fold("Details", card.details, { id: `details ${card.key}` }),
    scriptChoice(card, findings.cards),
    ...remarks,
    titleField(card),
    download,
  );
}

function cardHeader(card) {
  const read = { className: "primary", id: `read ${card.key}`, onclick: () => readBook(card) };
  return make(
    "header",
    {},
    make(
      "div",
      {},
      make("h3", {}, card.title),
      card.author && make("p", { className: "author" }, card.author),
      card.path && make("p", { className: "place" }, make("bdi", {}, asPlace(card.path)), ` · ${card.kind}`),
    ),
    make(
      "div",
      { className: "actions" },
      card.games > 0 && make("button", read, "Read and play"),
      card.path && findings.cards.length > 1 && plainButton("Remove", card.path, () => removeFile(card)),
    ),
  );
}
