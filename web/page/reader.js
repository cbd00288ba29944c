// The book, in a frame that can run its own script but reach nothing of this page.

// The frame has the keys, so it passes on an Escape for which the book has no use.
const PASS_ESCAPE = `<script>
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && parent.postMessage("close", "*"));
<\/script>`;
const ONLY_THIS_PART = `<style>
.search output:not(:empty)::after { content: " in this part. To search all parts, download the Book."; }
</style>`;

const reader = $("#reader");

function readBook(card, part = 0) {
  const isTurning = reader.open;
  enqueue(`Opening “${card.title}”`, async (ask) => {
    const book = await ask({ action: "read", ...shown, file: currentCard(card.key).key, part });
    if (isTurning && !reader.open) return;
    const srcdoc = book.html + PASS_ESCAPE + (book.parts.length > 1 ? ONLY_THIS_PART : "");
    const frame = make("iframe", { title: card.title, sandbox: "allow-scripts", srcdoc });
    frame.onload = () => frame.focus(); // So that the arrow keys play the moves.
    $("iframe", reader)?.remove();
    reader.append(frame);
    showParts(card, book.parts, part);
    if (reader.open) return;
    history.pushState("reading", ""); // The browser's Back closes the book, and keeps the files.
    reader.showModal();
  });
}

function showParts(card, names, part) {
  const menu = $("select", reader);
  $("nav", reader).hidden = names.length < 2;
  menu.replaceChildren(...names.map((name, index) => make("option", { selected: index === part }, name)));
  menu.onchange = () => readBook(card, menu.selectedIndex);
  Object.assign($("#earlier"), { disabled: part === 0, onclick: () => readBook(card, part - 1) });
  Object.assign($("#later"), { disabled: part === names.length - 1, onclick: () => readBook(card, part + 1) });
}

$("#close-reader").onclick = () => reader.close();
addEventListener("popstate", () => reader.close());
addEventListener("message", ({ source }) => source === $("iframe", reader)?.contentWindow && reader.close());
reader.onclose = () => {
  $("iframe", reader)?.remove();
  showStatus();
  if (history.state === "reading") history.back();
};
