// Asks before a change, and stays open with the reason if the change fails.

import { find } from "./elements.js";
import { onSubmit } from "./gestures.js";
import { reason } from "./server.js";

/** What the open dialog does. */
let confirmed = async () => {};

onSubmit("dialog:not(#viewer) > form", () => confirmed());

/**
 * @param {string} selector a <dialog>
 * @param {string} subject what it is about; its input, if it has one, begins with this
 * @param {(input: string) => Promise<unknown>} change
 */
export function ask(selector, subject, change) {
  const dialog = find(selector, HTMLDialogElement);
  const problem = find(".problem", HTMLElement, dialog);
  const confirm = find("[value=confirm]", HTMLButtonElement, dialog);
  const input = dialog.querySelector("input");
  if (input) input.value = subject;
  dialog.querySelector(".subject")?.replaceChildren(subject);
  problem.textContent = "";
  const cancel = find("[value=cancel]", HTMLButtonElement, dialog);
  cancel.onclick = () => dialog.close();
  dialog.oncancel = (event) => {
    if (cancel.disabled) event.preventDefault(); // the change is on its way, and closing would not stop it
  };
  dialog.querySelector("form")?.toggleAttribute("data-enter", !confirm.matches(".danger"));
  confirmed = async () => {
    cancel.disabled = true;
    try {
      await change(input?.value ?? "");
      dialog.close();
    } catch (error) {
      problem.textContent = reason(error);
    }
    cancel.disabled = false;
  };
  dialog.showModal();
  input?.select();
}
