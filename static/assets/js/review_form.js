// The form that starts a review or changes one: its questions, the saved ones, and the likely cost before anything runs.

import { ask } from "./dialog.js";
import { find, instantiate, onAction } from "./elements.js";
import { leave, onSubmit, steadily } from "./gestures.js";
import "./inbox.js";
import { notify } from "./notice.js";
import { chosen, mountLibraries, showChosen } from "./review_documents.js";
import { plan } from "./review_run.js";
import { base, request } from "./server.js";
import { attempt } from "./sheet.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";

/** @typedef {import("./review_run.js").Column} Column */
/** @typedef {Column & {known?: boolean}} Question known if the review has a column of this name */

const form = find("#review-form", HTMLFormElement);
const { conversation = "", name = "", columns = "[]", taken = "[]" } = form.dataset;
const [list, estimate, saved] = [find("#columns", HTMLElement), find("#plan", HTMLElement), find("#saved select", HTMLSelectElement)];
const nameField = /** @type {HTMLInputElement | null} */ (document.querySelector("#review-name"));
const draftKey = `review form ${conversation} ${name} ${columns}`;
/** @type {Column[]} */
const present = JSON.parse(columns);

/**
 * @param {Element} row
 * @param {string} key
 */
const fieldOf = (row, key) => /** @type {HTMLInputElement} */ (row.querySelector(`[name="${key}"]`));

/** @param {Question} question */
function add({ name, question, type, options = [], known = false }) {
  const row = instantiate("#question");
  for (const [key, value] of Object.entries({ name, question, type: type || "text", options: options.join("\n") })) {
    fieldOf(row, key).value = value;
  }
  fieldOf(row, "name").readOnly = known;
  list.append(row);
  return row;
}

/**
 * @param {Element} row
 * @returns {Column}
 */
function read(row) {
  const [name, question, type, lines] = ["name", "question", "type", "options"].map((key) => fieldOf(row, key).value.trim());
  const options = type === "choice" ? lines.split("\n").map((line) => line.trim()).filter(Boolean) : undefined;
  return { name, question, type, options };
}

const rows = () => [...list.children];
const isKnown = (/** @type {Element} */ row) => fieldOf(row, "name").readOnly;
const wording = (/** @type {Column | undefined} */ column) => JSON.stringify([column?.question, column?.type, column?.options ?? []]);

function dropBlanks() {
  for (const row of rows()) if (!read(row).name && !read(row).question) row.remove();
}

/** Sends only what was changed here, so that it undoes nothing that was changed elsewhere. */
function readCall() {
  const all = rows().map(read);
  const removed = present.filter((column) => !rows().some((row) => isKnown(row) && read(row).name === column.name));
  const names = [...all, ...removed].map((column) => column.name);
  const call = {
    name: nameField?.value.trim().normalize() ?? name,
    documents: [...chosen],
    columns: all.filter((column) => wording(column) !== wording(present.find((other) => other.name === column.name))),
    remove: removed.map((column) => column.name),
  };
  const twice = JSON.parse(taken).includes(call.name) ? call.name : names.find((each, at) => names.indexOf(each) < at);
  if (twice) throw new Error(word("name-taken", twice));
  if (all.length === 0) throw new Error(word("no-questions"));
  if (!name && chosen.size === 0) throw new Error(word("no-documents"));
  return call;
}

/** Starts what the shown estimate is of. @type {(() => Promise<unknown>) | undefined} */
let start;
let edits = 0;

/** @param {string} words */
function showEstimate(words) {
  estimate.textContent = words;
  find("#estimate", HTMLElement).hidden = Boolean(words);
  find("#start", HTMLElement).hidden = !words;
}

function edited() {
  edits++;
  start = undefined;
  showEstimate("");
  const questions = rows().map((row) => ({ ...read(row), known: isKnown(row) }));
  remember("sessionStorage", draftKey, { name: nameField?.value, questions, documents: [...chosen] });
}

form.addEventListener("input", edited);
find("#estimate", HTMLElement).addEventListener("click", () => rows().length > 1 && dropBlanks());

onSubmit("#review-form", () => attempt(form, async () => {
  const [call, before] = [readCall(), edits];
  await mountLibraries();
  const planned = await plan(conversation, call);
  if (edits !== before) return;
  start = async () => {
    await planned.start();
    remember("sessionStorage", draftKey, undefined);
    await leave(`${base}/c/${conversation}/reviews/${encodeURIComponent(call.name)}?starting`);
  };
  const removing = call.remove.length > 0 ? `${word("removing", call.remove.join(", "))}\n` : "";
  steadily(form, () => showEstimate(removing + planned.words));
  estimate.focus(); // and not the button, which a second Enter would press
  find("#start", HTMLElement).scrollIntoView({ block: "nearest" });
}));

onAction("start", () => attempt(form, async () => void (await start?.())));
onAction("abandon", () => remember("sessionStorage", draftKey, undefined));

onAction("add-question", () => {
  fieldOf(add({ name: "", question: "" }), "name").focus();
  edited();
});

onAction("remove-question", (button) => {
  steadily(form, () => button.closest("li")?.remove());
  find('[data-action="add-question"]', HTMLElement).focus({ preventScroll: true });
  edited();
});

/** @type {{name: string, columns: Column[]}[]} */
let sets = [];
const setPath = (/** @type {string} */ set) => `/api/v1/question-sets/${encodeURIComponent(set)}`;

async function listSets() {
  sets = (await (await request("GET", "/api/v1/question-sets")).json()).question_sets;
  saved.replaceChildren(...sets.map((set) => new Option(set.name, set.name)));
  find("#saved", HTMLElement).hidden = sets.length === 0;
}

onAction("save-questions", () => ask("#save-dialog", nameField?.value ?? name, async (typed) => {
  await request("PUT", setPath(typed), { columns: rows().map(read).filter((column) => column.name || column.question) });
  await listSets();
  notify(word("questions-saved"));
}));

onAction("forget-questions", () => ask("#forget-dialog", saved.value, () => request("DELETE", setPath(saved.value)).then(listSets)));

onAction("use-questions", () => {
  dropBlanks();
  const there = rows().map((row) => read(row).name.toLowerCase());
  const skipped = [];
  for (const column of sets.find((set) => set.name === saved.value)?.columns ?? []) {
    if (there.includes(column.name.toLowerCase())) skipped.push(column.name);
    else add(column);
  }
  if (skipped.length > 0) notify(word("questions-skipped", skipped.join(", ")));
  edited();
});

const draft = recall("sessionStorage", draftKey);
for (const question of draft?.questions ?? present.map((column) => ({ ...column, known: true }))) add(question);
for (const path of draft?.documents ?? []) chosen.add(path);
if (nameField) nameField.value = draft?.name ?? "";
if (rows().length === 0) add({ name: "", question: "" });
showChosen();
attempt(form, listSets);
