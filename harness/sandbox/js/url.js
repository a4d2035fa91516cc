// URL and URLSearchParams.
(/** @param {Host} host */ function (host) {
  "use strict";
  /** @param {string} text */
  const encode = (text) =>
    encodeURIComponent(text).replace(/%20|[!'()~]/g, (found) => (found === "%20" ? "+" : "%" + found.charCodeAt(0).toString(16).toUpperCase()));
  /** @param {string} text */
  const decode = (text) =>
    text.replaceAll("+", " ").replace(/(%[0-9a-f]{2})+/gi, (run) => host.decoder("utf-8")(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16)), true));
  /** @param {string} query */
  const parse = (query) =>
    query.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => {
      const [name, ...value] = pair.split("=");
      return [decode(name), decode(value.join("="))];
    });

  /** The URL whose query a URLSearchParams is a view of. @type {WeakMap<URLSearchParams, ParsedURL>} */
  const owners = new WeakMap();

  class URLSearchParams {
    /** @type {string[][]} */
    #own;
    /** @param {any} from */
    constructor(from = "") {
      const isText = typeof from !== "object" || from === null;
      this.#own = isText ? parse(String(from ?? "")) : Array.from(from[Symbol.iterator] ? from : Object.entries(from), (/** @type {any} */ [name, value]) => [String(name), String(value)]);
    }
    #read() {
      const owner = owners.get(this);
      return owner ? parse(owner.Search()) : this.#own;
    }
    /** @param {string[][]} pairs */
    #write(pairs) {
      this.#own = pairs;
      owners.get(this)?.SetSearch(URLSearchParams.#join(pairs));
    }
    /** @param {string[][]} pairs */
    static #join(pairs) {
      return pairs.map((pair) => pair.map(encode).join("=")).join("&");
    }
    /** @param {unknown} name @param {unknown} value */
    append(name, value) {
      this.#write([...this.#read(), [String(name), String(value)]]);
    }
    /** @param {unknown} name @param {unknown} value */
    set(name, value) {
      const pairs = this.#read();
      const first = pairs.findIndex((pair) => pair[0] === String(name));
      const others = pairs.filter((pair) => pair[0] !== String(name));
      others.splice(first < 0 ? others.length : first, 0, [String(name), String(value)]);
      this.#write(others);
    }
    /** @param {unknown} name @param {unknown} [value] */
    delete(name, value) {
      this.#write(this.#read().filter((pair) => pair[0] !== String(name) || (value !== undefined && pair[1] !== String(value))));
    }
    sort() {
      this.#write(this.#read().toSorted(([a], [b]) => Number(a > b) - Number(a < b)));
    }
    /** @param {unknown} name */
    getAll(name) {
      return this.#read().flatMap((pair) => (pair[0] === String(name) ? [pair[1]] : []));
    }
    /** @param {unknown} name */
    get(name) {
      return this.getAll(name)[0] ?? null;
    }
    /** @param {unknown} name @param {unknown} [value] */
    has(name, value) {
      return this.getAll(name).some((found) => value === undefined || found === String(value));
    }
    /** @param {(value: string, name: string, all: URLSearchParams) => void} visit */
    forEach(visit) {
      for (const [name, value] of this) visit(value, name, this);
    }
    *entries() {
      for (const pair of this.#read()) yield [...pair];
    }
    *keys() {
      for (const [name] of this) yield name;
    }
    *values() {
      for (const [, value] of this) yield value;
    }
    [Symbol.iterator]() {
      return this.entries();
    }
    get [Symbol.toStringTag]() {
      return "URLSearchParams";
    }
    get size() {
      return this.#read().length;
    }
    toString() {
      return URLSearchParams.#join(this.#read());
    }
  }

  class URL {
    #parsed;
    searchParams = new URLSearchParams();
    /** @param {unknown} text @param {unknown} [base] */
    constructor(text, base) {
      this.#parsed = base === undefined ? host.url(String(text)) : host.url(String(text), String(base));
      owners.set(this.searchParams, this.#parsed);
    }
    /** @param {unknown} text @param {unknown} [base] */
    static parse(text, base) {
      try {
        return new URL(text, base);
      } catch {
        return null;
      }
    }
    /** @param {unknown} text @param {unknown} [base] */
    static canParse(text, base) {
      return URL.parse(text, base) !== null;
    }
    get href() {
      return this.#parsed.Href(false);
    }
    set href(text) {
      owners.set(this.searchParams, (this.#parsed = host.url(String(text))));
    }
    get origin() {
      return /^(https?|wss?|ftp):$/.test(this.#parsed.Protocol()) ? `${this.#parsed.Protocol()}//${this.#parsed.Host()}` : "null";
    }
    toString() {
      return this.href;
    }
    toJSON() {
      return this.href;
    }
    static {
      for (const part of /** @type {URLPart[]} */ (["Protocol", "Username", "Password", "Host", "Hostname", "Port", "Pathname", "Search", "Hash"])) {
        Object.defineProperty(this.prototype, part.toLowerCase(), {
          /** @this {URL} */
          get() {
            return this.#parsed[part]();
          },
          /** @this {URL} @param {unknown} value */
          set(value) {
            this.#parsed[`Set${part}`](String(value));
          },
        });
      }
    }
  }
  return { URL, URLSearchParams };
});
