// The place above the composer where the page says what went wrong.

import { find, onAction } from "./elements.js";
import { steadily } from "./gestures.js";
import { language } from "./words.js";

const text = find("#problem-text", HTMLElement);
const dock = find(".dock", HTMLElement);

/** @param {string} sentence joins those that are showing */
export function report(sentence) {
  if (text.textContent?.includes(sentence)) return;
  steadily(dock, () => text.append(text.hasChildNodes() ? `\n${sentence}` : sentence));
}

export function dismiss() {
  text.replaceChildren();
}

onAction("dismiss", dismiss);

/**
 * Names a limit as the server does.
 * @param {number} bytes
 */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1)).toLocaleString(language)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
