// The page's timers, and a clock that can skip ahead to the next one. A skip
// moves every timer and every reading of the time together, so the page cannot tell it from a wait.
const { setTimeout, clearTimeout } = globalThis;
const RealDate = Date;
const dateOffset = settings.now ? RealDate.parse(settings.now) - RealDate.now() : 0;
let skipped = 0;
const now = () => realNow() + skipped;

RealDate.now = new Proxy(RealDate.now, { apply: () => Math.round(new RealDate().getTime() + dateOffset + skipped) });
globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
  construct: (real, args, subclass) => Reflect.construct(real, args.length ? args : [real.now()], subclass),
  apply: (real) => new real(real.now()).toString(),
});
intercept(Performance.prototype, "now", now);
const timeStamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
Object.defineProperty(Event.prototype, "timeStamp", {
  ...timeStamp,
  get() {
    return timeStamp.get.call(this) + skipped;
  },
});

// What answers from another thread keeps real time, so a page that has one is waited for in real time.
let canSkip = true;
for (const name of ["Worker", "SharedWorker", "WebSocket", "RTCPeerConnection"]) {
  if (!globalThis[name]) continue;
  globalThis[name] = new Proxy(globalThis[name], {
    construct(real, args, subclass) {
      const isHotReload = /^(vite-hmr|vite-ping)$/.test(args[1]) || /webpack-hmr|sockjs-node/.test(args[0]);
      canSkip &&= isHotReload;
      return Reflect.construct(real, args, subclass);
    },
  });
}

// A callback that keeps scheduling itself is a loop, and is not waited for.
const longestChain = 5;
let chain = 0;
function runLink(depth, callback) {
  chain = depth;
  activity++;
  nextTurn().then(() => (chain = 0)); // after the promises that the callback settles
  callback();
}

const timers = new Map();
function arm(timer) {
  clearTimeout(timer.armed);
  if (!timer.held) timer.armed = setTimeout(fire, timer.due - now(), timer);
}
function fire(timer) {
  clearTimeout(timer.armed);
  if (timer.repeats) {
    timer.due = now() + Math.max(timer.delay, 4);
    arm(timer);
  } else {
    timers.delete(timer.id);
  }
  runLink(timer.depth, timer.run);
}

function schedule(repeats) {
  return (real, self, [callback, wanted, ...args]) => {
    if (typeof callback !== "function") return real.call(globalThis, callback, wanted, ...args);
    const delay = Math.max(wanted | 0, 0);
    const timer = { delay, repeats, set: now(), depth: chain + 1, run: () => callback.apply(globalThis, args) };
    timer.due = timer.set + delay;
    timer.id = timer.armed = setTimeout(fire, delay, timer);
    timers.set(timer.id, timer);
    if (holdsNew) holdTimer(timer);
    return timer.id;
  };
}
intercept(globalThis, "setTimeout", schedule(false));
intercept(globalThis, "setInterval", schedule(true));
for (const name of ["clearTimeout", "clearInterval"]) {
  intercept(globalThis, name, (real, self, [id]) => {
    clearTimeout(timers.get(Number(id))?.armed ?? id);
    timers.delete(Number(id));
  });
}

for (const [request, cancel] of [["requestAnimationFrame", "cancelAnimationFrame"], ["requestIdleCallback", "cancelIdleCallback"]]) {
  const ends = new Map();
  const end = (id) => {
    ends.get(id)?.();
    ends.delete(id);
  };
  intercept(globalThis, request, (real, self, [callback, ...rest]) => {
    if (typeof callback !== "function") return real.call(globalThis, callback, ...rest);
    const depth = chain + 1;
    const id = real.call(globalThis, (given) => {
      end(id);
      runLink(depth, () => callback(typeof given === "number" ? given + skipped : given));
    }, ...rest);
    if (depth <= longestChain) ends.set(id, begin());
    return id;
  });
  intercept(globalThis, cancel, (real, self, [id]) => {
    end(id);
    real.call(globalThis, id);
  });
}

// Timers are awaited that were set since `from`, and are due by `until`.
let awaited = { from: 0, until: settings.horizonOfLoad };
function nextAwaited() {
  const running = [...timers.values()].filter((timer) => !timer.held);
  const withIntervals = awaited.withIntervals || waitsForTools();
  const counts = (t) => t.set >= awaited.from && t.due <= awaited.until && (withIntervals || (!t.repeats && t.depth <= longestChain));
  // A fast interval need not tick for each of its turns on the way.
  const steps = running.filter((t) => withIntervals || counts(t) || (t.delay >= 200 && !awaited.toTheEnd));
  if (running.some(counts)) return steps.reduce((a, b) => (b.due < a.due ? b : a));
  return awaited.toTheEnd && now() < awaited.until ? { due: awaited.until, repeats: true } : undefined;
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// advance goes on to the next timer, if one is awaited.
async function advance() {
  const timer = nextAwaited();
  if (!timer) return;
  // A long timer may be the page's deadline for something that toolpact cannot see. That gets a moment.
  if (!canSkip || (!timer.repeats && timer.delay > 1000)) {
    const before = activity;
    await sleep(Math.min(timer.due - now(), canSkip ? 20 : 50));
    if (!canSkip || activity !== before) return;
  }
  skipped += Math.max(timer.due - now(), 0);
  for (const each of [...timers.values()].sort((a, b) => a.due - b.due)) arm(each);
  await sleep(0);
}
