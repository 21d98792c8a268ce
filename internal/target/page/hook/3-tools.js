// What the author passes to registerTool, which the browser coerces or drops without a trace.
const registrations = new Set();
const promisedTools = new Set();
const waitsForTools = () => promisedTools.size > 0;
// A library that stands between the page and the browser hides what the author wrote. That is kept here, by name.
const behindLibrary = new Map();

function asJSON(value) {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

function describe(tool, options) {
  const described = {};
  // A class keeps its members on the prototype, where Object.keys does not look.
  for (const key of ["name", "title", "description", "inputSchema", "outputSchema", "annotations", ...Object.keys(tool ?? {})]) {
    described[key] = asJSON(tool?.[key]);
  }
  const exposedTo = asJSON(options?.exposedTo);
  return { tool: described, exposedTo: exposedTo?.length ? exposedTo : undefined };
}

function noteRegistration(register, self, [tool, options, ...rest]) {
  const entry = { site: new Error().stack, ...(behindLibrary.get(tool?.name) ?? describe(tool, options)) };
  registrations.add(entry);
  options?.signal?.addEventListener?.("abort", () => registrations.delete(entry));
  const result = register.call(self, watched(tool, entry.site), options, ...rest);
  const end = begin();
  Promise.resolve(result).then(end, (error) => {
    if (error?.name === "AbortError") registrations.delete(entry);
    else entry.refused = String(error?.message ?? error);
    end();
  });
  return result;
}

// supplyWait holds a capture back until a page's promise of more tools is settled.
function supplyWait(owner) {
  const own = owner.waitForToolsUntil;
  owner.waitForToolsUntil = function (promise) {
    const settled = () => promisedTools.delete(promise);
    promisedTools.add(promise);
    Promise.resolve(promise).then(settled, settled);
    return own?.call(this, promise);
  };
}

const browsers = document.modelContext;
if (browsers) {
  intercept(Object.getPrototypeOf(browsers), "registerTool", noteRegistration);
  supplyWait(Object.getPrototypeOf(browsers));
}

intercept(Object, "defineProperty", (define, self, args) => {
  const [owner, key, { value: library } = {}] = args;
  if (owner === document && key === "modelContext" && library && library !== browsers) {
    intercept(library, "registerTool", (register, self, [tool, options, ...rest]) => {
      behindLibrary.set(tool?.name, { ...describe(tool, options), site: new Error().stack });
      return register.call(self, tool, options, ...rest);
    });
    supplyWait(library);
  }
  return define.apply(self, args);
});

const forms = { filled: 0, submitted: 0 };
const submittedForms = new Set();
browsers?.addEventListener("toolactivated", () => forms.filled++);

// A submit event does not leave its shadow root, so each form is listened to itself.
function noteSubmit(event) {
  if (!event.agentInvoked) return;
  forms.submitted++;
  submittedForms.add(event.target.getAttribute("toolname"));
}
hook.wasSubmitted = (name) => submittedForms.delete(name);

// listTools gives the tools of this frame alone: as authored where that was seen, and else as registered.
async function listTools() {
  // Now and then Chromium 156 never answers a subframe that registered a tool as it began to load.
  const stalled = new Promise((resolve) => window !== top && setTimeout(resolve, 1000, []));
  const mayHaveOthers = settings.late || findAll("form[toolname]").length > 0;
  const registered = mayHaveOthers && browsers ? await Promise.race([browsers.getTools().catch(() => []), stalled]) : [];
  const authored = [...registrations].map(({ tool, exposedTo, refused }) => ({ tool, exposedTo, refused }));
  const seen = new Set(authored.filter((entry) => !entry.refused).map((entry) => String(entry.tool.name)));
  // Chromium 160 renames "window" to "source", and before 155 the schema is JSON text.
  const others = registered.filter((tool) => (tool.window ?? tool.source) === window && !seen.has(tool.name));
  return [...authored, ...others.map(asRegistered)];
}

const formOf = (name) => findAll("form[toolname]").find((form) => form.getAttribute("toolname") === name);

function asRegistered(tool) {
  const form = formOf(tool.name);
  form?.addEventListener("submit", noteSubmit, true);
  const hints = Object.entries(tool.annotations ?? {}).filter(([, set]) => set);
  return {
    tool: {
      name: tool.name,
      title: tool.title || undefined,
      description: tool.description,
      inputSchema: typeof tool.inputSchema === "string" ? JSON.parse(tool.inputSchema) : (tool.inputSchema ?? undefined),
      annotations: hints.length ? Object.fromEntries(hints) : undefined,
    },
    form: form && (form.hasAttribute("toolautosubmit") ? "autosubmit" : "manual"),
  };
}
