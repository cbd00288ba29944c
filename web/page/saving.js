// The buttons that download a card's games, and what the card then says.

const TARGETS = {
  pgn: ["PGN", "for any chess program"],
  lichess: ["lichess study", "to share online"],
  html: ["Book", "a web page to keep"],
  md: ["Markdown", "text with diagrams"],
  polyglot: ["Engine book", "in Polyglot's format"],
  json: ["JSON", "to archive, or for code"],
};

const KEPT_FOR_MS = 60_000;

// Each is `{ key, target, basis, element }`, the newest first.
let receipts = [];

function downloadButtons(card) {
  const buttons = card.targets.map((target) => {
    const [name, purpose] = TARGETS[target];
    const button = { id: `${target} ${card.key}`, value: target, onclick: () => download(card, target) };
    return make("button", button, make("b", {}, name), " ", make("small", {}, purpose));
  });
  const own = receipts.filter(({ key }) => key === card.key).map(({ element }) => element);
  const receipt = make("div", { className: "receipt" }, ...own);
  return make("div", {}, make("div", { className: "targets" }, ...buttons), receipt);
}

// It takes the options as they are now, and the card's files as they are when its turn comes.
function download({ key, title }, target) {
  const writing = writingOptions(key, target);
  enqueue(`Converting “${title}” to ${TARGETS[target][0]}`, async (ask) => {
    const card = currentCard(key);
    if (!card.targets.includes(target)) throw new Failure("The files have changed: choose a download again.");
    const made = await ask({ action: "download", ...shown, files: card.files, told: card.codes, writing });
    const element = receiptElement(made, target);
    $("a", element).click();
    dropReceipts((receipt) => receipt.key === key && receipt.target === target);
    receipts.unshift({ key, target, basis: basisOf(card, writing), element });
    showFindings();
    element.closest("details")?.setAttribute("open", "");
    element.scrollIntoView({ block: "nearest" });
    announce(element.firstChild.textContent);
  });
}

function receiptElement(made, target) {
  const href = URL.createObjectURL(new Blob([made.data], { type: "application/octet-stream" }));
  const link = make("a", { href, download: made.name }, made.name);
  const zipped = made.is_zip ? " It is a zip of several files: unpack it first." : "";
  const done = make("p", {}, link, ` goes to your Downloads folder. ${made.summary}${zipped}`);
  const steps = target === "lichess" && fromTemplate("lichess-steps");
  return make("div", {}, done, ...noteElements(made.notes), steps, fold("Notes on this download", made.details));
}

// All that a download depends on.
function basisOf({ files }, writing) {
  const { include_deleted, scripts } = shown.reading;
  return JSON.stringify([files.map((file) => [file, scripts[file.digest]]), include_deleted, writing]);
}

function dropOutdatedReceipts() {
  dropReceipts(({ key, target, basis }) => {
    const card = cardWith(key);
    return !card || basis !== basisOf(card, writingOptions(key, target));
  });
}

function dropReceipts(isOutdated) {
  for (const { element } of receipts.filter(isOutdated)) {
    element.remove();
    // The browser may still be asking whether to save it.
    setTimeout(URL.revokeObjectURL, KEPT_FOR_MS, $("a", element).href);
  }
  receipts = receipts.filter((receipt) => !isOutdated(receipt));
}
