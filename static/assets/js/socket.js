// The conversation's WebSocket. It reconnects by itself, from the last event that the page shows,
// and sends each command again until the server has answered it. The command's id makes that safe.

import * as conversation from "./conversation.js";
import { find } from "./elements.js";
import { base, Refusal, request } from "./server.js";
import { word } from "./words.js";

/**
 * @typedef {{type: string, id: string, text?: string, files?: string[], time_zone?: string,
 *   request?: string, decision?: string, remember?: boolean, seq?: number}} Command
 */
/** @typedef {{type: "patches", seq?: number, commands?: string[], patches?: import("./patch.js").Patch[]}} Patches */
/** @typedef {{type: "ack" | "error", data: {command: string, message?: string}}} Verdict */

const deletedCode = 4404;
const [firstDelay, longestDelay, patience] = [250, 4000, 15000];

const banner = find("#connection", HTMLElement);
/** @type {Map<string, {command: Command, resolve: () => void, reject: (error: Error) => void}>} */
const unanswered = new Map();
/** @type {WebSocket | undefined} */
let socket;
/** @type {(frame: Patches) => void} */
let show;
let seq = 0;
let delay = firstDelay;
let watchdog = 0;
let deleted = false;

/** @param {(frame: Patches) => void} onPatches */
export function follow(onPatches) {
  show = onPatches;
  retry(true);
}

addEventListener("offline", () => drop());

conversation.onSignal("discarded", () => {
  hangUp();
  clearTimeout(watchdog);
  seq = 0;
});

/** crypto.randomUUID would need HTTPS. */
export function newID() {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {Command} command
 * @returns {Promise<void>} settles when the server has stored or refused it, however long that takes
 */
export function submit(command) {
  return new Promise((resolve, reject) => {
    if (deleted) throw new Error(word("conversation-gone"));
    unanswered.set(command.id, { command, resolve, reject });
    if (socket?.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(command));
    watch();
  });
}

function connect() {
  if (!conversation.id || socket) return; // it was discarded while this attempt waited
  const address = new URL(`${base}/c/${conversation.id}/ws?ack=true&after=${seq}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const opening = (socket = new WebSocket(address));
  opening.onopen = () => {
    banner.textContent = "";
    for (const { command } of unanswered.values()) opening.send(JSON.stringify(command));
    watch();
  };
  opening.onmessage = ({ data }) => {
    delay = firstDelay;
    receive(JSON.parse(data));
    watch();
  };
  opening.onclose = ({ code }) => drop(code);
  watch();
}

/** @param {Patches | Verdict} frame */
function receive(frame) {
  if (frame.type === "patches") {
    seq = frame.seq ?? seq;
    return show(frame);
  }
  // A frame that is too large is refused unread, so without its id; but answers come in order.
  const id = frame.data.command || [...unanswered.keys()][0];
  if (frame.type === "ack") unanswered.get(id)?.resolve();
  else unanswered.get(id)?.reject(new Error(frame.data.message));
  unanswered.delete(id);
}

/** A connection can die without closing. Silence while an answer is due gives that away. */
function watch() {
  clearTimeout(watchdog);
  if (!socket || (unanswered.size === 0 && socket.readyState === WebSocket.OPEN)) return;
  const unsent = socket.bufferedAmount;
  watchdog = setTimeout(() => (socket && socket.bufferedAmount < unsent ? watch() : drop()), patience);
}

function hangUp() {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = undefined;
}

/** @param {number} [code] */
function drop(code) {
  if (!socket) return;
  hangUp();
  if (code === deletedCode) return giveUp();
  banner.textContent = word("connection-lost");
  retryLater();
}

function retryLater() {
  clearTimeout(watchdog);
  setTimeout(retry, delay * (1 + Math.random() / 4));
  delay = Math.min(delay * 2, longestDelay);
}

/**
 * The stored log comes by an ordinary request. So does the reason why a socket was refused, which a browser does not say.
 * @param {boolean} [first]
 */
async function retry(first) {
  if (!conversation.id) return;
  try {
    if (conversation.view.ariaBusy === "true" && seq === 0) {
      receive(await (await request("GET", `/c/${conversation.id}/part`)).json());
    } else if (!first) {
      const summary = await (await request("GET", conversation.apiPath())).json();
      if (summary.last_seq < seq) return location.reload(); // the data folder was restored from a backup
      conversation.signal("summary");
    }
    connect();
  } catch (error) {
    banner.textContent ||= word("connection-lost");
    if (error instanceof Refusal && error.status === 404 && error.ours) return giveUp();
    if (error instanceof Refusal && error.status === 401) banner.textContent = error.message;
    retryLater();
  }
}

function giveUp() {
  deleted = true;
  banner.textContent = word("conversation-gone");
  conversation.view.dataset.state = "idle";
  conversation.signal("deleted");
  for (const { reject } of unanswered.values()) reject(new Error(word("conversation-gone")));
  unanswered.clear();
}
