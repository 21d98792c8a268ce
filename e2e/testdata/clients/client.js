// Usage: node client.js PACKAGE ARGS... Runs toolpact with ARGS, calls its tools, and prints what came back.
const [name, ...args] = process.argv.slice(2);
const isNew = name === "@modelcontextprotocol/client";
const { Client } = await import(isNew ? name : `${name}/client/index.js`);
const { StdioClientTransport } = await import(isNew ? `${name}/stdio` : `${name}/client/stdio.js`);

const client = new Client({ name: "test", version: "1" }, isNew ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {});
client.onerror = () => {}; // the old ones report their own abort
await client.connect(new StdioClientTransport({ command: "toolpact", args, env: process.env }));
const { tools } = await client.listTools();
const results = [];
for (const tool of ["locked", "count", "list"]) results.push(await client.callTool({ name: tool, arguments: {} }));
console.log(JSON.stringify({ tools, results }));
await client.close();
