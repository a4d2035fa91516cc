// The cell that stands beside a review's table, with its document, and a person's decision on it.

import { keepingEdits } from "./edits.js";
import { find, onAction, parse } from "./elements.js";
import { exclusively, steadily } from "./gestures.js";
import { morph } from "./morph.js";
import { notify } from "./notice.js";
import { readNumber } from "./review_number.js";
import { apiPath, newID } from "./review_run.js";
import { address, conversation, markCurrent, name, news, query, reach, table, update } from "./review_table.js";
import { reason, Refusal, request } from "./server.js";
import { showResult } from "./sheet.js";
import * as viewer from "./viewer.js";
import { word } from "./words.js";

const beside = find("#beside", HTMLElement);
const pane = find("#cell", HTMLElement);
const main = find("#review", HTMLElement);
/** Without room, the cell covers the table. */
const narrow = matchMedia("(width < 52rem)");
/** Nobody has read a cell so soon after it appeared, so a press then was meant for the one before. */
const readingTime = 400;

const shown = () => /** @type {HTMLElement | null} */ (pane.firstElementChild)?.dataset ?? {};
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement | null} */ (pane.querySelector(`#${id}`));
const here = () => new URLSearchParams({ path: shown().path ?? "", column: shown().column ?? "" });

/** Whether a cell is shown, or on its way. */
export const isOpen = () => !beside.hidden || loading;
export const isCorrecting = () => field("correction")?.hidden === false;

/** Notes that were typed and not yet sent, by cell. @type {Map<string | undefined, string>} */
const notes = new Map();
let [latest, loading, reading] = [0, false, 0];

/** Whether the cell has been there for long enough, and is not about to go. */
export const isReady = () => !loading && !pane.matches("[data-unread], [data-busy]");

export function allowForReading() {
  pane.toggleAttribute("data-unread", true);
  clearTimeout(reading);
  reading = setTimeout(() => pane.removeAttribute("data-unread"), readingTime);
}

/**
 * @param {URLSearchParams} which
 * @returns {Promise<HTMLElement | undefined>} nothing if another cell has been asked for meanwhile
 */
async function fetchCell(which) {
  const ticket = ++latest;
  const html = await (await request("GET", `${address}/cell?${query}&${which}`)).text();
  return ticket === latest ? find(".cell", HTMLElement, parse(html)) : undefined;
}

/** @param {URLSearchParams} which a path and a column, and perhaps "unchecked" */
export async function open(which) {
  loading = true;
  try {
    const cell = await fetchCell(which);
    if (!cell) return;
    if (which.has("unchecked") && "last" in cell.dataset) notify(word("all-checked"));
    if (!beside.hidden || !which.has("unchecked") || !("last" in cell.dataset)) show(cell);
  } catch (error) {
    markCurrent(shown().cell);
    complain(error);
  }
  loading = false;
}

/** @param {HTMLElement} cell */
function show(cell) {
  const [before, hadFocus] = [shown(), pane.contains(document.activeElement) || document.activeElement?.id === "begin"];
  notes.set(before.cell, field("note")?.value ?? "");
  pane.replaceChildren(cell);
  allowForReading();
  const note = field("note");
  if (note) note.value = notes.get(cell.dataset.cell) ?? "";
  beside.hidden = false;
  main.inert = narrow.matches;
  if (hadFocus || narrow.matches) rest();
  viewer.showBeside(cell.dataset.shows ?? "");
  find("#announcer", HTMLElement).textContent = [".lines", "#cell-value"].map((part) => find(part, HTMLElement, cell).innerText).join(". ");
  markCurrent(cell.dataset.cell);
  const index = Number(cell.dataset.index);
  if (index >= 0) reach(index).then(() => markCurrent()?.scrollIntoView({ block: "nearest", inline: "nearest" }));
}

/** Puts the focus where the letters are commands. */
export function rest() {
  (main.inert ? pane : table).focus({ preventScroll: true });
}

/** Shows the open cell as it is now. What is being typed stays. */
async function renew() {
  if (!isOpen() || loading) return;
  const fresh = await fetchCell(here()).catch(() => undefined); // the table says what is wrong
  const old = pane.firstElementChild;
  if (!fresh || !old) return;
  const { revision, shows } = shown();
  fresh.querySelector("#correction")?.toggleAttribute("hidden", !isCorrecting());
  fresh.querySelector("#cell-problem")?.append(...(field("cell-problem")?.cloneNode(true).childNodes ?? []));
  steadily(pane, () => keepingEdits(pane, () => morph(old, fresh)));
  if (shown().revision !== revision) allowForReading();
  if (shown().shows !== shows) viewer.showBeside(shown().shows ?? "");
  else if (shown().revision !== revision) viewer.refresh();
}

/** Gives up a cell that is on its way, which would scroll the table back to itself. */
export function forestall() {
  latest++;
  loading = false;
}

export function close() {
  notes.set(shown().cell, field("note")?.value ?? "");
  forestall();
  main.inert = false;
  viewer.closeViewer();
  beside.hidden = true;
  pane.replaceChildren();
  rest();
}

/** @param {unknown} error */
function complain(error) {
  const place = field("cell-problem");
  if (place) place.textContent = reason(error);
  else showResult("problem", reason(error));
}

export function next() {
  const which = new URLSearchParams(shown().next);
  which.set("unchecked", "");
  return open(which);
}

/** @param {boolean} correcting */
export function correct(correcting) {
  const [correction, value] = [field("correction"), field("value")];
  if (!correction || !value || (correcting && loading)) return;
  correction.hidden = !correcting;
  find("#cell-problem", HTMLElement).replaceChildren();
  if (!correcting) return rest();
  value.focus();
  value.select?.();
}

/** The JSON of what was typed. It is text, since a long number would lose digits on its way through a float. */
function typedValue() {
  const [text = "", type] = [field("value")?.value.trim(), field("correction")?.dataset.type];
  if (!text) throw new Error(word("no-value"));
  if (type === "number") return readNumber(text);
  return type === "boolean" ? text : JSON.stringify(text);
}

/** @param {string} choice a decision, or "null" for the correction that the document does not say */
export function decide(choice) {
  if (!isReady()) return;
  return exclusively(pane, async () => {
    const { cell, path, column, revision } = shown();
    const [decision, note] = [choice === "null" ? "correct" : choice, field("note")];
    try {
      const command = JSON.stringify({ type: "check", id: newID(), review: name, path, column, decision, revision, note: note?.value });
      const value = decision === "correct" ? `,"value":${choice === "null" ? choice : typedValue()}` : "";
      const body = new Blob([`${command.slice(0, -1)}${value}}`], { type: "application/json" });
      await request("POST", `${apiPath(conversation)}/commands`, body);
    } catch (error) {
      complain(error);
      if (error instanceof Refusal) await Promise.all([renew(), update()]);
      return;
    }
    notes.delete(cell);
    if (note) note.value = "";
    if (shown().cell === cell && !loading) await (decision === "clear" ? open(here()) : next());
    update();
  });
}

onAction("decide", (button) => decide(button.getAttribute("value") ?? ""));
onAction("correct", () => correct(true));
onAction("keep-value", () => correct(false));
onAction("next", () => void next());
onAction("close-cell", close);
news.addEventListener("changed", renew);
narrow.addEventListener("change", () => (main.inert = narrow.matches && isOpen()));
// The viewer that stood beside the cell would cover it in a narrower window.
matchMedia("(width >= 72rem)").addEventListener("change", ({ matches }) => {
  if (!matches) viewer.closeViewer();
  else if (isOpen()) viewer.showBeside(shown().shows ?? "");
});

viewer.serve({
  address: () => `/c/${conversation}`,
  report: (sentence) => complain(sentence),
  refocus: (opener) => (opener ? opener.focus({ preventScroll: true }) : rest()),
});
