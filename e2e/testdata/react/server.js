// Serves the app to a visitor with a session, and sends any other to sign in. Notes are kept in notes.json.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const notes = () => (existsSync("notes.json") ? JSON.parse(readFileSync("notes.json")) : []);

createServer(async (request, response) => {
  const send = (type, body) => response.writeHead(200, { "Content-Type": type }).end(body);
  if (request.url === "/login") return send("text/html", "<input type=password>");
  if (!request.headers.cookie?.includes("session=ada")) return response.writeHead(302, { Location: "/login" }).end();
  if (request.url === "/app.js") return send("text/javascript", readFileSync("dist/app.js"));
  if (request.url !== "/api/notes") return send("text/html", '<!doctype html><div id="root"></div><script src="/app.js"></script>');
  if (request.method === "PUT") writeFileSync("notes.json", JSON.stringify(await json(request)));
  send("application/json", JSON.stringify(notes()));
}).listen(process.env.PORT, "127.0.0.1");
