import { chartFigure } from "./chart.js";
import { check, watched } from "./data.js";
import { h } from "./dom.js";
import { graphFigure } from "./graph.js";
import { linkTo, setParams, showing } from "./route.js";
import { badge, card, caveatsOf, entry, facts, filters, foldedNames, goneNotice, hasCaveat, nothingMatches, notRun, pagedList, pagedTable, tag } from "./widgets.js";
import { count, matches, placeOf, when } from "./words.js";

const MOST_CHANGES = 3;

export const isOpen = (incident) => incident.state === "new" || incident.state === "ongoing";

const standingOf = (incident) => (!isOpen(incident) ? incident.state : incident.snoozed ? "snoozed" : incident.severity);

const placesOf = (node, columns) => columns.map((column) => `${node}.${column}`);

export function incidentMatches(incident, query) {
  return !query || matches(query, incident, standingOf(incident), placesOf(incident.root, incident.columns),
    incident.evidence.map((place) => `${place.node}.${place.column ?? ""}`));
}

export function incidentEntry(incident, params = {}, isCurrent = false) {
  return entry(linkTo("incidents", { ...params, id: incident.id }),
    [badge(standingOf(incident)), h("span.name", null, placeOf(incident.root, incident.columns))],
    incident.diagnosis, isCurrent);
}

function endingOf({ state, ended_at, severity, level }) {
  const time = ended_at ? when(ended_at) : "At a time that was not recorded";
  if (state === "accepted") return ["Accepted", `${time}, when it was ${severity}${level && `: ${level}`}`];
  return state === "merged" ? ["Merged", `${time}, into another incident of this table`] : ["Resolved", ended_at && time];
}

function headlineCard(incident) {
  const { segment, snooze } = incident;
  return card(null,
    h("div.row", null, h("h1", null, placeOf(incident.root, incident.columns)),
      badge(standingOf(incident)), isOpen(incident) && tag(incident.state)),
    h("p.lead", null, incident.diagnosis),
    facts([
      ["Cause", `A change in the ${incident.cause}`],
      ["Since", incident.since],
      ["First seen", when(incident.opened_at)],
      ["Segment", segment && `${segment.column}: ${segment.values.join(", ")}`],
      ["Blast radius", incident.evidence.length > 0 && count(incident.blast_radius.length, "model")],
      ["Exposures", incident.exposures.length > 0 && foldedNames(incident.exposures)],
      isOpen(incident) ? ["Snoozed until", incident.snoozed && snooze.until] : endingOf(incident),
      ["Reason", incident.snoozed ? snooze.reason : incident.reason],
    ]),
    incident.query && h("p.faint", null, "To see the rows, run ", h("code", null, incident.query)),
    isOpen(incident)
      ? h("p.faint", null, "If the change is meant, run ", h("code", null, `firedamp accept --incident ${incident.id}`), ".")
      : watched.some((node) => node.id === incident.root_id) &&
        h("a", { href: linkTo("history", { id: incident.root_id, column: incident.columns[0] }) }, "See its history →"));
}

function chartCard({ id, charts }, chosen) {
  if (!charts.length) return null;
  const chart = charts.find((each) => each.title === chosen) ?? charts[0];
  const choice = h("select", {
    "aria-label": "What to chart", "data-key": "chart",
    onchange: ({ target }) => setParams({ id, chart: target.value }),
  }, charts.map((each) => h("option", { value: each.title, selected: each === chart }, each.title)));
  return card(null, h("div.row", null, h("h2", null, "Over time"), choice), chartFigure(chart, chart.days, chart.title));
}

function changesOf({ changes }) {
  const list = (some) => h("ul.changes", null, some.map((change) => h("li", null, change)));
  if (changes.length <= MOST_CHANGES + 1) return list(changes);
  return [list(changes.slice(0, MOST_CHANGES)), h("details", null,
    h("summary.faint", null, `${changes.length - MOST_CHANGES} more`), list(changes.slice(MOST_CHANGES)))];
}

function evidenceCard(incident) {
  return card("Evidence", pagedTable(["Severity", "Where", "What changed", "When"], incident.evidence, (place) => [
    badge(place.severity),
    placeOf(place.node, place.column ? [place.column] : []),
    changesOf(place),
    h("span.faint.days", null, place.days),
  ]));
}

function incidentDetail(incident, params) {
  return h("article.stack", null,
    headlineCard(incident),
    chartCard(incident, params.chart),
    incident.graph && card("Where it went", graphFigure(incident.graph)),
    incident.evidence.length > 0 && evidenceCard(incident),
    incident.blast_radius.length > 0 && card("Blast radius", foldedNames(incident.blast_radius)));
}

function noneOpenCard() {
  const isPartial = hasCaveat("check", "partial");
  return card(isPartial ? "Cannot tell whether anything is wrong" : "No open incident",
    h("p", null, `${count(check.judged, "table")} judged as of ${when(check.checked_at)}. `,
      isPartial && h("a", { href: linkTo("not-measured") }, "See what was not measured.")));
}

export function incidentsView(asked) {
  if (!check) return notRun("The data has not been checked", "check", "after dbt to find drift and its cause.");
  const linked = check.incidents.find((incident) => incident.id === asked.id);
  const isShown = (incident, { q, show }) => incidentMatches(incident, q) && (!show || standingOf(incident) === show);
  const params = showing(asked, linked, isShown);
  const found = check.incidents.filter((incident) => incidentMatches(incident, params.q));
  const shown = found.filter((incident) => isShown(incident, params));
  const current = linked ?? shown[0];
  const draw = (incident) => incidentEntry(incident, { q: params.q, show: params.show }, incident === current);
  return [
    caveatsOf("check"),
    goneNotice(params.id, linked),
    !check.incidents.some(isOpen) && noneOpenCard(),
    check.incidents.length > 1 && filters("show", params.show, found.map(standingOf)),
    current ? h("div.sidebar", null, pagedList(shown, draw, current), incidentDetail(current, params))
      : check.incidents.length > 0 && nothingMatches(),
  ];
}
