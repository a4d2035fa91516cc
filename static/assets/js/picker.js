// The conversation's libraries, in the composer. A message waits until the server has what is ticked.
// Only the ticks that were changed here are sent, so an older tab undoes nothing.

import * as conversation from "./conversation.js";
import { find, instantiate } from "./elements.js";
import { report } from "./problem.js";
import { reason, request } from "./server.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";

/** @typedef {{libraries?: string[] | null, readers?: string[] | null, last_seq: number}} Stored */
/** @typedef {{name: string, description: string}} Offered */

const picker = find("#picker", HTMLElement);
const list = find("#picker-list", HTMLElement);
const button = find("#pick-libraries", HTMLElement);
const given = JSON.parse(picker.dataset.picked ?? "{}");
const draftKey = "libraries";

/** @type {Offered[]} */
let readable = given.readable ?? [];
/** @type {string[]} */
const ofAgent = (given.agents ?? []).map((/** @type {string} */ name) => name.normalize().toLowerCase());
/** @type {Stored} */
let stored = { libraries: given.libraries, readers: given.readers, last_seq: Number(conversation.view.dataset.lastSeq) };
/** @type {[string, boolean][]} what was ticked or unticked here, in order, and the server does not have yet */
let unsaved = (!conversation.id && recall("sessionStorage", draftKey)) || [];
let saving = Promise.resolve();

/** @param {Stored} over */
function chosen(over = stored) {
  const names = new Set(over.libraries);
  for (const [name, ticked] of unsaved) names[ticked ? "add" : "delete"](name);
  return [...names];
}

function show() {
  if ("off" in picker.dataset) return;
  const ticked = chosen();
  const isReadable = (/** @type {string} */ name) => readable.some((library) => library.name === name);
  const gone = ticked.filter((name) => !isReadable(name)).map((name) => ({ name, description: word("library-gone") }));
  const focused = list.querySelector("input:focus")?.getAttribute("value");
  const [rows, chips] = [new DocumentFragment(), new DocumentFragment()];
  for (const { name, description } of [...readable, ...gone]) {
    const fixed = ofAgent.includes(name.toLowerCase());
    const row = rows.appendChild(instantiate("#picker-row"));
    Object.assign(find("input", HTMLInputElement, row), { value: name, disabled: fixed });
    find("bdi", HTMLElement, row).textContent = name;
    find("small", HTMLElement, row).textContent = fixed ? word("library-of-agent") : description;
    if (!fixed && !ticked.includes(name)) continue;
    const chip = chips.appendChild(instantiate("#mounted-chip"));
    find("bdi", HTMLElement, chip).textContent = name;
    chip.toggleAttribute("data-missing", !isReadable(name));
  }
  replaceIfChanged(list, rows);
  replaceIfChanged(find("#mounted", HTMLElement), chips);
  for (const box of list.querySelectorAll("input")) {
    box.checked = box.disabled || ticked.includes(box.value);
    if (box.value === focused) box.focus();
  }
  const lacking = ofAgent.some((named) => !readable.some(({ name }) => name.toLowerCase() === named));
  find("#picker-lacking", HTMLElement).hidden = !lacking;
  find("#picker-shared", HTMLElement).hidden = !stored.readers?.length;
  button.hidden = !list.hasChildNodes() && !lacking;
}

/**
 * An element that is replaced under the pointer loses its click.
 * @param {HTMLElement} parent
 * @param {DocumentFragment} fresh
 */
function replaceIfChanged(parent, fresh) {
  const [old, wanted] = [[...parent.children], [...fresh.children]];
  if (old.length !== wanted.length || wanted.some((child, at) => !child.isEqualNode(old[at]))) parent.replaceChildren(fresh);
}

/** @param {Stored} news */
function learn(news) {
  if (news.last_seq >= stored.last_seq) stored = news;
  show();
}

/** @param {string} path */
const get = async (path) => (await request("GET", path)).json();

/** Libraries come and go, and another tab may have shared the conversation. The socket tells of a lost connection. */
async function catchUp() {
  if ("off" in picker.dataset) return;
  readable = (await get("/api/v1/libraries").catch(() => undefined))?.libraries ?? readable;
  learn((conversation.id && (await get(conversation.apiPath()).catch(() => undefined))) || stored);
}

async function sendUnsaved() {
  if (!unsaved.length) return;
  const present = await get(conversation.apiPath());
  const count = unsaved.length;
  const summary = await (await request("PATCH", conversation.apiPath(), { libraries: chosen(present) })).json();
  unsaved = unsaved.slice(count);
  learn(summary);
}

/** Resolves once the conversation, which must exist, has the ticks. What has failed is tried again. */
export function saveLibraries() {
  saving = saving.then(sendUnsaved, sendUnsaved);
  return saving;
}

function save() {
  remember("sessionStorage", draftKey, conversation.id ? undefined : unsaved);
  if (!conversation.id) return;
  saveLibraries().catch((error) => {
    report(word("libraries-not-chosen", reason(error)));
    catchUp();
  });
}

list.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  unsaved.push([target.value, target.checked]);
  show();
  save();
});

function position() {
  const { top, left } = find("#composer", HTMLElement).getBoundingClientRect();
  const bottom = Math.min(innerHeight - top + 6, innerHeight / 2);
  Object.assign(picker.style, { inset: `auto auto ${bottom}px ${left}px`, maxHeight: `${innerHeight - bottom - 8}px` });
}

picker.addEventListener("beforetoggle", () => {
  if (picker.matches(":popover-open")) return;
  position();
  catchUp();
});
addEventListener("resize", () => picker.matches(":popover-open") && position()); // as when a phone's keyboard goes

conversation.onSignal("created", save);
conversation.onSignal("discarded", () => {
  unsaved = chosen().map((name) => [name, true]);
  stored = { last_seq: 0 };
  save();
});
conversation.onSignal("libraries", (news) => learn({ readers: stored.readers, ...JSON.parse(news) }));
document.addEventListener("visibilitychange", () => document.hidden || catchUp());

// A library's page leads here with its name. It leaves the address, so that a reload does not tick it again.
const asked = !conversation.id && new URLSearchParams(location.search).get("library");
if (asked) {
  unsaved = [[asked, true]];
  history.replaceState(null, "", location.pathname);
  save();
}
show();
