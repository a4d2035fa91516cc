// What the browser keeps for the page, apart for each person who uses it. Storage may be full or forbidden, and the open page
// works without it.

import { base, viewer } from "./server.js";

/** @typedef {"localStorage" | "sessionStorage"} Place */

const prefix = `${base} ${encodeURIComponent(viewer)} `;

/**
 * @param {Place} place
 * @param {string} key
 * @param {unknown} value undefined to forget it
 */
export function remember(place, key, value) {
  try {
    window[place].removeItem(prefix + key); // an old value must not outlive a new one that does not fit
    if (value !== undefined) window[place].setItem(prefix + key, JSON.stringify(value));
  } catch {
    // See above.
  }
}

/**
 * @param {Place} place
 * @param {string} key
 * @returns {any}
 */
export function recall(place, key) {
  try {
    return JSON.parse(window[place].getItem(prefix + key) ?? "");
  } catch {
    return undefined;
  }
}

/**
 * Takes over what an earlier release stored without a person's name. Call it only where nobody else can have stored that.
 * @param {string} key in localStorage
 */
export function claim(key) {
  try {
    const value = localStorage.getItem(base + key);
    localStorage.removeItem(base + key);
    if (value) localStorage.setItem(prefix + key, value);
  } catch {
    // See above.
  }
}
