// The open conversation. On the start page there is none until something needs it.

import { find } from "./elements.js";
import { base, request } from "./server.js";

export const view = find("#conversation", HTMLElement);

export const limits = { upload: Number(view.dataset.maxUpload), message: Number(view.dataset.maxMessage) };

/** Empty until the conversation exists. */
export let id = view.dataset.id ?? "";

const signals = new EventTarget();

/**
 * Tells other modules of news. The modules raise "created", "deleted", "opened" and "filled"; the patches,
 * "summary", "announce", "removed", "renamed", "questions", "plan", "worked", "chosen", "rewound" and "stale".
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

/** Creates the conversation unless it exists. */
export async function ensure() {
  if (!id) await (creating ??= create().finally(() => (creating = undefined)));
}

async function create() {
  id = (await (await request("POST", "/api/v1/conversations", {})).json()).id;
  history.replaceState(null, "", `${base}/c/${id}`);
  signal("created");
}

/** @param {string} [conversation] */
export function apiPath(conversation = id) {
  return `/api/v1/conversations/${conversation}`;
}

/** @param {string} path in the workspace */
export function filePath(path) {
  return `${apiPath()}/files${path.split("/").map(encodeURIComponent).join("/")}`;
}
