/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isCancellation = (error) =>
  error instanceof DOMException && error.name === "AbortError";

/**
 * After one of these, the core cannot be trusted.
 * @param {unknown} error
 */
export const isPanic = (error) => error instanceof WebAssembly.RuntimeError;

/** Thrown in place of running code that the reviewer has not asked to run. */
export class Unasked extends Error {
  /**
   * @param {string[]} names Of the modules.
   * @param {() => unknown} allow
   */
  constructor(names, allow) {
    super(
      `${names.join(", ")} is code, and has not been run. Run it only if you trust whoever wrote it.`,
    );
    this.allow = allow;
  }
}

/**
 * Whether it must reach whoever asked for the work, since no other way of doing that would help.
 * @param {unknown} error
 */
export const isFinal = (error) =>
  isCancellation(error) || isPanic(error) || error instanceof Unasked;
