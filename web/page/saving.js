// The buttons that download a card's games, and what the card then says.

const TARGETS = {
  pgn: ["PGN", "for any chess program"],
  lichess: ["lichess study", "to share online"],
  html: ["Book", "a web page to keep"],
  md: ["Markdown", "text with diagrams"],
  polyglot: ["Engine book", "in Polyglot's format"],
  json: ["JSON", "to archive, or for code"],
};

function downloadButtons(drop, card) {
  const receipt = make("div", { className: "receipt" });
  const buttons = card.targets.map((target) => {
    const [name, purpose] = TARGETS[target];
    const onclick = () => download(drop, card, target, receipt);
    return make("button", { onclick, value: target }, make("b", {}, name), " ", make("small", {}, purpose));
  });
  return make("div", {}, make("div", { className: "targets" }, ...buttons), receipt);
}

async function download(drop, card, target, receipt) {
  const request = requestFor("download", drop, { files: card.files, told: card.codes, target });
  const made = await run("Converting…", request);
  if (!made) return;
  forgetDownloads(receipt);
  const href = URL.createObjectURL(new Blob([made.data], { type: "application/octet-stream" }));
  const link = make("a", { href, download: made.name }, made.name);
  const zipped = made.is_zip ? " It is a zip of several files: unpack it first." : "";
  const done = make("p", {}, link, ` goes to your Downloads folder. ${made.summary}${zipped}`);
  const notes = grouped(made.notes).map(noteElement);
  const steps = target === "lichess" && fromTemplate("lichess-steps");
  receipt.replaceChildren(make("div", {}, done, ...notes, steps, fold("Notes on this download", made.details)));
  link.click();
  receipt.scrollIntoView({ block: "nearest" });
  announce(done.textContent);
}

function forgetDownloads(within) {
  for (const link of within.querySelectorAll("a[download]")) URL.revokeObjectURL(link.href);
}
