// Makes an element's content that of some HTML, keeping the nodes that stay. So focus, scroll, open folds and drafts survive.
// The HTML is the server's, which has escaped all users' text.
export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(element, template.content);
}

const keyOf = (node) => `${node.nodeName} ${node.id ?? ""}`;

function morphChildren(old, wanted) {
  const spare = Map.groupBy(old.childNodes, keyOf);
  for (const nodes of spare.values()) nodes.reverse();
  const children = [...wanted.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.pop();
    return kept ? morphNode(kept, child) : child;
  });
  for (const node of [...spare.values()].flat()) if (node.nodeName !== "OUTPUT") node.remove();
  let next = old.firstChild;
  for (const child of children) {
    while (next?.nodeName === "OUTPUT") next = next.nextSibling;
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}

function morphNode(old, wanted) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== wanted.data) old.data = wanted.data;
    return old;
  }
  for (const name of old.getAttributeNames()) if (name !== "open" && !wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.refresh) old.refresh();
  else morphChildren(old, wanted);
  return old;
}
