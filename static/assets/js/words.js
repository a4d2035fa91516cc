// The scripts' words. They come from the page, in its language: see ui.Word.

import { find } from "./elements.js";

export const language = document.documentElement.lang;

/**
 * @param {string} name
 * @param {...(string | number)} values stand in for each %s, in order
 */
export function word(name, ...values) {
  const text = find(`[data-word="${name}"]`, HTMLElement).dataset.text ?? "";
  return text.replaceAll("%s", () => values.shift()?.toLocaleString(language) ?? "");
}

/**
 * Names a limit as the server does.
 * @param {number} bytes
 */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1)).toLocaleString(language)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
