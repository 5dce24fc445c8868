// Lets a test drive an MCP server through the official TypeScript client.
//
// The only argument is JSON: {server: {command, args, cwd, env}, root: URI}. The first line printed
// describes the server. Each line read is a list of calls, {name, arguments, cancel}, which are made
// at once; the next line printed lists their outcomes. A call with cancel is cancelled at its first
// progress notification.
const readline = require("node:readline");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { ListRootsRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

const print = (value) => console.log(JSON.stringify(value));

async function call(client, { cancel, ...params }) {
  const abort = new AbortController();
  const onprogress = () => cancel && abort.abort();
  try {
    const result = await client.callTool(params, undefined, { signal: abort.signal, onprogress });
    return { text: result.content.map((content) => content.text).join(""), isError: result.isError };
  } catch (error) {
    if (!abort.signal.aborted) throw error;
    return { cancelled: true };
  }
}

async function main() {
  const { server, root } = JSON.parse(process.argv[2]);
  const client = new Client({ name: "relay", version: "1" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: root }] }));
  const transport = new StdioClientTransport(server);
  await client.connect(transport);
  const { tools } = await client.listTools();
  print({
    pid: transport.pid,
    instructions: client.getInstructions(),
    readOnlyTools: tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name),
  });
  for await (const line of readline.createInterface({ input: process.stdin })) {
    print(await Promise.all(JSON.parse(line).map((params) => call(client, params))));
  }
  await client.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
