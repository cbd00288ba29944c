// The list of games as plain values. A search in another part reads it through a hidden frame,
// which is the one way for pages on a disk to talk to each other.

const LIST_ONLY = "#list-only";
const OUR_ORIGIN = location.protocol === "file:" ? "*" : location.origin;

function readList() {
  const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";
  const rows = [...document.querySelectorAll(".contents li a")].map((link) => ({
    address: link.getAttribute("href"),
    text: textOf(link),
    info: textOf(link.querySelector("small")),
    home: link.dataset.home,
    players: link.dataset.names?.split("\n").filter(Boolean) ?? [],
  }));
  const neighbour = (rel) => document.querySelector(`.parts [rel=${rel}]`)?.getAttribute("href");
  return { rows, prev: neighbour("prev"), next: neighbour("next") };
}

// Gives nothing if that part is not there.
function readListOf(file) {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: file + LIST_ONLY });
  const listening = new AbortController();
  return new Promise((resolve) => {
    const onMessage = ({ source, data }) => source === frame.contentWindow && resolve(data);
    addEventListener("message", onMessage, { signal: listening.signal });
    frame.onload = () => setTimeout(resolve, 1000);
    document.body.append(frame);
  }).finally(() => {
    listening.abort();
    frame.remove();
  });
}

if (location.hash === LIST_ONLY && parent !== window) {
  parent.postMessage(readList(), OUR_ORIGIN);
  stop(); // The games themselves are not needed.
}
