// Copying by a button, whose icon then shows a tick.

import { find } from "./elements.js";
import { word } from "./words.js";

/**
 * @param {HTMLElement} button
 * @param {string} text
 */
export async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Without HTTPS there is only the old way.
    const supply = (/** @type {ClipboardEvent} */ event) => (event.clipboardData?.setData("text/plain", text), event.preventDefault());
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    if (!copied) throw new Error(word("not-copied"));
  }
  const icon = find("use", SVGUseElement, button);
  icon.setAttribute("href", "#icon-check");
  setTimeout(() => icon.setAttribute("href", "#icon-copy"), 1500);
}
