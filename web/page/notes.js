// Notes on files that gave no games, or were left out.

// Files of which the same is to be said share a note.
function noteElements(notes, detailsName = "Details") {
  const alike = new Map(notes.map((note) => [note.text, []]));
  for (const note of notes) alike.get(note.text).push(note);
  return [...alike.values()].map((each) => noteElement(each, detailsName));
}

function pgnElements({ pgn }) {
  return noteElements(pgn, "How to open it");
}

function noteElement(notes, detailsName) {
  const paths = notes.map((note) => asPlace(note.path));
  const more = paths.slice(MAX_PATHS_SHOWN);
  const details = notes.flatMap((note, index) => note.details.map((line) => (notes.length > 1 ? `${paths[index]}: ${line}` : line)));
  return make(
    "div",
    { className: "remark" },
    make("b", {}, paths.slice(0, MAX_PATHS_SHOWN).join(", ")),
    fold(`and ${more.length.toLocaleString("en")} more`, more),
    make("p", {}, notes[0].text),
    fold(detailsName, details),
  );
}

// Beside games, only a loss is shown unasked; the first card tells of PGN files.
function showNotes(findings, notes) {
  const { cards, others } = findings;
  const hasGames = cards.length > 0;
  const urgent = hasGames ? notes.filter((note) => note.is_loss) : notes;
  const calm = hasGames ? notes.filter((note) => !note.is_loss) : [];
  // Without a heading, these would seem to be among the files that were found.
  const heading = hasGames && urgent.length ? make("h3", {}, "Games may be missing") : "";
  $("#urgent-notes").replaceChildren(heading, ...noteElements(urgent), ...(hasGames ? [] : pgnElements(findings)));
  $("#what-to-try").hidden = hasGames || notes.some((note) => note.is_loss);

  const isFolder = ({ path }) => others.some((other) => other.startsWith(`${path}/`));
  const count = calm.filter((note) => !isFolder(note)).length + others.length;
  $("#passed-over").hidden = count === 0;
  $("#passed-over summary").textContent = `Passed over: ${counted(count, "other file")}, in which no games were found`;
  $("#passed-over div").replaceChildren(...noteElements(calm), listOf(others.map(asPlace)));
}

function copiesRemark({ copies, together }) {
  const repeats = together?.repeats;
  if (!copies.length && !repeats) return null;
  const more = copies.slice(MAX_PATHS_SHOWN);
  return make(
    "div",
    { className: "remark", id: "copies", tabIndex: -1 },
    ...copies.slice(0, MAX_PATHS_SHOWN).map((sentence) => make("p", {}, sentence)),
    fold(`and ${more.length.toLocaleString("en")} more`, more),
    ...(repeats ? [make("p", {}, repeats), ...offerOfEachGameOnce()] : []),
  );
}

function offerOfEachGameOnce() {
  if (box("unique").checked) return [make("p", {}, make("b", {}, "The downloads leave out the spare copies of games."))];
  const onclick = () => {
    box("unique").click();
    $("#copies").focus();
  };
  const advice = "The downloads keep every copy, unless you remove a file or choose:";
  return [make("p", {}, make("b", {}, advice)), make("button", { onclick }, "Each game once")];
}
