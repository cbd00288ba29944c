// The page's side of the worker. The worker keeps nothing that a new one could not work out again,
// so the way to cancel a request is to end it.

class Cancelled extends Error {}

async function unpack(name) {
  const text = $(`script[data-name="${name}"]`).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

async function unpackAll() {
  const names = [...document.querySelectorAll("script[data-name]")].map((script) => script.dataset.name);
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await unpack(name)])));
}

class Converter {
  #worker;
  #reject;
  #ended = false;

  constructor(parts) {
    this.ready = this.#start(parts);
    this.ready.catch(() => {}); // The first request tells of it.
  }

  async #start(unpacking) {
    const parts = await unpacking;
    // From a page on a disk, Chromium starts a module worker only by a data: address.
    const address = `data:text/javascript,${encodeURIComponent(await parts["worker.js"].text())}`;
    if (this.#ended) throw new Cancelled();
    this.#worker = new Worker(address, { type: "module" });
    await this.#exchange({ parts });
  }

  // One request at a time. The answer has a `result`, or a `failure` in plain sentences.
  async ask(request, onProgress) {
    await this.ready;
    return this.#exchange(request, onProgress);
  }

  end() {
    this.#ended = true;
    this.#worker?.terminate();
    this.#reject?.(new Cancelled());
  }

  #exchange(message, onProgress) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new Cancelled();
      this.#reject = reject;
      this.#worker.onerror = (event) => reject(new Error(event.message ?? "the worker did not start"));
      this.#worker.onmessage = ({ data }) => {
        if (data.progress) onProgress(data.progress);
        else if (data.crash) reject(new Error(data.crash));
        else resolve(data);
      };
      this.#worker.postMessage(message);
    });
  }
}
