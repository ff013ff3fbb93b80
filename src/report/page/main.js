import { blindSpotsView } from "./blind_spots.js";
import { releaseCharts } from "./chart.js";
import { check, hunt } from "./data.js";
import { h, isStacked } from "./dom.js";
import { gapsView } from "./gaps.js";
import { helpView } from "./help.js";
import { historyView } from "./history.js";
import { incidentsView } from "./incidents.js";
import { listenForKeys } from "./keyboard.js";
import { overviewView } from "./overview.js";
import { reviewView } from "./review.js";
import { currentRoute, linkTo, setParams } from "./route.js";
import { searchView } from "./search.js";
import { testsView } from "./tests.js";
import { followSystemTheme } from "./theme.js";

const VIEWS = [
  { id: "overview", title: "Overview", draw: (params) => (params.q ? searchView(params) : overviewView()) },
  { id: "incidents", title: "Incidents", draw: incidentsView },
  { id: "tests", title: "Tests", draw: testsView },
  { id: "blind-spots", title: "Blind spots", draw: blindSpotsView },
  { id: "history", title: "History", draw: historyView },
  { id: "not-measured", title: "Not measured", draw: gapsView },
  { id: "review", title: "Edits", draw: reviewView },
  { id: "help", draw: helpView },
];

const main = document.querySelector("main");
const searchBox = document.getElementById("search");
let shownView;
let shownId;

function revealSelection() {
  const selected = main.querySelector("[aria-current]");
  selected?.scrollIntoView({ block: selected.matches("summary") ? "start" : "nearest", inline: "nearest" });
  const detail = main.querySelector("article, aside");
  if (detail && isStacked()) detail.scrollIntoView({ block: "start" });
}

function redraw(event) {
  const { view: id, params } = currentRoute();
  const view = VIEWS.find((each) => each.id === (id || (hunt || check ? "" : "review"))) ?? VIEWS[0];
  const focusKey = document.activeElement.dataset.key;
  releaseCharts();
  main.replaceChildren(h("div.stack", null, view.draw(params)));
  const { q = "" } = currentRoute().params;
  if (searchBox.value.trim() !== q) searchBox.value = q;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === linkTo(view.id) ? "page" : null;
  if (view !== shownView) scrollTo(0, 0);
  if (focusKey) main.querySelector(`[data-key="${CSS.escape(focusKey)}"]`)?.focus({ preventScroll: true });
  if (params.id && (view !== shownView || params.id !== shownId || event?.type === "hashchange")) revealSelection();
  [shownView, shownId] = [view, params.id];
}

document.querySelector("nav").append(
  ...VIEWS.filter((view) => view.title).map((view) => h("a", { href: linkTo(view.id) }, view.title)));
document.querySelector(".tools").hidden = false;
searchBox.oninput = () => setParams({ q: searchBox.value.trim(), id: "", column: "" });
listenForKeys(searchBox);
followSystemTheme();
history.scrollRestoration = "manual";
addEventListener("hashchange", redraw);
addEventListener("redraw", redraw);
redraw();
