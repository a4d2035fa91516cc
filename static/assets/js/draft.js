// Keeps what is in the composer, with its attachments, for each conversation and for the start page.

import * as conversation from "./conversation.js";
import { find } from "./elements.js";
import { recall, remember } from "./storage.js";
import { attachedPaths, reattach } from "./uploads.js";

const box = find("#text", HTMLTextAreaElement);
const typingPause = 400; // storing blocks the page, so a long text is not stored at every key
/** @type {{text?: string, files?: string[]}} */
const draft = recall("localStorage", `draft ${conversation.id}`) ?? {};
/** Stored attachments that are not back in the composer yet. */
let awaited = draft.files ?? [];
let timer = 0;
let gone = false;

/** @param {string} id */
export function forgetDraft(id) {
  remember("localStorage", `draft ${id}`, undefined);
}

export function saveDraft() {
  clearTimeout(timer);
  timer = 0;
  const [text, files] = [box.value, [...awaited, ...attachedPaths()]];
  remember("localStorage", `draft ${conversation.id}`, !gone && (text || files.length) ? { text, files } : undefined);
}

function saveSoon() {
  clearTimeout(timer);
  timer = setTimeout(saveDraft, typingPause);
}

async function restoreFiles() {
  const present = await conversation.listPaths();
  for (const path of awaited) if (present.includes(path)) reattach(path);
  awaited = [];
}

box.value ||= draft.text ?? "";
if (awaited.length) restoreFiles().catch(() => undefined); // they stay stored, for the next visit

box.addEventListener("input", saveSoon);
new MutationObserver(saveSoon).observe(find("#attachments", HTMLElement), { childList: true, subtree: true, attributeFilter: ["hidden"] });
// A tab in which nothing was changed leaves another tab's draft alone.
document.addEventListener("visibilitychange", () => timer && saveDraft());
addEventListener("pagehide", () => timer && saveDraft());

conversation.onSignal("created", () => {
  forgetDraft("");
  saveDraft();
});
conversation.onSignal("discarded", (id) => {
  forgetDraft(id);
  saveDraft();
});
conversation.onSignal("deleted", () => {
  gone = true;
  saveDraft();
});
