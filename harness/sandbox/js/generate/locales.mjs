// Reads patterns for numbers and dates out of Node's Intl, that is, out of the
// Unicode CLDR. From the folder above: node generate/locales.mjs > locales.txt
const TAGS = "en-US en-GB en-AU en-CA en-IN de-DE de-AT de-CH fr-FR es-ES es-MX it-IT nl-NL pt-BR pl-PL sv-SE ja-JP zh-CN".split(" ");

/** The patterns for 1, -1 and +1, with # for the number and ¤ for the currency. @param {string} tag @param {Intl.NumberFormatOptions} options */
function numberPattern(tag, options) {
  /** @param {number} value @param {"auto" | "always"} signDisplay */
  const one = (value, signDisplay) =>
    new Intl.NumberFormat(tag, { ...options, signDisplay, maximumFractionDigits: 0, minimumFractionDigits: 0 })
      .formatToParts(value)
      .map(({ type, value }) => (type === "integer" ? "#" : type === "currency" ? "¤" : value))
      .join("");
  return [one(1, "auto"), one(-1, "auto"), one(1, "always")].join("|");
}

/** @param {string} tag */
function numbers(tag) {
  /** @param {number} value @param {Intl.NumberFormatOptions} options @param {string} type */
  const parts = (value, options, type) => new Intl.NumberFormat(tag, options).formatToParts(value).flatMap((part) => (part.type === type ? [part.value] : []));
  /** @type {Pick<Locale, "separators" | "grouping" | "patterns" | "symbols" | "decimals">} */
  const data = { separators: {}, grouping: [parts(1e8, {}, "integer")[1].length, parts(1000, {}, "group").length ? 4 : 5], patterns: {}, symbols: {}, decimals: {} };
  for (const style of /** @type {const} */ (["decimal", "percent", "currency"])) {
    /** @type {Intl.NumberFormatOptions} */
    const options = { style, currency: "USD", currencyDisplay: "code", minimumFractionDigits: 1 };
    data.separators[style] = [parts(1e6, options, "group")[0], parts(1, options, "decimal")[0]];
    data.patterns[style === "currency" ? "code" : style] = numberPattern(tag, options);
  }
  for (const currency of Intl.supportedValuesOf("currency")) {
    /** @type {Intl.NumberFormatOptions} */
    const options = { style: "currency", currency };
    const [symbol, pattern] = [parts(1, options, "currency")[0], numberPattern(tag, options)];
    const name = Object.keys(data.patterns).find((name) => data.patterns[name] === pattern) ?? currency;
    data.patterns[name] = pattern;
    if (symbol !== currency || name !== "code") data.symbols[currency] = `${name}|${symbol}`;
    const decimals = parts(1, options, "fraction")[0]?.length ?? 0;
    if (decimals !== 2) data.decimals[currency] = decimals;
  }
  return data;
}

/** Every choice of options, under a key of each value's first letter. @param {Record<string, string[]>} choices */
function combinations(choices) {
  /** @type {[string, object][]} */
  let all = [["", {}]];
  for (const [name, values] of Object.entries(choices)) {
    all = all.flatMap(([key, options]) => [undefined, ...values].map((value) => /** @type {[string, object]} */ ([key + (value?.[0] ?? "-"), { ...options, [name]: value }])));
  }
  return all.slice(1);
}

/**
 * In a pattern {d} is a number, {dd} has two digits, and {M:3} picks from the
 * fourth list of names. A date ends in <what joins it to a time>, if anything does.
 * @param {string} tag
 */
function dates(tag) {
  /** @type {string[]} */
  const names = [];
  /** @param {object} options */
  function pattern(options) {
    const format = new Intl.DateTimeFormat(tag, { ...options, timeZone: "UTC" });
    /** @param {string} type @param {number} count @param {(i: number) => number} at */
    function list(type, count, at) {
      const joined = Array.from({ length: count }, (_, i) => format.formatToParts(at(i)).find((part) => part.type === type)?.value).join("|");
      return names.includes(joined) ? names.indexOf(joined) : names.push(joined) - 1;
    }
    const hour = { h11: "K", h12: "h", h23: "H", h24: "H" }[/** @type {{hourCycle: "h23"}} */ (format.resolvedOptions()).hourCycle];
    /** @type {Record<string, string>} */
    const letters = { year: "y", month: "M", day: "d", hour, minute: "m", second: "s" };
    /** @param {Part} part */
    function piece({ type, value }) {
      if (type === "literal") return value.replaceAll("\u202f", " ");
      if (type === "weekday") return `{E:${list(type, 7, (i) => Date.UTC(2023, 0, 1 + i))}}`;
      if (type === "dayPeriod") return `{a:${list(type, 2, (i) => Date.UTC(2023, 0, 1, 1 + 12 * i))}}`;
      if (!/^\d+$/.test(value)) return `{M:${list(type, 12, (i) => Date.UTC(2023, i))}}`;
      return `{${letters[type].repeat(value.length === 2 ? 2 : 1)}}`;
    }
    return format.formatToParts(Date.UTC(2001, 1, 3, 4, 5, 6)).map(piece).join("");
  }

  const digits = ["numeric", "2-digit"];
  /** @param {string} name @param {string[]} values @returns {[string, object][]} */
  const styles = (name, values) => values.map((value) => [value, { [name]: value }]);
  /** @type {Pick<Locale, "names" | "dates" | "times">} */
  const data = { names, dates: {}, times: {} };
  for (const [key, options] of [...combinations({ weekday: ["short", "long"], year: digits, month: [...digits, "short", "long"], day: digits }), ...styles("dateStyle", ["full", "long", "medium", "short"])]) {
    const clock = "dateStyle" in options ? { timeStyle: "short" } : { hour: "2-digit", minute: "2-digit" };
    const [date, time, both] = [pattern(options), pattern(clock), pattern({ ...options, ...clock })];
    data.dates[key] = both.startsWith(date) && both.endsWith(time) ? `${date}<${both.slice(date.length, -time.length)}>` : date;
  }
  for (const [key, options] of [...combinations({ hour: digits, minute: digits, second: digits }), ...styles("timeStyle", ["medium", "short"])]) {
    if (key[0] === "-" || (key[1] === "-" && key[2] !== "-")) continue;
    data.times[key] = pattern(options);
    data.times[key + "12"] = pattern({ ...options, hourCycle: "h12" });
    data.times[key + "24"] = pattern({ ...options, hourCycle: "h23" });
  }
  return data;
}

for (const tag of TAGS) console.log(`${tag} ${JSON.stringify({ tag, ...numbers(tag), ...dates(tag) })}`);
