// Getting files from the user: by a drop, or from a dialog. Each comes as `{ path, file }`.

const MAX_MEGABYTES = 750; // A CD fits. The whole file must fit in memory, more than once.
const TOO_LARGE =
  `It is larger than ${MAX_MEGABYTES} MB, which is the most that this page takes. Open it yourself and drop ` +
  "the folder with the games, or use sigmaconv installed as a program, which its manual explains.";
const UNREADABLE = "The browser could not read it. Copy it to your desktop, and drop the copy.";

// `onChosen` is given a promise of the files, as a large folder takes a while to list.
function listenForFiles(onChosen) {
  for (const button of document.querySelectorAll("[data-opens]")) {
    const input = $(`#${button.dataset.opens}`);
    button.onclick = () => input.click();
    input.onchange = () => {
      const files = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      input.value = ""; // So that the same file can be chosen again.
      onChosen(files);
    };
  }
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => highlight(Boolean(event.relatedTarget)));
  addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (items.length) onChosen(Promise.all(items.map(filesOfItem)).then((lists) => lists.flat()));
  });
}

function filesOfItem(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesOfEntry(entry, entry.name) : [{ path: file.name, file }];
}

// What cannot be read comes without its `file`.
async function filesOfEntry(entry, path) {
  try {
    if (entry.isFile) return [{ path, file: await new Promise(entry.file.bind(entry)) }];
    const [reader, lists] = [entry.createReader(), []];
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
      lists.push(...(await Promise.all(batch.map((child) => filesOfEntry(child, `${path}/${child.name}`)))));
    }
    return lists.flat();
  } catch {
    return [{ path }];
  }
}

// The files that the worker can take, and a note on each of the others.
function sortOut(chosen) {
  const [files, notes, seen] = [[], [], new Map()];
  for (const { path, file } of chosen) {
    // Search results can bring files of one name from several folders.
    const count = seen.set(path, (seen.get(path) ?? 0) + 1).get(path);
    if (file?.size <= MAX_MEGABYTES * 2 ** 20) files.push({ path: count > 1 ? `(${count})/${path}` : path, file });
    else notes.push({ path, text: file ? TOO_LARGE : UNREADABLE, is_loss: true });
  }
  return { files, notes };
}
