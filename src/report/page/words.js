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

/** Whether each word of the query is in one of the texts. */
export function matches(query, ...texts) {
  if (!query) return true;
  const all = texts.flat().join(" ").toLowerCase();
  return query.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}
