// The box in which a message is written, and the stop button.

import { discard, isUnused, limits } from "./conversation.js";
import { saveDraft } from "./draft.js";
import { find, onAction } from "./elements.js";
import * as mentions from "./mentions.js";
import * as outbox from "./outbox.js";
import { dismiss, report } from "./problem.js";
import { toLatest } from "./scroll.js";
import { reason } from "./server.js";
import { newID, submit } from "./socket.js";
import { anyAttached, withAttached } from "./uploads.js";
import { size, word } from "./words.js";

const form = find("#composer", HTMLFormElement);
const box = find("#text", HTMLTextAreaElement);
const touch = matchMedia("(pointer: coarse)");
const longText = 10_000;

/** @param {string} text */
function write(text) {
  box.value = text;
  fit();
  mentions.close();
  saveDraft();
}

function fit() {
  box.spellcheck = box.textLength < longText;
  if (!box.spellcheck) box.style.removeProperty("height");
  if (!box.spellcheck || CSS.supports("field-sizing", "content")) return;
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

/**
 * Puts a message back, before whatever has been typed since.
 * @param {string} text
 */
export function putBack(text) {
  write([text, box.value].filter(Boolean).join("\n\n"));
}

/**
 * @param {string} text
 * @param {unknown} error
 */
function takeBack(text, error) {
  putBack(text);
  report(word("not-sent", reason(error)));
  if (isUnused()) discard().catch(() => undefined); // at worst an empty conversation stays in the list
}

box.addEventListener("input", fit);

box.addEventListener("keydown", (event) => {
  // Safari ends a composition just before its Enter arrives, and marks that key with the code 229 alone.
  if (event.isComposing || event.keyCode === 229) return;
  if (mentions.takes(event)) return event.preventDefault();
  if (event.key !== "Enter" || event.shiftKey) return;
  if (touch.matches && !event.ctrlKey && !event.metaKey) return; // a keyboard on the screen has no Shift+Enter
  event.preventDefault();
  form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = box.value.trimEnd();
  if (!text && !anyAttached()) return;
  dismiss();
  if (new Blob([text]).size > limits.message) {
    return report(word("not-sent", word("too-long", size(limits.message))));
  }
  withAttached((files) => outbox.send(text, files)).catch((error) => takeBack(text, error));
  write("");
  box.focus();
  toLatest();
});

onAction("stop", () => {
  box.focus();
  submit({ type: "cancel", id: newID() }).catch((error) => report(reason(error)));
});

onAction("suggest", (idea) => {
  write([box.value, idea.getAttribute("value")].filter(Boolean).join("\n"));
  box.focus();
});

fit();
outbox.resume(takeBack);
