import { blocks, el, panel } from "./dom.js";

const hintNames = { readOnlyHint: "read-only", untrustedContentHint: "untrusted content", consequentialHint: "consequential" };

const finding = (f) => el(`p.finding.${f.severity === "error" ? "bad" : "warn"}`, el("span.ink", f.message), el("span.faint", `${f.severity}, ${f.rule}, line ${f.line}`));

function parameters(schema) {
  const required = Array.isArray(schema?.required) ? schema.required : [];
  return Object.entries(schema?.properties ?? {}).map(([name, p]) =>
    el("li", el("code", name), el("span.faint", ` ${Array.isArray(p?.enum) ? p.enum.join(" | ") : (p?.type ?? "any")}${required.includes(name) ? "" : ", optional"}`)),
  );
}

function card({ name, tool, findings }) {
  const tags = Object.keys(hintNames).filter((hint) => tool.annotations?.[hint]).map((hint) => hintNames[hint]);
  if (tool.availableWhen) tags.push(`when ${[tool.availableWhen].flat().join(" or ")}`);
  return el(
    "article.card",
    el("h3", el("code", name)),
    el(".tags", tags.map((tag) => el("span.tag", tag))),
    el("p", String(tool.description ?? "")),
    el("ul", parameters(tool.inputSchema)),
    findings.map(finding),
  );
}

export function drawDesign(design) {
  return [
    design.problem && panel("Problems in the files", el("pre.bad", design.problem)),
    design.cards.length > 0 &&
      panel("Tools", design.findings.map(finding), el(".cards", design.cards.map(card)), design.moreTools > 0 && el("p.faint", `And ${design.moreTools} more.`)),
    design.sections.map((section) => panel(section.title, blocks(section.blocks))),
  ];
}
