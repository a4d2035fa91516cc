// A review's page: the pointer and the keyboard on its table, and the owner's runs.

import { ask } from "./dialog.js";
import { onAction } from "./elements.js";
import * as cell from "./review_cell.js";
import { apiPath, newID, plan } from "./review_run.js";
import { conversation, markCurrent, name, reach, rowCount, rowsInView, table, update } from "./review_table.js";
import { reason, request } from "./server.js";
import { showResult } from "./sheet.js";

/** @param {unknown} error */
const complain = (error) => showResult("problem", reason(error));

const headings = () => [...table.querySelectorAll("thead button")].map((button) => button.getAttribute("value") ?? "");

/** @param {HTMLTableCellElement} td */
function open(td) {
  markCurrent(td.id);
  return cell.open(new URLSearchParams({ path: td.parentElement?.dataset.path ?? "", column: headings()[td.cellIndex] }));
}

table.addEventListener("click", ({ target }) => {
  const clicked = target instanceof Element && target.closest("tbody :is(td, th)");
  const td = clicked && (clicked.matches("th") ? clicked.nextElementSibling : clicked);
  if (td instanceof HTMLTableCellElement) open(td);
});

/** Where the keyboard was, for when that row has been scrolled off the page. */
let place = { row: -1, column: 1 };
/** The cell that a move arrives at is to be opened. */
let follows = false;

/** @param {KeyboardEvent} event */
async function move(event) {
  const at = markCurrent();
  if (at instanceof HTMLTableCellElement) place = { row: Number(at.parentElement?.ariaRowIndex) - 2, column: at.cellIndex };
  const [page, far] = [rowsInView() - 2, event.ctrlKey || event.metaKey ? Infinity : 0];
  const steps = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-page, 0], PageDown: [page, 0],
    Home: [-far, -Infinity], End: [far, Infinity], Enter: [0, 0],
  };
  const [, step] = Object.entries(steps).find(([key]) => key === event.key) ?? [];
  if (!step || event.altKey) return;
  event.preventDefault();
  const row = Math.max(0, Math.min(place.row + step[0], rowCount() - 1));
  const column = Math.max(1, Math.min(place.column + step[1], headings().length - 1));
  follows ||= cell.isOpen() || event.key === "Enter";
  cell.forestall();
  const td = (await reach(row))?.children[column];
  if (!(td instanceof HTMLTableCellElement)) return;
  markCurrent(td.id)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (follows) open(td);
  follows = false;
}

table.addEventListener("keydown", (event) => event.target === table && move(event));

/** @param {KeyboardEvent} event in the note or the value */
function finishTyping(event) {
  if (event.key === "Escape") return cell.isCorrecting() ? cell.correct(false) : cell.rest();
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  if (cell.isCorrecting()) cell.decide("correct");
  else cell.rest();
}

// A control names its own letter, so a letter does nothing where the page does not offer its control.
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!(target instanceof Element) || event.isComposing || document.querySelector("dialog:modal")) return;
  if (target.matches("#note, #value")) return finishTyping(event);
  if (target.matches("input, select, textarea") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (key === "Escape" && cell.isOpen()) return cell.close();
  const control = /^[a-z]$/i.test(key) && document.querySelector(`#cell [aria-keyshortcuts="${key.toUpperCase()}"]`);
  const ready = cell.isReady();
  if (control instanceof HTMLElement && control.checkVisibility()) {
    event.preventDefault();
    if (control.matches("button")) control.click();
    else control.focus();
  } else if (key.toUpperCase() === "N") cell.next();
  // Words that were meant for a field must not decide on one cell after another.
  if (key.length === 1 && !(control && ready)) cell.allowForReading();
});

onAction("run", () => plan(conversation, { name })
  .then(({ words, start }) => ask("#run-dialog", words, () => start().then(update)), complain));

onAction("remove-row", (button) => {
  const path = button.getAttribute("value") ?? "";
  return plan(conversation, { name, remove: [path] })
    .then(({ words, start }) => ask("#remove-dialog", `${path}\n${words}`, () => start().then(cell.close).then(update)), complain);
});

onAction("stop", () => request("POST", `${apiPath(conversation)}/commands`, { type: "cancel", id: newID() }).then(update, complain));
