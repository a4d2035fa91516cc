// What can be done to a file, from its row or from the viewer: rename, delete, purge and restore.

import { filePath, id } from "./conversation.js";
import { ask } from "./dialog.js";
import { find, onAction } from "./elements.js";
import { askToDelete } from "./menu.js";
import { request } from "./server.js";
import "./tree.js";
import * as viewer from "./viewer.js";
import { word } from "./words.js";

/** @param {Element} element */
const pathOf = (element) => element.closest("[data-path]")?.getAttribute("data-path") ?? "";

/**
 * The address of the file that an element is about. It has the file's ID if that is known, since a path may pass to another file.
 * @param {Element} element
 * @param {Record<string, string>} [parameters]
 */
function addressOf(element, parameters = {}) {
  const file = element.closest("[data-path]")?.getAttribute("data-file");
  return `${filePath(pathOf(element))}?${new URLSearchParams(file ? { ...parameters, file } : parameters)}`;
}

/** @param {Element} element */
function rename(element) {
  const path = pathOf(element);
  const nameStart = path.lastIndexOf("/") + 1;
  ask("#rename-file-dialog", path, async (typed) => {
    const target = typed.startsWith("/") ? typed : path.slice(0, nameStart) + typed;
    if (target !== path) await request("PATCH", addressOf(element), { path: target });
  });
  const dot = path.lastIndexOf(".");
  find("#rename-file-dialog input", HTMLInputElement).setSelectionRange(nameStart, dot > nameStart ? dot : path.length);
}

/** @param {Element} element */
function remove(element) {
  ask("#delete-file-dialog", pathOf(element), () => request("DELETE", addressOf(element)));
}

/** @param {Element} element */
function purge(element) {
  const unpacked = Number(element.closest("[data-path]")?.getAttribute("data-unpacked"));
  const offer = find("#purge-unpacked", HTMLElement);
  const too = find("input", HTMLInputElement, offer);
  offer.hidden = !unpacked;
  too.checked = false;
  find("span", HTMLElement, offer).textContent = word("purge-unpacked", unpacked);
  ask("#purge-file-dialog", pathOf(element), () => request("DELETE", addressOf(element, { purge: "true", unpacked: String(too.checked) })));
  find("#purge-file-dialog [value=cancel]", HTMLElement).focus();
}

onAction("rename-file", rename);
onAction("delete-file", remove);
onAction("purge-file", purge);

onAction("delete-instead", () => {
  find("#purge-file-dialog", HTMLDialogElement).close();
  askToDelete(id, find("#title", HTMLElement).textContent ?? "");
});

onAction("restore-file", (button) => request("PATCH", addressOf(button), { hash: button.getAttribute("value") }).catch(viewer.complain));

find("#files", HTMLElement).addEventListener("keydown", (event) => {
  const row = event.target;
  if (!(row instanceof HTMLElement) || !row.dataset.path) return;
  const gone = row.hasAttribute("data-gone");
  if (event.key === "Delete") (gone ? purge : remove)(row);
  else if (event.key === "F2" && !gone) rename(row);
});
