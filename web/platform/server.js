// Talks to `stillpoint open`.

/** @import { NamedFile, ServerState } from "#types" */
/** @import { Files } from "./files.js" */

export class Server {
  /** @type {Set<string>} The hashes of all that it was last known to have. */
  #served = new Set();
  #token;
  #files;

  /**
   * @param {string} token
   * @param {Files} files It fetches from the server from then on.
   */
  constructor(token, files) {
    this.#token = token;
    this.#files = files;
    files.fetch = (sha256) => this.#fetchFile(sha256);
  }

  /**
   * @param {string} path
   * @param {RequestInit} [options]
   */
  async ask(path, options) {
    const url = `review/${encodeURIComponent(this.#token)}/${path}`;
    const response = await fetch(url, options).catch(() => null);
    if (response?.ok) return response;
    const said = response?.status === 409 && `${await response.text()}.`;
    throw new Error(
      said ||
        "The server has stopped. Run `stillpoint open` again, and use the address that it prints.",
    );
  }

  /** @returns {Promise<ServerState>} */
  async state() {
    const state = await (await this.ask("state.json")).json();
    this.#served = new Set([...state.files, ...(state.folder ?? [])].map(({ sha256 }) => sha256));
    const { modules } = this.#files;
    modules.allow(state.allowed);
    for (const { sha256, key } of state.launch.inputs)
      if (key && state.allowed.includes(sha256))
        modules.served.set(sha256, (path) => this.#load(path));
    return state;
  }

  /**
   * The file that the module which is being edited means by `path`, as it now is.
   * @param {string} path
   * @returns {Promise<NamedFile>}
   */
  async #load(path) {
    const { name, sha256 } = await (await this.ask("loads", { method: "POST", body: path })).json();
    this.#served.add(sha256);
    return { name, sha256 };
  }

  /**
   * Gives it those of `files` that were dropped on the page, so that their flags replay.
   * @param {NamedFile[]} files
   */
  async handOver(files) {
    const lacking = files.filter(({ sha256 }) => !this.#served.has(sha256));
    for (const { name, sha256, content } of await this.#files.copies(lacking)) {
      const body = /** @type {BodyInit} */ (content);
      await this.ask(`uploads/${encodeURIComponent(name)}`, { method: "POST", body });
      this.#served.add(sha256);
    }
  }

  /** @param {string} sha256 */
  async #fetchFile(sha256) {
    try {
      // It learns of a flag's inputs as it reads the flags, which may be since it was last asked.
      if (!this.#served.has(sha256)) await this.state();
      return this.#served.has(sha256)
        ? await (await this.ask(`files/${sha256}`)).blob()
        : undefined;
    } catch {
      return undefined;
    }
  }
}
