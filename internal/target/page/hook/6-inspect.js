// What probe can learn of a call and of the page.
let manner = { hasty: settings.hasty };
let lastCall = {};
let meeting;

hook.behave = (given) => {
  manner = given;
  lastCall = {};
};

// watched gives the browser the tool with a handler that notes what becomes of each call.
function watched(tool, site) {
  const execute = tool?.execute;
  if (!settings.guarded || typeof execute !== "function") return tool;
  if (settings.hasty && !everHeld) hold(true);
  function run(input, ...rest) {
    const call = (lastCall = { read: new Set(), strays: new Set(), stack: site, open: true });
    holdsNew = false;
    spelt.clear();
    nextTurn().then(() => (call.waited = call.open));
    // A handler that waits for what is held back is right to.
    setTimeout(() => call.open && release(), 150);
    const answered = (result) => {
      call.open = false;
      call.leftWork = fetches.size > 0 || [...timers.values()].some((timer) => !timer.repeats && timer.delay >= 100 && timer.set >= awaited.from);
      call.lost = lostIn(result, "the result", new Set()) ?? lostInText(result);
      if (manner.hasty) hold(false);
    };
    const threw = (error) => Object.assign(call, { open: false, stack: error?.stack ?? site });
    try {
      const result = execute.call(this, manner.watch ? spied(input, call) : input, ...rest);
      if (result instanceof Promise) result.then(answered, threw);
      else answered(result);
      return result;
    } catch (error) {
      threw(error);
      throw error;
    }
  }
  function meet(...args) {
    const { arrive, all } = meeting;
    arrive();
    return all.then(() => run.apply(this, args));
  }
  const handler = function (...args) {
    return (meeting ? meet : run).apply(this, args);
  };
  return new Proxy({}, { get: (_, key) => (key === "execute" ? handler : tool[key]) });
}

// spied copies an input as an ordinary object would be cloned, with getters that note each read.
function spied(input, call) {
  const absent = new Proxy(Object.prototype, {
    get(prototype, key, receiver) {
      if (typeof key === "string" && !(key in prototype)) call.strays.add(key);
      return Reflect.get(prototype, key, receiver);
    },
  });
  const copy = Object.create(absent);
  for (let [key, given] of Object.entries(input)) {
    const get = () => (call.read.add(key), given);
    Object.defineProperty(copy, key, { enumerable: true, configurable: true, get, set: (next) => (given = next) });
  }
  return copy;
}

// lostIn says what part of a result JSON would drop or garble.
function lostIn(part, where, seen) {
  if (part === undefined && seen.size === 0) return "it returns nothing, and the agent is told the word undefined";
  if (typeof part === "number" && !Number.isFinite(part)) return `${where} is ${part}, which reaches the agent as null`;
  if (typeof part !== "object" || !part || seen.has(part) || seen.size > 5000) return;
  if (part instanceof RealDate && Number.isNaN(part.getTime())) return `${where} is an invalid date, which reaches the agent as null`;
  if (typeof part.toJSON === "function") return;
  seen.add(part);
  const kind = [Map, Set, Error, Promise, Node, Response, RegExp, FormData, URLSearchParams].find((each) => part instanceof each);
  if (kind && part.size !== 0 && JSON.stringify(Object.keys(part)) === "[]") return `${where} is a ${kind.name}, which reaches the agent as {}`;
  for (const [key, inner] of Object.entries(part)) {
    const lost = lostIn(inner, Array.isArray(part) ? where : seen.size === 1 ? key : `${where.replace("the result", "")}.${key}`.replace(/^\./, ""), seen);
    if (lost) return lost;
  }
}

// What a handler has turned into JSON itself, by its text, as for an MCP reply.
const spelt = new Map();
if (settings.guarded) {
  intercept(JSON, "stringify", (stringify, self, args) => {
    const text = stringify.apply(self, args);
    if (lastCall.open && !args[1] && typeof args[0] === "object") spelt.set(text, args[0]);
    return text;
  });
}

function lostInText(result) {
  const text = typeof result === "string" ? result : result?.content?.[0]?.text;
  return spelt.has(text) ? lostIn(spelt.get(text), "the result", new Set()) : undefined;
}

// Haste. What would take a tenth of a second, or a round trip, is held back, so that a race is always lost.
const fetches = new Set();
let everHeld = false;
let holdsNew = false;

function hold(alsoNew) {
  everHeld = true;
  holdsNew = alsoNew;
  for (const timer of timers.values()) holdTimer(timer);
  for (const fetching of fetches) fetching.held ??= Promise.withResolvers();
}

function holdTimer(timer) {
  if (timer.delay < 100) return;
  timer.held = true;
  clearTimeout(timer.armed);
}

function release() {
  holdsNew = false;
  for (const fetching of fetches) fetching.held?.resolve();
  for (const timer of timers.values()) {
    timer.held = false;
    arm(timer);
  }
}

const blocked = new Set();
if (settings.guarded) {
  intercept(globalThis, "fetch", (real, self, args) => {
    const fetching = { held: holdsNew ? Promise.withResolvers() : undefined };
    fetches.add(fetching);
    return real.apply(self, args).finally(async () => {
      await fetching.held?.promise;
      fetches.delete(fetching);
    });
  });
  // The browser shows toolpact no message of a WebSocket before it leaves.
  intercept(WebSocket.prototype, "send", (send, socket, args) => {
    const { host } = new URL(socket.url);
    lastCall.sent = true;
    return settings.writableHosts.includes(host) ? send.apply(socket, args) : void blocked.add(host);
  });
}

hook.trace = () => {
  const held = [...timers.values()].filter((timer) => timer.held && !timer.repeats).length + [...fetches].filter((fetching) => fetching.held).length;
  const trace = { ...lastCall, held, blocked: [...blocked] };
  blocked.clear();
  return trace;
};

// pass lets a time go by, in which each timer fires and each interval ticks.
hook.pass = (duration) => {
  release();
  awaited = { from: 0, until: now() + (canSkip ? duration : Math.min(duration, 1000)), toTheEnd: true };
};

// isStuck moves a call along through all that it could be waiting for, and says when nothing is left.
hook.isStuck = async (limit) => {
  await drain();
  const animates = document.getAnimations().some((a) => a.playState === "running" && a.effect?.getComputedTiming().endTime < limit);
  if (lastCall.open === false || animates || !canSkip) return false;
  const outer = awaited;
  awaited = { from: 0, until: outer.from + limit, withIntervals: true };
  const isWaiting = nextAwaited() !== undefined;
  for (let turn = 0; turn < 20 && lastCall.open !== false; turn++) await advance();
  awaited = outer;
  return !isWaiting;
};

hook.gather = (count) => {
  const { promise: all, resolve } = Promise.withResolvers();
  meeting = {
    all,
    arrive() {
      if (--count > 0) return;
      meeting = undefined;
      resolve();
    },
  };
};

const mostElements = 5000;

function stored(storage) {
  return Object.fromEntries(Object.entries(storage).map(([key, text]) => [key, text.slice(0, 100000)]));
}

hook.inspect = () => {
  const seen = { text: [], looks: [], links: [], ids: {}, markup: [], buttons: 0, url: location.href };
  seen.storage = { local: stored(localStorage), session: stored(sessionStorage) };
  for (const element of findAll(":not(head, head *, script, style, noscript)").slice(0, mostElements)) {
    if (element.localName.startsWith("x-tp")) seen.markup.push(element.localName);
    const shown = element.localName === "option" ? element.closest("select, datalist") : element;
    if (!shown?.checkVisibility() && getComputedStyle(element).display !== "contents") continue;
    const nodes = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])];
    const text = nodes.filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data).join("").replace(/\s+/g, " ").trim();
    if (text) seen.text.push(text.slice(0, 500));
    // What an agent typed into a form is no effect of its call.
    const state = element.closest("form[toolname]") ? "" : `${element.value ?? ""} ${element.checked ?? ""}`.trim();
    const attributes = [...element.attributes].filter((a) => a.name !== "value" || state).map((a) => `${a.name}=${a.value.slice(0, 300)}`);
    if (attributes.length || state) seen.looks.push(`${element.localName} ${attributes.join(" ")} ${state}`);
    for (const [key, id] of Object.entries(element.dataset ?? {})) {
      if (/(^id|Id|key|sku|code|slug)$/i.test(key) && !/test/i.test(key)) (seen.ids[key] ??= []).push(id);
    }
    seen.buttons += element.matches("button, [role=button]");
    seen.opaque ||= element.matches("canvas, video, audio, iframe, embed, object");
    if (element.matches("a[href]:not([download], [target=_blank], [data-method], [data-turbo-method], [data-confirm])") && element.origin === origin) {
      seen.links.push({ href: element.getAttribute("href"), url: element.href, text: `${element.textContent} ${element.ariaLabel ?? ""} ${element.title}`.trim() });
    }
  }
  return seen;
};
