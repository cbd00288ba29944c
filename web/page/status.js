// Running one request at a time, with a bar that shows its progress or why it failed.

const CRASHED =
  "The converter stopped. The file may be too large for this browser, or the browser too old. " +
  "Try a recent Firefox, Chrome or Edge, on a computer.";

const parts = unpackAll();
const statusBar = $("#status");
let converter = new Converter(parts);
let running = null;

// The result of `request`, which may be a promise; nothing if it failed or was cancelled.
async function run(doing, request) {
  if (running) restart();
  const mine = (running = converter);
  showStatus(doing, { working: true });
  try {
    const { result, failure } = await mine.ask(await request, showProgress);
    showStatus(failure && `That did not work. ${failure}`);
    return result;
  } catch (error) {
    if (error instanceof Cancelled) return;
    restart();
    showStatus(`${CRASHED} (${error.message})`);
  } finally {
    if (running === mine) running = null;
  }
}

function restart() {
  converter.end();
  converter = new Converter(parts);
  running = null;
}

function showStatus(text, { working = false } = {}) {
  // A modal dialog makes all else inert, so the bar goes where the user is.
  ($("dialog[open]") ?? document.body).append(statusBar);
  statusBar.hidden = !text;
  statusBar.classList.toggle("failed", !working);
  $("p", statusBar).textContent = text ?? "";
  $("output", statusBar).textContent = "";
  $("progress", statusBar).removeAttribute("value");
  $("button", statusBar).textContent = working ? "Cancel" : "Close";
  if (text) announce(text);
}

function showProgress({ done, total }) {
  Object.assign($("progress", statusBar), { max: total, value: done });
  $("output", statusBar).textContent = `${done.toLocaleString("en")} of ${total.toLocaleString("en")} games`;
}

function announce(text) {
  $("#announcement").textContent = text;
}

function cancel() {
  if (running) restart();
  showStatus("");
}

$("button", statusBar).onclick = cancel;
addEventListener("keydown", (event) => event.key === "Escape" && cancel());
