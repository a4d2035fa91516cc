// A conversation's menu, opened from the top bar or from its entry in the list.

import * as conversation from "./conversation.js";
import { ask } from "./dialog.js";
import { forgetDraft } from "./draft.js";
import { find, onAction } from "./elements.js";
import { exclusively, leave } from "./gestures.js";
import { report } from "./problem.js";
import { base, reason, request } from "./server.js";

const menu = find("#menu", HTMLElement);
const items = [...menu.querySelectorAll("button")];
let [id, title] = ["", ""];
/** @type {HTMLElement} */
let opener;

const changed = () => conversation.signal("summary");
const change = (/** @type {object} */ fields) => request("PATCH", conversation.apiPath(id), fields).then(changed);

/**
 * @param {string} path below the base
 * @param {string} suffix
 */
function download(path, suffix) {
  Object.assign(document.createElement("a"), { href: base + path, download: title + suffix }).click();
}

/** @type {Record<string, () => unknown>} */
const actions = {
  rename: () => ask("#rename-dialog", title, (title) => change({ title })),
  pin: () => change({ pinned: true }),
  unpin: () => change({ pinned: false }),
  async fork() {
    const fork = await (await request("POST", `${conversation.apiPath(id)}/fork`, {})).json();
    changed();
    await leave(`${base}/c/${fork.id}`);
  },
  share: () => location.assign(`${base}/c/${id}/share`),
  markdown: () => download(`/c/${id}/transcript.md`, ".md"),
  archive: () => download(`${conversation.apiPath(id)}/archive`, ".werkbank.zip"),
  delete: () => askToDelete(id, title),
};

/**
 * @param {string} doomed a conversation's id
 * @param {string} name its title
 */
export function askToDelete(doomed, name) {
  ask("#delete-dialog", name, async () => {
    await request("DELETE", conversation.apiPath(doomed));
    forgetDraft(doomed);
    if (doomed !== conversation.id) return changed();
    conversation.signal("deleted");
    location.replace(`${base}/c`);
  });
}

// The browser opens the popover after this.
onAction("menu", (button) => {
  const subject = button.closest("li") ?? conversation.view;
  opener = button;
  id = subject.dataset.id ?? "";
  title = find(subject === conversation.view ? "#title" : ".name", HTMLElement, subject).textContent ?? "";
  for (const item of items) {
    item.hidden = item.value === ("pinned" in subject.dataset ? "pin" : "unpin");
    item.ariaDisabled = String("betweenRuns" in item.dataset && subject.dataset.state !== "idle");
  }
  items[0].autofocus = true;
  const { top, bottom, right } = button.getBoundingClientRect();
  const below = bottom < innerHeight / 2;
  menu.style.inset = `${below ? `${bottom + 4}px` : "auto"} auto ${below ? "auto" : `${innerHeight - top + 4}px`}`;
  menu.style.left = `max(0.5rem, ${right}px - var(--width))`;
});

menu.addEventListener("click", async ({ target }) => {
  const item = target instanceof Element && target.closest("button");
  if (!item || item.ariaDisabled === "true") return;
  close();
  try {
    await exclusively(item, actions[item.value]);
  } catch (error) {
    find("#list-pane", HTMLElement).hidePopover(); // it would cover the reason
    report(reason(error));
  }
});

/** The list may have replaced the entry that the menu was opened from. */
function close() {
  menu.hidePopover();
  const heir = opener.isConnected ? opener : document.querySelector(`#conversations [data-id="${id}"] button`);
  if (heir instanceof HTMLElement) heir.focus();
}

menu.addEventListener("keydown", (event) => {
  const shown = items.filter((item) => !item.hidden);
  const at = shown.findIndex((item) => item === event.target);
  const next = { ArrowDown: (at + 1) % shown.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (next !== undefined) shown.at(next)?.focus();
  else if (event.key === "Tab" || event.key === "Escape") close();
  else return;
  event.preventDefault();
});
