// The viewer. The server renders all of it from a query; this follows the clicks that name one, and keeps it current.

import { find, instantiate, onAction, parse } from "./elements.js";
import { steadily } from "./gestures.js";
import { reason, request } from "./server.js";

const viewer = find("#viewer", HTMLDialogElement);
/** With room, the viewer stands beside the conversation. Without, it covers the page. */
const roomy = matchMedia("(width >= 72rem)");

/**
 * @typedef {object} Host the page around the viewer
 * @property {() => string} address of that page, below the base
 * @property {(sentence: string) => void} report says what went wrong while the viewer is closed
 * @property {(opener: HTMLElement | undefined) => void} refocus takes the focus back, to the opener if that is still there
 */

/** @type {Host} */
let host;

/** @param {Host} page */
export function serve(page) {
  host = page;
}

/** The queries that Back returns to. The last is the one that is shown. @type {string[]} */
let trail = [];
/** @type {HTMLElement | undefined} */
let opener;
let shownHTML = "";
/** The page has opened it beside something else, which keeps the focus. */
let beside = false;
let latest = 0;
let [waiting, stale] = [false, false];
/** A run may write files without a pause, and a large table takes long to read. So the viewer rests in proportion. */
let [restUntil, timer] = [0, 0];

/**
 * @param {string[]} wanted the next trail
 * @param {boolean} [quietly] nobody asked, so the reader's place is kept
 */
async function load(wanted, quietly = false) {
  const [ticket, start] = [++latest, performance.now()];
  waiting = true;
  viewer.ariaBusy = String(!quietly);
  try {
    const html = await (await request("GET", `${host.address()}/view?${wanted.at(-1)}`)).text();
    if (ticket !== latest) return;
    trail = wanted;
    if (!quietly) show(html, false);
    else if (html !== shownHTML) steadily(viewer, () => show(html, true));
    pin();
  } catch (error) {
    if (ticket !== latest) return;
    if (!quietly) complain(error);
  }
  viewer.ariaBusy = "false";
  waiting = false;
  restUntil = performance.now() + Math.min(4 * (performance.now() - start), 5000);
  if (stale || viewer.querySelector(".being-read")) refresh(); // no socket tells of a library's reading
}

/** Keeps the viewer on the file that it has found, also when another takes that one's path. */
function pin() {
  const file = viewer.querySelector(".viewer-tools")?.getAttribute("data-file");
  const query = new URLSearchParams(trail.at(-1));
  if (!file || query.get("file") === file) return;
  query.set("file", file);
  trail = trail.with(-1, String(query));
}

/** Shows the file as it is now. */
export function refresh() {
  stale = waiting;
  clearTimeout(timer);
  if (!viewer.open || waiting) return;
  if (performance.now() < restUntil) timer = setTimeout(refresh, restUntil - performance.now());
  else load(trail, true);
}

/**
 * @param {string} html
 * @param {boolean} quietly
 */
function show(html, quietly) {
  const hadFocus = viewer.contains(document.activeElement);
  const focused = hadFocus && document.activeElement?.getAttribute("data-focus");
  const scrolled = viewer.querySelector(".viewer-body")?.scrollTop ?? 0;
  viewer.replaceChildren(parse((shownHTML = html)));
  find('[data-action="viewer-back"]', HTMLElement, viewer).hidden = trail.length < 2;
  if (!viewer.open) {
    if (beside) viewer.open = true;
    else if (roomy.matches) viewer.show();
    else viewer.showModal();
  }
  const body = find(".viewer-body", HTMLElement, viewer);
  const again = viewer.querySelector(`[data-focus="${focused}"]:enabled`);
  if (hadFocus || !(quietly || beside)) (again instanceof HTMLElement ? again : body).focus({ preventScroll: true });
  if (quietly) body.scrollTop = scrolled;
  else viewer.querySelector("#passage")?.scrollIntoView({ block: "center" });
}

/** @param {unknown} error */
export function complain(error) {
  if (viewer.open) say(reason(error), "problem");
  else host.report(reason(error));
}

/**
 * @param {string} sentence
 * @param {"good" | "problem"} tone
 */
export function say(sentence, tone) {
  if (!viewer.open) return;
  const callout = Object.assign(instantiate("#viewer-problem"), { className: `callout ${tone}`, textContent: sentence });
  viewer.querySelector(':scope > [role="alert"]')?.remove();
  find(".viewer-body", HTMLElement, viewer).before(callout);
}

/** @param {string} query */
function go(query) {
  // Turning pages and tabs is no step for Back.
  const subject = (/** @type {string | undefined} */ of) => ["path", "version", "cite", "change"].map((name) => new URLSearchParams(of).get(name)).join();
  load([...(subject(query) === subject(trail.at(-1)) ? trail.slice(0, -1) : trail), query]);
}

document.addEventListener("click", (event) => {
  const element = event.target instanceof Element && event.target.closest("[data-view], [data-open], [data-cite], [data-action], a[href]");
  if (!(element instanceof HTMLElement)) return;
  if (element.matches("a[href]") && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
  const { view, open: path, file = "", version = "", line = "", cite } = element.dataset;
  const query = view ?? (cite ? `cite=${cite}` : path && String(new URLSearchParams({ path, file, version, line })));
  if (!query) return;
  event.preventDefault();
  if (viewer.contains(element)) return go(query);
  [opener, beside] = [element, false];
  load([query]);
});

/** @param {string} query is shown if there is room, without taking the focus */
export function showBeside(query) {
  if (!roomy.matches) return;
  [opener, beside] = [undefined, true];
  load([query]);
}

viewer.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches(".whole-page input")) showHighlight();
  else if (target instanceof HTMLInputElement && target.value) go(`${target.dataset.partOf}&part=${target.value}`);
});

/** Brings a cited page's highlight into view, or its beginning if it is too large. Sideways, the page leaves the middle only as far as it must. */
function showHighlight() {
  const pane = viewer.querySelector(".cited-pages");
  if (!pane) return;
  pane.scrollLeft = (pane.scrollWidth - pane.clientWidth) / 2;
  const [whole, start] = [".highlight", ".highlight-start"].map((part) => pane.querySelector(part)?.getBoundingClientRect());
  if (!whole || !start) return;
  const [frame, margin] = [pane.getBoundingClientRect(), 16];
  const across = whole.width + 2 * margin < pane.clientWidth ? whole : start;
  const down = whole.height < pane.clientHeight ? whole : start;
  const beyond = Math.max(across.right + margin - frame.left - pane.clientWidth, 0);
  pane.scrollBy(Math.min(across.left - margin - frame.left, beyond), down.top - frame.top - Math.max((pane.clientHeight - down.height) / 2, margin));
}

viewer.addEventListener("load", showHighlight, true);

// A picture's error does not bubble.
viewer.addEventListener("error", ({ target }) => target instanceof HTMLImageElement && (target.hidden = true), true);

viewer.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  event.stopPropagation();
  closeViewer();
});

/** Does it all at once: the close event comes later, and would take the focus from whatever has it by then. */
export function closeViewer() {
  if (!viewer.hasChildNodes()) return;
  viewer.close();
  latest++;
  waiting = stale = false;
  viewer.replaceChildren();
  host.refocus(opener?.isConnected ? opener : undefined);
}

viewer.addEventListener("close", () => viewer.open || closeViewer());

onAction("viewer-back", () => load(trail.slice(0, -1)));
onAction("viewer-close", closeViewer);
