// How toolpact waits for the page to come to rest.
const longestWork = 3000;
const mostTurns = 200;

async function drain() {
  for (let turn = 0, before; turn < mostTurns && before !== activity; turn++) {
    before = activity;
    await nextTurn();
    await nextTurn();
    while ([...underWay].some((work) => realNow() - work.since < longestWork)) await sleep(1);
  }
}

// expect says that a step begins, whose timers are awaited up to a horizon.
hook.expect = (horizon, manner) => {
  awaited = { from: now(), until: now() + horizon };
  hook.behave(manner);
};

// look lets the page finish what it is doing, having first gone on to the next timer if asked to.
// A horizon starts the wait for timers anew, as when a call has answered.
hook.look = async (goOn, horizon) => {
  if (horizon) awaited.until = Math.max(awaited.until, now() + horizon);
  if (waitsForTools()) awaited.until = Math.max(awaited.until, Math.min(now() + 1000, settings.horizonOfLoad * 4));
  if (goOn) await advance();
  await drain();
  const before = activity;
  const tools = await listTools();
  const isWaiting = waitsForTools() && now() < settings.horizonOfLoad * 4;
  if (isWaiting && !nextAwaited()) await sleep(10);
  return {
    supported: Boolean(browsers),
    url: location.href,
    tools,
    forms,
    busy: isWaiting || activity !== before || nextAwaited() !== undefined,
  };
};

// hurry moves a call along that only waits for a short timer of its own.
hook.hurry = async () => {
  await drain();
  const own = [...timers.values()].filter((t) => t.set >= awaited.from && !t.repeats && t.delay <= 1000);
  if (own.length === 0 || !canSkip) return false;
  const outer = awaited;
  awaited = { from: outer.from, until: Math.min(...own.map((t) => t.due)) };
  await advance();
  awaited = outer;
  return true;
};
