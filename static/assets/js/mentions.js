// Completes a file's name after "@". The box is a combobox while the list is open, and keeps the focus.

import * as conversation from "./conversation.js";
import { find, instantiate } from "./elements.js";
import { reattach } from "./uploads.js";

const box = find("#text", HTMLTextAreaElement);
const list = find("#mentions", HTMLElement);
const [mostShown, longestName] = [8, 200];
/** @type {Promise<string[]> | undefined} the workspace, fetched once for each "@" */
let paths;
let active = 0;

const fold = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();
const nameOf = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/** The "@" and what follows it up to the caret. In an email address there is none. */
function typed() {
  if (box.selectionStart !== box.selectionEnd || document.activeElement !== box) return undefined;
  return box.value.slice(Math.max(0, box.selectionEnd - longestName), box.selectionEnd).match(/(?<![\w.])[@＠][^\s@＠]*$/)?.[0];
}

async function fetchPaths() {
  return (await conversation.listPaths()).filter((path) => !path.startsWith("/worklog/"));
}

async function offer() {
  const mention = typed();
  if (!mention || !conversation.id) return close();
  const asked = (paths ??= fetchPaths().catch(() => []));
  const all = await asked;
  if (asked !== paths || mention !== typed()) return;
  const part = fold(mention.slice(1));
  const rank = (/** @type {string} */ path) => (fold(nameOf(path)).startsWith(part) ? 0 : fold(nameOf(path)).includes(part) ? 1 : 2);
  const found = all.filter((path) => fold(path).includes(part)).map((path) => ({ path, rank: rank(path) }));
  show(found.sort((a, b) => a.rank - b.rank).slice(0, mostShown).map(({ path }) => path));
}

/** @param {string[]} found */
function show(found) {
  list.replaceChildren(...found.map(option));
  list.hidden = found.length === 0;
  box.role = list.hidden ? null : "combobox";
  box.ariaExpanded = list.hidden ? null : "true";
  if (list.hidden) box.removeAttribute("aria-activedescendant");
  else activate(0);
}

/**
 * @param {string} path
 * @param {number} index
 */
function option(path, index) {
  const item = instantiate("#mention");
  item.id = `mention-${index}`;
  item.title = path;
  find("bdi", HTMLElement, item).textContent = nameOf(path);
  find("small", HTMLElement, item).textContent = path.slice(1, path.lastIndexOf("/"));
  item.onclick = () => choose(path);
  return item;
}

/** @param {number} index */
function activate(index) {
  active = (index + list.children.length) % list.children.length;
  [...list.children].forEach((item, at) => (item.ariaSelected = String(at === active)));
  box.setAttribute("aria-activedescendant", list.children[active].id);
  list.children[active].scrollIntoView({ block: "nearest" });
}

/** @param {string} path */
function choose(path) {
  box.setRangeText(`@${nameOf(path)} `, box.selectionEnd - (typed()?.length ?? 0), box.selectionEnd, "end");
  reattach(path);
  box.dispatchEvent(new Event("input"));
}

export function close() {
  paths = undefined;
  if (!list.hidden) show([]);
}

/**
 * @param {KeyboardEvent} event one that no input method is using
 * @returns {boolean} whether the open list took the key
 */
export function takes({ key, shiftKey }) {
  if (list.hidden || shiftKey) return false;
  if (key === "ArrowDown" || key === "ArrowUp") activate(active + (key === "ArrowDown" ? 1 : -1));
  else if (key === "Enter" || key === "Tab") choose(list.children[active].getAttribute("title") ?? "");
  else {
    if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) close();
    return key === "Escape";
  }
  return true;
}

box.addEventListener("input", offer);
box.addEventListener("blur", close);
box.addEventListener("pointerdown", close);
list.addEventListener("mousedown", (event) => event.preventDefault());
