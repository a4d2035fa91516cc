// Deleting, purging and restoring a file, in a conversation or in a library.

import { ask } from "./dialog.js";
import { find, onAction } from "./elements.js";
import { request } from "./server.js";
import { complain } from "./viewer.js";
import { word } from "./words.js";

/** @param {Element} element */
export const pathOf = (element) => element.closest("[data-path]")?.getAttribute("data-path") ?? "";

/**
 * Takes the page's buttons for these.
 * @param {(path: string) => string} filePath the API's address of a file
 * @param {() => unknown} [changed] follows each change, for a page that no socket tells of it
 */
export function manageFiles(filePath, changed) {
  /**
   * Changes the file that an element is about. It names the file's ID if that is known, since a path may pass to another file.
   * @param {string} method
   * @param {Element} element
   * @param {{parameters?: Record<string, string>, body?: object}} [details]
   */
  function change(method, element, { parameters = {}, body } = {}) {
    const file = element.closest("[data-path]")?.getAttribute("data-file");
    const query = new URLSearchParams(file ? { ...parameters, file } : parameters);
    return request(method, `${filePath(pathOf(element))}?${query}`, body).then(changed);
  }

  /** @param {Element} element */
  function remove(element) {
    ask("#delete-file-dialog", pathOf(element), () => change("DELETE", element));
  }

  /** @param {Element} element */
  function purge(element) {
    const unpacked = Number(element.closest("[data-path]")?.getAttribute("data-unpacked"));
    const offer = document.getElementById("purge-unpacked"); // a library leaves no choice
    const too = offer?.querySelector("input");
    if (offer && too) {
      offer.hidden = !unpacked;
      too.checked = false;
      find("span", HTMLElement, offer).textContent = word("purge-unpacked", unpacked);
    }
    const send = () => change("DELETE", element, { parameters: { purge: "true", unpacked: String(Boolean(too?.checked)) } });
    ask("#purge-file-dialog", pathOf(element), send);
    find("#purge-file-dialog [value=cancel]", HTMLElement).focus();
  }

  onAction("delete-file", remove);
  onAction("purge-file", purge);
  onAction("restore-file", (button) => change("PATCH", button, { body: { hash: button.getAttribute("value") } }).catch(complain));
  return { change, remove, purge };
}
