import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, test as base, inFolder } from "./reviewer.js";

/** The official client, talking to `binary mcp` in the test's folder. */
export async function connect(binary, ...args) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: binary,
      args: ["mcp", ...args],
      cwd: inFolder(),
      env: process.env,
    }),
  );
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  const text = async (name, args) => {
    const { content, isError } = await call(name, args);
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { client, call, text, json: async (name, args) => JSON.parse(await text(name, args)) };
}

/** Adds `agent`, which is connected to `stillpoint mcp`. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  agent: async ({}, use) => {
    const agent = await connect(BINARY);
    await use(agent);
    await agent.client.close();
  },
});
