// The files of this folder run in order, as one function, in each frame before the page's own scripts.
// They have `settings`, and add what toolpact can ask for to `hook`.

// Work that the page has under way, so that toolpact can wait for it and not for time.
let activity = 0;
const underWay = new Set();
const { MessageChannel, Promise, JSON } = globalThis;
const realNow = performance.now.bind(performance);

// intercept wraps a method in a proxy, which keeps its name, length and look.
function intercept(owner, name, apply) {
  if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], { apply });
}

// Nobody reads the console here, and a page that floods it would drown the browser's other events.
for (const name of Object.keys(console)) if (name !== "createTask" && name !== "context") intercept(console, name, () => {});

function begin() {
  const work = { since: realNow() };
  underWay.add(work);
  return () => {
    underWay.delete(work);
    activity++;
  };
}

function trackPromises(owner, names) {
  for (const name of names) {
    intercept(owner, name, (method, self, args) => {
      const result = method.apply(self, args);
      return result instanceof Promise ? result.finally(begin()) : result;
    });
  }
}

const bodyReaders = ["json", "text", "blob", "bytes", "arrayBuffer", "formData"];
trackPromises(Response.prototype, bodyReaders);
trackPromises(Blob.prototype, bodyReaders);
trackPromises(globalThis.SubtleCrypto?.prototype, ["digest", "sign", "verify", "encrypt", "decrypt", "importKey", "generateKey", "deriveKey", "deriveBits"]);
trackPromises(globalThis.CacheStorage?.prototype, ["open", "match", "has", "keys", "delete"]);
trackPromises(globalThis.Cache?.prototype, ["match", "put", "add", "addAll", "keys", "delete"]);
trackPromises(globalThis.ServiceWorkerContainer?.prototype, ["register", "getRegistration", "getRegistrations"]);

function trackUntil(owner, name, ...events) {
  intercept(owner, name, (method, self, args) => {
    const result = method.apply(self, args);
    const end = begin();
    for (const event of events) result.addEventListener(event, end);
    return result;
  });
}
trackUntil(IDBFactory.prototype, "open", "success", "error", "blocked");
trackUntil(IDBDatabase.prototype, "transaction", "complete", "abort");

// Frameworks schedule their renders through a message port.
const post = MessagePort.prototype.postMessage;
intercept(MessagePort.prototype, "postMessage", (method, self, args) => {
  activity++;
  return method.apply(self, args);
});

const shadowRoots = [];
const changes = new MutationObserver(() => activity++);
const everything = { subtree: true, childList: true, attributes: true, characterData: true };
changes.observe(document, everything);
intercept(Element.prototype, "attachShadow", (method, self, args) => {
  const root = method.apply(self, args);
  shadowRoots.push(new WeakRef(root));
  changes.observe(root, everything);
  return root;
});

// findAll sees into shadow roots too.
function findAll(selector) {
  const roots = shadowRoots.map((root) => root.deref()).filter((root) => root?.host.isConnected);
  return [document, ...roots].flatMap((root) => [...root.querySelectorAll(selector)]);
}

const turns = new MessageChannel();
const waitingForTurn = [];
turns.port1.onmessage = () => waitingForTurn.shift()();
function nextTurn() {
  return new Promise((resolve) => {
    waitingForTurn.push(resolve);
    post.call(turns.port2, 0);
  });
}
