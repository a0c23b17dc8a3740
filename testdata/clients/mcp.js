// usage: node mcp.js CALLS (URL KEY | PROGRAM ARGUMENT...). CALLS is a JSON list of {name, arguments}.
// It prints the names of the tools, and the parts of each call's result.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [calls = "[]", server = "", ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(
  server.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers: { Authorization: `Bearer ${args[0]}` } } })
    : new StdioClientTransport({ command: server, args, env: /** @type {Record<string, string>} */ (process.env) }),
);

const results = [];
for (const call of JSON.parse(calls)) {
  const parts = [];
  do {
    const { content, isError } = await client.callTool(call, undefined, { timeout: 120_000 });
    const text = /** @type {{text: string}[]} */ (content).map((item) => item.text).join("");
    parts.push(isError ? `Failed: ${text}` : text);
    call.arguments.cursor = /"cursor": "(.*)"\.\]$/.exec(text)?.[1];
  } while (call.arguments.cursor);
  results.push(parts);
}
console.log(JSON.stringify({ tools: (await client.listTools()).tools.map((tool) => tool.name).sort(), results }));
await client.close();
