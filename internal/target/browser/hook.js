// Runs in each frame before the page's own scripts. It notes what the author
// passes to registerTool, which the browser coerces or drops without a trace.
(() => {
  const noted = { registrations: new Set(), timers: new Set() };
  Object.defineProperty(globalThis, Symbol.for("toolpact"), { value: noted });

  const asJSON = (value) => {
    try {
      return JSON.parse(JSON.stringify(value));
    } catch {
      return undefined;
    }
  };

  const prototype = document.modelContext && Object.getPrototypeOf(document.modelContext);
  const register = prototype?.registerTool;
  if (register) {
    prototype.registerTool = function (tool, options) {
      const entry = { tool: {} };
      // A class keeps its members on the prototype, where Object.keys does not look.
      for (const key of ["name", "title", "description", "inputSchema", "annotations", ...Object.keys(tool ?? {})]) {
        entry.tool[key] = asJSON(tool?.[key]);
      }
      noted.registrations.add(entry);
      options?.signal?.addEventListener?.("abort", () => noted.registrations.delete(entry));
      const result = register.apply(this, arguments);
      Promise.resolve(result).catch((error) => {
        if (error?.name === "AbortError") noted.registrations.delete(entry);
        else entry.refused = String(error?.message ?? error);
      });
      return result;
    };
  }

  // A pending timer may yet register a tool. Timers that keep setting timers are a loop, and do not count.
  const { setTimeout, clearTimeout } = globalThis;
  const longestWait = 5000;
  const longestChain = 3;
  let chain = 0;
  globalThis.setTimeout = function (callback, delay, ...args) {
    if (typeof callback !== "function") return setTimeout(callback, delay, ...args);
    const depth = chain + 1;
    const id = setTimeout(() => {
      noted.timers.delete(id);
      chain = depth;
      try {
        callback(...args);
      } finally {
        chain = 0;
      }
    }, delay);
    if (depth <= longestChain && !(delay > longestWait)) noted.timers.add(id);
    return id;
  };
  globalThis.clearTimeout = function (id) {
    noted.timers.delete(id);
    clearTimeout(id);
  };
})();
