// The book, in a frame that can run its own script but reach nothing of this page.

// Runs in the frame, which gets the keys and the drags that are meant for the page.
function passOn(thingsIn) {
  const tell = (message) => parent.postMessage(message, "*");
  addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && tell({ type: "escape" }));
  for (const type of ["dragenter", "dragover", "drop"]) {
    addEventListener(type, (event) => {
      const things = thingsIn(event.dataTransfer);
      if (!things) return;
      event.preventDefault();
      tell({ type, things });
    });
  }
}

const PASS_ON = `<script>(${passOn})(${thingsIn});<\/script>`;
const ONLY_THIS_PART = `<style>
.search output:not(:empty)::after { content: " in this part. To search all parts, download the Book."; }
</style>`;

const reader = $("#reader");

function readBook(card, part = 0) {
  const isTurning = reader.open;
  enqueue(`Opening “${card.title}”`, async (ask) => {
    const { files, parts } = currentCard(card.key);
    if (!parts[part]) throw new Failure("Its games have changed: open it again.");
    const book = await ask({ action: "read", ...shown, files, part: parts[part] });
    if (isTurning && !reader.open) return;
    const srcdoc = book.html + PASS_ON + (parts.length > 1 ? ONLY_THIS_PART : "");
    const frame = make("iframe", { title: card.title, sandbox: "allow-scripts", srcdoc });
    frame.onload = () => frame.focus(); // So that the arrow keys play the moves.
    $("iframe", reader)?.remove();
    reader.append(frame);
    showParts(card, parts.map(({ name }) => name), part);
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
addEventListener("message", ({ source, data: { type, things } }) => {
  if (source !== $("iframe", reader)?.contentWindow) return;
  showDragging(type === "drop" ? 0 : (things ?? 0)); // That covers the frame, so the page gets the drop.
  if (type === "drop") tellFailure("The book was in the way of your drop, so nothing was added. Drop it again.");
  if (type === "drop" || type === "escape") reader.close();
});
reader.onclose = () => {
  $("iframe", reader)?.remove();
  showStatus();
  if (history.state === "reading") history.back();
};
