// Reads the server's JSON. Its objects are frozen, which tells them from an element's properties.
export const read = async (response) =>
  JSON.parse(await response.text(), (_, value) => (value instanceof Object && !Array.isArray(value) ? Object.freeze(value) : value));

// Builds elements. Strings and data become text nodes, so nothing from a contract or an agent is ever markup.
export function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag || "div");
  node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child instanceof Object && Object.isFrozen(child)) node.append(json(child));
    else if (child?.constructor === Object) Object.assign(node, child);
    else if (child || child === 0) node.append(child);
  }
  return node;
}

export const panel = (title, ...children) => el("section.panel", el("h2", title), children);

export const json = (value) => JSON.stringify(value) ?? "nothing";

export const clip = (text, limit) => (text.length > limit ? text.slice(0, limit) + "…" : text);

// A details element that stays as the person left it when the page is drawn again.
const opened = new Set();
export function fold(key, summary, ...children) {
  const ontoggle = (event) => (event.target.open ? opened.add(key) : opened.delete(key));
  return el("details", { open: opened.has(key), ontoggle }, el("summary", summary), children);
}

// A textarea for JSON that keeps what the person has typed.
const drafts = new Map();
export function editor(key, initial, label) {
  const value = drafts.get(key) ?? JSON.stringify(initial, null, 2);
  const oninput = (event) => drafts.set(key, event.target.value);
  return el("textarea", { id: key, value, oninput, ariaLabel: label, spellcheck: false, rows: Math.min(value.split("\n").length + 1, 14) });
}

function table([head, ...rows]) {
  const row = (cells, tag) => el("tr", cells.map((cell) => el(tag, cell)));
  return el(".scroll", el("table", el("thead", row(head, "th")), el("tbody", rows.map((cells) => row(cells, "td")))));
}

export function blocks(list) {
  const tags = { heading: "h3", line: "p", item: "p.item", code: "pre", verdict: "p.verdict" };
  return list.map((b) => (b.kind === "table" ? table(b.rows) : el(`${tags[b.kind]}.${b.tone ?? ""}.depth${b.depth ?? 0}`, b.text)));
}
