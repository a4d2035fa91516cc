// Messages on their way. Each is shown until its event arrives, and survives a reload until the server has it.

import { saveChoice } from "./choice.js";
import * as conversation from "./conversation.js";
import { find, instantiate } from "./elements.js";
import { saveLibraries } from "./picker.js";
import { newID, submit } from "./socket.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";
import { timeZone } from "./zone.js";

/** @typedef {import("./socket.js").Command} Command */

const list = find("#outbox", HTMLElement);
/** @type {Map<string, HTMLElement>} */
const bubbles = new Map();
/** Keeps a message behind an earlier one that waits for its uploads. */
let turn = Promise.resolve();
let waiting = 0;

/**
 * @param {string} text
 * @param {Promise<string[]>} files the paths, once they are uploaded
 * @returns {Promise<void>} rejects if the message was not sent
 */
export function send(text, files) {
  const id = newID();
  const status = addBubble(id, text);
  waiting++;
  const ready = Promise.all([files, conversation.ensure().then(saveChoice).then(saveLibraries), turn]);
  turn = Promise.allSettled([ready, turn]).then(() => void waiting--);
  status.textContent = word("waiting-for-uploads");
  return orRemove(id, ready.then(([paths]) => deliver({ type: "send", id, text, files: paths, time_zone: timeZone() }, status)));
}

/**
 * Sends what earlier pages could not. Another tab may be sending it too, and the server takes it once.
 * @param {(text: string, error: unknown) => void} onRefused
 */
export function resume(onRefused) {
  for (const command of unsent()) {
    const text = command.text ?? "";
    orRemove(command.id, deliver(command, addBubble(command.id, text))).catch((error) => onRefused(text, error));
  }
}

/** @param {string} id a command whose message the log now shows */
export function arrived(id) {
  bubbles.get(id)?.remove();
  bubbles.delete(id);
}

/**
 * @param {string} id
 * @param {Promise<void>} delivery
 */
function orRemove(id, delivery) {
  return delivery.catch((error) => {
    arrived(id);
    throw error;
  });
}

/**
 * @param {Command} command
 * @param {HTMLElement} status
 */
async function deliver(command, status) {
  status.textContent = word("sending");
  if (!unsent().some(({ id }) => id === command.id)) save([...unsent(), command]);
  try {
    await submit(command);
  } finally {
    save(unsent().filter(({ id }) => id !== command.id));
  }
}

/**
 * @param {string} id
 * @param {string} text
 */
function addBubble(id, text) {
  const bubble = instantiate("#unsent");
  find(".bubble", HTMLElement, bubble).textContent = text.length > 3000 ? `${text.slice(0, 600)}…` : text; // as the log folds it
  bubbles.set(id, bubble);
  list.append(bubble);
  return find("small", HTMLElement, bubble);
}

/**
 * All tabs share this list, so it is read again before each change.
 * @returns {Command[]}
 */
function unsent() {
  return recall("localStorage", `outbox ${conversation.id}`) ?? [];
}

/** @param {Command[]} commands */
function save(commands) {
  remember("localStorage", `outbox ${conversation.id}`, commands.length > 0 ? commands : undefined);
}

addEventListener("beforeunload", (event) => {
  if (waiting > 0) event.preventDefault();
});
