// The user's requests, done one after another, with a bar that shows the progress and what failed.

const CRASHED =
  "The converter stopped. The files may be too large for this browser, or the browser too old: " +
  `the page needs ${$("#browsers").textContent}.`;

// Its message is for the user.
class Failure extends Error {}

const parts = unpackAll();
const statusBar = $("#status");
const failures = $("#failures");
const jobs = []; // The first is running.
let converter = new Converter(parts);

// Runs `work` when all earlier jobs are done, and resolves when it has ended in any way.
// `work` gets a function that asks the converter, and never returns once the job is cancelled.
// `ifStopped` says what a failure or Cancel means for the user, where the name does not.
function enqueue(name, work, ifStopped = "") {
  if (!jobs.length) failures.replaceChildren();
  return new Promise((resolve) => {
    jobs.push({ name, work, ifStopped, resolve });
    if (jobs.length === 1) runFirst();
    else showStatus();
  });
}

async function runFirst() {
  const [job] = jobs;
  showProgress({ text: "" });
  showStatus();
  if (!job) return;
  announce(`${job.name}…`);
  const whileFirst = (value) => (job === jobs[0] ? value : new Promise(() => {}));
  const ask = async (request) => {
    await whileFirst();
    const { result, failure } = await converter.ask(request, showProgress).then(whileFirst);
    if (failure) throw new Failure(failure);
    return result;
  };
  try {
    await job.work(ask);
  } catch (error) {
    if (job !== jobs[0]) return;
    if (!(error instanceof Failure)) restart();
    const why = error instanceof Failure ? error.message : `${CRASHED} (${error.message})`;
    tellFailure(`${job.name} did not work.`, why, job.ifStopped);
  }
  endFirst();
}

function endFirst() {
  jobs.shift().resolve();
  runFirst();
}

function restart() {
  converter.end();
  converter = new Converter(parts);
}

// Ends the running job. Those that wait go on.
function cancel() {
  restart();
  tellFailure(`${jobs[0].name} was cancelled.`, jobs[0].ifStopped);
  endFirst();
}

function cancelAll() {
  if (jobs.length) restart();
  for (const job of jobs.splice(0)) job.resolve();
  dismiss();
}

function dismiss() {
  failures.replaceChildren();
  showStatus();
}

function tellFailure(...sentences) {
  const text = sentences.filter(Boolean).join(" ");
  failures.append(make("p", {}, text));
  announce(text);
}

function showStatus() {
  const [running, ...waiting] = jobs;
  bringInReach(statusBar);
  statusBar.hidden = !running && !failures.hasChildNodes();
  statusBar.classList.toggle("failed", !running);
  $("#work p").textContent = running ? `${running.name}…` : "";
  $("#work small").textContent = waiting.length ? `Next: ${waiting.map((job) => job.name).join(" · ")}` : "";
  $("button", statusBar).textContent = running ? "Cancel" : "Close";
}

function showProgress({ text, share }) {
  $("#work output").textContent = text;
  if (share === undefined) $("#work progress").removeAttribute("value");
  else $("#work progress").value = share;
}

function announce(text) {
  $("#announcement").textContent = text;
}

$("button", statusBar).onclick = () => (jobs.length ? cancel() : dismiss());
addEventListener("keydown", ({ key, repeat }) => key === "Escape" && !repeat && !$("dialog[open]") && $("button", statusBar).click());
