// The conversation's model and effort, in the composer. A message waits until the server has what these controls show.

import * as conversation from "./conversation.js";
import { find } from "./elements.js";
import { report } from "./problem.js";
import { reason, request } from "./server.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";

/** @typedef {{model: string, effort: string, last_seq: number}} Stored */
/** @typedef {{name: string, model: string, problem?: string}} Offered */

const { dataset } = find("#choice", HTMLElement);
const controls = { model: find("#model", HTMLSelectElement), effort: find("#effort", HTMLSelectElement) };
const draftKey = "choice";

/** @type {Offered[]} */
let offered = JSON.parse(dataset.models ?? "[]") ?? [];
/** @type {Stored} */
let stored = { model: dataset.model ?? "", effort: dataset.effort ?? "", last_seq: Number(conversation.view.dataset.lastSeq) };
/** @type {{model?: string, effort?: string}} what was chosen here, and the server does not have yet */
let unsaved = (!conversation.id && recall("sessionStorage", draftKey)) || {};
let saving = Promise.resolve();

/** @param {string} name */
const isDefault = (name) => name === "" || name === "default";

function show() {
  const { model, effort } = { ...stored, ...unsaved };
  const wanted = controls.model.dataset.fixed ?? (isDefault(model) ? "" : model);
  const options = offered.map((m) =>
    isDefault(m.name) ? new Option(word("default-model", m.model), "") : new Option(`${m.name} · ${m.model}`, m.name));
  const missing = !options.some(({ value }) => value === wanted);
  if (missing) options.unshift(new Option(wanted ? word("model-gone", wanted) : word("no-default"), wanted));
  controls.model.replaceChildren(...options);
  controls.model.toggleAttribute("data-missing", missing);
  controls.model.value = wanted;
  controls.effort.value = effort;
}

/** An administrator may have added or removed some since the page was loaded. */
async function loadModels() {
  /** @type {{models: Offered[]} | undefined} */
  const list = await request("GET", "/api/v1/models").then((response) => response.json()).catch(() => undefined);
  offered = list?.models.filter(({ problem }) => !problem) ?? offered; // the socket tells of a lost connection
  show();
}

/** @param {Stored} news */
function learn(news) {
  if (news.last_seq >= stored.last_seq) stored = { model: news.model, effort: news.effort, last_seq: news.last_seq };
  if (isDefault(stored.model) || offered.some(({ name }) => name === stored.model)) show();
  else loadModels();
}

async function sendUnsaved() {
  const sent = unsaved;
  if (Object.keys(sent).length === 0) return;
  const summary = await (await request("PATCH", conversation.apiPath(), sent)).json();
  if (unsaved === sent) unsaved = {}; // or else another change is waiting for its turn
  learn(summary);
}

/** Resolves once the conversation, which must exist, has the choice. One that has failed is tried again. */
export function saveChoice() {
  saving = saving.then(sendUnsaved, sendUnsaved);
  return saving;
}

function saveOrReport() {
  saveChoice().catch((error) => {
    report(word("not-chosen", reason(error)));
    loadModels();
  });
}

for (const [field, control] of Object.entries(controls)) {
  control.onchange = () => {
    unsaved = { ...unsaved, [field]: control.value };
    show();
    if (conversation.id) saveOrReport();
    else remember("sessionStorage", draftKey, unsaved);
  };
}

conversation.onSignal("created", () => {
  remember("sessionStorage", draftKey, undefined);
  saveOrReport();
});
conversation.onSignal("discarded", () => {
  unsaved = { model: controls.model.value, effort: controls.effort.value };
  stored = { model: "", effort: "", last_seq: 0 };
  remember("sessionStorage", draftKey, unsaved);
});
conversation.onSignal("chosen", (news) => learn(JSON.parse(news)));
document.addEventListener("visibilitychange", () => document.hidden || loadModels());
show();
