/** What Go gives each script: see newHost in globals.go. */
interface Host {
  load<Name extends keyof Scripts>(name: Name): Scripts[Name];
  elapsed(): number;
  encode(text: string): ArrayBuffer;
  encoding(label: string): string;
  decoder(name: string): (piece: Uint8Array, last: boolean) => string;
  toBase64(text: string): string;
  ofBase64(text: string): string;
  locale(tag: string): string;
  collator(tag: string, strength: string, numeric: boolean): (a: string, b: string) => number;
  zone(name: string): (at: number) => number;
  url(text: string, base?: string): ParsedURL;
  date(text: string): number;
  recase(text: string, locale: string, upper: boolean): string;
}

type URLPart = "Protocol" | "Username" | "Password" | "Host" | "Hostname" | "Port" | "Pathname" | "Search" | "Hash";
type ParsedURL = Record<URLPart, () => string> & Record<`Set${URLPart}`, (value: string) => void> & { Href(withoutFragment: boolean): string };

interface Scripts {
  intl: {
    number(value: unknown, locales: Locales, options: Options): string;
    date(value: Date, locales: Locales, options: Options, fields: Fields): string;
    compare(a: string, b: string, locales: Locales, options: Options): number;
    recase(text: string, locales: Locales, upper: boolean): string;
  };
  json: { stringify(native: typeof JSON.stringify, value: unknown, replacer: any, space: any): string };
  number: { create(locale: Locale, options: Reader): (value: any) => string };
  date: { create(locale: Locale, options: Reader, fields: Fields): (value: any) => Part[] };
}

type Locales = string | string[] | undefined;
type Options = Record<string, any> | undefined;
type Part = { type: string; value: string };

/** Which fields a date shows by default: Intl's rule, or that of a toLocale…String. */
type Fields = "intl" | "all" | "date" | "time";

/** Reads options. Any option that is not read is refused afterwards. */
interface Reader {
  choice<T>(name: string, allowed: readonly T[], fallback?: T): T;
  integer(name: string, least: number, most: number): number | undefined;
  text(name: string): string | undefined;
}

/** A line of locales.txt. generate/locales.mjs explains the patterns. */
interface Locale {
  tag: string;
  /** The group and decimal separators, by style. */
  separators: Record<string, string[]>;
  /** The size of the groups after the first, and the fewest digits that are grouped. */
  grouping: number[];
  /** Unsigned, negative and positive patterns: by style, "code" or currency. */
  patterns: Record<string, string>;
  /** Currencies' symbols, after the name of their pattern, and their decimals where not two. */
  symbols: Record<string, string>;
  decimals: Record<string, number>;
  names: string[];
  dates: Record<string, string>;
  times: Record<string, string>;
}

declare const console: { log(text: string): void };
