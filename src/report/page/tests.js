import { hunt } from "./data.js";
import { h } from "./dom.js";
import { linkTo, rememberParams, showing } from "./route.js";
import { badge, caveatsOf, entry, faint, filters, goneNotice, nothingMatches, notRun, pagedList, snippet, tag } from "./widgets.js";
import { count, matches, spaced } from "./words.js";

const DEAD_BECAUSE = { vacuous: "It can never fail: ", shielded: "No bad data can reach it: " };

const located = ({ file, line }) => (line ? `${file}:${line}` : file);

export const testMatches = (test, query) => matches(query, test);

export function testEntry(test) {
  return entry(linkTo("tests", { id: test.id }),
    [h("span.name", null, test.name), test.reason?.kind ? tag(test.reason.kind) : badge(test.status)], test.text);
}

function whyDead({ reason, text, waiver }) {
  return [
    h("p", null, h("strong", null, DEAD_BECAUSE[reason.kind]), text),
    reason.expression && [
      h("span.faint.small", null, `What keeps it green, in ${located(reason)}`), snippet(reason.expression)],
    reason.advice && h("p", null, reason.advice),
    waiver && h("p", null, h("strong", null, "Waived: "), waiver),
  ];
}

function whatFires(test) {
  return [
    h("p", null, test.text),
    test.witness && [
      h("span.faint.small", null, test.witness.second_run ? "To see it fail, build once, run this on a copy of the data, and build again"
        : "To see it fail, run this on a copy of the data, and build with --full-refresh"),
      snippet(test.witness.sql)],
    test.catches > 0 && h("p.faint", null,
      h("a", { href: linkTo("blind-spots", { q: test.name, show: "test" }) }, `It caught ${count(test.catches, "corruption")}`),
      `: ${test.killers.map(spaced).join(", ")}.`),
    test.rerun && snippet(test.rerun),
  ];
}

function testDetails(test, isLinked) {
  const isDead = test.status === "dead";
  const summary = h("summary.entry", { "aria-current": isLinked && "true", onclick: () => rememberParams({ id: test.id }) },
    badge(test.status),
    h("span.name", null, test.name),
    isDead && test.reason.kind && tag(test.reason.kind),
    test.waiver && tag("waived"),
    test.in_baseline && tag("in the baseline"),
    test.status === "alive" && faint(test.killers.map(spaced).slice(0, 3).join(", ")),
    h("span.faint.small", null, located(test)));
  return h("details", { open: isLinked || test.status !== "alive" }, summary,
    h("div.stack", null, isDead ? whyDead(test) : whatFires(test)));
}

export function testsView(asked) {
  if (!hunt) return notRun("The tests have not been tried", "hunt", "to see which of them can fail.");
  if (!hunt.tests.length) return notRun("This project has no data tests", "suggest", "to write the first ones.");
  // dbt ends a generic test's id with a hash, which any edit of its arguments changes.
  const stemOf = (id) => id?.replace(/\.[0-9a-f]{10}$/, "");
  const linked = hunt.tests.find((test) => test.id === asked.id) ?? hunt.tests.find((test) => stemOf(test.id) === stemOf(asked.id));
  const isShown = (test, { q, show }) => testMatches(test, q) && (!show || test.status === show);
  const params = showing(asked, linked, isShown);
  const found = hunt.tests.filter((test) => testMatches(test, params.q));
  const shown = found.filter((test) => isShown(test, params));
  return [
    caveatsOf("hunt"),
    goneNotice(params.id, linked),
    filters("show", params.show, found.map((test) => test.status)),
    shown.length ? pagedList(shown, (test) => testDetails(test, test === linked), linked) : nothingMatches(),
  ];
}
