// JSON.stringify for a value that holds a BigInt, which is written as a number with all its digits.
(function () {
  "use strict";
  /** @type {Scripts["json"]["stringify"]} */
  function stringify(native, value, replacer, space) {
    /** @this {unknown} @param {string} key @param {any} item */
    function replace(key, item) {
      if (typeof replacer === "function") item = replacer.call(this, key, item);
      if (typeof item === "bigint") return /** @type {any} */ (JSON).rawJSON(String(item));
      const picks = Array.isArray(replacer) && typeof item === "object" && item !== null && !Array.isArray(item);
      return picks ? Object.fromEntries(replacer.map((name) => [name, item[name]])) : item;
    }
    return native(value, replace, space);
  }
  return { stringify };
});
