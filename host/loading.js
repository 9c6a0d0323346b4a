// What a module reads, and as much of a browser as three's loaders need. No image is decoded.

const ROOT_URL = "file:///stillpoint/";
const DEPTH = 16;
/** Where a module is told that it lies: the same on every machine, and deep enough to climb from. */
export const FOLDER_URL = ROOT_URL + "_/".repeat(DEPTH);

/**
 * The path from the module's folder, where `given` is an address below that root.
 * @param {unknown} given
 */
function pathOf(given) {
  const url = given instanceof URL ? given.href : given;
  if (typeof url !== "string" || !url.startsWith(ROOT_URL)) return url;
  const [, holders, rest] = url.slice(ROOT_URL.length).match(/^((?:_\/){0,16})([^?#]*)/) ?? [];
  return "../".repeat(DEPTH - holders.length / 2) + decodeURI(rest);
}

/**
 * With no `.` in it, and `..` only at its start.
 * @param {string} path
 */
export function tidyPath(path) {
  const parts = [];
  for (const part of path.split(/[\\/]/).filter((part) => part && part !== ".")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else parts.push(part);
  }
  return parts.join("/");
}

class BlankImage extends EventTarget {
  width = 1;
  height = 1;
  style = {};

  /** @param {string} _ */
  set src(_) {
    queueMicrotask(() => this.dispatchEvent(new Event("load")));
  }

  close() {}
}

export class Loading {
  /** How many reads are under way. */
  pending = 0;
  /** Once the frames have begun, a file could arrive on any of them. */
  isOver = false;
  /** @type {Promise<unknown>} Reads finish in the order that they began. */
  #last = Promise.resolve();
  #read;

  /** @param {(path: string) => Promise<ArrayBuffer>} read */
  constructor(read) {
    this.#read = read;
  }

  /** @param {unknown} given A path from the module's folder. */
  load = (given) => {
    const path = pathOf(given);
    if (typeof path !== "string" || /^[a-z][a-z\d+.-]+:/i.test(path))
      throw new TypeError(`${path} cannot be loaded: give a path from the module's folder`);
    if (this.isOver) throw new Error(`${path} is loaded too late: load every file in create`);
    // An error that is made here has the module's line in its stack.
    const failure = new Error();
    return this.#inTurn(() =>
      this.#read(tidyPath(path)).catch(({ message }) =>
        Promise.reject(Object.assign(failure, { message })),
      ),
    );
  };

  /** @param {() => Promise<ArrayBuffer>} read */
  #inTurn(read) {
    this.pending++;
    const bytes = this.#last.then(read).finally(() => this.pending--);
    this.#last = bytes.catch(() => {});
    return bytes;
  }

  /** Replaces the globals of this realm, so that `fetch` reads inputs too. */
  takeOver() {
    const realFetch = fetch;
    const page = Object.assign(new EventTarget(), {
      createElement: () => new BlankImage(),
      createElementNS: () => new BlankImage(),
    });
    // A browser's worker has it already, and refuses another.
    globalThis.self ??= /** @type {any} */ (globalThis);
    Object.assign(globalThis, {
      window: globalThis,
      document: page,
      addEventListener() {},
      removeEventListener() {},
      createImageBitmap: async () => new BlankImage(),
      Request: class {
        /** @param {string} url */
        constructor(url) {
          this.url = url;
        }
      },
      fetch: async (/** @type {string | {url: string}} */ request) => {
        const url = String(Object(request).url ?? request);
        const bytes = await (/^(data|blob):/.test(url)
          ? this.#inTurn(async () => (await realFetch(url)).arrayBuffer())
          : this.load(decodeURI(url.replace(/[?#].*/, ""))));
        const text = async () => new TextDecoder().decode(bytes);
        return {
          url,
          ok: true,
          status: 200,
          headers: new Map(),
          arrayBuffer: async () => bytes,
          blob: async () => new Blob([bytes]),
          text,
          json: async () => JSON.parse(await text()),
        };
      },
    });
  }
}
