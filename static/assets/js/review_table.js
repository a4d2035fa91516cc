// A review's table. The server sorts, filters and renders it, and the page has only the rows near the view.

import { find, onAction } from "./elements.js";
import { onSubmit } from "./gestures.js";
import { reason } from "./server.js";
import { refresh, showResult } from "./sheet.js";

export const { conversation = "", name = "" } = find("#review", HTMLElement).dataset;
export const address = `/c/${conversation}/reviews/${encodeURIComponent(name)}`;
export const table = find("#table", HTMLTableElement);
/** The order and the filters, which the page's address keeps. */
export const query = new URLSearchParams(location.search);
/** Raises "changed" when the review has. */
export const news = new EventTarget();

const scroller = find("#table-scroller", HTMLElement);
const extent = find("#extent", HTMLElement);
const standing = find("#standing", HTMLElement);
const filter = find("#filter", HTMLFormElement);
const spare = 15; // rows on either side of the view
const [runningPause, idlePause, typingPause] = [700, 2500, 200];

export const rowCount = () => Number(table.ariaRowCount) - 1;
export const rowsInView = () => Math.ceil(scroller.clientHeight / rowHeight());
const rowHeight = () => find("thead tr", HTMLElement, table).getBoundingClientRect().height || 1; // every row is as high
const present = () => ({ from: Number(table.dataset.from), count: table.tBodies[0].rows.length - 2 });

/** The cell that the keyboard is at. */
let current = "";

/** @param {string} id */
export function markCurrent(id = current) {
  current = id;
  table.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  const cell = document.getElementById(id);
  cell?.setAttribute("aria-selected", "true");
  if (cell) table.setAttribute("aria-activedescendant", id);
  else table.removeAttribute("aria-activedescendant");
  return cell;
}

function layOut() {
  const { from, count } = present();
  for (const [part, rows] of Object.entries({ above: from, below: rowCount() - from - count, all: rowCount() + 1 })) {
    extent.style.setProperty(`--${part}`, String(rows));
  }
  markCurrent();
}

/** Whether the rows in view, and a few more, are on the page. */
function covered() {
  const [{ from, count }, first] = [present(), Math.floor(scroller.scrollTop / rowHeight())];
  return from <= Math.max(0, first - 5) && from + count >= Math.min(rowCount(), first + rowsInView() + 5);
}

let shownQuery = String(query);
let failed = false;

async function fetchRows() {
  const [asked, wanted, seen = ""] = [new URLSearchParams(query), String(query), standing.dataset.seen];
  const stays = covered() && wanted === shownQuery;
  const first = Math.floor(scroller.scrollTop / rowHeight());
  asked.set("from", String(stays ? present().from : Math.max(0, first - spare)));
  asked.set("count", String(rowsInView() + 2 * spare));
  if (stays) asked.set("seen", seen);
  try {
    await refresh(`${address}/rows?${asked}`);
    if (failed) find("#result", HTMLElement).replaceChildren();
    [failed, shownQuery] = [false, wanted];
  } catch (error) {
    failed = true;
    showResult("problem", reason(error));
  }
  layOut();
  if (standing.dataset.seen !== seen) news.dispatchEvent(new Event("changed"));
}

let turn = Promise.resolve();
let queued = false;

/** Brings the table up to date. One request is under way at a time, and one more may wait. */
export function update() {
  if (!queued) turn = turn.then(() => ((queued = false), fetchRows()));
  queued = true;
  return turn;
}

async function poll() {
  const start = performance.now();
  if (!document.hidden) await update();
  const rest = standing.dataset.state === "running" ? runningPause : idlePause;
  setTimeout(poll, Math.max(rest, Math.min(3 * (performance.now() - start), 10_000)));
}

/**
 * Scrolls to a row, and returns it once it is on the page.
 * @param {number} index
 */
export async function reach(index) {
  const height = rowHeight();
  scroller.scrollTop = Math.min(index * height, Math.max(scroller.scrollTop, (index + 2) * height - scroller.clientHeight));
  const row = () => table.querySelector(`tr[aria-rowindex="${index + 2}"]`);
  if (!row()) await update();
  return row();
}

function requery() {
  for (const [key, value] of [...query]) if (!value && key !== "descending") query.delete(key);
  history.replaceState(null, "", `${location.pathname}${query.size ? `?${query}` : ""}`);
  scroller.scrollTop = 0;
  return update().then(() => news.dispatchEvent(new Event("changed")));
}

let typing = 0;
filter.addEventListener("input", ({ target }) => {
  for (const [key, value] of new FormData(filter)) query.set(key, String(value));
  clearTimeout(typing);
  typing = setTimeout(requery, target instanceof HTMLInputElement ? typingPause : 0);
});
onSubmit("#filter", () => {});

onAction("sort", (button) => {
  const column = button.getAttribute("value") ?? "";
  const [same, wasDescending] = [query.get("sort") === column, query.has("descending")];
  query.delete("descending");
  query.set("sort", same && wasDescending ? "" : column);
  if (same && !wasDescending) query.set("descending", "");
  requery();
});

scroller.addEventListener("scroll", () => covered() || update(), { passive: true });
new ResizeObserver(() => covered() || update()).observe(scroller);
document.addEventListener("visibilitychange", () => document.hidden || update());

if (query.has("starting")) {
  query.delete("starting");
  history.replaceState(null, "", location.pathname);
}
layOut();
setTimeout(poll, runningPause);
