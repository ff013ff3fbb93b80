// Plotly reads some markup in its labels, so it is given only numbers, dates and our own words.

import { h } from "./dom.js";
import { library } from "./libraries.js";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

function figureOf(chart, value) {
  const number = chart.is_rate ? 100 * value : value;
  const digits = Math.abs(number) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return number.toLocaleString("en", digits) + (chart.is_rate ? "%" : "");
}

const isOffScale = ({ view: [least, most] }, value) => value !== null && (value < least || value > most);

function clamped({ view: [least, most] }, value) {
  return value === null ? null : Math.min(Math.max(value, least), most);
}

function hoverText(chart, at) {
  if (chart.values[at] === null) return "";
  const range = chart.low?.[at] == null ? "" :
    `, expected ${figureOf(chart, chart.low[at])} to ${figureOf(chart, chart.high[at])}`;
  const earlier = chart.earlier?.[at] == null ? "" : `, was ${figureOf(chart, chart.earlier[at])}`;
  return figureOf(chart, chart.values[at]) + range + earlier;
}

function tracesOf(chart, days) {
  const markers = (places, values, marker) => ({
    x: places.map((at) => days[at]),
    y: places.map((at) => clamped(chart, values[at])),
    mode: "markers", marker, hoverinfo: "skip", cliponaxis: false,
  });
  const all = [...days.keys()];
  const affected = new Set(chart.affected);
  const offScale = all.filter((at) => isOffScale(chart, chart.values[at]));
  const ranged = all.filter((at) => chart.low?.[at] != null);
  const edge = (values) => ({ x: ranged.map((at) => days[at]), y: ranged.map((at) => Math.max(values[at], chart.is_log ? chart.view[0] / 10 : -Infinity)),
    mode: "lines", line: { width: 0 }, hoverinfo: "skip" });
  return [
    edge(chart.low),
    { ...edge(chart.high), fill: "tonexty", fillcolor: colour("range") },
    markers(chart.earlier ? all : [], chart.earlier, { symbol: "circle-open", size: 6, color: colour("faint") }),
    {
      ...markers(all, chart.values, { size: days.length > 45 ? 3 : 5 }),
      mode: "lines+markers",
      line: { color: colour("info"), width: 1.75 },
      text: all.map((at) => hoverText(chart, at)),
      hoverinfo: "x+text",
    },
    markers([...affected].filter((at) => !offScale.includes(at)), chart.values,
      { symbol: "diamond", size: 7, color: colour("bad") }),
    {
      ...markers(offScale, chart.values, {
        size: 11,
        symbol: offScale.map((at) => (chart.values[at] > chart.view[1] ? "triangle-up" : "triangle-down")),
        color: offScale.map((at) => colour(affected.has(at) ? "bad" : "ink")),
      }),
      mode: "markers+text",
      text: offScale.map((at) => figureOf(chart, chart.values[at])),
      textposition: offScale.map((at) => (at > days.length / 2 ? "middle left" : "middle right")),
    },
  ];
}

function layoutOf(chart, days) {
  const [least, most] = chart.is_log ? chart.view.map(Math.log10) : chart.view;
  const margin = 0.08 * (most - least);
  const axis = { gridcolor: colour("sunken"), zerolinecolor: colour("line"), automargin: true, fixedrange: true };
  return {
    margin: { l: 10, r: 12, t: 8, b: 10 },
    font: { color: colour("faint"), family: getComputedStyle(document.body).fontFamily, size: 11 },
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    showlegend: false,
    hovermode: "x unified",
    xaxis: { ...axis, type: /^\d/.test(days[0]) ? "date" : "category", categoryarray: days, nticks: 7, showgrid: false, tickangle: 0 },
    yaxis: {
      ...axis,
      range: [least - margin, most + margin],
      ticklabelstandoff: 6,
      tickformat: chart.is_rate ? ".3~p" : "",
      ...(chart.is_log && { type: "log", minorloglabels: "complete", dtick: most - least > 3 ? 1 : "D2" }),
    },
  };
}

function legendOf(chart) {
  const key = (kind, text, isShown) => isShown && h(`span.key.${kind}`, null, text);
  return h("figcaption.row.small.faint", null,
    key("measured", "measured", true),
    key("expected", "expected range", Boolean(chart.low)),
    key("earlier", "in an earlier run", Boolean(chart.earlier)),
    key("affected", "affected", chart.affected?.length > 0),
    key("off-scale", "off the scale", chart.values.some((value) => isOffScale(chart, value))),
    chart.is_log && h("span", null, "logarithmic scale"));
}

/** `days` holds a date, a time or a run for each of the chart's values. */
export function chartFigure(chart, days, label) {
  const known = chart.values.filter((value) => value !== null);
  const summary = `${label}, from ${days[0]} to ${days.at(-1)}. The last value is ${figureOf(chart, known.at(-1))}.`;
  const plot = h("div.plot", { role: "img", "aria-label": summary });
  library("Plotly").then((Plotly) => plot.isConnected &&
    Plotly.newPlot(plot, tracesOf(chart, days), layoutOf(chart, days), { displayModeBar: false, responsive: true }));
  return h("figure", null, plot, legendOf(chart));
}

export function releaseCharts() {
  for (const plot of document.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(plot);
}
