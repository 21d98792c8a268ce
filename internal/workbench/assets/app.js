import { drawDesign } from "./design.js";
import { el, read } from "./dom.js";
import { drawLive } from "./live.js";

// The token leaves the address bar at once, since agents are told the page's URL.
if (location.hash) {
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
const token = sessionStorage.getItem("token");

let state = { version: -1 };
let trouble = "";
let chosenCase = "";
const registered = new Map();

async function send(route, body, headers = {}) {
  const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify({ epoch: state.epoch, ...body }) });
  if (!response.ok) throw new Error(await response.text());
  const reply = await read(response);
  await show(reply.state);
  return reply.answer;
}

// Only clicks come this way. The tools' own path never holds the token.
async function asPerson(route, makeBody) {
  trouble = "";
  try {
    await send(route, makeBody(), { "X-Toolpact-Token": token ?? "" });
  } catch (error) {
    trouble = error.message;
    draw();
  }
}

const page = {
  isPerson: token !== null,
  act: (action, args) => asPerson("person", () => ({ action, args: JSON.parse(args) })),
  type: (tool, args) => asPerson("call", () => ({ tool, args: JSON.parse(args), typed: true })),
};

async function offerTools() {
  if (!document.modelContext) return;
  const { epoch } = state;
  const wanted = new Map(state.tools.map((tool) => [`${epoch} ${JSON.stringify(tool)}`, tool]));
  for (const [key, controller] of registered) {
    if (wanted.has(key)) continue;
    controller.abort();
    registered.delete(key);
  }
  const added = [...wanted].filter(([key]) => !registered.has(key));
  await Promise.all(
    added.map(async ([key, tool]) => {
      const controller = new AbortController();
      registered.set(key, controller);
      const execute = (args) => send("call", { epoch, tool: tool.name, args });
      try {
        await document.modelContext.registerTool({ ...tool, execute }, { signal: controller.signal });
      } catch (error) {
        if (!controller.signal.aborted) trouble = `The browser refuses the tool ${tool.name}: ${error.message}`;
      }
    }),
  );
}

function bar() {
  const button = (id, label, route, body) => el("button", { id, disabled: !page.isPerson, onclick: () => asPerson(route, body) }, label);
  const { design, live } = state;
  if (live) {
    return [
      el("span.tag.agent", "Live eval"),
      el("code.grow", live.case),
      live.finished ? button("again", "Run again", "mode", () => ({ case: live.case })) : button("finish", state.saving ? "Finish and save" : "Finish", "finish", () => ({})),
      button("design", "Back to design", "mode", () => ({})),
    ];
  }
  const options = design.cases.map((id) => el("option", { value: id, selected: id === chosenCase }, id));
  const cases = el("select", { id: "case", ariaLabel: "Case", onchange: () => (chosenCase = cases.value) }, options);
  return [el("span.tag", "Design"), el("code.grow", design.contract), options.length > 0 && [cases, button("start", "Start a live eval", "mode", () => ({ case: cases.value }))]];
}

function notices() {
  return [
    trouble && el("p.notice.bad", trouble),
    !document.modelContext &&
      el("p.notice", "This browser has WebMCP off, so no agent can see the tools. Start Chromium or Chrome with --enable-features=WebMCP. Meanwhile, call them from the forms of a live eval."),
    !page.isPerson && el("p.notice", "The person's buttons are off. Open the full address that toolpact serve printed."),
    state.live && !state.saving && el("p.notice", "This run will not be saved. Start toolpact serve with --out to record it."),
  ];
}

function draw() {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const fill = (target, ...content) => document.getElementById(target).replaceChildren(...el("div", content).childNodes);
  fill("bar", el("strong", "toolpact"), bar());
  fill("notices", notices());
  fill("main", state.live ? drawLive(state.live, state.tools, page) : drawDesign(state.design));
  const focused = id && document.getElementById(id);
  if (focused) {
    focused.focus({ preventScroll: true });
    focused.setSelectionRange?.(selectionStart, selectionEnd);
  }
}

async function show(next) {
  if (next.version <= state.version) return;
  state = next;
  await offerTools();
  draw();
}

try {
  for (;;) await show(await read(await fetch(`/api/state?have=${state.version}`)));
} catch {
  trouble = "toolpact serve has stopped.";
  state = { ...state, tools: [] };
  await offerTools();
  draw();
}
