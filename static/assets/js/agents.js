// The editor, and the forms that start a conversation or a job with an agent.

import { ask } from "./dialog.js";
import { fieldsIn, isEdited, saving } from "./edits.js";
import { find, onAction } from "./elements.js";
import { readFields } from "./forms.js";
import { exclusively, leave, onSubmit } from "./gestures.js";
import "./inbox.js";
import { base, encodePath, request } from "./server.js";
import { attempt, refresh } from "./sheet.js";
import { word } from "./words.js";
import { timeZone } from "./zone.js";

const editor = () => find("#editor", HTMLFormElement);
/** What the server said last of the agent that is being edited. */
const state = () => find("#state", HTMLElement).dataset;

/**
 * Saves the draft, does what follows, and shows the agent's new state. What was typed stays as it is.
 * @param {(path: string) => Promise<string | void>} then
 */
function save(then) {
  const form = editor();
  if (!form.reportValidity()) return;
  const proceed = () => attempt(form, async () => {
    const name = find("#name", HTMLInputElement);
    const path = `/agents/${name.value}`;
    const data = new FormData(form);
    const lists = { skills: data.getAll("skills"), libraries: data.getAll("libraries") };
    const fields = { ...Object.fromEntries(data), ...lists, revision: state().revision };
    const answer = await saving(form, () => request(name.readOnly ? "PUT" : "POST", path, fields));
    const { revision } = await answer.json();
    name.readOnly = true;
    history.replaceState(null, "", base + path);
    const show = () => refresh(path).finally(() => (state().revision = revision)); // that of the form, and not a later one
    await show();
    const outcome = await then(path);
    if (outcome) await show();
    return outcome;
  });
  if (!("replaces" in state())) return proceed();
  return ask("#replace-dialog", "", async () => {
    find("#replace-dialog", HTMLDialogElement).close(); // it would cover a section's problem
    await exclusively(form, proceed);
  });
}

/** @param {string} id */
const open = (id) => leave(`${base}/c/${id}`);

/** @param {HTMLFormElement} form */
function start(form) {
  const given = readFields(form);
  if (!given) return;
  return attempt(form, () => saving(form, async () => {
    const { agent, draft } = form.dataset;
    const { id } = await (await request("POST", "/api/v1/conversations", { agent, draft: draft !== undefined, input: given.values })).json();
    const path = `/api/v1/conversations/${id}`;
    const text = find("#message", HTMLTextAreaElement).value.trim();
    try {
      for (const [to, file] of given.files) await request("PUT", `${path}/files${encodePath(to)}`, file);
      const first = { type: "send", id: "first", text, files: [...given.files.keys()], time_zone: timeZone() };
      if (text) await request("POST", `${path}/commands`, first);
    } catch (error) {
      await request("DELETE", path).catch(() => undefined); // the form still holds everything, for another try
      throw error;
    }
    return id;
  }).then(open));
}

/** @param {HTMLFormElement} form */
function startJob(form) {
  const given = readFields(form);
  if (!given) return;
  const body = new FormData(form);
  body.set("input", JSON.stringify(given.values));
  for (const { files, dataset } of form.querySelectorAll("input")) for (const file of files ?? []) body.append(`input.${dataset.field}`, file);
  return attempt(form, async () => {
    const answer = await saving(form, () => request("POST", "/api/v1/jobs", body));
    await open((await answer.json()).id);
  });
}

onSubmit("#start", start);
onSubmit("#job", startJob);
onSubmit("#editor", () => save(async () => word("saved")));

/** @param {string} path */
const tryDraft = (path) => leave(`${base}${path}/start?draft`);

/** @param {string} path */
const publish = async (path) => word("published", (await (await request("POST", `/api/v1${path}/publish`)).json()).version);

// Looking at an earlier version does not make it the draft.
onAction("try", () => exclusively(editor(), () => ("loaded" in state() ? tryDraft(`/agents/${state().name}`) : save(tryDraft))));
onAction("publish", () => exclusively(editor(), () => save(publish)));

onAction("example", ({ dataset }) => {
  const box = find(`#${dataset.section}`, HTMLTextAreaElement);
  box.value = `${box.value.trimEnd()}${box.value.trim() && "\n"}${dataset.text}\n`;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

const form = document.querySelector("#editor");
if (form) {
  form.addEventListener("input", () => find("#result", HTMLElement).replaceChildren());
  addEventListener("beforeunload", (event) => fieldsIn(form).some(isEdited) && event.preventDefault());
}

// Whoever may check a review reads it too, so taking the one right away takes the other.
document.querySelector("#share")?.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.checked !== (target.name === "checkers")) return;
  for (const box of target.form?.querySelectorAll("input") ?? []) if (box.value === target.value) box.checked = target.checked;
});
