// The list of conversations, and its search. Only the open conversation has a socket, so the list is fetched again
// on that one's news, on another tab's, on a return to the tab, and now and then while a run is going.

import * as conversation from "./conversation.js";
import { find, onAction, parse } from "./elements.js";
import { steadily } from "./gestures.js";
import { onNews } from "./news.js";
import { base, reason, request } from "./server.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";
import { zoneChanged } from "./zone.js";

const [pageSize, pollInterval, typingPause] = [40, 3000, 200];
const pane = find("#list-pane", HTMLElement);
const scroller = find(".pane-body", HTMLElement, pane);
const list = find("#conversations", HTMLElement);
const search = find("#search", HTMLInputElement);
const status = find("#list-status", HTMLElement);
let wanted = pageSize;
let latest = 0;
let timer = 0;

/** A page of a search may be short, or empty, and still have one after it. */
async function load() {
  const [mine, q] = [++latest, search.value.trim()];
  /** @type {Map<string | null, Element>} */
  const entries = new Map(); // by id, because a heading comes again on the next page
  let [cursor, count] = ["", 0];
  do {
    const response = await request("GET", `/list?${new URLSearchParams({ current: conversation.id, q, cursor })}`);
    const page = parse(await response.text());
    if (mine !== latest) return;
    entries.delete("more");
    for (const entry of page.children) entries.set(entry.getAttribute("data-id"), entry);
    count += page.querySelectorAll(".entry").length;
    cursor = entries.get("more")?.getAttribute("data-cursor") ?? "";
  } while (cursor && count < wanted);
  steadily(list, () => merge([...entries.values()]));
  list.classList.toggle("results", q !== "");
  if (q) tell(count ? word("found", cursor ? `${count}+` : count) : word("found-none"));
}

/**
 * Leaves unchanged entries alone, so that the focus or a click on one is not lost.
 * @param {Element[]} entries
 */
function merge(entries) {
  const old = new Map([...list.children].map((entry) => [entry.getAttribute("data-id"), entry]));
  const focused = list.contains(document.activeElement) && document.activeElement?.closest("li");
  const fresh = entries.map((entry) => {
    const same = old.get(entry.getAttribute("data-id"));
    return same?.isEqualNode(entry) ? same : entry;
  });
  const place = focused ? [...list.children].indexOf(focused) : -1;
  for (const entry of old.values()) if (!fresh.includes(entry)) entry.remove();
  fresh.forEach((entry, at) => list.children[at] === entry || list.insertBefore(entry, list.children.item(at)));
  if (focused && !list.contains(document.activeElement)) {
    const links = (/** @type {Element[]} */ some) => some.flatMap((entry) => entry.querySelector("a") ?? []);
    const same = fresh.filter((entry) => entry.getAttribute("data-id") === focused.dataset.id);
    (links([...same, ...fresh.slice(place)])[0] ?? search).focus();
  }
}

/**
 * @param {string} text
 * @param {boolean} [problem]
 */
function tell(text, problem = false) {
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("problem", problem);
}

/** @param {number} delay */
function refreshIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(async () => {
    timer = 0;
    await returned;
    await load().catch((error) => search.value && tell(reason(error), true)); // otherwise the socket tells of a lost connection
    poll();
  }, delay);
}

/** A search reads every log, which is too much to do again and again. */
function poll() {
  if (!timer && !document.hidden && !search.value && list.querySelector('[data-state="running"]')) refreshIn(pollInterval);
}

function searchChanged() {
  latest++;
  wanted = pageSize;
  tell(search.value.trim() && word("searching"));
  refreshIn(search.value ? typingPause : 0);
}

search.addEventListener("input", searchChanged);

pane.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229 || !(event.target instanceof Element)) return;
  const stops = [search, ...list.querySelectorAll("a"), ...list.querySelectorAll(".more button")];
  const at = stops.indexOf(event.target.closest("li")?.querySelector("a") ?? event.target);
  const step = { ArrowDown: 1, ArrowUp: -1, Enter: at === 0 ? 1 : 0 }[event.key];
  const next = step && at >= 0 && stops[at + step];
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
});

/** @typedef {{search: string, count: number, top: number}} Place */

/** @param {Place} place */
async function returnTo({ search: text, count, top }) {
  search.value = text;
  wanted = Math.max(count, pageSize);
  if (text) tell(word("searching"));
  const scroll = () => (scroller.scrollTop = top);
  scroll();
  const arrived = !text && pane.checkVisibility() && scroller.scrollTop === top;
  if (text || count > pageSize) await load();
  if (arrived) return; // the person may have moved on meanwhile
  if (pane.checkVisibility()) scroll();
  else pane.addEventListener("toggle", scroll, { once: true });
}

// The next page shows the same entries in the same place, so that they can be gone through.
list.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (!link) return;
  if (link.pathname === location.pathname) pane.hidePopover();
  else remember("sessionStorage", "list", { search: search.value, count: list.querySelectorAll(".entry").length, top: scroller.scrollTop });
});

onAction("more", () => {
  wanted = list.querySelectorAll(".entry").length + pageSize;
  load().catch((error) => tell(reason(error), true));
});

const archive = find("#archive", HTMLInputElement);
onAction("import", () => archive.click());
archive.addEventListener("change", async () => {
  const file = archive.files?.[0];
  archive.value = ""; // so that the same file can be chosen again
  if (!file) return;
  tell(word("importing"));
  try {
    const { id } = await (await request("POST", "/api/v1/conversations/import", file)).json();
    conversation.signal("summary");
    location.assign(`${base}/c/${id}`);
    tell("");
  } catch (error) {
    tell(word("not-imported", reason(error)), true);
  }
});

/** @type {Place | undefined} */
const place = recall("sessionStorage", "list");
remember("sessionStorage", "list", undefined);
// A refresh would overtake the return, which would then scroll a list that is too short.
const returned = place && returnTo(place).catch((error) => tell(reason(error), true));
onNews(() => refreshIn(50)); // news comes in bursts
if (zoneChanged) refreshIn(0);
poll();
