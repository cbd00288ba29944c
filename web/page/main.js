// What is on the page, and each way to change it. A change counts only once its survey is done.

const NOTHING = { items: [], reading: { include_deleted: false, scripts: {}, removed: [] } };
const NO_FINDINGS = { cards: [], together: null, items: {}, removed: {}, notes: [], copies: [], damaged_copies: 0, pgn: [], others: [] };

let shown = NOTHING;
let findings = NO_FINDINGS;
let changesWaiting = 0;

// `edit` returns what is to be shown, given what is shown when its turn comes.
async function change(name, edit, { onShown, ifStopped } = {}) {
  changesWaiting++;
  let isDone = false;
  const work = async (ask) => {
    const next = await edit(shown);
    [findings, shown] = [await ask({ action: "survey", ...next }), next];
    showFindings();
    onShown?.();
    isDone = true;
  };
  await enqueue(name, work, ifStopped);
  // The controls go back to what holds.
  if (!isDone) showFindings();
  if (--changesWaiting === 0) box("include_deleted").checked = shown.reading.include_deleted;
}

function changeReading(name, edit) {
  change(name, ({ items, reading }) => ({ items, reading: { ...reading, ...edit(reading) } }));
}

// The example gives way to the user's own files, or its games would be among theirs.
function addFiles(choosing, names, { isExample = false } = {}) {
  reader.close();
  const add = async ({ items, reading }) => {
    const kept = items.filter((item) => !item.isExample);
    const added = itemsOf(await choosing, kept, await converter.readsLazily);
    return { items: [...kept, ...added.map((item) => ({ ...item, isExample }))], reading };
  };
  change(`Looking for games in ${quoted(names)}`, add, {
    onShown: () => document.activeElement === bookTitle || $("#findings h2").focus(),
    ifStopped: names.length > 1 ? "None of them was added, so no download has their games." : "It was not added, so no download has its games.",
  });
}

function removeItem({ id, name }) {
  change(`Removing “${asPlace(name)}”`, ({ items, reading }) => ({ items: items.filter((item) => item.id !== id), reading }));
}

// One that lies in a folder or an archive stays there, and can be put back.
function removeFile({ key, path }) {
  const item = shown.items.find(({ id, name }) => key === `${id}/${name}`);
  if (item && !findings.cards.some((card) => card.key.startsWith(`${key}/`))) removeItem(item);
  else changeReading(`Removing “${asPlace(path)}”`, ({ removed }) => ({ removed: [...removed, key] }));
}

function putBack(key, path) {
  changeReading(`Putting back “${asPlace(path)}”`, ({ removed }) => ({ removed: removed.filter((each) => each !== key) }));
}

function chooseScript(card, { codec, name }) {
  changeReading(`Reading “${asPlace(card.path)}” as ${name}`, ({ scripts }) => ({ scripts: { ...scripts, [digestOf(card)]: codec } }));
}

function startAgain() {
  cancelAll();
  [shown, findings] = [NOTHING, NO_FINDINGS];
  for (const tick of $$("input", options)) tick.checked = false;
  bookTitle.value = "";
  showFindings();
  $("[data-opens=files]").focus();
}

options.onchange = ({ target: { name, checked } }) => {
  if (name !== "include_deleted") return showFindings();
  changeReading(checked ? "Looking for deleted games" : "Leaving out deleted games", () => ({ include_deleted: checked }));
};
bookTitle.oninput = dropOutdatedReceipts;
$("#start-again").onclick = startAgain;
$("#try").onclick = () => {
  const example = unpack("tutorial.gc5").then((data) => [{ path: "tutorial.gc5", file: new Blob([data]) }]);
  addFiles(example, ["tutorial.gc5"], { isExample: true });
};
ignoreSecondClicks();
if ($("#too-old").hidden) {
  listenForFiles(addFiles);
  converter.readsLazily.then((readsLazily) => ($("#max-size").textContent = sizeLimit(readsLazily)), () => {});
  $("#choose").inert = false;
}
