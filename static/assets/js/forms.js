// Reads back the fields that ui.Fields makes from a JSON Schema, and the forms of requests.

import { fieldsIn, isEdited } from "./edits.js";
import { find, onAction } from "./elements.js";
import { exclusively, onSubmit } from "./gestures.js";
import { word } from "./words.js";

/**
 * Keeps the digits of a long number, where the browser can.
 * @param {string} text
 * @returns {unknown}
 */
function parseExactly(text) {
  const { rawJSON } = /** @type {{rawJSON?: (text: string) => unknown}} */ (/** @type {unknown} */ (JSON));
  return JSON.parse(text, (_, value, context = { source: "" }) => (rawJSON && typeof value === "number" ? rawJSON(context.source) : value));
}

/**
 * A chosen file's value is the path that it is to be uploaded to.
 * @param {HTMLInputElement} control or the group of a list's boxes
 * @param {Map<string, File>} files takes the chosen ones
 * @returns {unknown} undefined if the field is left out
 */
function readField(control, files) {
  const { kind, keepEmpty, empty } = control.dataset;
  if (kind === "choices") {
    const ticked = [...control.querySelectorAll("input")].filter((box) => box.checked);
    return ticked.length > 0 || keepEmpty !== undefined ? ticked.map((box) => parseExactly(box.value)) : undefined;
  }
  const text = control.value || (empty ?? "");
  if (text === "" && keepEmpty === undefined) return undefined;
  if (control.files) {
    const paths = [...control.files].map((file) => {
      const path = `/uploads/${files.has(`/uploads/${file.name}`) ? `${files.size}/` : ""}${file.name}`;
      files.set(path, file);
      return path;
    });
    return control.multiple ? paths : paths[0];
  }
  if (kind === "number" && !/^-?[1-9]\d*$/.test(text)) return Number(text); // such as .5
  return kind === "text" ? text : parseExactly(text);
}

/** @param {HTMLFormElement} form */
const controlsOf = (form) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[data-field]"))];

/** @param {HTMLInputElement} control */
const hasEdits = (control) => (control.dataset.kind === "choices" ? fieldsIn(control) : [control]).some(isEdited);

/**
 * A control's data-within names an object that its value goes into, and data-empty the text that stands for none.
 * @param {HTMLFormElement} form
 * @param {boolean} [onlyEdited]
 * @returns {{values: unknown, files: Map<string, File>} | undefined} nothing if a field is wrong, which it then says
 */
export function readFields(form, onlyEdited = false) {
  /** @type {Map<string, File>} */
  const files = new Map();
  const values = Object.create(null); // a field may have any name
  for (const control of controlsOf(form).filter((control) => !onlyEdited || hasEdits(control))) {
    const { field = "", kind, within } = control.dataset;
    try {
      const value = readField(control, files);
      if (kind === "whole") return { values: value, files };
      const target = within ? (values[within] ??= {}) : values;
      target[field] = value;
    } catch {
      control.setCustomValidity(control.closest(".fields")?.getAttribute("data-not-json") ?? "");
      control.reportValidity();
      control.oninput = () => control.setCustomValidity("");
      return undefined;
    }
  }
  return { values, files };
}

/**
 * Puts the fields' labels in place of their keys, and words in place of keywords, in what the server says of values that fail a schema.
 * @param {HTMLFormElement} form
 * @param {string} text
 */
export function inLabels(form, text) {
  const labels = new Map(controlsOf(form).map(({ dataset }) => [dataset.field, dataset.label]));
  const label = (/** @type {string} */ found, /** @type {string} */ key) => (labels.get(key) ? `“${labels.get(key)}”` : found);
  return text
    .replace(/^input: /, "")
    .replace(/\b((?:min|max)(?:Items|Length|imum)): got [^ ]+, want ([^;\s]*\d)/g, (_, keyword, limit) => word(keyword, limit))
    .replace(/(?<=^|[:;] )([^:;]+?)(?:\.\d+)?(?=: )/g, label)
    .replace(/(?<=missing propert[^:;]*)'([^']+)'/g, label);
}

/** @param {(form: HTMLFormElement, reply: object) => Promise<void>} send */
export function onAnswer(send) {
  /** @type {typeof send} */
  const answer = (form, reply) => send(form, { decision: "respond", remember: form.remember?.checked, ...reply });
  onSubmit("[data-request]", (form) => {
    if (form.querySelector(".fields")) {
      const given = readFields(form);
      return given && answer(form, { decision: form.dataset.kind === "approval" ? "edit" : "respond", arguments: given.values });
    }
    const text = (form.querySelector("textarea") ?? find("input", HTMLInputElement, form)).value.trim();
    return text && answer(form, { text });
  });
  /**
   * @param {string} action
   * @param {(value: string, form: HTMLFormElement) => object} reply
   */
  const onButton = (action, reply) => onAction(action, (button) => {
    const form = button.closest("form");
    if (form) exclusively(form, () => answer(form, reply(button.getAttribute("value") ?? "", form)));
  });
  onButton("choose-option", (text) => ({ text }));
  onButton("decide", (decision, form) => ({ decision, text: decision === "reject" ? form.reason.value.trim() : "" }));
}
