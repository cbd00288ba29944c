// The book, in a frame that can run its own script but reach nothing of this page.

const reader = $("#reader");

async function readBook(drop, card, part = 0) {
  const book = await run("Opening the book…", requestFor("read", drop, { file: card.files[0], part }));
  if (!book) return;
  const frame = make("iframe", { title: card.title, sandbox: "allow-scripts", srcdoc: book.html });
  frame.onload = () => frame.focus(); // So that the arrow keys play the moves.
  $("iframe", reader)?.remove();
  reader.append(frame);
  $("nav", reader).hidden = !book.place;
  $("nav span", reader).textContent = book.place;
  Object.assign($("#earlier"), { disabled: part === 0, onclick: () => readBook(drop, card, part - 1) });
  Object.assign($("#later"), { disabled: !book.has_next, onclick: () => readBook(drop, card, part + 1) });
  if (!reader.open) {
    history.pushState("reading", ""); // The browser's Back closes the book, and keeps the files.
    reader.showModal();
  }
}

$("#close-reader").onclick = () => reader.close();
addEventListener("popstate", () => reader.close());
reader.onclose = () => {
  cancel();
  $("iframe", reader)?.remove();
  if (history.state === "reading") history.back();
};
