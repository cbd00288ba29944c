// The page's side of the worker. The worker keeps nothing that a new one could not work out again,
// so the way to cancel a request is to end it.

async function unpack(name) {
  const text = $(`script[data-name="${name}"]`).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? decodeBase64(text);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

async function unpackAll() {
  const names = $$("script[data-name]").map((script) => script.dataset.name).filter((name) => name !== "source.zip");
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await unpack(name)])));
}

// From a page on a disk, Chromium starts a module worker only by a data: address. Such a worker has
// no origin, and in WebKit can read no file; so on a host it gets a blob: address.
function workerAddress(script) {
  if (location.protocol.startsWith("http")) return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  return `data:text/javascript,${encodeURIComponent(new TextDecoder().decode(script))}`;
}

class Converter {
  #worker;
  #ready;
  #ended = false;
  #held = new Set(); // The ids of the items that the worker has.

  constructor(parts) {
    // A promise of whether the worker can read the user's files from their disk.
    this.readsLazily = this.#start(parts);
    this.#ready = this.readsLazily.then(async () => this.#exchange({ parts: await parts }));
    this.#ready.catch(() => {}); // The first request tells of it.
  }

  async #start(parts) {
    const script = (await parts)["worker.js"];
    if (this.#ended) throw new Error("ended");
    this.#worker = new Worker(workerAddress(script), { type: "module" });
    return (await this.#exchange({ probe: new Blob(["?"]) })).result;
  }

  // One request at a time. The answer has a `result`, or a `failure` in plain sentences.
  async ask({ items, ...request }, onProgress) {
    const [readsLazily, added] = [await this.readsLazily, {}];
    for (const item of items) if (!this.#held.has(item.id)) added[item.id] = await contentsOf(item, readsLazily);
    this.#held = new Set(items.map((item) => item.id));
    await this.#ready;
    request.items = items.filter((item) => item.files.length).map(({ id, name }) => ({ id, name }));
    const buffers = readsLazily ? [] : Object.values(added).flatMap((files) => files.map(({ data }) => data));
    return this.#exchange({ request, added }, onProgress, buffers);
  }

  // What was asked is then never answered.
  end() {
    this.#ended = true;
    this.#worker?.terminate();
  }

  #exchange(message, onProgress, buffers = []) {
    return new Promise((resolve, reject) => {
      this.#worker.onerror = (event) => reject(new Error(event.message ?? "the worker did not start"));
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) onProgress(data.progress);
        else if (data.crash) reject(new Error(data.crash));
        else resolve(data);
      };
      this.#worker.postMessage(message, buffers);
    });
  }
}
