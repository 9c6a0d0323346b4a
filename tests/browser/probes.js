// Runs in the page before it starts, to watch and to break what lies under it.
export function installProbes() {
  const probes = { live: new Set(), draws: 0 };
  window.probes = probes;
  const watch = (type, method, seen) => {
    const original = type?.prototype[method];
    if (!original) return;
    type.prototype[method] = function (...args) {
      const result = original.apply(this, args);
      seen({ result, self: this, args });
      return result;
    };
  };
  for (const kind of [
    "Buffer",
    "Texture",
    "Renderbuffer",
    "Framebuffer",
    "Program",
    "Sampler",
    "VertexArray",
  ]) {
    watch(WebGL2RenderingContext, `create${kind}`, ({ result }) => probes.live.add(result));
    watch(WebGL2RenderingContext, `delete${kind}`, ({ args }) => probes.live.delete(args[0]));
  }
  for (const kind of ["Buffer", "Texture"]) {
    watch(window.GPUDevice, `create${kind}`, ({ result }) => probes.live.add(result));
    watch(window[`GPU${kind}`], "destroy", ({ self }) => probes.live.delete(self));
  }
  watch(WebGL2RenderingContext, "useProgram", () => probes.draws++);
  watch(window.GPUQueue, "submit", () => probes.draws++);
  watch(window.GPUDevice, "createCommandEncoder", ({ self }) =>
    Object.assign(probes, { device: self }),
  );
  probes.loseDevice = () =>
    probes.device
      ? probes.device.destroy()
      : document
          .querySelector("canvas")
          .getContext("webgl2")
          .getExtension("WEBGL_lose_context")
          .loseContext();

  // A module whose one function is `unreachable`, which is how a Rust panic ends.
  const trapping = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 5, 1, 3,
    0, 0, 11,
  ];
  const trap = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(trapping))).exports.f;
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...args) => {
    const { instance, module } = await instantiateStreaming(...args);
    const exports = { ...instance.exports };
    probes.memory = exports.memory;
    probes.breakCore = () => {
      for (const [name, value] of Object.entries(exports))
        if (typeof value === "function") exports[name] = trap;
    };
    return { instance: { exports }, module };
  };
}
