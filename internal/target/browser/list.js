// Gives, as JSON, the tools of this frame alone: as authored where that was seen, and else as registered.
(async () => {
  if (!document.modelContext) return JSON.stringify({ supported: false });
  const noted = globalThis[Symbol.for("toolpact")];
  const authored = [...(noted?.registrations ?? [])];
  const seen = new Set(authored.filter((entry) => !entry.refused).map((entry) => String(entry.tool.name)));
  // Now and then Chromium 156 never answers a subframe that registered a tool as it began to load.
  const stalled = new Promise((resolve) => window !== top && AbortSignal.timeout(1000).addEventListener("abort", () => resolve([])));
  const registered = await Promise.race([document.modelContext.getTools().catch(() => []), stalled]);
  // Chromium 160 renames "window" to "source", and before 155 the schema is JSON text.
  const others = registered
    .filter((tool) => (tool.window ?? tool.source) === window && !seen.has(tool.name))
    .map((tool) => {
      const form = [...document.querySelectorAll("form[toolname]")].find((f) => f.getAttribute("toolname") === tool.name);
      const hints = Object.entries(tool.annotations ?? {}).filter(([, set]) => set);
      return {
        tool: {
          name: tool.name,
          title: tool.title || undefined,
          description: tool.description,
          inputSchema: typeof tool.inputSchema === "string" ? JSON.parse(tool.inputSchema) : (tool.inputSchema ?? undefined),
          annotations: hints.length ? Object.fromEntries(hints) : undefined,
        },
        waitsForPerson: Boolean(form && !form.hasAttribute("toolautosubmit")),
      };
    });
  return JSON.stringify({ supported: true, busy: noted?.timers.size > 0 || document.readyState !== "complete", entries: [...authored, ...others] });
})();
