// The worker that a solver module runs in.
import { serve } from "../../host/instance.js";

const take = serve(postMessage.bind(globalThis));
addEventListener("message", ({ data }) => take(data));
