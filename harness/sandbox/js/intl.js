// Intl, and what toLocaleString and localeCompare come down to. An option that
// is not implemented throws, because ignoring it would give a wrong figure.
(/** @param {Host} host */ function (host) {
  "use strict";
  /** @type {Record<string, Locale>} */
  const loaded = Object.create(null);
  /** @param {string} tag */
  const localeOf = (tag) => (loaded[tag] ??= JSON.parse(host.locale(tag)));

  /** @param {Locales} locales */
  function tagOf(locales) {
    const tag = (Array.isArray(locales) ? locales[0] : locales) ?? "default";
    return tag === "default" ? "en-US" : String(tag);
  }

  /**
   * Lets build read the options, and refuses those that it did not.
   * @template T @param {Options} options @param {(read: Reader) => T} build
   */
  function withOptions(options, build) {
    const unread = { ...options };
    /** @param {string} name */
    function take(name) {
      const value = unread[name];
      delete unread[name];
      return value;
    }
    take("localeMatcher");
    const built = build({
      text: (name) => take(name)?.toString(),
      choice(name, allowed, fallback) {
        const value = take(name);
        if (value === undefined) return fallback;
        if (!allowed.includes(value)) throw new RangeError(`${name}: ${JSON.stringify(value)} is not supported. Use one of ${JSON.stringify(allowed)}`);
        return value;
      },
      integer(name, least, most) {
        const value = take(name);
        if (value !== undefined && !(value >= least && value <= most)) throw new RangeError(`${name} must be from ${least} to ${most}`);
        return value === undefined ? value : Math.floor(value);
      },
    });
    const refused = Object.keys(unread).find((name) => unread[name] !== undefined);
    if (refused) throw new RangeError(`The option ${refused} is not supported. Leave it out, or build the text yourself`);
    return built;
  }

  /**
   * Keeps what was built, because a sort or a table asks for it on every row.
   * @template T @param {(tag: string, read: Reader) => T} build
   * @returns {(locales: Locales, options: Options) => T}
   */
  function cached(build) {
    /** @type {Record<string, T>} */
    const built = Object.create(null);
    return (locales, options) => {
      const tag = tagOf(locales);
      return (built[options ? tag + JSON.stringify(options) : tag] ??= withOptions(options, (read) => build(tag, read)));
    };
  }

  const numbers = cached((tag, read) => host.load("number").create(localeOf(tag), read));
  /** @param {Fields} fields */
  const datesOf = (fields) => cached((tag, read) => host.load("date").create(localeOf(tag), read, fields));
  const dates = { intl: datesOf("intl"), all: datesOf("all"), date: datesOf("date"), time: datesOf("time") };
  /** @param {Part[]} parts */
  const join = (parts) => parts.map((part) => part.value).join("");

  const collators = cached((tag, read) => {
    read.choice("usage", ["sort"]);
    read.choice("caseFirst", ["false"]);
    read.choice("ignorePunctuation", [false]);
    const sensitivity = read.choice("sensitivity", ["base", "accent", "variant"], "variant");
    const strength = sensitivity === "base" ? "level1" : sensitivity === "accent" ? "level2" : "level3";
    const compare = host.collator(tag, strength, read.choice("numeric", [true, false], false));
    return (/** @type {unknown} */ a, /** @type {unknown} */ b) => compare(String(a), String(b));
  });

  /** Makes a function that stands for what is missing. @param {string} name @param {string} instead */
  const missing = (name, instead) =>
    function () {
      throw new TypeError(`${name} is not supported. ${instead}`);
    };
  const BY_HAND = "Build the text yourself";
  const RESOLVED = ["minimumFractionDigits", "maximumFractionDigits", "minimumIntegerDigits", "useGrouping", "style", "hour12", "hourCycle",
    "year", "month", "day", "sensitivity", "numeric", "calendar", "numberingSystem"];

  /** Knows the options that were given. Reading a default throws, since it would be undefined. @param {Record<string, unknown>} known */
  function resolved(known) {
    for (const name of RESOLVED.filter((name) => !(name in known))) {
      Object.defineProperty(known, name, { get: missing(`resolvedOptions().${name}`, "Format a sample value and look at the text") });
    }
    return known;
  }

  /**
   * Makes a constructor that works with and without `new`.
   * @param {(locales: Locales, options: Options) => object} members @param {object} defaults
   */
  const service = (members, defaults = {}) =>
    /** @param {Locales} locales @param {Options} options @returns {object} */
    function Service(locales, options) {
      const resolvedOptions = () => resolved({ locale: tagOf(locales), ...defaults, ...options });
      return Object.assign(Object.create(Service.prototype), members(locales, options), { resolvedOptions });
    };

  return {
    Intl: {
      RelativeTimeFormat: missing("Intl.RelativeTimeFormat", BY_HAND),
      DurationFormat: missing("Intl.DurationFormat", BY_HAND),
      DisplayNames: missing("Intl.DisplayNames", "Write the names into an object"),
      ListFormat: missing("Intl.ListFormat", 'Use join(", ")'),
      PluralRules: missing("Intl.PluralRules", "Choose the word with a condition, such as n === 1"),
      Segmenter: missing("Intl.Segmenter", "Use a regular expression, such as /\\p{L}+/gu for words"),
      Locale: missing("Intl.Locale", 'Pass the tag as a string, such as "de-DE"'),
      NumberFormat: service((locales, options) => ({
        format: numbers(locales, options),
        formatToParts: missing("formatToParts of a number", "Use format"),
      })),
      Collator: service((locales, options) => ({ compare: collators(locales, options) })),
      DateTimeFormat: service(
        (locales, options) => {
          const formatToParts = dates.intl(locales, options);
          return { formatToParts, format: (/** @type {unknown} */ value) => join(formatToParts(value)) };
        },
        { timeZone: "UTC" },
      ),
    },
    /** @type {Scripts["intl"]["number"]} */
    number: (value, locales, options) => numbers(locales, options)(value),
    /** @type {Scripts["intl"]["date"]} */
    date: (value, locales, options, fields) => join(dates[fields](locales, options)(value)),
    /** @type {Scripts["intl"]["compare"]} */
    compare: (a, b, locales, options) => collators(locales, options)(a, b),
    /** @type {Scripts["intl"]["recase"]} */
    recase: (text, locales, upper) => host.recase(String(text), tagOf(locales), upper),
  };
});
