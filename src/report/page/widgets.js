import { caveats } from "./data.js";
import { h } from "./dom.js";
import { setParams } from "./route.js";
import { listSome, spaced, thousands } from "./words.js";

/** Every state has a sign and a word as well as a colour. */
export const LOOKS = {
  critical: { tone: "bad", sign: "‼" },
  high: { tone: "bad", sign: "!" },
  warning: { tone: "warn", sign: "△" },
  resolved: { tone: "good", sign: "✓" },
  accepted: { tone: "info", sign: "≈" },
  merged: { tone: "neutral", sign: "→" },
  snoozed: { tone: "neutral", sign: "z" },
  dead: { tone: "bad", sign: "✕" },
  alive: { tone: "good", sign: "✓" },
  missed: { tone: "bad", sign: "✕", label: "missed" },
  test: { tone: "good", sign: "✓", label: "caught by a test" },
  monitor: { tone: "info", sign: "◆", label: "caught only by check" },
  waived: { tone: "neutral", sign: "–", label: "waived" },
  neither: { tone: "warn", sign: "?", label: "no verdict" },
};

export const lookOf = (state) => ({ tone: "warn", sign: "?", label: spaced(state), ...LOOKS[state] });

export function badge(state) {
  const { tone, sign, label } = lookOf(state);
  return h(`span.badge.${tone}`, null, h("span", { "aria-hidden": true }, `${sign} `), label);
}

export const tag = (text) => h("span.badge.neutral", null, text);

export const faint = (...text) => h("span.faint", null, text);

export const card = (title, ...body) => h("section.card", null, title && h("h2", null, title), body);

export const notice = (...text) => h("p.notice", null, "△ ", text);

/** What the terminal says beside the results of these commands. */
export function caveatsOf(...commands) {
  return commands.flatMap((command) => (caveats[command] ?? []).map(({ text }) =>
    notice(commands.length > 1 && [tag(command), " "], h("span.caveat", null, text))));
}

export const hasCaveat = (command, kind) => (caveats[command] ?? []).some((each) => each.kind === kind);

export const goneNotice = (id, linked) =>
  id && !linked && notice(`The link names ${id}, which a later run no longer has.`);

export const nothingMatches = () => card(null, faint("Nothing matches the search and filters."));

export function notRun(title, command, purpose) {
  return card(title, h("p", null, "Run ", h("code", null, `firedamp ${command}`), ` ${purpose}`));
}

export function entry(href, title, detail, isCurrent = false) {
  const attributes = { href, "data-key": href, "aria-current": isCurrent && "true" };
  return h("a.entry", attributes, h("span.row", null, title),
    detail && h("span.faint.excerpt", { title: detail }, detail));
}

export function facts(pairs) {
  return h("dl.facts", null, pairs.filter(([, value]) => value).map(([term, value]) =>
    h("div", null, h("dt", null, term), h("dd", null, value))));
}

const tableRow = (cells, headings) =>
  h("tr", null, cells.map((cell, at) => h("td", { "data-heading": headings[at] }, cell)));

export function table(headings, rows) {
  return h("div.scroller", null, h("table.table", null,
    h("thead", null, h("tr", null, headings.map((heading) => h("th", null, heading)))),
    h("tbody", null, rows.map((cells) => tableRow(cells, headings)))));
}

/** Long tables are drawn a page at a time. */
export function pagedTable(headings, items, cellsOf) {
  const frame = table(headings, []);
  return [frame, inPages(frame.querySelector("tbody"), items, (item) => tableRow(cellsOf(item), headings), 50)];
}

export function foldedNames(names) {
  const most = 12;
  if (names.length <= most) return h("p", null, names.join(", "));
  return h("details", null, h("summary", null, listSome(names, most)), names.slice(most).join(", "));
}

export function snippet(text) {
  const pre = h("pre", null, text);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(pre);
    try {
      await navigator.clipboard.writeText(text);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  };
  return h("div.snippet", null, pre, h("button.button", { type: "button", onclick: copy }, "Copy"));
}

/** A chip for each state among `states`, which filters by setting one parameter of the address. */
export function filters(param, chosen, states) {
  const totals = new Map();
  for (const state of states) totals.set(state, (totals.get(state) ?? 0) + 1);
  if (chosen && !totals.has(chosen)) totals.set(chosen, 0);
  const chip = (state, text, total) => h("button.chip", {
    type: "button",
    "data-key": `${param}=${state}`,
    "aria-pressed": String(state === (chosen ?? "")),
    onclick: () => setParams({ [param]: state, id: "" }),
  }, `${text} ${thousands(total)}`);
  return h("div.row", { role: "group", "aria-label": "Filter" },
    chip("", "All", states.length),
    [...totals].map(([state, total]) => chip(state, `${lookOf(state).sign} ${lookOf(state).label}`, total)));
}

/**
 * Draws `items` into `parent` a page at a time, and returns the button for the next page. The item
 * `pinned` is always on the first.
 */
export function inPages(parent, items, draw, size, pinned) {
  const waiting = items.indexOf(pinned) < size ? [...items] : [pinned, ...items.filter((item) => item !== pinned)];
  const button = h("button.button.more", { type: "button", onclick: () => turn() });
  const turn = () => {
    parent.append(...waiting.splice(0, size).map(draw));
    button.textContent = `Show more (${thousands(waiting.length)} left)`;
    button.hidden = !waiting.length;
  };
  turn();
  return button;
}

export function pagedList(items, draw, pinned) {
  const list = h("ul.entries");
  return h("div.card.flush", null, list, inPages(list, items, (item) => h("li", null, draw(item)), 100, pinned));
}
