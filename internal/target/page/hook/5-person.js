// What a person sees and does.
hook.observe = (selectors) =>
  selectors.map((selector) => {
    const found = findAll(selector);
    const first = found[0];
    return {
      selector,
      count: found.length,
      text: first?.textContent.replace(/\s+/g, " ").trim(),
      value: first?.value,
      checked: first?.checked,
      visible: first?.checkVisibility({ visibilityProperty: true }) ?? false,
      attributes: first && Object.fromEntries([...first.attributes].map((a) => [a.name, a.value])),
    };
  });

// reach gives the element that a person could use, or why there is none.
function reach(selector) {
  const found = findAll(selector);
  const element = found.find((each) => each.checkVisibility({ visibilityProperty: true }));
  if (!element) return { obstacle: found.length ? "it is hidden" : "nothing matches it" };
  if (element.matches(":disabled")) return { obstacle: "it is disabled" };
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return { element };
}

hook.aim = (selector) => {
  const { element, obstacle } = reach(selector);
  if (obstacle) return { obstacle };
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const hit = element.getRootNode().elementFromPoint(x, y);
  const isOwn = element.contains(hit) || [...(element.labels ?? [])].some((label) => label.contains(hit));
  return isOwn ? { x, y } : { obstacle: `it is covered by <${hit?.localName}>` };
};

hook.fill = (selector, value) => {
  const { element, obstacle } = reach(selector);
  if (obstacle) return { obstacle };
  if (element.readOnly) return { obstacle: "it is read-only" };
  element.focus();
  if (element.matches("[type=checkbox], [type=radio]")) {
    if (element.checked !== (String(value) === "true")) element.click();
    return {};
  }
  if (element.isContentEditable) {
    element.textContent = value;
  } else if (element.matches("input, textarea, select")) {
    const option = [...(element.options ?? [])].find((each) => [each.value, each.label].includes(String(value)));
    if (element.options && !option) return { obstacle: "it has no such option" };
    if (option?.matches(":disabled")) return { obstacle: "that option is disabled" };
    if (element.maxLength >= 0 && String(value).length > element.maxLength) return { obstacle: `it takes at most ${element.maxLength} characters` };
    // React watches the element's own setter, and would take this for a change that it made itself.
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(element), "value").set.call(element, option?.value ?? value);
    if (!option && element.value === "" && String(value).trim() !== "") return { obstacle: `a field of type ${element.type} does not take that` };
  } else {
    return { obstacle: "it is no field" };
  }
  for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return {};
};

hook.asksForPassword = () => findAll("input[type=password]").length > 0;

// usesOldAPI looks for the API of early previews, which this browser does not have.
hook.usesOldAPI = async () => {
  const own = performance.getEntriesByType("resource").filter((r) => r.name.startsWith(origin) && /\.[cm]?[jt]sx?(\?|$)/.test(r.name));
  const fetched = await Promise.all(own.slice(0, 200).map((r) => fetch(r.name).then((reply) => reply.text(), () => "")));
  const code = [...document.scripts].map((script) => script.text).concat(fetched).join("\n");
  return /navigator\??\.modelContext|modelContext['"]\s*in\s+(window\.)?navigator/.test(code) && !/document\??\.modelContext/.test(code);
};
