// Notes on files that gave no games, or were left out.

const MAX_PATHS_SHOWN = 3;

// Files of which the same is to be said share a note.
function grouped(notes) {
  const alike = new Map(notes.map((note) => [note.text, []]));
  for (const note of notes) alike.get(note.text).push(note);
  return [...alike.values()];
}

function noteElement(notes) {
  const paths = notes.map((note) => note.path.replaceAll("/", " › "));
  const more = paths.slice(MAX_PATHS_SHOWN);
  return make(
    "div",
    { className: "remark" },
    make("b", {}, paths.slice(0, MAX_PATHS_SHOWN).join(", ")),
    fold(`and ${more.length.toLocaleString("en")} more`, more.length ? [more.join(", ")] : []),
    make("p", {}, notes[0].text),
  );
}
