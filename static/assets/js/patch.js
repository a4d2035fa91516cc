// Carries out the server's patches. web/feed/patch.go says what each op means.

import { signal } from "./conversation.js";
import { parse } from "./elements.js";
import { forget, write } from "./writing.js";

/**
 * @typedef {object} Patch
 * @property {"add" | "put" | "append" | "fill" | "write" | "replace" | "remove" | "set" | "unset" | "signal"} op
 * @property {string} [target]
 * @property {string} [html]
 * @property {string} [before]
 * @property {number} [seq]
 * @property {number} [keep]
 * @property {number} [settle]
 * @property {string} [name]
 * @property {string} [value]
 */

/** @param {Patch} patch */
export function apply({ op, target = "", html = "", before = "", seq = 0, keep = 0, settle = 0, name = "", value = "" }) {
  if (op === "signal") return signal(name, value);
  const element = document.querySelector(target);
  if (!element) return;
  switch (op) {
    case "add":
    case "put": {
      const child = parse(html).children[0];
      if (seq) child.setAttribute("data-seq", String(seq));
      return place(element, child, before, op === "put");
    }
    case "append":
      return element.append(parse(html));
    case "fill":
      forget(element);
      return element.replaceChildren(parse(html));
    case "write":
      return write(element, keep, html, settle);
    case "replace":
      return element.replaceWith(parse(html));
    case "remove":
      return element.remove();
    case "set":
      return element.setAttribute(name, value);
    case "unset":
      return element.removeAttribute(name);
  }
}

/**
 * @param {Element} parent
 * @param {Element} child
 * @param {string} before
 * @param {boolean} replace
 */
function place(parent, child, before, replace) {
  const present = document.getElementById(child.id);
  if (!present) parent.insertBefore(child, document.getElementById(before));
  else if (replace) present.replaceWith(child);
}
