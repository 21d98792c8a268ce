// Keeps the tools that are registered with the browser the same as the server's.
import { call } from "./server.js";

const registered = new Map();
const refusals = document.createElement("p");
refusals.className = "notice bad";
let latest = {};

export async function offerTools(state) {
  const { epoch, version, tools } = state;
  if (!document.modelContext || (epoch === latest.epoch && version < latest.version)) return;
  if (epoch !== latest.epoch) refusals.remove();
  latest = state;
  const wanted = new Map(tools.map((tool) => [`${epoch} ${JSON.stringify(tool)}`, tool]));
  for (const [key, { controller }] of registered) {
    if (wanted.has(key)) continue;
    controller.abort();
    registered.delete(key);
  }
  for (const [key, tool] of wanted) {
    if (registered.has(key)) continue;
    const controller = new AbortController();
    registered.set(key, { controller, done: register(tool, epoch, controller.signal) });
  }
  await Promise.all([...registered.values()].map(({ done }) => done));
}

async function register(tool, epoch, signal) {
  const execute = async (args) => {
    const answer = await call({ epoch, tool: tool.name, args });
    await offerTools(answer);
    return answer.result;
  };
  try {
    await document.modelContext.registerTool({ ...tool, execute }, { signal });
  } catch (error) {
    if (signal.aborted) return;
    refusals.textContent = `The browser refuses the tool ${JSON.stringify(tool.name)}: ${error.message}`;
    document.body.append(refusals);
  }
}
