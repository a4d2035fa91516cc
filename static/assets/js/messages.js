// What can be done with a message or a finished run, short of rewinding: unfold, copy, fork.

import { copy as copyQuietly } from "./clipboard.js";
import { apiPath, id, signal } from "./conversation.js";
import { find, onAction } from "./elements.js";
import { leave } from "./gestures.js";
import { report } from "./problem.js";
import { goTo } from "./scroll.js";
import { base, reason, request } from "./server.js";
import { word } from "./words.js";

/**
 * @param {number} seq
 * @returns {Promise<{text: string, files?: string[]}>} the message as it was sent
 */
export async function stored(seq) {
  return (await request("GET", `/c/${id}/message/${seq}`)).json();
}

/** @param {HTMLElement} button within a message */
const wholeText = async (button) => (await stored(Number(button.closest(".message")?.getAttribute("data-event")))).text;

/**
 * @param {string} name
 * @param {(button: HTMLElement) => Promise<unknown>} act
 */
export function onDeed(name, act) {
  onAction(name, (button) => act(button).catch((error) => report(reason(error))));
}

/** @type {typeof copyQuietly} */
const copy = (button, text) => copyQuietly(button, text).then(() => signal("announce", word("copied")));

onDeed("copy-answer", (button) => copy(button, button.getAttribute("value") ?? ""));

onDeed("copy-message", async (button) => {
  const bubble = button.closest(".message")?.querySelector(".bubble:not([data-folded])");
  await copy(button, bubble?.textContent ?? (await wholeText(button)));
});

// A long listing that has streamed is in parts.
onDeed("copy-code", (button) => {
  let [text, part] = ["", /** @type {Element | null} */ (button.parentElement)];
  do text += part?.querySelector("code")?.textContent;
  while ((part = part?.nextElementSibling ?? null)?.matches(".listing[data-joins]"));
  return copy(button, text.replace(/\n$/, ""));
});

// The text goes in as blocks, which the browser lays out only when they are scrolled to.
onDeed("unfold-message", async (button) => {
  const bubble = find(".bubble", HTMLElement, button.parentElement ?? document);
  const blocks = (await wholeText(button)).match(/[^]{1,4000}(\n|$)|[^]{1,4000}\s|[^]{1,4000}/gu) ?? [];
  bubble.replaceChildren(...blocks.map((textContent) => Object.assign(document.createElement("div"), { textContent })));
  delete bubble.dataset.folded;
  bubble.focus({ preventScroll: true });
  button.remove();
  goTo(bubble);
});

onDeed("fork-here", async (button) => {
  const fork = await (await request("POST", `${apiPath()}/fork`, { seq: Number(button.getAttribute("value")) })).json();
  await leave(`${base}/c/${fork.id}`);
});
