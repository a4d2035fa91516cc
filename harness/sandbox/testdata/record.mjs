// Writes Node's result below each cell of node.txt. From this folder: TZ=UTC node record.mjs
import { readFileSync, writeFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

/** Spells a value as a cell's output does. @param {any} value @returns {string} */
function show(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string" || value === null) return JSON.stringify(value);
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${Array.from(value, show)}]`;
  if (value.toJSON) return value.toJSON() === null ? "Invalid Date" : show(value.toJSON());
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${show(item)}`)}}`;
}

const lines = [];
for (const line of readFileSync("node.txt", "utf8").split("\n")) {
  if (line.startsWith("  = ")) continue;
  lines.push(line);
  if (!/^[^#\s]/.test(line)) continue;
  const value = await runInNewContext(line, { structuredClone, URL, URLSearchParams, TextEncoder, atob, btoa });
  lines.push(`  = ${typeof value === "string" ? value : show(value)}`);
}
writeFileSync("node.txt", lines.join("\n"));
