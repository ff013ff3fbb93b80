import { hunt } from "./data.js";
import { h, isStacked } from "./dom.js";
import { linkTo, rememberParams, showing } from "./route.js";
import { badge, card, caveatsOf, entry, faint, filters, goneNotice, inPages, lookOf, nothingMatches, notRun, snippet, table } from "./widgets.js";
import { count, matches, spaced, thousands } from "./words.js";

const INPUTS_ON_A_PAGE = 12;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The most harmful come first. */
const spotsOf = (input, outcome) => input.spots.filter((spot) => spot.outcome === outcome);

export function spotMatches(spot, query) {
  return !query || matches(query, spot, lookOf(spot.outcome).label, spot.caught_by.map((at) => hunt.tests[at].name),
    spot.closed_by.map((at) => hunt.suggestions[at]));
}

export const remedyEntry = ({ action, why, misses }) =>
  entry(linkTo("blind-spots", { id: misses[0] }), h("span.name", null, action.replaceAll("`", "")), why);

export const divergenceMatches = (divergence, query) => matches(query, divergence);

function suggestionDetail({ claim, text, file, paste, closes }) {
  return [
    h("h3", null, "Suggested test"),
    h("p", null, `${claim}. It closes ${count(closes, "gap")}.`),
    h("p.place", null, paste?.place ?? `For ${file}:`),
    snippet(paste?.text ?? text),
  ];
}

function remedyOf(spot) {
  if (spot.outcome === "test" || spot.outcome === "neither") return null;
  if (!hunt.suggestions) {
    return [spot.action && h("p", null, spot.action.replaceAll("`", "")),
      h("p.faint", null, "Run ", h("code", null, "firedamp suggest"), " and write this report again, for tests that you can paste.")];
  }
  if (!spot.closed_by.length) return h("p.faint", null, "None of the suggested tests closes this gap.");
  return spot.closed_by.map((at) => suggestionDetail(hunt.suggestions[at]));
}

function spotDetail(spot) {
  return card(null,
    h("div.row", null, badge(spot.outcome), h("h2", null, spaced(spot.name))),
    h("p", null, spot.story),
    spot.detail && h("p.faint", null, spot.detail),
    spot.reach && h("p.faint", null, `It reaches ${spot.reach}.`),
    h("ul", null, spot.caught_by.map((at) => hunt.tests[at]).map((test) =>
      h("li", null, "✓ ", h("a", { href: linkTo("tests", { id: test.id }) }, test.name)))),
    remedyOf(spot),
    h("h3", null, "See the rows that it changes"),
    snippet(spot.rerun));
}

function rowGroupOf(input, kinds, cellOf) {
  const rows = new Map(input.columns.map((column) => [column, new Map()]));
  for (const spot of input.spots) rows.get(spot.column).set(spot.name, spot);
  return h("tbody", null,
    h("tr", null, h("th", { scope: "rowgroup", colspan: kinds.length + 2 }, h("span", null,
      h("span.name", null, input.name), faint(` · ${thousands(input.missed)} of ${thousands(input.counted)} missed`)))),
    [...rows].filter(([, spots]) => spots.size).map(([column, spots]) => h("tr", null,
      h("th", { scope: "row", title: column }, h(column === null ? "em.faint.clipped" : "span.clipped", null, column ?? "whole rows")),
      kinds.map((kind) => h("td", null, spots.has(kind) && cellOf(spots.get(kind)))),
      h("td"))));
}

/** The nearest cell in a direction, passing over the empty ones. */
function neighbourOf(cell, [down, right]) {
  const rows = [...cell.closest("table").rows];
  const column = cell.parentElement.cellIndex;
  const distance = (other) => other.parentElement.cellIndex - column;
  for (let at = cell.closest("tr").rowIndex + down; rows[at]; at += down) {
    const cells = [...rows[at].querySelectorAll(".cell")].filter((other) => down || distance(other) * right > 0);
    cells.sort((a, b) => Math.abs(distance(a)) - Math.abs(distance(b)));
    if (cells.length || !down) return cells[0];
  }
}

function gridOf(inputs, first, isLinked) {
  const present = new Set(inputs.flatMap((input) => input.spots.map((spot) => spot.name)));
  const kinds = hunt.kinds.filter((kind) => present.has(kind));
  const aside = h("aside", { "aria-live": "polite" }, spotDetail(first));
  let chosen;
  const choose = (cell) => {
    chosen?.removeAttribute("aria-current");
    chosen?.setAttribute("tabindex", -1);
    chosen = cell;
    cell.setAttribute("aria-current", "true");
    cell.setAttribute("tabindex", 0);
  };
  const cellOf = (spot) => {
    const { tone, sign, label } = lookOf(spot.outcome);
    const text = `${spot.story}: ${label}`;
    const cell = h(`button.cell.${tone}`, { type: "button", tabindex: -1, title: text, "aria-label": text }, sign);
    cell.onclick = (event) => {
      choose(cell);
      aside.replaceChildren(spotDetail(spot));
      rememberParams({ id: spot.id });
      if (isStacked() && event.detail > 0) aside.scrollIntoView({ block: "nearest" });
    };
    if (spot === first) choose(cell);
    return cell;
  };
  const onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const next = neighbourOf(event.target, ARROWS[event.key]);
    next?.focus();
    next?.click();
  };
  const grid = h("table.grid", { onkeydown }, h("thead", null, h("tr", null,
    h("th.faint.small", { scope: "col" }, "Input and column"),
    kinds.map((kind) => h("th", { scope: "col" }, h("span", null, spaced(kind)))), h("th"))));
  const more = inPages(grid, inputs, (input) => rowGroupOf(input, kinds, cellOf), INPUTS_ON_A_PAGE,
    isLinked && inputs.find((input) => input.spots.includes(first)));
  return h("div.spots", null, h("div.card.flush", null, h("div.grid-frame", null, grid, more)), aside);
}

function divergencesCard(query) {
  const shown = hunt.divergences.filter((each) => divergenceMatches(each, query));
  return shown.length > 0 && card("Incremental models that can differ from a full refresh",
    table(["Model", "When", "Then", "Tests"], shown.map((each) => [
      each.model, h("a", { href: linkTo("blind-spots", { id: each.id }) }, each.story), each.text, badge(each.outcome)])));
}

export function blindSpotsView(asked) {
  if (!hunt) return notRun("No data has been corrupted yet", "hunt", "to see which damage nothing would catch.");
  const keeping = (inputs, isKept) => inputs
    .map((input) => ({ ...input, spots: input.spots.filter(isKept) }))
    .filter((input) => input.spots.length);
  const linked = hunt.inputs.flatMap((input) => input.spots).find((spot) => spot.id === asked.id);
  const params = showing(asked, linked, (spot, { q, show }) => spotMatches(spot, q) && (!show || spot.outcome === show));
  const found = keeping(hunt.inputs, (spot) => spotMatches(spot, params.q));
  const shown = keeping(found, (spot) => !params.show || spot.outcome === params.show);
  const first = linked ?? (shown[0] && (spotsOf(shown[0], "missed")[0] ?? shown[0].spots[0]));
  return [
    caveatsOf("hunt"),
    goneNotice(params.id, linked),
    filters("show", params.show, found.flatMap((input) => input.spots.map((spot) => spot.outcome))),
    first ? gridOf(shown, first, Boolean(linked)) : nothingMatches(),
    h("p.faint.small", null, "Each cell is one corruption that was tried. A dot is one that does not apply, or was not tried."),
    divergencesCard(params.q),
  ];
}
