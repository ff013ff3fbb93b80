import { chartFigure } from "./chart.js";
import { readBlock, scores, watched } from "./data.js";
import { h } from "./dom.js";
import { linkTo, setParams, showing } from "./route.js";
import { card, entry, faint, goneNotice, nothingMatches, notRun, pagedList, table, tag } from "./widgets.js";
import { count, matches, percent, spaced, thousands, when } from "./words.js";

const SCORE = { id: "score", name: "Score of the tests", columns: [] };
const MOST_HUNTS_LISTED = 20;

export function tableMatches(node, query) {
  return matches(query, node, node.columns.map((column) => `${node.name}.${column}`));
}

function scoreDetail() {
  const rows = scores.hunts.slice(-MOST_HUNTS_LISTED).reverse().map((run) => [
    when(run.measured_at), percent(run.score), thousands(run.missed),
    `${thousands(run.dead)} of ${thousands(run.tests)}`, run.catalogue,
  ]);
  return [
    card(null, h("h1", null, SCORE.name),
      faint("The share of corruptions that a test caught, in each complete hunt."),
      scores.chart ? chartFigure(scores.chart, scores.chart.days, "The score")
        : h("p", null, "A chart appears after the next hunt with this catalogue.")),
    card(null, table(["Hunted", "Score", "Missed", "Dead tests", "Catalogue"], rows)),
  ];
}

function metricCards(node, days, column) {
  const charts = column.charts.map((chart) =>
    card(spaced(chart.metric), chartFigure(chart, days, `${spaced(chart.metric)} of ${column.name || node.name}`)));
  const steady = column.steady.map(([metric, text]) => `${spaced(metric)} ${text}`);
  return [
    h(charts.length > 1 ? "div.pairs" : "div.stack", null, charts),
    steady.length > 0 && card(days.length > 1 ? "The same throughout" : "Measured once", h("p", null, steady.join(" · "))),
  ];
}

function tableDetail(node, params) {
  const { days, note, columns } = readBlock(node.block);
  const isSought = (each) => matches(params.q, `${node.name}.${each.name}`);
  const column = (params.column ? columns.find((each) => each.name === params.column) : columns.find(isSought)) ?? columns[0];
  const chip = (each) => h("button.chip", {
    type: "button", "data-key": `column=${each.name}`, "aria-pressed": String(each === column),
    onclick: () => setParams({ id: node.id, column: each.name || "(rows)" }),
  }, each.name || "Row count");
  return [
    card(null,
      h("div.row", null, h("h1", null, column.name ? `${node.name}.${column.name}` : node.name),
        column.type && tag(column.type), column.masked && tag("masked")),
      faint(note),
      h("div.row", { role: "group", "aria-label": "Column" }, columns.map(chip))),
    metricCards(node, days, column),
  ];
}

export const histories = () => (scores.hunts.length ? [SCORE, ...watched] : watched);

export function historyView(asked) {
  const all = histories();
  if (!all.length) return notRun("There is no history yet", "check", "to record the first measurements.");
  const linked = all.find((node) => node.id === asked.id);
  const params = showing(asked, linked, (node, { q }) => tableMatches(node, q));
  const shown = all.filter((node) => tableMatches(node, params.q));
  const current = linked ?? shown.find((node) => node !== SCORE) ?? shown[0];
  if (!current) return nothingMatches();
  const draw = (node) => entry(linkTo("history", { q: params.q, id: node.id }),
    [h("span.name", null, node.name),
      h("span.faint.small", null, node === SCORE ? count(scores.hunts.length, "hunt") : node.kind)],
    null, node === current);
  return [goneNotice(params.id, linked), h("div.sidebar", null, pagedList(shown, draw, current),
    h("article.stack", null, current === SCORE ? scoreDetail() : tableDetail(current, params)))];
}
