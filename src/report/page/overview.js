import { remedyEntry } from "./blind_spots.js";
import { check, gaps, hunt } from "./data.js";
import { h } from "./dom.js";
import { incidentEntry, isOpen } from "./incidents.js";
import { linkTo } from "./route.js";
import { testEntry } from "./tests.js";
import { caveatsOf, entry, hasCaveat } from "./widgets.js";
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
  const open = check.incidents.filter(isOpen);
  const source = `${check.target}, as of ${when(check.checked_at)}`;
  if (open.length) {
    const entries = open.map((incident) => () => incidentEntry(incident));
    return { tone: open.every((incident) => incident.snoozed) ? "warn" : "bad", verdict: `Yes: ${count(open.length, "open incident")}`, entries, source };
  }
  if (!check.judged) return { tone: "warn", verdict: "Cannot tell yet", note: "Nothing could be compared.", source };
  if (hasCaveat("check", "partial")) return { tone: "warn", verdict: "Cannot tell", note: "The last check did not measure everything.", source };
  const accepted = check.incidents.filter((incident) => incident.state === "accepted");
  return {
    tone: "good",
    verdict: hasCaveat("check", "scope") ? "No incident in what was measured" : "No open incident",
    note: `${count(check.judged, "table")} judged.`,
    entries: accepted.map((incident) => () => incidentEntry(incident)),
    source,
  };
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
  return {
    tone: missed ? "bad" : hunt.complete ? "good" : "warn",
    verdict: missed ? `${thousands(missed)} of ${count(counted, "corruption")} went unnoticed`
      : `No new miss in ${count(counted, "corruption")}`,
    entries: hunt.remedies.map((remedy) => () => remedyEntry(remedy)),
    source: hunt.score !== null
      && `${hunt.complete ? "Score" : "Score of this partial run"}: tests caught ${percent(hunt.score)}`,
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
    caveatsOf("check", "hunt"),
    h("div.pairs", null,
      answer("Is anything wrong now?", "incidents", whatIsWrong()),
      answer("Which tests are dead?", "tests", whichAreDead()),
      answer("What is nobody watching?", "blind-spots", whatIsUnwatched()),
      answer("What was not measured?", "not-measured", whatIsUnknown())),
  ];
}
