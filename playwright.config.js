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

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  // Drawing is done in software, and one page keeps two cores busy.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { viewport: { width: 1024, height: 640 }, screenshot: "only-on-failure" },
  projects: [
    { name: "WebGL2", use: { launchOptions: launchOptions("WebGL2") } },
    { name: "WebGPU", use: { launchOptions: launchOptions("WebGPU") }, grep: /@both/ },
    { name: "release", use: { launchOptions: launchOptions("WebGL2") }, testDir: "tests/release" },
  ],
});
