// Getting files from the user: by a drop, or from a dialog. Each comes as `{ path, file }`, and
// what went wrong as `{ path, problem }`.

const UNREADABLE = "The browser could not read it. Copy it to your desktop, and drop the copy.";
const MAY_BE_INCOMPLETE =
  "When a folder is dropped together with other things, this browser hides any file in it with a sign " +
  "such as ? or : in its name. To be sure of all, remove the folder and drop it by itself.";

// On a page from a disk, Chromium cannot list a dropped folder's entries, and its handles leave out
// names that are common on a Mac. A folder that lands on a file input is listed whole, so one is
// spread over the page while a single thing is dragged.
const NEEDS_CATCHER = location.protocol === "file:" && "getAsFileSystemHandle" in DataTransferItem.prototype;
const catcher = $("#catcher");

const nameOf = ({ path }) => path.split("/")[0];

// `onChosen` is given a promise of the files, as a large folder takes a while to list, and the names
// of the files and folders that were chosen.
function listenForFiles(onChosen) {
  for (const button of $$("[data-opens]")) {
    const input = $(`#${button.dataset.opens}`);
    button.onclick = () => input.click();
    input.onchange = () => {
      const files = takeFiles(input);
      if (files.length) onChosen(files, [...new Set(files.map(nameOf))]);
    };
  }
  for (const type of ["dragenter", "dragover"]) {
    addEventListener(type, (event) => {
      showDragging(thingsIn(event.dataTransfer));
      if (event.target !== catcher) event.preventDefault();
    });
  }
  addEventListener("dragleave", (event) => event.relatedTarget || showDragging(0));
  addEventListener("pointermove", () => showDragging(0)); // If a drag ended over the book, no event said so.
  addEventListener("drop", (event) => {
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    setTimeout(showDragging, 0, 0); // Not before the catcher has had the drop.
    const names = items.map((item) => (item.webkitGetAsEntry() ?? item.getAsFile()).name);
    if (event.target === catcher && items[0]?.webkitGetAsEntry()?.isDirectory) return onChosen(caught(names[0]), names);
    event.preventDefault();
    if (items.length) onChosen(Promise.all(items.map(filesOfItem)).then((lists) => lists.flat()), names);
  });
}

// How many files and folders a drag holds. Safari does not say, until they are dropped.
function thingsIn({ types, items }) {
  return types.includes("Files") ? items.length || Infinity : 0;
}

function showDragging(things) {
  document.body.classList.toggle("dragging", things > 0);
  catcher.hidden = !(NEEDS_CATCHER && things === 1 && !catcher.onchange);
  if (!catcher.hidden) bringInReach(catcher);
}

function takeFiles(input) {
  const files = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = ""; // So that the same file can be chosen again.
  return files;
}

async function caught(name) {
  await new Promise((resolve) => (catcher.onchange = catcher.oncancel = resolve));
  catcher.onchange = catcher.oncancel = null;
  return orEmpty(takeFiles(catcher), name);
}

function orEmpty(files, path) {
  return files.length ? files : [{ path, problem: "The folder is empty, or the browser may not look into it." }];
}

// An item must be asked for everything at once, as it is emptied when the event ends.
async function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return [{ path: file.name, file }];
  if (!NEEDS_CATCHER) return orEmpty(await filesOfEntry(entry, entry.name), entry.name);
  const files = await filesOfHandle(await item.getAsFileSystemHandle().catch(() => null), entry.name);
  return [...files, { path: entry.name, problem: MAY_BE_INCOMPLETE }];
}

async function filesOfEntry(entry, path) {
  try {
    if (entry.isFile) return [{ path, file: await new Promise(entry.file.bind(entry)) }];
    const [reader, lists] = [entry.createReader(), []];
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      lists.push(...(await Promise.all(batch.map((child) => filesOfEntry(child, `${path}/${child.name}`)))));
    }
    return lists.flat();
  } catch {
    return [{ path, problem: UNREADABLE }];
  }
}

async function filesOfHandle(handle, path) {
  try {
    if (handle.kind === "file") return [{ path, file: await handle.getFile() }];
    const lists = [];
    for await (const child of handle.values()) lists.push(filesOfHandle(child, `${path}/${child.name}`));
    return (await Promise.all(lists)).flat();
  } catch {
    return [{ path, problem: UNREADABLE }];
  }
}
