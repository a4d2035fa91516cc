// The set-up page. Nothing reaches a provider until List models, Test or Save is pressed.

import { saving } from "./edits.js";
import { find, onAction } from "./elements.js";
import { exclusively, leave, onSubmit } from "./gestures.js";
import { base, reason, request } from "./server.js";
import "./sheet.js";
import { word } from "./words.js";

/** @type {WeakMap<HTMLElement, object>} the latest work that each line of results belongs to */
const attempts = new WeakMap();

/**
 * Does some work and shows how it went, unless other work has begun since.
 * @param {HTMLElement} result
 * @param {string} doing
 * @param {(current: () => boolean) => Promise<string>} work
 */
async function attempt(result, doing, work) {
  const mine = {};
  attempts.set(result, mine);
  const current = () => attempts.get(result) === mine;
  const show = (/** @type {string} */ tone, /** @type {string} */ text) => {
    if (!current()) return;
    result.className = `callout ${tone}`;
    result.textContent = text;
    result.scrollIntoView({ block: "nearest" });
  };
  show("", doing);
  await work(current).then((text) => show("good", text), (error) => show("problem", reason(error)));
}

const tour = find("#tour", HTMLButtonElement);
tour.onclick = () => exclusively(tour, () => attempt(find("#tour-result", HTMLElement), "", async () => {
  const { id } = await (await request("POST", "/tour")).json();
  await leave(`${base}/c/${id}`);
  return "";
}));

onAction("test-saved", (button) => {
  const row = /** @type {HTMLElement} */ (button.closest("li"));
  return attempt(find(".callout", HTMLElement, row), word("testing"), async () => {
    await request("POST", `/setup/test?model=${row.dataset.name}`);
    return word("works", row.dataset.model ?? "");
  });
});

const form = find("form.setup", HTMLFormElement);
const [label, url, key, name, contextWindow, vision, prices, concurrency] =
  ["#label", "#url", "#key", "#name", "#window", "#vision", "#prices", "#concurrency"].map((id) => find(id, HTMLInputElement));
const choices = find("#models", HTMLSelectElement);
const result = find("#outcome", HTMLElement);
const isSaved = "saved" in form.dataset;
const preset = () => find("[name=preset]:checked", HTMLInputElement).dataset;

/** The body of PUT /api/v1/models/{name}. Without a key, the server uses the one that it has for the same address. */
function settings() {
  if (url.value.includes("//NAME.")) throw new Error(word("own-url")); // or the key would go to a stranger's resource
  return {
    provider: preset().provider,
    url: url.value,
    key: key.value || undefined,
    name: name.value,
    "context-window": Number(contextWindow.value),
    vision: vision.checked,
    prices: prices.value.trim() || undefined,
    concurrency: Number(concurrency.value),
    tier: find("#tier", HTMLSelectElement).value,
  };
}

/** @param {"models" | "test"} action */
function tryOut(action) {
  return request("POST", `/setup/${action}?model=${isSaved ? label.value : ""}`, settings());
}

/** @type {string[]} */
let listed = [];

/** @param {string} part */
function offer(part) {
  const matching = listed.filter((model) => model.toLowerCase().includes(part.toLowerCase()));
  choices.replaceChildren(...matching.map((model) => new Option(model, model, false, model === name.value)));
  choices.size = Math.max(2, Math.min(7, matching.length));
  choices.hidden = matching.length === 0;
}

// A result speaks for the values that it was got with.
form.oninput = () => {
  attempts.delete(result);
  result.textContent = "";
};
find(".choices", HTMLElement).onchange = () => {
  url.value = preset().url ?? "";
  key.value = name.value = contextWindow.value = ""; // one provider's key must not go to another
  find("#hint", HTMLElement).textContent = preset().hint ?? "";
  find("#key-optional", HTMLElement).hidden = "needsKey" in preset();
  listed = [];
  offer("");
};
name.oninput = () => offer(name.value);
choices.onchange = () => (name.value = choices.value);

find("#list", HTMLButtonElement).onclick = () =>
  attempt(result, word("listing"), async (current) => {
    /** @type {string[]} */
    const models = await (await tryOut("models")).json();
    if (models.length === 0) throw new Error(word("no-models"));
    if (!current()) return "";
    listed = models;
    if (models.length === 1) name.value = models[0];
    offer("");
    return models.length === 1 ? word("one-model") : word("models", models.length);
  });

find("#test", HTMLButtonElement).onclick = () => {
  if (!url.reportValidity() || !name.reportValidity()) return;
  attempt(result, word("testing"), async () => {
    await tryOut("test");
    return word("works", name.value);
  });
};

/** A new model must not replace another, also not one that was added since this page was loaded. */
async function checkNameIsFree() {
  /** @type {{models: {name: string}[]}} */
  const { models } = await (await request("GET", "/api/v1/models")).json();
  if (models.some((model) => model.name === label.value)) throw new Error(word("taken", label.value));
}

onSubmit("form.setup", () => attempt(result, word("saving"), async () => {
  const [path, body] = [`/api/v1/models/${label.value}`, settings()];
  if (!isSaved) await checkNameIsFree();
  await saving(form, () => request("PUT", path, body));
  await leave("first" in form.dataset ? `${base}/` : `${base}/setup`);
  return word("saved");
}));
