import { spotsOf } from "./blind_spots.js";
import { check, gaps, hunt } from "./data.js";
import { h } from "./dom.js";
import { incidentEntry } from "./incidents.js";
import { linkTo } from "./route.js";
import { testEntry } from "./tests.js";
import { entry, faint, notices } from "./widgets.js";
import { count, listSome, percent, thousands, when } from "./words.js";

const MOST_ENTRIES = 3;
const SIGNS = { bad: "!", warn: "?", good: "✓" };

function answer(question, view, { tone, verdict, entries = [], note, source }) {
  const rest = entries.length - MOST_ENTRIES;
  return h(`section.card.answer.${tone}`, null,
    h("h2", null, question),
    h("p.verdict", null, h("span", { "aria-hidden": true }, SIGNS[tone]), verdict),
    note && h("p.faint", null, note),
    h("ul.entries", null, entries.slice(0, MOST_ENTRIES).map((draw) => h("li", null, draw()))),
    h("div.row", null,
      h("a", { href: linkTo(view) }, rest > 0 ? `See ${thousands(rest)} more →` : "Details →"),
      h("span.faint.small", null, source)));
}

const unknown = (command) => ({
  tone: "warn", verdict: "Not measured", note: ["Run ", h("code", null, `firedamp ${command}`), " to find out."],
});

function whatIsWrong() {
  if (!check) return unknown("check");
  const open = check.incidents.filter((incident) => incident.state !== "resolved");
  const source = `${check.target}, as of ${when(check.checked_at)}`;
  if (open.length) {
    const entries = open.map((incident) => () => incidentEntry(incident));
    return { tone: "bad", verdict: `Yes: ${count(open.length, "open incident")}`, entries, source };
  }
  if (!check.judged) return { tone: "warn", verdict: "Cannot tell yet", note: "Nothing could be compared.", source };
  const note = `${count(check.judged, "table")} judged.`;
  return { tone: "good", verdict: check.complete ? "No open incident" : "No incident in what was measured", note, source };
}

function whichAreDead() {
  if (!hunt) return unknown("hunt");
  const source = `Hunted ${when(hunt.measured_at)}`;
  if (!hunt.complete) return { tone: "warn", verdict: "Cannot tell", note: "The hunt was partial.", source };
  if (!hunt.tests_green) return { tone: "warn", verdict: "No passing test to judge", source };
  const dead = hunt.tests.filter((test) => test.status === "dead");
  const alive = hunt.tests.filter((test) => test.status === "alive");
  const unjudged = hunt.tests.length - dead.length - alive.length;
  return {
    tone: dead.length ? "bad" : alive.length ? "good" : "warn",
    verdict: dead.length ? `${thousands(dead.length)} of ${count(hunt.tests_green, "passing test")} cannot fail`
      : `None: ${thousands(alive.length)} of ${count(hunt.tests.length, "test")} proved able to fail`,
    note: unjudged > 0 && `${count(unjudged, "test")} got no verdict.`,
    entries: dead.map((test) => () => testEntry(test)),
    source,
  };
}

function whatIsUnwatched() {
  if (!hunt) return unknown("hunt");
  const { missed, counted } = hunt;
  if (!counted) return { tone: "warn", verdict: "Cannot tell", note: "No corruption got a verdict." };
  const inputEntry = (input) => () => entry(
    linkTo("blind-spots", { id: spotsOf(input, "missed")[0].id }),
    [h("span.name", null, input.name), faint(`${thousands(input.missed)} of ${thousands(input.counted)} missed`)],
    spotsOf(input, "missed")[0].story);
  return {
    tone: missed ? "bad" : hunt.complete ? "good" : "warn",
    verdict: missed ? `${thousands(missed)} of ${count(counted, "corruption")} went unnoticed`
      : `No new miss in ${count(counted, "corruption")}`,
    entries: hunt.inputs.filter((input) => input.missed).map(inputEntry),
    source: hunt.score !== null && `Score: tests caught ${percent(hunt.score)}`,
  };
}

function whatIsUnknown() {
  const open = gaps.filter((gap) => !gap.by_design);
  const total = open.reduce((sum, gap) => sum + gap.names.length, 0);
  if (!total) {
    const note = `The check judged ${count(check.judged, "table")}. The hunt corrupted ${count(hunt.inputs.length, "raw input")}.`;
    return { tone: "good", verdict: "Everything was measured", note };
  }
  return {
    tone: "warn",
    verdict: `${count(total, "gap")} in this report`,
    entries: open.map((gap) => () =>
      entry(linkTo("not-measured"), h("span.name.clipped", null, listSome(gap.names, 3)), gap.why)),
  };
}

export function overviewView() {
  return [
    notices([...(check?.notices ?? []), ...(hunt?.notices ?? [])]),
    h("div.pairs", null,
      answer("Is anything wrong now?", "incidents", whatIsWrong()),
      answer("Which tests are dead?", "tests", whichAreDead()),
      answer("What is nobody watching?", "blind-spots", whatIsUnwatched()),
      answer("What was not measured?", "not-measured", whatIsUnknown())),
  ];
}
