// The choice of documents for a review: folders and files, of the workspace and of libraries.

import { find, instantiate, onAction, parse } from "./elements.js";
import { apiPath } from "./review_run.js";
import { reason, request } from "./server.js";

const form = find("#review-form", HTMLFormElement);
const { conversation = "" } = form.dataset;
const [offered, list] = [find("#offered", HTMLElement), find("#chosen", HTMLElement)];
const [source, words] = [find("#looking select", HTMLSelectElement), find("#looking input", HTMLInputElement)];

/** @type {Set<string>} */
export const chosen = new Set();

export function showChosen() {
  for (const box of offered.querySelectorAll("input")) box.checked = chosen.has(box.value);
  list.replaceChildren(...[...chosen].map((path) => {
    const entry = instantiate("#chosen-entry");
    find("bdi", HTMLElement, entry).textContent = path;
    find("button", HTMLButtonElement, entry).value = path;
    return entry;
  }));
}

let [latest, typing] = [0, 0];

async function offer() {
  const [ticket, query] = [++latest, new URLSearchParams({ library: source.value, q: words.value })];
  const content = await request("GET", `/c/${conversation}/review-documents?${query}`).then((answer) => answer.text()).then(parse, reason);
  if (ticket !== latest) return;
  offered.replaceChildren(content);
  showChosen();
}

/** Adds the libraries of the chosen documents to the conversation, whose run could not read them otherwise. */
export async function mountLibraries() {
  const needed = [...chosen].flatMap((path) => /^\/library\/([^/]+)/.exec(path)?.[1] ?? []);
  if (needed.length === 0) return;
  const { libraries = [] } = await (await request("GET", apiPath(conversation))).json();
  const all = [...new Set([...libraries, ...needed])];
  if (all.length > libraries.length) await request("PATCH", apiPath(conversation), { libraries: all });
}

find("#looking", HTMLElement).addEventListener("input", (event) => {
  event.stopPropagation(); // looking changes nothing in the form
  clearTimeout(typing);
  typing = setTimeout(offer, event.target === words ? 200 : 0);
});

offered.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  chosen[target.checked ? "add" : "delete"](target.value);
  showChosen();
});

onAction("unchoose", (button) => {
  chosen.delete(button.getAttribute("value") ?? "");
  showChosen();
  words.focus({ preventScroll: true });
  form.dispatchEvent(new Event("input"));
});

offer();
