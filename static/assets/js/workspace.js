// What can be done to a file, from its row or from the viewer: rename, delete, purge, restore and save to a library.

import { filePath, id, onSignal } from "./conversation.js";
import { ask } from "./dialog.js";
import { find, onAction } from "./elements.js";
import { askToDelete } from "./menu.js";
import { report } from "./problem.js";
import "./tree.js";
import { manageFiles, pathOf } from "./versions.js";
import * as viewer from "./viewer.js";

const pane = find("#workspace-pane", HTMLElement);
const { change, remove, purge } = manageFiles(filePath);

viewer.serve({
  address: () => `/c/${id}`,
  report,
  refocus(opener) {
    const origin = opener ?? find("#files", HTMLElement).querySelector(':scope > [tabindex="0"]');
    if (!(origin instanceof HTMLElement)) return;
    if (pane.contains(origin) && !pane.checkVisibility()) pane.showPopover(); // the viewer closed it
    origin.focus({ preventScroll: true });
  },
});
onSignal("files", viewer.refresh);

/** @param {Element} element */
function rename(element) {
  const path = pathOf(element);
  const nameStart = path.lastIndexOf("/") + 1;
  ask("#rename-file-dialog", path, async (typed) => {
    const target = typed.startsWith("/") ? typed : path.slice(0, nameStart) + typed;
    if (target !== path) await change("PATCH", element, { body: { path: target } });
  });
  const dot = path.lastIndexOf(".");
  find("#rename-file-dialog input", HTMLInputElement).setSelectionRange(nameStart, dot > nameStart ? dot : path.length);
}

onAction("rename-file", rename);
onAction("shelve-file", (button) => import("./shelve.js").then(({ shelve }) => shelve(pathOf(button))).catch(viewer.complain));

onAction("delete-instead", () => {
  find("#purge-file-dialog", HTMLDialogElement).close();
  askToDelete(id, find("#title", HTMLElement).textContent ?? "");
});

find("#files", HTMLElement).addEventListener("keydown", (event) => {
  const row = event.target;
  if (!(row instanceof HTMLElement) || !row.dataset.path) return;
  const gone = row.hasAttribute("data-gone");
  if (event.key === "Delete") (gone ? purge : remove)(row);
  else if (event.key === "F2" && !gone) rename(row);
});
