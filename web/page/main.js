// Ties the parts together. New files take the place of those before.

let drops = 0;
let surveys = 0;
let shown = null; // The drop whose cards are on the page.

// `dropping` is the promise of a drop: its `id`, `files` and `notes`, and its `reading` options.
async function survey(dropping) {
  const mine = ++surveys;
  const findings = await run("Looking for games…", dropping.then((drop) => requestFor("survey", drop)));
  if (findings) {
    shown = await dropping;
    if (findings.scripts) showScripts(findings.scripts);
    showFindings(shown, findings);
  }
  if (shown && mine === surveys) showReading(shown.reading);
  return findings;
}

async function openFiles(chosen) {
  reader.close();
  const reading = { ...readingOptions(), source_encoding: USUAL_SCRIPT };
  const dropping = Promise.resolve(chosen).then((files) => ({ id: ++drops, reading, ...sortOut(files) }));
  if (await survey(dropping)) $("#findings h2").focus();
}

options.onchange = ({ target }) => {
  const reading = readingOptions();
  if (target.name in reading) survey(Promise.resolve({ ...shown, reading }));
};
listenForFiles(openFiles);
$("#try").onclick = () => openFiles(unpack("tutorial.gc5").then((file) => [{ path: "tutorial.gc5", file }]));
$("#max-size").textContent = `${MAX_MEGABYTES} MB`;
$("#choose").inert = false;
