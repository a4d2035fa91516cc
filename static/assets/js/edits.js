// Nothing typed is lost. A field is edited while it differs from what the server last had. Edits outlive a live update and a
// reload, in every form that has an id or a data-to, and an answer to a request also outlives a visit to another page.
// Passwords and chosen files are never stored. data-own-draft exempts a form.

import { recall, remember } from "./storage.js";
import { word } from "./words.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {string | boolean} Value */

/** @type {WeakMap<Field, Value>} what the server has taken since it rendered the field */
const accepted = new WeakMap();
/** @type {WeakSet<HTMLFormElement>} */
const restored = new WeakSet();
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));

/**
 * @param {ParentNode} root
 * @returns {Field[]}
 */
export function fieldsIn(root) {
  return [.../** @type {NodeListOf<Field>} */ (root.querySelectorAll('input:not([type="hidden"], [type="file"]), textarea, select'))];
}

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement & {type: "checkbox" | "radio"}}
 */
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";

/** @param {Field} field */
const valueOf = (field) => (isTicked(field) ? field.checked : field.value);

/** @param {Field} field */
function rendered(field) {
  if (field instanceof HTMLSelectElement) return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
  return isTicked(field) ? field.defaultChecked : field.defaultValue.replace(/\r\n?/g, "\n");
}

/**
 * @param {Field} field
 * @param {Value} value
 */
function write(field, value) {
  if (valueOf(field) === value) return; // writing would move the caret
  if (isTicked(field)) field.checked = Boolean(value);
  else field.value = String(value);
}

/** @param {Field} field */
export function isEdited(field) {
  return valueOf(field) !== (accepted.get(field) ?? rendered(field));
}

/**
 * Runs a change of the markup. Afterwards the edited fields are as they were, and the others are as the server has rendered them.
 * @param {ParentNode} root
 * @param {() => void} [change]
 */
export function keepingEdits(root, change) {
  const edits = new Map(fieldsIn(root).filter(isEdited).map((field) => [field, valueOf(field)]));
  change?.();
  for (const field of fieldsIn(root)) {
    accepted.delete(field);
    write(field, edits.get(field) ?? rendered(field));
  }
}

/**
 * Once the work has succeeded, what the form held at its start is no longer an edit. What was typed meanwhile still is.
 * @template T
 * @param {HTMLFormElement} form
 * @param {() => Promise<T>} work
 */
export async function saving(form, work) {
  const sent = new Map(fieldsIn(form).map((field) => [field, valueOf(field)]));
  const outcome = await work();
  for (const [field, value] of sent) accepted.set(field, value);
  delete form.dataset.restored;
  store(form);
  return outcome;
}

/** @param {HTMLFormElement} form */
function keyOf(form) {
  const name = form.getAttribute("id") ?? form.dataset.to;
  if (!name || form.matches("[data-own-draft], [action], dialog *")) return undefined;
  return `edits ${location.pathname}${form.dataset.request ? "" : location.search} ${name}`;
}

/** @param {Field} field */
const nameOf = (field) => `${field.dataset.field ?? (field.name || field.id)} ${isTicked(field) ? field.value : ""}`;

/** @param {HTMLFormElement} form */
function store(form) {
  const key = keyOf(form);
  const edits = fieldsIn(form).filter((field) => field.type !== "password" && isEdited(field));
  if (key) remember("sessionStorage", key, edits.length ? Object.fromEntries(edits.map((field) => [nameOf(field), valueOf(field)])) : undefined);
}

/** Gives their stored edits to the forms that have arrived since the last call. */
export function restoreEdits() {
  for (const form of document.forms) {
    const key = !restored.has(form) && keyOf(form);
    restored.add(form);
    if (!key) continue;
    // Whoever comes by a link expects to see what is saved, and may have left by Cancel.
    if (form.dataset.request || arrival?.type !== "navigate") restore(form, recall("sessionStorage", key) ?? {});
    store(form);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, Value | undefined>} edits
 */
function restore(form, edits) {
  for (const field of fieldsIn(form)) {
    const value = edits[nameOf(field)];
    if (value === undefined || value === valueOf(field)) continue;
    write(field, value);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    field.closest("details")?.setAttribute("open", "");
    if (!form.dataset.request) form.dataset.restored = word("restored");
  }
}

document.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) store(form);
});

// By then the page's own script is listening to its fields.
document.addEventListener("DOMContentLoaded", restoreEdits);
