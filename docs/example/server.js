// Serves the page on this machine alone: node server.js --port 3900
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const files = { "/": ["index.html", "text/html"], "/shop.js": ["shop.js", "text/javascript"] };

createServer(async (request, response) => {
  const [name, type] = files[request.url] ?? [];
  if (!name) return response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": type }).end(await readFile(new URL(name, import.meta.url)));
}).listen(process.argv.at(-1), "127.0.0.1");
