// The place above the composer where the page says what went wrong.

import { find, onAction } from "./elements.js";
import { steadily } from "./gestures.js";

const box = find("#problem", HTMLElement);
const text = find("#problem-text", HTMLElement);
const dock = find(".dock", HTMLElement);

/** @param {string} sentence joins those that are showing */
export function report(sentence) {
  const joined = text.hasChildNodes() ? `\n${sentence}` : sentence;
  if (!text.textContent?.includes(sentence)) steadily(dock, () => text.append(joined));
  lower();
  if (!covered()) return;
  box.popover = "manual"; // the top layer is the only place above a drawer
  box.showPopover();
}

const covered = () => document.querySelector(".pane:popover-open, #viewer:modal");
const lower = () => box.removeAttribute("popover");

for (const type of ["toggle", "close"]) document.addEventListener(type, () => covered() || lower(), { capture: true });

export function dismiss() {
  text.replaceChildren();
  lower();
}

onAction("dismiss", dismiss);
