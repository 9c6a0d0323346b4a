// The thread that a module runs in under Node.
import { parentPort } from "node:worker_threads";
import { serve } from "../instance.js";

const port = /** @type {NonNullable<typeof parentPort>} */ (parentPort);
// A browser too goes on after these.
process.on("unhandledRejection", (cause) => console.error(cause));
port.on(
  "message",
  serve((news) => port.postMessage(news)),
);
