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
