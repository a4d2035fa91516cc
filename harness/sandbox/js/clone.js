// structuredClone.
(function () {
  "use strict";
  /** @param {any} value @param {Map<unknown, any>} seen @returns {any} */
  function clone(value, seen) {
    if (typeof value === "function" || typeof value === "symbol" || value instanceof Promise || value instanceof WeakMap || value instanceof WeakSet) {
      throw Object.assign(new Error("Functions, symbols, promises and weak collections cannot be cloned"), { name: "DataCloneError" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    const whole = cloneLeaf(value, seen);
    /** @type {any} */
    const copy = whole ?? emptyLike(value);
    seen.set(value, copy);
    if (value instanceof Map) {
      for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    } else if (value instanceof Set) {
      for (const item of value) copy.add(clone(item, seen));
    } else if (value instanceof Error) {
      if ("cause" in value) copy.cause = clone(value.cause, seen);
    } else if (!whole) {
      for (const key of Object.keys(value)) {
        const item = clone(value[key], seen);
        if (key === "__proto__") Object.defineProperty(copy, key, { value: item, writable: true, enumerable: true, configurable: true });
        else copy[key] = item;
      }
    }
    return copy;
  }

  /** @param {any} value @param {Map<unknown, any>} seen @returns {object | undefined} */
  function cloneLeaf(value, seen) {
    if (value instanceof Date) return new Date(value.getTime());
    if (value instanceof RegExp) return new RegExp(value.source, value.flags);
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (value instanceof Number || value instanceof String || value instanceof Boolean) return Object(value.valueOf());
    if (!ArrayBuffer.isView(value)) return undefined;
    const view = /** @type {any} */ (value);
    return new view.constructor(clone(view.buffer, seen), view.byteOffset, view.length ?? view.byteLength);
  }

  /** @param {object} value */
  function emptyLike(value) {
    if (Array.isArray(value)) return new Array(value.length);
    if (value instanceof Map) return new Map();
    if (value instanceof Set) return new Set();
    if (!(value instanceof Error)) return {};
    const kind = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].find((kind) => kind.name === value.name) ?? Error;
    return new kind(value.message);
  }

  return { structuredClone: (/** @type {unknown} */ value) => clone(value, new Map()) };
});
