// Intl.NumberFormat. Rounding works on decimal digits, as ICU's does, so that
// 1.005 becomes 1.01 and a BigInt keeps every digit.
(function () {
  "use strict";
  /** @typedef {{digits: string, point: number}} Decimal The value is 0.digits × 10^point; zero has no digits. */

  /** @param {string} text An unsigned number. @returns {Decimal} */
  function parse(text) {
    const [mantissa, exponent = "0"] = text.split("e");
    const [whole, fraction = ""] = mantissa.split(".");
    const digits = (whole + fraction).replace(/^0+/, "");
    return { digits, point: digits.length - fraction.length + Number(exponent) };
  }

  /** Rounds half away from zero. @param {Decimal} value @param {number} keep How many digits. @returns {Decimal} */
  function round({ digits, point }, keep) {
    if (keep >= digits.length) return { digits, point };
    if (keep < 0 || digits[keep] < "5") return { digits: digits.slice(0, Math.max(keep, 0)), point };
    const raised = String(BigInt("0" + digits.slice(0, keep)) + 1n);
    return { digits: raised, point: point + raised.length - keep };
  }

  /** @param {Reader} read @param {number[]} usual The fewest and most decimals. @param {boolean} compact */
  function precision(read, usual, compact) {
    const [fewest, most] = [read.integer("minimumFractionDigits", 0, 100), read.integer("maximumFractionDigits", 0, 100)];
    const [fewestDigits, mostDigits] = [read.integer("minimumSignificantDigits", 1, 21), read.integer("maximumSignificantDigits", 1, 21)];
    const significant = fewestDigits !== undefined || mostDigits !== undefined;
    const least = fewest ?? Math.min(usual[0], most ?? Infinity);
    const decimals = most ?? Math.max(usual[1], least);
    if (significant ? (fewestDigits ?? 1) > (mostDigits ?? 21) : least > decimals) throw new RangeError("The minimum of digits is above the maximum");
    return {
      /** @param {Decimal} value */
      round(value) {
        if (significant) return round(value, mostDigits ?? 21);
        return round(value, compact && fewest === undefined && most === undefined ? Math.max(2, value.point) : value.point + decimals);
      },
      /** The fewest decimals to show. @param {number} point */
      padding: (point) => (significant ? (fewestDigits ?? 1) - point : least),
    };
  }

  /** @param {Locale} locale @param {string} style @param {Reader} read */
  function patternOf(locale, style, read) {
    const currency = read.text("currency")?.toUpperCase() ?? "";
    const display = read.choice("currencyDisplay", ["symbol", "code"], "symbol");
    read.choice("currencySign", ["standard"]);
    if (style !== "currency") return { signed: locale.patterns[style].split("|"), usual: [0, style === "percent" ? 0 : 3] };
    if (!/^[A-Z]{3}$/.test(currency)) throw new TypeError('The style "currency" needs a code, such as currency: "USD"');
    const [name, symbol] = (display === "symbol" && locale.symbols[currency]?.split("|")) || ["code", currency];
    const decimals = locale.decimals[currency] ?? 2;
    return { signed: locale.patterns[name].split("¤").join(symbol).split("|"), usual: [decimals, decimals] };
  }

  /** @type {Scripts["number"]["create"]} */
  function create(locale, read) {
    const style = read.choice("style", ["decimal", "percent", "currency"], "decimal");
    const compact = read.choice("notation", locale.tag === "en-US" ? ["standard", "compact"] : ["standard"]) === "compact";
    const long = read.choice("compactDisplay", style === "decimal" ? ["short", "long"] : ["short"]) === "long";
    const suffixes = long ? ["", " thousand", " million", " billion", " trillion"] : ["", "K", "M", "B", "T"];
    const sign = read.choice("signDisplay", ["auto", "always", "exceptZero", "negative", "never"], "auto");
    const grouping = read.choice("useGrouping", [true, false, "auto", "always"], "auto");
    const width = read.integer("minimumIntegerDigits", 1, 21) ?? 1;
    read.choice("roundingMode", ["halfExpand"]);
    const { signed, usual } = patternOf(locale, style, read);
    const digits = precision(read, compact ? [0, style === "decimal" ? 3 : 0] : usual, compact);
    const [separator, decimalPoint] = locale.separators[style];
    const groupFrom = grouping === false ? Infinity : grouping !== "auto" ? 4 : compact ? 5 : locale.grouping[1];

    /** @param {string} whole */
    function group(whole) {
      if (whole.length < groupFrom) return whole;
      for (let at = whole.length - 3; at > 0; at -= locale.grouping[0]) whole = whole.slice(0, at) + separator + whole.slice(at);
      return whole;
    }

    /** @param {string} text A finite, unsigned number. */
    function write(text) {
      const exact = parse(text);
      if (style === "percent") exact.point += 2;
      let scale = compact && exact.digits ? Math.min(Math.max(Math.ceil(exact.point / 3) - 1, 0), 4) : 0;
      let value = digits.round({ digits: exact.digits, point: exact.point - 3 * scale });
      if (compact && value.point > 3 && scale < 4) value = digits.round({ digits: exact.digits, point: exact.point - 3 * ++scale });
      const point = value.digits ? value.point : 1;
      const whole = value.digits.slice(0, Math.max(point, 0)).padEnd(point, "0").padStart(width, "0");
      const fraction = (point < 0 ? "0".repeat(-point) + value.digits : value.digits.slice(point)).replace(/0+$/, "").padEnd(digits.padding(point), "0");
      return { text: group(whole) + (fraction && decimalPoint + fraction) + suffixes[scale], zero: !value.digits };
    }

    return (input) => {
      const exactly = typeof input === "bigint" || (typeof input === "string" && /^-?\d+(\.\d+)?$/.test(input));
      const number = Number(input);
      const negative = number < 0 || Object.is(number, -0);
      const { text, zero } = exactly || isFinite(number) ? write(String(exactly ? input : number).replace(/^-/, "")) : { text: isNaN(number) ? "NaN" : "∞", zero: isNaN(number) };
      const unsigned = sign === "never" || (zero && (sign === "exceptZero" || sign === "negative")) || (!negative && (sign === "auto" || sign === "negative"));
      return signed[unsigned ? 0 : negative ? 1 : 2].replace("#", text);
    };
  }
  return { create };
});
