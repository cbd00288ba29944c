// An item is a file or a folder as it was dropped: `{ id, name, files, notes }`. All lie side by
// side in one folder, so a `._` file finds its owner even if it comes later.

const MEGABYTE = 2 ** 20;
const MAX_MEGABYTES = 750; // A CD fits. The whole file must fit in memory, more than once.
const MAX_MEGABYTES_COPIED = 300; // Where the worker cannot read from the disk, all is copied to it.

let lastId = 0;

function sizeLimit(readsLazily) {
  return readsLazily ? `${MAX_MEGABYTES} MB each` : `${MAX_MEGABYTES_COPIED} MB in all`;
}

// Returns the new items for what was `chosen`, under names that the `earlier` ones leave free.
function itemsOf(chosen, earlier, readsLazily) {
  const nameAt = (name, copy) => (copy > 1 ? `(${copy})/${name}` : name);
  const taken = new Set(earlier.map((item) => item.name));
  let first = 1; // One number for the whole drop keeps each `._` file beside its owner.
  while (chosen.some((each) => taken.has(nameAt(nameOf(each), first)))) first++;

  const tooLarge = filesPastLimit(chosen, earlier, readsLazily);
  const [items, paths] = [new Map(), new Set()];
  for (const each of chosen) {
    let copy = first; // Search results can bring files of one name from several folders.
    while (paths.has(nameAt(each.path, copy)) || taken.has(nameAt(nameOf(each), copy))) copy++;
    const [name, path] = [nameAt(nameOf(each), copy), nameAt(each.path, copy)];
    paths.add(path);
    if (!items.has(name)) items.set(name, { id: ++lastId, name, files: [], notes: [] });
    const problem = tooLarge.has(each) ? tooLargeNote(readsLazily) : each.problem;
    if (problem) items.get(name).notes.push(lossNote(path, problem));
    else items.get(name).files.push({ path, file: each.file });
  }
  return [...items.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

// Where the limit is on the sum, the small files come first, as Sigma's are small.
function filesPastLimit(chosen, earlier, readsLazily) {
  const files = chosen.filter((each) => each.file);
  if (readsLazily) return new Set(files.filter(({ file }) => file.size > MAX_MEGABYTES * MEGABYTE));
  let total = earlier.flatMap((item) => item.files).reduce((sum, { file }) => sum + file.size, 0);
  files.sort((a, b) => a.file.size - b.file.size);
  return new Set(files.filter(({ file }) => (total += file.size) > MAX_MEGABYTES_COPIED * MEGABYTE));
}

function tooLargeNote(readsLazily) {
  return readsLazily
    ? `It is larger than ${MAX_MEGABYTES} MB, which is the most that this page takes. If it is a disk or an ` +
        "archive, open it yourself, and drop the folder with the games."
    : `It was left out, since in this browser the page takes ${sizeLimit(false)}. Start again with fewer ` +
        `files, or open the page in Firefox or Chrome, where it takes ${sizeLimit(true)}.`;
}

function lossNote(path, text) {
  return { path, text, is_loss: true, details: [] };
}

// The files of an item as the worker takes them. One that cannot be read becomes a note.
async function contentsOf(item, readsLazily) {
  const contents = [];
  for (const { path, file } of item.files) {
    const data = readsLazily ? file : await file.arrayBuffer().catch(() => null);
    if (data) contents.push({ path, data });
    else item.notes.push(lossNote(path, UNREADABLE));
  }
  const read = new Set(contents.map(({ path }) => path));
  item.files = item.files.filter(({ path }) => read.has(path));
  return contents;
}
