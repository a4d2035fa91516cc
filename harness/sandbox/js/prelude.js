// What every scope starts with. It is kept small: the rest loads on first use.
(/** @param {Host} host */ function (host) {
  "use strict";
  /** @param {object} target @param {Record<string, unknown>} members */
  function define(target, members) {
    for (const name in members) {
      Object.defineProperty(target, name, { value: members[name], writable: true, configurable: true, enumerable: false });
    }
  }
  const resolved = Promise.resolve();
  define(globalThis, {
    performance: { now: host.elapsed, timeOrigin: Date.now() },
    /** @param {() => void} callback */
    queueMicrotask(callback) {
      resolved.then(() => callback());
    },
  });
  define(Array, {
    /** @param {any} items @param {(item: unknown, index: number) => unknown} [map] */
    async fromAsync(items, map) {
      const all = [];
      for await (const item of items[Symbol.asyncIterator] ? items : Array.from(items)) {
        all.push(map ? await map(item, all.length) : item);
      }
      return all;
    },
  });
  for (const prototype of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
    const { sort, toSorted } = prototype;
    define(prototype, {
      /** @this {any[]} @param {Locales} locales @param {Options} options */
      toLocaleString(locales, options) {
        return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
      },
      /** @param {any} compare */
      sort(compare) {
        return sort.call(this, keepingTies(compare));
      },
      /** @param {any} compare */
      toSorted(compare) {
        return toSorted.call(this, keepingTies(compare));
      },
    });
  }
  /** goja takes -0 for "less". Adding 0 makes it 0. @param {any} compare */
  function keepingTies(compare) {
    return typeof compare === "function" ? (/** @type {unknown} */ a, /** @type {unknown} */ b) => +compare(a, b) + 0 : compare;
  }
  define(String.prototype, {
    /** @this {string} @param {string} other @param {Locales} locales @param {Options} options */
    localeCompare(other, locales, options) {
      return host.load("intl").compare(this, other, locales, options);
    },
    /** @this {string} @param {Locales} locales */
    toLocaleUpperCase(locales) {
      return host.load("intl").recase(this, locales, true);
    },
    /** @this {string} @param {Locales} locales */
    toLocaleLowerCase(locales) {
      return host.load("intl").recase(this, locales, false);
    },
  });
  for (const prototype of [Number.prototype, BigInt.prototype]) {
    define(prototype, {
      /** @this {number} @param {Locales} locales @param {Options} options */
      toLocaleString(locales, options) {
        return host.load("intl").number(this.valueOf(), locales, options);
      },
    });
  }
  /** @param {Fields} fields */
  const dateMethod = (fields) =>
    /** @this {Date} @param {Locales} locales @param {Options} options */
    function (locales, options) {
      return isNaN(this.getTime()) ? "Invalid Date" : host.load("intl").date(this, locales, options, fields);
    };
  define(Date.prototype, { toLocaleString: dateMethod("all"), toLocaleDateString: dateMethod("date"), toLocaleTimeString: dateMethod("time") });
  for (const name of /** @type {const} */ (["toString", "toTimeString"])) {
    const native = Date.prototype[name];
    define(Date.prototype, {
      [name]() {
        return native.call(this).replace("(UTC)", "(Coordinated Universal Time)");
      },
    });
  }

  // Date is goja's, except that the host reads text.
  const NativeDate = Date;
  const { construct } = Reflect;
  /** @param {any} value */
  function timeOf(value) {
    if (typeof value === "object" && value !== null && !(value instanceof NativeDate)) {
      const primitive = value.valueOf?.();
      value = typeof primitive === "object" ? String(value) : primitive;
    }
    return typeof value === "string" ? host.date(value) : value;
  }
  const ReadingDate = function Date(/** @type {unknown[]} */ ...parts) {
    if (!new.target) return new NativeDate().toString();
    return construct(NativeDate, parts.length === 1 ? [timeOf(parts[0])] : parts, new.target);
  };
  ReadingDate.prototype = NativeDate.prototype;
  define(ReadingDate, { now: NativeDate.now, UTC: NativeDate.UTC, parse: (/** @type {unknown} */ text) => host.date(`${text}`) });
  define(NativeDate.prototype, { constructor: ReadingDate });
  define(globalThis, { Date: ReadingDate });

  // A tool's long integers are BigInts, so JSON must be able to hold one.
  const { stringify } = JSON;
  define(JSON, {
    /** @param {unknown} value @param {any} replacer @param {any} space */
    stringify(value, replacer, space) {
      try {
        return stringify(value, replacer, space);
      } catch (error) {
        if (!(error instanceof TypeError && error.message.includes("serialize a BigInt"))) throw error;
        return host.load("json").stringify(stringify, value, replacer, space);
      }
    },
  });

  const noLastMatch = {
    configurable: true,
    get() {
      throw new TypeError("RegExp.$1 and its like are not supported. Keep the match: const m = text.match(/(…)/); m[1]");
    },
  };
  for (const name of "$1 $2 $3 $4 $5 $6 $7 $8 $9 $& $_ $+ $` $' lastMatch input lastParen leftContext rightContext".split(" ")) {
    Object.defineProperty(RegExp, name, noLastMatch);
  }
  return {};
});
