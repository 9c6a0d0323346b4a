import { defineConfig } from "@playwright/test";

const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--enable-unsafe-swiftshader",
];
// With fewer of these, WebGPU reports success in headless Chromium and draws nothing.
const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
];

export const launchOptions = (backend) => ({
  executablePath: process.env.STILLPOINT_CHROMIUM,
  args: backend === "WebGPU" ? [...QUIET, ...WEBGPU] : QUIET,
});

// Tags in a test's title:
// @release  a slow proof, which only `./x test release` runs
// @pixels   looks at the picture. Without this or @both, the page under test draws nothing
// @both     looks at the picture, and `./x test release` runs it on WebGPU too
// @firefox  runs only in Firefox, and only in `./x test release`
// @smoke    runs on both back ends every day, and on the packaged page
const project = (name, backend, tests) => ({
  name,
  metadata: { backend },
  use: { launchOptions: launchOptions(backend) },
  ...tests,
});

export default defineConfig({
  testDir: "tests",
  testMatch: "*.spec.js",
  outputDir: "target/browser-tests",
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { viewport: { width: 1024, height: 640 }, screenshot: "only-on-failure" },
  projects: [
    project("everyday", "WebGL2", { grepInvert: /@release|@firefox/ }),
    project("everyday-WebGPU", "WebGPU", { grep: /@smoke/ }),
    project("release", "WebGL2", { grep: /@release|@smoke/ }),
    project("release-WebGPU", "WebGPU", { grep: /@both/ }),
    { name: "Firefox", grep: /@firefox/ },
  ],
});
