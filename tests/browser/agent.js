import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, test as base, inFolder } from "./reviewer.js";

/** Adds `agent`: the official client, talking to `stillpoint mcp` in the test's folder. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  agent: async ({}, use) => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: BINARY,
        args: ["mcp"],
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
    await use({
      client,
      call,
      text,
      json: async (name, args) => JSON.parse(await text(name, args)),
    });
    await client.close();
  },
});
