import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { expect } from "@playwright/test";
import { test } from "./agent.js";
import { cli, inFolder, REED, WALK } from "./reviewer.js";

const saved = (name) => {
  try {
    return JSON.parse(readFileSync(inFolder("flags", `${name}.flags.json`), "utf8"));
  } catch {
    return { flags: [] };
  }
};
const notesIn = (name) => saved(name).flags.map(({ note }) => note);

test("a flag in the page is explained and answered through MCP, and the reply arrives", async ({
  agent,
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve("demo", "--set", "correctors.plant.knee_budget=false"));
  await reviewer.seek(968);
  await reviewer.flag("The leg shakes around here");
  await expect.poll(() => notesIn("demo")).toEqual(["The leg shakes around here"]);

  const [{ id }] = (await agent.json("list_flags")).flags;
  const [answer] = (await agent.json("explain", { id })).flags;
  expect(answer).toMatchObject({ origin: "solver:plant", reproduced: true });
  await expect(page.locator(".explanation .summary")).toHaveText(
    answer.summary.replaceAll("`", ""),
  );

  await agent.call("reply", { id, text: "<img src=x> Switch the knee budget on." });
  await expect(page.locator(".reply")).toHaveText("agent<img src=x> Switch the knee budget on.");
  await agent.call("resolve", { id });
  await expect(page.getByRole("button", { name: "Reopen" })).toBeVisible();
  await expect.poll(() => Object.keys(saved("demo").findings ?? {}).length).toBe(1);
});

test("the page and an agent that write at once lose nothing", async ({
  agent,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.flag("0");
  await expect.poll(() => notesIn("skating-walk")).toEqual(["0"]);
  const [{ id }] = saved("skating-walk").flags;
  let isFlagging = true;
  const replying = (async () => {
    let count = 0;
    while (isFlagging) await agent.text("reply", { id, text: String(count++) });
    return count;
  })();
  for (const note of "12345") await reviewer.flag(note);
  await expect.poll(() => notesIn("skating-walk")).toEqual([..."012345"]);
  isFlagging = false;
  const count = await replying;
  expect(saved("skating-walk").flags[0].replies).toHaveLength(count);
  await expect.poll(async () => (await reviewer.flags())[0].replies.length).toBe(count);
});

test("a flag made while the server is down reaches the file when it is back", async ({
  page,
  reviewer,
  serve,
}) => {
  const url = await serve(WALK);
  await reviewer.visit(url);
  serve.servers[0].kill("SIGKILL");
  await once(serve.servers[0], "exit");
  await reviewer.flag("not lost");
  await expect(page.getByRole("alert")).toContainText("The server has stopped");
  await reviewer.visit(await serve(WALK, "--port", new URL(url).port));
  await expect.poll(() => notesIn("skating-walk")).toEqual(["not lost"]);
  expect(reviewer.problems.splice(0).every((problem) => problem.includes("Failed to load"))).toBe(
    true,
  );
});

test("a new export and an edited setup reload at the same frame and camera", async ({
  page,
  reviewer,
  serve,
}) => {
  const [take, setup] = [inFolder("take.bvh"), inFolder("my.setup.json")];
  copyFileSync(WALK, take);
  writeFileSync(setup, "{}");
  await reviewer.visit(await serve(take, "--setup", setup));
  await reviewer.seek(50);
  await page.locator("canvas").hover();
  await page.mouse.wheel(0, -300);
  await reviewer.flag("before");
  const follows = async () => {
    const { hash } = cli("pose", take, "--setup", setup, "--frame", 50);
    expect(hash).not.toBe(shown);
    await expect.poll(() => reviewer.state()).toMatchObject({ frame: 50, hash });
    shown = hash;
  };
  let shown = (await reviewer.state()).hash;

  writeFileSync(take, "HIERARCHY\nROOT");
  await expect(page.getByRole("alert")).toContainText("take.bvh:2");
  expect((await reviewer.state()).hash).toBe(shown);
  writeFileSync(
    take,
    readFileSync(WALK, "utf8").replace(/(JOINT LeftHand\s+\{\s+OFFSET) \S+/, "$1 30"),
  );
  await follows();
  writeFileSync(setup, '{"actors": [{"correctors": {"plant": {"weight": 0.5}}}]}');
  await follows();

  await reviewer.flag("after");
  const [before, after] = await reviewer.flags();
  expect(after.camera).toEqual(before.camera);
  await page.getByRole("button", { name: /other export/ }).click();
  await expect.poll(async () => (await reviewer.state()).hash).toBe(before.hash);
  await page.getByRole("button", { name: "Latest" }).click();
  await expect.poll(async () => (await reviewer.state()).hash).toBe(after.hash);
});

test("a flag on dropped files replays from the flags file alone", async ({ reviewer, serve }) => {
  await reviewer.visit(await serve("demo"));
  await reviewer.choose("Open…", REED);
  await reviewer.flag("kink");
  await expect.poll(() => notesIn("demo")).toEqual(["kink"]);
  expect(cli("explain", inFolder("flags", "demo.flags.json")).flags[0].reproduced).toBe(true);
});

test("the server answers only its own page, and only with the review's files", async ({
  serve,
}) => {
  const url = new URL(await serve(WALK));
  const review = `/review/${url.searchParams.get("token")}`;
  const status = async (path, headers = {}, method = "GET") => {
    const [response] = await once(
      request({ host: url.hostname, port: url.port, path, headers, method }).end(),
      "response",
    );
    return response.resume().statusCode;
  };
  expect(url.hostname).toBe("127.0.0.1");
  expect(await status(`/${url.search}`)).toBe(200);
  expect(await status(`${review}/flags.json`, { origin: url.origin })).toBe(200);
  expect(await status("/")).toBe(403);
  expect(await status("/review/wrong/flags.json")).toBe(404);
  expect(await status(`${review}/flags.json`, { host: `other.example:${url.port}` })).toBe(403);
  expect(await status(`${review}/edits`, { origin: "http://other.example" }, "POST")).toBe(403);
  for (const path of ["/../Cargo.toml", "/%2e%2e/Cargo.toml", `${review}/files/..%2fCargo.toml`])
    expect(await status(path)).toBe(404);
});
