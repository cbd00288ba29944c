// The worker: it starts Python, shows it the user's files, and passes requests to `glue.answer`.

const NOWHERE = "embedded://parts/";
const PACKAGES = "/packages";
const PROGRESS_EVERY_MS = 100;

let python, glue;

function moduleFrom(blob) {
  return import(new FileReaderSync().readAsDataURL(new Blob([blob], { type: "text/javascript" })));
}

async function start(parts) {
  // Pyodide asks for its files by address. A page on a disk has none, so they come from memory.
  self.fetch = async (address) =>
    new Response(parts[`${address}`.slice(NOWHERE.length)], { headers: { "Content-Type": "application/wasm" } });
  const { loadPyodide } = await moduleFrom(parts["pyodide.mjs"]);
  python = await loadPyodide({
    indexURL: NOWHERE,
    createPyodideModule: (await moduleFrom(parts["pyodide.asm.mjs"])).default,
    lockFileContents: await parts["pyodide-lock.json"].text(),
  });
  python.unpackArchive(await parts["packages.zip"].arrayBuffer(), "zip", { extractDir: PACKAGES });
  // Python would also look for modules in the current folder, which is the user's.
  python.runPython(`import sys; sys.path = [*filter(None, sys.path), "${PACKAGES}"]`);
  glue = python.pyimport("glue");
  glue.prepare();
}

// The files are read from the user's disk when they are needed, and cannot be written.
function mount({ id, files }) {
  const folder = `/drop-${id}`;
  if (!python.FS.analyzePath(folder).exists) {
    python.FS.mkdir(folder);
    const blobs = files.map(({ path, file }) => ({ name: path, data: file }));
    python.FS.mount(python.FS.filesystems.WORKERFS, { blobs }, folder);
  }
  return folder;
}

function answer({ drop, ...request }) {
  let lastTold = 0;
  const progress = (done, total) => {
    if (performance.now() - lastTold < PROGRESS_EVERY_MS) return;
    lastTold = performance.now();
    postMessage({ progress: { done, total } });
  };
  const reply = JSON.parse(glue.answer(JSON.stringify({ ...request, folder: mount(drop) }), progress));
  if (reply.result?.path) {
    reply.result.data = python.FS.readFile(reply.result.path);
    python.FS.unlink(reply.result.path);
  }
  return reply;
}

onmessage = async ({ data }) => {
  try {
    const reply = data.parts ? { result: await start(data.parts) } : answer(data);
    postMessage(reply, reply.result?.data ? [reply.result.data.buffer] : []);
  } catch (error) {
    postMessage({ crash: error.message ?? JSON.stringify(error) });
  }
};
