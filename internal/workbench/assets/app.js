// Keeps the page as the server draws it, and sends the person's commands.
import "./form.js";
import { morph } from "./morph.js";
import { keepNote, showNote } from "./note.js";
import { post, readState, takeToken } from "./server.js";
import { offerTools } from "./tools.js";

const root = document.getElementById("root");
const trouble = document.getElementById("trouble");
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

let drawn = { ifLost: "toolpact serve does not answer." };
let have = "";
let poll = new AbortController();
let waiting = [];

// Resolves once the page has been drawn afresh.
function redraw() {
  have = "";
  poll.abort();
  return new Promise((resolve) => waiting.push(resolve));
}

async function go(address) {
  history.pushState(null, "", address);
  showNote(null);
  await redraw();
  scrollTo(0, 0);
}

function draw(state) {
  const focused = document.activeElement;
  if (state.epoch !== drawn.epoch) showNote(null);
  drawn = state;
  have = `${state.epoch}-${state.version}`;
  root.dataset.epoch = state.epoch;
  morph(root, state.html);
  // A form that has moved is made anew, from its draft.
  if (!focused.isConnected && focused.id) document.getElementById(focused.id)?.focus({ preventScroll: true });
  keepNote();
  trouble.textContent = "";
}

// Takes a button's or a form's command. Its outcome is shown beside it.
async function command(control, typed, done) {
  const { route, body, ask, then } = control.dataset;
  if (root.ariaBusy || (ask && !confirm(ask))) return;
  root.ariaBusy = "true";
  const place = [];
  for (let node = control.parentElement; node; node = node.parentElement) place.push(node);
  const { epoch, turn } = drawn;
  const outcome = await post(route, { ...JSON.parse(body), ...typed, epoch, turn });
  if (!outcome.error) done?.();
  await (then && !outcome.error ? go(then) : redraw());
  showNote(outcome, place);
  root.ariaBusy = null;
}

root.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const link = event.target.closest("a[href^='?']");
  // The second click of a double click may land on a button that has only just come there.
  if (button && event.detail > 1 && (button.dataset.route || button.type === "submit")) {
    event.preventDefault();
  } else if (button?.dataset.route) {
    command(button);
  } else if (button?.id === "waiting") {
    root.querySelector(".choices").closest(".card").scrollIntoView({ behavior: "smooth" });
  } else if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    go(link.href);
  }
});
root.addEventListener("send", (event) => command(event.target, event.detail.typed, event.detail.done));
addEventListener("popstate", redraw);
addEventListener("storage", redraw);
addEventListener("visibilitychange", redraw);
addEventListener("hashchange", () => {
  takeToken();
  redraw();
});

takeToken();
document.getElementById("no-agent").hidden = Boolean(document.modelContext);
for (;;) {
  poll = new AbortController();
  const { signal } = poll;
  let state;
  try {
    state = await readState(have, signal);
  } catch {
    if (signal.aborted) continue;
    trouble.textContent = `${drawn.ifLost} This page carries on if you start it again.`;
    have = "";
    await offerTools({ tools: [] });
  }
  if (signal.aborted) continue;
  if (state) {
    draw(state);
    await offerTools(state);
  }
  if (signal.aborted) continue;
  for (const resolve of waiting.splice(0)) resolve();
  if (!state && (document.hidden || trouble.textContent)) await pause(500);
}
