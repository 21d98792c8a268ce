// Makes the controls for a JSON Schema. A field is {node, read}; read returns undefined for what is left empty.
// Users' text reaches the page only as text nodes and properties.

export function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const isObject = (value) => value instanceof Object && !Array.isArray(value);
const listOf = (value) => (Array.isArray(value) ? value : []);
const spelt = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const deepest = 8;

function inWords(name) {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]+/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

// Follows $ref and allOf, and takes null out of a union.
function plain(schema, root, hops = 0) {
  if (!isObject(schema) || hops > deepest) return {};
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  const parts = [...listOf(allOf)];
  if (typeof $ref === "string" && $ref.startsWith("#")) {
    parts.push($ref.split("/").slice(1).reduce((node, token) => node?.[token.replaceAll("~1", "/").replaceAll("~0", "~")], root));
  }
  const branches = listOf(anyOf ?? oneOf).map((branch) => plain(branch, root, hops + 1));
  const choices = branches.filter((branch) => branch.type !== "null");
  if (choices.length === 1) parts.push(choices[0]);
  else if (choices.length > 1 && choices.every((branch) => "const" in branch)) parts.push({ enum: choices.map((b) => b.const), labels: choices.map((b) => b.title) });
  else if (choices.length > 1 && !own.properties) own.choices = choices;
  const merged = [...parts.map((part) => plain(part, root, hops + 1)), own].reduce((a, b) => ({
    ...a,
    ...b,
    ...((a.properties || b.properties) && { properties: { ...a.properties, ...b.properties }, required: [...listOf(a.required), ...listOf(b.required)] }),
  }));
  const types = [merged.type].flat();
  const kinds = types.filter((type) => type !== "null");
  const isNullable = merged.isNullable || kinds.length < types.length || choices.length < branches.length;
  return { ...merged, type: kinds.length === 1 ? kinds[0] : types.length === 1 ? types[0] : undefined, isNullable };
}

// The context has the root schema, and the field's id, name, depth and whether it is required.
export function field(written, value, context) {
  const schema = plain(written, context.root);
  const made = kindOf(schema, context)(schema, value === undefined && context.isRequired ? schema.default : value, context);
  return { node: made.node, read: () => made.read() ?? (schema.isNullable && (context.isRequired || value === null) ? null : undefined) };
}

function kindOf(schema, { depth = 0, isRequired }) {
  if (schema["x-hidden"]) return (_, value) => ({ read: () => value });
  if ("const" in schema && isRequired) return () => ({ read: () => schema.const });
  if (depth > deepest) return json;
  if (schema.choices) return union;
  if (schema.enum || "const" in schema || (schema.type === "boolean" && !isRequired)) return select;
  if (schema.type === "boolean") return checkbox;
  if (schema.type === "integer" || schema.type === "number") return number;
  if (schema.type === "string") return string;
  if (schema.properties) return object;
  if (schema.type === "array" && isObject(schema.items) && !schema.prefixItems) return schema.uniqueItems && schema.items.enum ? several : list;
  return json;
}

const titleOf = (schema, { name }) => (typeof schema.title === "string" ? schema.title : inWords(name ?? ""));
const helpOf = (schema) => typeof schema.description === "string" && el("small", {}, schema.description);

function labelled(schema, context, control, ...more) {
  control.id = context.id;
  control.required = Boolean(context.isRequired && !schema.isNullable && !schema.mayBeEmpty);
  const title = el("span", {}, titleOf(schema, context), !control.required && el("small", {}, " optional"));
  return el("label", { className: "field" }, title, control, ...more, helpOf(schema));
}

// A control that has not been touched gives back just what it was given.
function unlessUntouched(control, value, read) {
  const shown = control.value;
  return () => (control.value === shown && value !== undefined ? value : read());
}

function select(schema, value, context) {
  const allowed = [...(schema.enum ? listOf(schema.enum) : "const" in schema ? [schema.const] : [true, false])];
  if (value !== undefined && value !== null && !allowed.some((one) => same(one, value))) allowed.push(value);
  const label = (one, i) => schema.labels?.[i] ?? (one === true ? "yes" : one === false ? "no" : spelt(one));
  const options = allowed.map((one, i) => el("option", { value: i, selected: same(one, value) }, label(one, i)));
  const control = el("select", {}, el("option", { value: "" }, "default" in schema ? `(${spelt(schema.default)})` : " "), ...options);
  return { node: labelled(schema, context, control), read: () => (control.value === "" ? undefined : allowed[control.value]) };
}

function checkbox(schema, value, context) {
  const control = el("input", { type: "checkbox", id: context.id, checked: value === true });
  return { node: el("label", { className: "check" }, control, titleOf(schema, context), helpOf(schema)), read: () => control.checked };
}

function number(schema, value, context) {
  const control = el("input", { type: "number", step: schema.type === "integer" ? 1 : "any", value: value ?? "", placeholder: schema.default ?? "" });
  if (typeof schema.minimum === "number") control.min = schema.type === "integer" ? Math.ceil(schema.minimum) : schema.minimum;
  if (typeof schema.maximum === "number") control.max = schema.maximum;
  const range = control.min && control.max && el("small", {}, `From ${control.min} to ${control.max}.`);
  return { node: labelled(schema, context, control, range), read: () => (control.value === "" ? undefined : control.valueAsNumber) };
}

function string(schema, value, context) {
  const shown = value === undefined || value === null ? "" : spelt(value);
  const lines = schema["x-lines"] ?? (schema.maxLength > 400 || shown.includes("\n") ? 3 : 0);
  const type = schema.writeOnly ? "password" : ({ date: "date", password: "password" }[schema.format] ?? "text");
  const control = lines
    ? el("textarea", { rows: Math.min(Math.max(lines, shown.split("\n").length), 24), className: schema["x-code"] ? "code" : "", spellcheck: !schema["x-code"] })
    : el("input", { type, autocomplete: "off" });
  control.value = shown;
  control.placeholder = spelt(schema.default ?? "");
  const examples = listOf(schema.examples).map((example) => el("option", { value: spelt(example) }));
  const suggestions = examples.length > 0 && el("datalist", { id: `${context.id}-examples` }, ...examples);
  if (suggestions) control.setAttribute("list", suggestions.id);
  return { node: labelled(schema, context, control, suggestions), read: unlessUntouched(control, value, () => control.value || undefined) };
}

// For a schema that gives no shape. Text that is not JSON is text.
function json(schema, value, context) {
  const control = el("textarea", { rows: 1, className: "code", value: value === undefined || same(value, {}) ? "" : JSON.stringify(value) });
  const read = () => {
    try {
      return JSON.parse(control.value);
    } catch {
      return control.value || undefined;
    }
  };
  const help = el("small", {}, "Text, or JSON.");
  return { node: labelled({ ...schema, mayBeEmpty: !context.name }, context, control, help), read };
}

function group(schema, context, ...children) {
  const title = titleOf(schema, context);
  const className = context.name === undefined ? "fields" : "fields nested";
  return el("fieldset", { className }, title && context.name !== undefined && el("legend", {}, title), context.name && helpOf(schema), ...children);
}

const within = (context, name, isRequired) => ({ root: context.root, id: `${context.id}-${name}`, name, isRequired, depth: (context.depth ?? 0) + 1 });
const announce = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

function object(schema, value, context) {
  if (!context.isRequired && value === undefined) return onRequest(schema, context);
  const given = (name) => (isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined);
  const parts = Object.entries(schema.properties).map(([name, property]) => [
    name,
    field(property, given(name), within(context, name, listOf(schema.required).includes(name))),
  ]);
  const read = () => Object.fromEntries(parts.map(([name, part]) => [name, part.read()]).filter(([, typed]) => typed !== undefined));
  return { node: group(schema, context, ...parts.map(([, part]) => part.node)), read };
}

// An optional object has no fields until it is asked for, so that what it requires does not stand in the way.
function onRequest(schema, context) {
  let inner;
  const node = el("div", { className: "field" });
  const title = titleOf(schema, context).toLowerCase();
  const toggle = el("button", { type: "button", id: `${context.id}-add` }, `Add ${title}`);
  toggle.onclick = () => {
    inner = inner ? undefined : object(schema, {}, context);
    toggle.textContent = inner ? `Leave out ${title}` : `Add ${title}`;
    node.replaceChildren(...[inner?.node, toggle].filter(Boolean));
    announce(node);
  };
  node.append(toggle);
  return { node, read: () => inner?.read() };
}

function several(schema, value, context) {
  const allowed = [...new Set([...listOf(schema.items.enum), ...listOf(value)])];
  const boxes = allowed.map((one) => checkbox({ title: spelt(one) }, listOf(value).includes(one), within(context, spelt(one))));
  const read = () => {
    const chosen = allowed.filter((_, i) => boxes[i].read());
    if (chosen.length === listOf(value).length && chosen.every((one) => value.includes(one))) return value ?? (context.isRequired ? [] : undefined);
    return chosen.length > 0 || context.isRequired ? chosen : undefined;
  };
  return { node: group(schema, context, ...boxes.map((box) => box.node)), read };
}

function list(schema, value, context) {
  const items = new Set();
  const noun = typeof schema.items.title === "string" ? schema.items.title : "item";
  const adder = el("button", { type: "button", id: `${context.id}-add` }, `Add ${noun}`);
  const node = group(schema, context, adder);
  let made = 0;
  const add = (given) => {
    const item = field(schema.items, given, { ...within(context, String(made++), true), name: undefined });
    const remover = el("button", { type: "button", id: `${context.id}-${made - 1}-remove`, className: "remove", ariaLabel: `Remove this ${noun}` }, "Remove");
    const row = el("div", { className: "row" }, item.node, remover);
    remover.onclick = () => {
      items.delete(item);
      row.remove();
      adder.focus();
      announce(node);
    };
    items.add(item);
    adder.before(row);
    return row;
  };
  adder.onclick = () => {
    add().querySelector("input, select, textarea")?.focus();
    announce(node);
  };
  listOf(value).forEach(add);
  while (context.isRequired && items.size < Math.min(schema.minItems ?? 0, 20)) add();
  const read = () => [...items].map((item) => item.read()).filter((typed) => typed !== undefined);
  return { node, read: () => (items.size > 0 || context.isRequired || same(value, []) ? read() : undefined) };
}

function union(schema, value, context) {
  const tagOf = (branch) => Object.values(branch.properties ?? {}).find((property) => property?.const !== undefined)?.const;
  const labels = schema.choices.map((branch, i) => spelt(branch.title ?? tagOf(branch) ?? branch.type ?? `form ${i + 1}`));
  const chooser = select({ ...schema, enum: labels.map((_, i) => i), labels }, undefined, { ...context, id: `${context.id}-kind` });
  const node = el("div", { className: "fields" }, chooser.node);
  let chosen;
  chooser.node.oninput = () => {
    chosen?.node?.remove();
    const branch = schema.choices[chooser.read()];
    chosen = branch && field(branch, undefined, { ...context, isRequired: true, depth: (context.depth ?? 0) + 1 });
    if (chosen?.node) node.append(chosen.node);
  };
  return { node, read: () => chosen?.read() };
}
