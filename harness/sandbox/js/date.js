// Intl.DateTimeFormat, from the patterns in locales.txt.
(/** @param {Host} host */ function (host) {
  "use strict";
  /** @type {Record<string, [string, (date: Date) => number]>} */
  const FIELDS = {
    y: ["year", (date) => date.getUTCFullYear()],
    M: ["month", (date) => date.getUTCMonth() + 1],
    d: ["day", (date) => date.getUTCDate()],
    E: ["weekday", (date) => date.getUTCDay() + 1],
    H: ["hour", (date) => date.getUTCHours()],
    h: ["hour", (date) => date.getUTCHours() % 12 || 12],
    K: ["hour", (date) => date.getUTCHours() % 12],
    m: ["minute", (date) => date.getUTCMinutes()],
    s: ["second", (date) => date.getUTCSeconds()],
    a: ["dayPeriod", (date) => (date.getUTCHours() < 12 ? 1 : 2)],
  };
  const DIGITS = ["numeric", "2-digit"];

  /** Gives the keys of the date's and the time's patterns. @param {Reader} read @param {Fields} fields */
  function keys(read, fields) {
    /** @param {string} name @param {string[]} allowed */
    const letter = (name, allowed) => read.choice(name, allowed, "-")[0];
    let date = letter("weekday", ["short", "long"]) + letter("year", DIGITS) + letter("month", [...DIGITS, "short", "long"]) + letter("day", DIGITS);
    let time = letter("hour", DIGITS) + letter("minute", DIGITS) + letter("second", DIGITS);
    const [hasDate, hasTime] = [date !== "----", time !== "---"];
    const dateStyle = read.choice("dateStyle", fields === "time" ? [] : ["full", "long", "medium", "short"], "");
    const timeStyle = read.choice("timeStyle", fields === "date" ? [] : ["medium", "short"], "");
    if (dateStyle || timeStyle) {
      if (hasDate || hasTime) throw new TypeError("dateStyle and timeStyle cannot be combined with single fields");
      return [dateStyle, timeStyle];
    }
    const bare = !hasDate && !hasTime;
    if (!hasDate) date = fields === "date" || (bare && fields !== "time") ? "-nnn" : "";
    if (!hasTime) time = fields === "time" || (bare && fields === "all") ? "nnn" : "";
    return [date, time];
  }

  /** @type {Scripts["date"]["create"]} */
  function create(locale, read, fields) {
    const offset = host.zone(read.text("timeZone") ?? "UTC");
    const cycle = read.choice("hourCycle", ["h12", "h23"], "");
    const twelve = read.choice("hour12", [true, false], cycle ? cycle === "h12" : undefined);
    const [dateKey, timeKey] = keys(read, fields);
    const date = dateKey && locale.dates[dateKey];
    const time = timeKey && locale.times[timeKey + (twelve === undefined ? "" : twelve ? "12" : "24")];
    if (date === undefined || time === undefined || (date && time && !date.includes("<"))) {
      throw new RangeError("This combination of date and time fields is not supported. Format the date and the time apart, or use toISOString()");
    }
    const pattern = date ? date.replace(/<(.*)>/, (_, glue) => time && glue + time) : time;
    // Text and fields alternate.
    const pieces = pattern.split(/[{}]/);

    return (input) => {
      const at = new Date(input === undefined ? Date.now() : Number(input)).getTime();
      if (isNaN(at)) throw new RangeError("Invalid time value: pass a Date or a number");
      const local = new Date(at + offset(at));
      /** @param {string} piece @param {number} index @returns {Part} */
      function part(piece, index) {
        if (index % 2 === 0) return { type: "literal", value: piece };
        const [type, get] = FIELDS[piece[0]];
        const number = get(local);
        if (piece[1] === ":") return { type, value: locale.names[Number(piece.slice(2))].split("|")[number - 1] };
        return { type, value: piece.length === 2 ? String(number % 100).padStart(2, "0") : String(number) };
      }
      return pieces.map(part).filter(({ value }) => value);
    };
  }
  return { create };
});
