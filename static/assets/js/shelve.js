// Saves a copy of a workspace's file to a library. The chat page loads this when it is asked for.

import { id } from "./conversation.js";
import { ask } from "./dialog.js";
import { find } from "./elements.js";
import { encodePath, libraryPath, Refusal, request } from "./server.js";
import { say } from "./viewer.js";
import { word } from "./words.js";

const dialog = find("#shelve-dialog", HTMLElement);
const choice = find("select", HTMLSelectElement, dialog);
const offer = find("#shelve-replace", HTMLElement);
const replace = find("input", HTMLInputElement, offer);

/** Leave to replace holds only for the file that was asked about. */
function withdraw() {
  [offer.hidden, replace.checked] = [true, false];
  find(".problem", HTMLElement, dialog).textContent = "";
}

dialog.addEventListener("input", ({ target }) => target === replace || withdraw());

/** @param {string} path */
export async function shelve(path) {
  /** @type {{libraries: {name: string, may_write: boolean}[]}} */
  const { libraries } = await (await request("GET", "/api/v1/libraries")).json();
  const last = choice.value;
  choice.replaceChildren(...libraries.filter(({ may_write }) => may_write).map(({ name }) => new Option(name, name, false, name === last)));
  if (!choice.length) throw new Error(word("no-writable-library"));
  withdraw();
  ask("#shelve-dialog", path.slice(path.lastIndexOf("/") + 1), async (typed) => {
    // A browser would resolve dots in the address, and so send the file to another route.
    const name = typed.split("/").map((part) => part.trim()).filter((part) => !/^\.{0,2}$/.test(part)).join("/");
    try {
      await request("POST", `${libraryPath(choice.value)}/files/${encodePath(name)}`, { conversation: id, path, replace: replace.checked });
    } catch (error) {
      if (error instanceof Refusal && error.status === 409) offer.hidden = false;
      throw error;
    }
    say(word("shelved", choice.value), "good");
  });
}
