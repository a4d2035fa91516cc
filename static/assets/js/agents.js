// The editor, and the forms that start a conversation or a job with an agent.

import { find, onAction } from "./elements.js";
import { readFields } from "./forms.js";
import { base, request } from "./server.js";
import { attempt, refresh } from "./sheet.js";
import { word } from "./words.js";
import { timeZone } from "./zone.js";

let unsaved = false;

/**
 * Saves the draft, does what follows, and shows the agent's new state. What was typed stays as it is.
 * @param {(path: string) => Promise<string | void>} then
 */
function save(then) {
  const form = find("#editor", HTMLFormElement);
  if (!form.reportValidity()) return;
  attempt(async () => {
    const name = find("#name", HTMLInputElement);
    const path = `/agents/${name.value}`;
    const read = () => {
      const data = new FormData(form);
      return { ...Object.fromEntries(data), skills: data.getAll("skills") };
    };
    const sent = read();
    await request(name.readOnly ? "PUT" : "POST", path, sent);
    unsaved = JSON.stringify(read()) !== JSON.stringify(sent);
    name.readOnly = true;
    history.replaceState(null, "", base + path);
    await refresh(path);
    const outcome = await then(path);
    if (outcome) await refresh(path);
    return outcome;
  });
}

/** @param {HTMLFormElement} form */
function start(form) {
  const given = readFields(form);
  if (!given) return;
  attempt(async () => {
    const { agent, draft } = form.dataset;
    const { id } = await (await request("POST", "/api/v1/conversations", { agent, draft: draft !== undefined, input: given.values })).json();
    const path = `/api/v1/conversations/${id}`;
    const text = find("#message", HTMLTextAreaElement).value.trim();
    try {
      for (const [to, file] of given.files) await request("PUT", `${path}/files${to.split("/").map(encodeURIComponent).join("/")}`, file);
      const first = { type: "send", id: "first", text, files: [...given.files.keys()], time_zone: timeZone() };
      if (text) await request("POST", `${path}/commands`, first);
    } catch (error) {
      await request("DELETE", path).catch(() => undefined); // the form still holds everything, for another try
      throw error;
    }
    location.assign(`${base}/c/${id}`);
  });
}

/** @param {HTMLFormElement} form */
function startJob(form) {
  const given = readFields(form);
  if (!given) return;
  const body = new FormData(form);
  body.set("input", JSON.stringify(given.values));
  for (const { files, dataset } of form.querySelectorAll("input")) for (const file of files ?? []) body.append(`input.${dataset.field}`, file);
  attempt(async () => location.assign(`${base}/c/${(await (await request("POST", "/api/v1/jobs", body)).json()).id}`));
}

for (const [id, act] of Object.entries({ start, job: startJob, editor: () => save(async () => word("saved")) })) {
  document.getElementById(id)?.addEventListener("submit", (event) => {
    event.preventDefault();
    act(find(`#${id}`, HTMLFormElement));
  });
}

onAction("try", () => save(async (path) => location.assign(`${base}${path}/start?draft`)));

onAction("publish", () =>
  save(async (path) => word("published", (await (await request("POST", `/api/v1${path}/publish`)).json()).version)));

onAction("example", ({ dataset }) => {
  const box = find(`#${dataset.section}`, HTMLTextAreaElement);
  box.value = `${box.value.trimEnd()}${box.value.trim() && "\n"}${dataset.text}\n`;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

document.querySelector("#editor")?.addEventListener("input", () => {
  unsaved = true;
  find("#result", HTMLElement).textContent = "";
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
