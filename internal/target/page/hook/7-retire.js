// A quick way to a fresh start, for a page that has kept nothing but cookies and web storage: it is
// silenced, and the next document empties the storage before any script of its own runs.
const retiredName = "toolpact: retired";
let isRetired = false;
let keepsMore = false;

if (window === top && window.name === retiredName) {
  window.name = "";
  sessionStorage.clear();
  localStorage.clear();
  for (const { name, value } of settings.localStorage) localStorage.setItem(name, value);
}

const otherStores = [[IDBFactory, "open"], [globalThis.CacheStorage, "open"], [globalThis.StorageManager, "getDirectory"],
  [globalThis.ServiceWorkerContainer, "register"], [globalThis.StorageBucketManager, "open"], [globalThis.CookieStore, "set"]];
for (const [store, name] of otherStores) {
  intercept(store?.prototype, name, (method, self, args) => {
    keepsMore = true;
    return method.apply(self, args);
  });
}

for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange", "pageswap", "freeze"]) {
  addEventListener(type, (event) => isRetired && event.stopImmediatePropagation(), true);
}

const replaceState = History.prototype.replaceState;

hook.retire = (elsewhere) => {
  if (keepsMore || !canSkip || frames.length > 0 || underWay.size > 0) return false;
  isRetired = true;
  for (const timer of timers.values()) clearTimeout(timer.armed);
  void document.cookie; // a read waits for the writes before it, which could else land after the cookies are cleared
  Object.defineProperty(document, "cookie", { value: "", writable: true });
  window.name = retiredName;
  Object.defineProperty(window, "name", { value: "", writable: true });
  replaceState.call(history, null, "", elsewhere); // or a URL with the same path would not be loaded anew
  return true;
};
