// Reads a number as a person has typed it, in either language's way, and never guesses.

import { word } from "./words.js";

/** Each has the whole part and the places. The last two can both fit, as in 1.200. */
const forms = [
  /^(\d{1,3}(?:[ '’]\d{3})+)(?:[.,](\d+))?$/,
  /^(\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$/,
  /^(\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$/,
];

/**
 * Throws a sentence if the text is no number, or could be two.
 * @param {string} typed
 * @returns {string} JSON with all its digits
 */
export function readNumber(typed) {
  const [, sign, text] = /^([-−–+]?) ?(.*)$/s.exec(typed.trim().replace(/\s/g, " ")) ?? [];
  const readings = new Set(forms.flatMap((form) => {
    const [found, whole = "", places = ""] = form.exec(text) ?? [];
    const [digits, fraction] = [whole.replace(/\D/g, "").replace(/^0+/, "") || "0", places.replace(/0+$/, "")];
    return found ? [fraction ? `${digits}.${fraction}` : digits] : [];
  }));
  const minus = sign && sign !== "+" ? "-" : "";
  if (readings.size === 0) throw new Error(word("no-number", typed));
  if (readings.size > 1) {
    const fraction = Number(text.replace(",", ".")); // three places get a fourth, or they could be thousands again
    const written = fraction.toLocaleString(document.documentElement.lang, { minimumFractionDigits: text.endsWith("0") ? 0 : 4 });
    throw new Error(word("ambiguous", typed, minus + text.replace(/\D/g, ""), minus + written));
  }
  return minus + [...readings][0];
}
