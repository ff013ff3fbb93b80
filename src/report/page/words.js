export const thousands = (number) => number.toLocaleString("en");

export const count = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const spaced = (name) => name.replaceAll("_", " ");

export const when = (time) => time.slice(0, 16).replace("T", " ") + (time.endsWith("Z") ? " UTC" : "");

export function listSome(names, most) {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${thousands(rest)} more` : "");
}

export function placeOf(table, columns) {
  if (columns.length === 1) return `${table}.${columns[0]}`;
  return columns.length ? `${table} (${listSome(columns, 3)})` : table;
}

// These hold commands and drawings, whose words a reader would not expect to find.
const UNSEARCHED = new Set(["charts", "graph", "query", "rerun", "block"]);
const searchTexts = new WeakMap();

function textOf(value) {
  if (typeof value === "string") return value.toLowerCase();
  if (value === null || typeof value !== "object") return "";
  if (!searchTexts.has(value)) {
    const parts = Object.entries(value).filter(([key]) => !UNSEARCHED.has(key));
    searchTexts.set(value, parts.map(([, part]) => textOf(part)).join(" "));
  }
  return searchTexts.get(value);
}

/** Whether each word of the query is in some text of the items, however deep. */
export function matches(query, ...items) {
  if (!query) return true;
  const all = items.map(textOf).join(" ");
  return query.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}
