// The open conversation. On the start page there is none until something needs it.

import { find } from "./elements.js";
import { base, encodePath, request } from "./server.js";
import { claim } from "./storage.js";

export const view = find("#conversation", HTMLElement);

export const limits = { upload: Number(view.dataset.maxUpload), message: Number(view.dataset.maxMessage) };

/** Empty until the conversation exists. */
export let id = view.dataset.id ?? "";

// Only its owner can type in a conversation.
if (id && !view.closest("[data-guest]")) for (const kind of ["draft", "outbox"]) claim(`${kind} ${id}`);

const signals = new EventTarget();

/**
 * Tells other modules of news. The modules raise "created", "discarded", "deleted", "opened" and "filled"; the patches,
 * "summary", "announce", "removed", "renamed", "questions", "plan", "worked", "chosen", "libraries", "rewound" and "stale".
 * @param {string} name
 * @param {string} [value]
 */
export function signal(name, value = "") {
  signals.dispatchEvent(new CustomEvent(name, { detail: value }));
}

/**
 * @param {string} name
 * @param {(value: string) => void} handle
 */
export function onSignal(name, handle) {
  signals.addEventListener(name, (event) => handle(/** @type {CustomEvent<string>} */ (event).detail));
}

/** @type {Promise<void> | undefined} */
let creating;
let madeHere = false;

/** Creates the conversation unless it exists. */
export async function ensure() {
  if (!id) await (creating ??= create().finally(() => (creating = undefined)));
}

async function create() {
  id = (await (await request("POST", "/api/v1/conversations", {})).json()).id;
  madeHere = true;
  history.replaceState(null, "", `${base}/c/${id}`);
  signal("created");
}

/** Whether the start page has made the conversation, and it holds nothing. */
export function isUnused() {
  return madeHere && !document.querySelector(".log > *, #files > [data-path], #files > [data-folder], #attachments > *");
}

/** Undoes `ensure`: the page is the start page again. */
export async function discard() {
  const unused = id;
  [id, madeHere, view.dataset.id] = ["", false, ""];
  history.replaceState(null, "", `${base}/c`);
  signal("discarded", unused);
  await request("DELETE", apiPath(unused));
  signal("summary");
}

/** @param {string} [conversation] */
export function apiPath(conversation = id) {
  return `/api/v1/conversations/${conversation}`;
}

/** @param {string} path in the workspace */
export function filePath(path) {
  return `${apiPath()}/files${encodePath(path)}`;
}

/** The paths of all files in the workspace. */
export async function listPaths() {
  /** @type {{files: {path: string}[]}} */
  const { files } = await (await request("GET", `${apiPath()}/files`)).json();
  return files.map(({ path }) => path);
}
