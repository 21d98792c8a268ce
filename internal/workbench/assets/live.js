import { blocks, clip, editor, el, fold, json, panel } from "./dom.js";

const longestValue = 240;
const changesShown = 6;
const stepsShown = 200;

function step(s, index) {
  const change = (c) => el("li", el("code", c.path.join(".")), ` ${clip(json(c.old), 50)} → ${clip(json(c.new), 90)}`);
  return el(
    `li.step.${s.actor}`,
    el("p", el("span.faint", `${index + 1} `), el(`span.tag.${s.actor}`, s.actor), " ", el("code", s.tool ?? s.person), el("span.time.faint", `${(s.durationMs ?? 0).toFixed(2)} ms`)),
    el("p.data", clip(json(s.args), longestValue)),
    s.error
      ? el("p.bad", `${s.error.code}: ${s.error.message}`)
      : fold(`result-${index}`, clip(json(s.result), 90), el("pre", JSON.stringify(s.result, null, 2))),
    el("ul.changes", s.changes.slice(0, changesShown).map(change), s.changes.length > changesShown && el("li.faint", `and ${s.changes.length - changesShown} more`)),
  );
}

function grade({ result, finished }) {
  const tones = { pass: "good", fail: finished ? "bad" : "warn", "n/a": "faint" };
  const marks = Object.entries(result.dimensions);
  return panel(
    finished ? "Grade" : "Grade so far",
    el("p.score", { id: "score" }, String(result.score), finished && el(`span.${result.passed ? "good" : "bad"}`, result.passed ? " passed" : " failed")),
    el(".marks", marks.map(([name, m]) => el("p", name, el(`span.${tones[m.status]}`, m.status === "n/a" ? "n/a" : `${m.held}/${m.checks}`)))),
    result.problem && el("p.bad", result.problem),
    marks.map(([name, m]) => m.failures.map((f) => el("p.finding.bad", `${name}: ${f.message}`))),
  );
}

function personAction(action, page) {
  const args = editor(`args-${action.name}-${json(action.args)}`, action.args, `Input of ${action.name}`);
  const onclick = () => page.act(action.name, args.value);
  return el(
    ".action",
    el("button.person", { id: `do-${action.name}`, disabled: !action.allowed || !page.isPerson, onclick }, action.name),
    el("span.faint", action.summary),
    action.allowed && action.say && el("p.faint", `Then tell the agent: “${action.say}”`),
    action.allowed && Object.keys(action.args).length > 0 && fold(`input-${action.name}`, "input", args),
  );
}

function toolForm(tool, page) {
  const blanks = { string: "", integer: 0, number: 0, boolean: false, array: [], object: {} };
  const properties = Object.entries(tool.inputSchema?.properties ?? {});
  const initial = Object.fromEntries(properties.map(([name, p]) => [name, p?.default ?? p?.const ?? p?.enum?.[0] ?? blanks[p?.type] ?? null]));
  const args = editor(`args-${tool.name}`, initial, `Arguments of ${tool.name}`);
  const call = el("button", { id: `call-${tool.name}`, onclick: () => page.type(tool.name, args.value) }, "Call");
  return fold(`tool-${tool.name}`, el("code", tool.name), el("p.faint", String(tool.description ?? "")), args, call);
}

export function drawLive(live, tools, page) {
  if (!live.result) return panel("This run cannot be graded", el("pre.bad", live.problem));
  const steps = live.result.steps;
  const skipped = Math.max(steps.length - stepsShown, 0);
  return el(
    ".columns",
    el(
      "div",
      panel("The person asks", el("p.prompt", live.prompt)),
      live.story.length > 0 && panel("What has happened", blocks(live.story)),
      panel("Calls", steps.length === 0 && el("p.faint", "None yet. Give the prompt to your browser's agent."), el("ol.steps", steps.slice(skipped).map((s, i) => step(s, skipped + i)))),
    ),
    el(
      "aside",
      grade(live),
      live.actions.length > 0 && panel("Only the person", live.actions.map((action) => personAction(action, page))),
      !live.finished && panel(`Tools on offer: ${tools.length}`, tools.slice(0, stepsShown).map((tool) => toolForm(tool, page))),
      live.state && panel("The page", el("h3", "View"), el("pre", live.view), fold("state", "State", el("pre", live.state))),
    ),
  );
}
