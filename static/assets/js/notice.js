// A few words that confirm something, above the page, until the next click or key.

import { find } from "./elements.js";
import { recall, remember } from "./storage.js";

const notice = find("#notice", HTMLElement);

/** @param {string} text */
export function notify(text) {
  notice.textContent = text;
}

/** @param {string | undefined} text */
export function notifyOnNextPage(text) {
  remember("sessionStorage", "notice", text);
}

notify(recall("sessionStorage", "notice") ?? "");
notifyOnNextPage(undefined);
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => notify(""));
