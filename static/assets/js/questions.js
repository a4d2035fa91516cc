// The forms in which a person answers the agent's questions. The server's patches open and close them.

import { putBack } from "./composer.js";
import { onSignal, signal } from "./conversation.js";
import { saving } from "./edits.js";
import { find } from "./elements.js";
import { inLabels, onAnswer } from "./forms.js";
import { countInbox } from "./inbox.js";
import { notify } from "./notice.js";
import { dismiss, report } from "./problem.js";
import { toLatest } from "./scroll.js";
import { reason } from "./server.js";
import { newID, submit } from "./socket.js";
import { word } from "./words.js";

/**
 * @param {HTMLFormElement} form
 * @param {object} reply
 */
async function answer(form, reply) {
  const fields = find("fieldset", HTMLFieldSetElement, form);
  const others = [...document.querySelectorAll("#questions fieldset:enabled")].filter((other) => other !== fields);
  find(":is(input, textarea):not(details *)", HTMLElement, others[0] ?? find("#composer", HTMLElement)).focus();
  fields.disabled = true;
  dismiss();
  toLatest();
  try {
    await saving(form, () => submit({ type: "answer", id: newID(), request: form.dataset.request, ...reply }));
  } catch (error) {
    fields.disabled = false;
    report(word("answer-not-sent", inLabels(form, reason(error))));
  }
}

onAnswer(answer);

// A question can close under someone who is still typing: in another tab, by a colleague, or with its run.
new MutationObserver((changes) => {
  for (const form of changes.flatMap(({ removedNodes }) => [...removedNodes])) {
    if (!(form instanceof HTMLFormElement) || document.getElementById(form.id)) continue;
    const unsent = /** @type {HTMLInputElement | null} */ (form.querySelector(':is(.own input, [name="answer"]):enabled'));
    if (!unsent?.value.trim()) continue;
    putBack(unsent.value);
    notify(word("answer-moved"));
  }
}).observe(find("#questions", HTMLElement), { childList: true });

onSignal("questions", countInbox);

onSignal("deleted", () => {
  find("#questions", HTMLElement).replaceChildren();
  signal("questions", "0");
});
