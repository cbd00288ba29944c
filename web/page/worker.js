// The worker: it starts Python, shows it the user's files, and passes requests to `glue.answer`.

const NOWHERE = "embedded://parts/";
const PACKAGES = "/packages";
const FILES = "/files";
const PROGRESS_EVERY_MS = 100;
const EIO = 29; // As Emscripten counts.

let python, glue, readsLazily;
let held = null; // The files of each item, by its id.

function canRead(blob) {
  try {
    return new FileReaderSync().readAsArrayBuffer(blob).byteLength === blob.size;
  } catch {
    return false;
  }
}

const asText = (buffer) => new TextDecoder().decode(buffer);
const moduleFrom = (buffer) => import(`data:text/javascript,${encodeURIComponent(asText(buffer))}`);

async function start(parts) {
  // Pyodide asks for its files by address. A page on a disk has none, so they come from memory.
  self.fetch = async (address) =>
    new Response(parts[`${address}`.slice(NOWHERE.length)], { headers: { "Content-Type": "application/wasm" } });
  const { loadPyodide } = await moduleFrom(parts["pyodide.mjs"]);
  python = await loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: (await moduleFrom(parts["pyodide.asm.mjs"])).default,
    lockFileContents: asText(parts["pyodide-lock.json"]),
  });
  python.unpackArchive(parts["packages.zip"], "zip", { extractDir: PACKAGES });
  // Python would also look for modules in the current folder, which is the user's.
  python.runPython(`import sys; sys.path = [*filter(None, sys.path), "${PACKAGES}"]`);
  python.FS.mkdir(FILES);
  surviveUnreadableFiles(python.FS);
  glue = python.pyimport("glue");
  glue.prepare();
}

// A file that was moved or changed since its drop must cost an OSError, not the whole of Python.
function surviveUnreadableFiles(FS) {
  const { stream_ops } = FS.filesystems.WORKERFS;
  const { read } = stream_ops;
  stream_ops.read = (...given) => {
    try {
      return read(...given);
    } catch {
      throw new FS.ErrnoError(EIO);
    }
  };
}

// Python never gets a way to write to the user's disk: it reads from there on demand, or from copies.
function mount(items, added) {
  const { FS } = python;
  if (held?.size === items.length && items.every(({ id }) => held.has(id))) return;
  if (held) FS.unmount(FILES);
  held = new Map(items.map(({ id }) => [id, added[id] ?? held.get(id)]));
  const files = [...held.values()].flat();
  if (readsLazily) {
    FS.mount(FS.filesystems.WORKERFS, { blobs: files.map(({ path, data }) => ({ name: path, data })) }, FILES);
    return;
  }
  FS.mount(FS.filesystems.MEMFS, {}, FILES);
  for (const { path, data } of files) {
    FS.mkdirTree(`${FILES}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${FILES}/${path}`, new Uint8Array(data), { canOwn: true });
  }
}

function answer(request, added) {
  let lastTold = -Infinity;
  const tell = (text, share) => {
    if (performance.now() - lastTold < PROGRESS_EVERY_MS) return;
    lastTold = performance.now();
    postMessage({ progress: { text, share } });
  };
  mount(request.items, added);
  const reply = JSON.parse(glue.answer(JSON.stringify(request), FILES, tell));
  if (reply.result?.path) {
    reply.result.data = python.FS.readFile(reply.result.path);
    python.FS.unlink(reply.result.path);
  }
  return reply;
}

onmessage = async ({ data: { probe, parts, request, added } }) => {
  try {
    if (probe) return postMessage({ result: (readsLazily = canRead(probe)) });
    const reply = parts ? { result: await start(parts) } : answer(request, added);
    postMessage(reply, reply.result?.data ? [reply.result.data.buffer] : []);
  } catch (error) {
    postMessage({ crash: error.message ?? JSON.stringify(error) });
  }
};
