// Makes an element like a newer rendering of itself. What is still there stays the same node, and so keeps its focus,
// its selection, its scroll position and whether it is unfolded.

/** Attributes that people and scripts set, of which the server knows nothing. */
const local = new Set(["open", "style", "data-busy", "data-moved", "data-restored"]);

/**
 * Tells siblings apart. A row without an id is known by the first thing in it that has an address.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const known = (node.matches("li:not([id])") && node.querySelector("[id], [data-to], [href]:not(use)")) || node;
  return [node.nodeName, ...["id", "data-to", "data-field", "name", "href"].map((name) => known.getAttribute(name))].join();
}

/**
 * @param {Node} old
 * @param {Node} fresh gives up the nodes that are new
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (local.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const unused = new Map([...old.childNodes].map((child) => [child, keyOf(child)]));
  const children = [...fresh.childNodes].map((child) => {
    const key = keyOf(child);
    const [same] = [...unused].find(([, other]) => other === key) ?? [];
    if (!same) return child;
    unused.delete(same);
    morph(same, child);
    return same;
  });
  for (const child of unused.keys()) child.remove();
  children.forEach((child, at) => old.childNodes[at] === child || old.insertBefore(child, old.childNodes.item(at)));
}
