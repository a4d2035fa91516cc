// What the pages of one column share: a line for how some work went, forms that call the API, and parts that stay current.
//
// A form with data-method and data-to needs no script. It sends its data-field controls as JSON, and with PATCH only the edited
// ones. Then it leads to data-then, or else the page is refreshed. It says data-done, or shows the answer's member data-show.
// With data-ticks-of it sends the edited controls, and its boxes as changes to the lists that this address has.

import { copy } from "./clipboard.js";
import { fieldsIn, isEdited, keepingEdits, restoreEdits, saving } from "./edits.js";
import { find, instantiate, onAction, parse } from "./elements.js";
import { inLabels, onAnswer, readFields } from "./forms.js";
import { leave, onSubmit, steadily } from "./gestures.js";
import { morph } from "./morph.js";
import { notify, notifyOnNextPage } from "./notice.js";
import { base, reason, request } from "./server.js";
import { word } from "./words.js";

/**
 * Shows how a form's work went. An error that begins with a field goes to that field's section.
 * @param {HTMLFormElement} form
 * @param {() => Promise<string | DocumentFragment | void>} work
 */
export async function attempt(form, work) {
  steadily(document.body, () => document.querySelectorAll("#result, [data-problem]").forEach((line) => line.replaceChildren()));
  try {
    const outcome = await work();
    if (outcome) steadily(document.body, () => showResult("good", outcome).scrollIntoView({ block: "nearest" }));
  } catch (error) {
    steadily(document.body, () => showProblem(form, reason(error)));
  }
}

/**
 * @param {"good" | "problem"} tone
 * @param {string | DocumentFragment} content
 */
export function showResult(tone, content) {
  const result = find("#result", HTMLElement);
  result.className = `callout ${tone}`;
  result.replaceChildren(content);
  return result;
}

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 */
function showProblem(form, text) {
  const place = document.querySelector(`[data-problem="${/^(\w+)[:.[]/.exec(text)?.[1]}"]`);
  const result = showResult("problem", place ? word("not-saved") : inLabels(form, text));
  if (place?.parentElement) {
    place.textContent = text;
    fieldsIn(place.parentElement)[0]?.focus();
  }
  (place ?? result).scrollIntoView({ block: "center" });
}

let [asked, applied] = [0, 0];

/**
 * Brings the parts that have data-fresh and an id up to date. Edits in them stay.
 * @param {string} path the page to take them from
 * @returns {Promise<boolean>} whether this page and that one have the same such parts
 */
export async function refresh(path = location.pathname.slice(base.length) + location.search) {
  const ticket = ++asked;
  const page = parse(await (await request("GET", path)).text());
  if (ticket < applied) return true;
  applied = ticket;
  const parts = [...document.querySelectorAll("[data-fresh]")].map((old) => ({ old, fresh: page.getElementById(old.id) }));
  const focused = document.activeElement;
  steadily(document.body, () => {
    for (const { old, fresh } of parts) if (fresh) keepingEdits(old, () => morph(old, fresh));
    restoreEdits();
  });
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true }); // its row has moved
  return parts.length > 0 && parts.every(({ fresh }) => fresh);
}

/**
 * Shows the page as it is after a change. That has been made, so a failure here is not reported as its failure.
 * @param {HTMLFormElement} form
 */
async function showChange(form) {
  if (!document.querySelector("[data-fresh]")) return leave();
  const refreshed = await refresh().catch(() => undefined);
  if (refreshed === false) return leave();
  if (refreshed || form.dataset.method !== "PATCH") keepingEdits(form);
}

/**
 * Applies the ticks that were changed here to the lists as they are now, which another tab may have changed.
 * @param {HTMLFormElement} form
 * @param {string} address of what has the lists, under the names of their boxes
 */
async function readTicks(form, address) {
  const boxes = [...form.querySelectorAll("input")].filter(({ type }) => type === "checkbox");
  const changed = boxes.filter(isEdited).map(({ name, value, checked }) => ({ name, value, checked }));
  const present = await (await request("GET", address)).json();
  const lists = new Map(boxes.map(({ name }) => [name, new Set(present[name])]));
  for (const { name, value, checked } of changed) lists.get(name)?.[checked ? "add" : "delete"](value);
  return Object.fromEntries([...lists].map(([name, list]) => [name, [...list]]));
}

/** @param {string} text */
function copyable(text) {
  const content = new DocumentFragment();
  content.append(text, Object.assign(instantiate("#copy-button"), { value: text }));
  return content;
}

onAction("copy", (button) => copy(button, button.getAttribute("value") ?? "").then(() => word("copied"), reason).then(notify));

onSubmit("[data-method][data-to]", (form) => {
  const { method = "", to = "", then, show, done, ticksOf } = form.dataset;
  if (form.popover) form.hidePopover();
  const given = readFields(form, method === "PATCH" || Boolean(ticksOf));
  if (!given) return;
  return attempt(form, async () => {
    const values = async () => (ticksOf ? Object.assign(await readTicks(form, ticksOf), given.values) : given.values);
    const answer = await saving(form, async () => request(method, to, await values()));
    if (then) {
      notifyOnNextPage(done);
      return leave(then);
    }
    await showChange(form);
    return show ? copyable((await answer.json())[show]) : done;
  });
});

onAnswer((form, reply) => attempt(form, async () => {
  await saving(form, () => request("POST", form.closest("[data-inbox]")?.getAttribute("data-inbox") ?? "", reply));
  await showChange(form);
}));

let polling = false;
setInterval(async () => {
  if (polling || document.hidden || !document.querySelector("[data-live]")) return;
  polling = true;
  await refresh().catch(() => undefined);
  polling = false;
}, 2000);
