import { diff, mutate } from "./data.js";
import { h } from "./dom.js";
import { linkTo } from "./route.js";
import { card, caveatsOf, entry, faint, nothingMatches, notice, notRun, pagedList, snippet, table, tag } from "./widgets.js";
import { count, matches, percent, thousands, when } from "./words.js";

function noticesOf(command, result) {
  return [caveatsOf(command), result.not_measured.map((gap) => notice(`Not measured: ${gap.node}: ${gap.why}`))];
}

export function survivors() {
  const byId = new Map(mutate?.mutants.map((mutant) => [mutant.id, mutant]));
  return (mutate?.survivors ?? []).map((id) => byId.get(id));
}

export function reviewEntry(name, detail) {
  return entry(linkTo("review", { q: name }), h("span.name", null, name), detail);
}

function changeDetails(change) {
  const { key, diagnosis } = change;
  return h("details", { open: change.root },
    h("summary.entry", null,
      h("span.name", null, change.root ? change.model : `↳ ${change.model}`), tag(change.root ? change.status : "follows"),
      faint(change.second_run ? `On a second run ${change.second_run}, ${change.effect}` : change.effect)),
    h("div.stack", null,
      diagnosis && diagnosis.kind !== "unknown" && h("p", null, diagnosis.text),
      h("p.faint", null, `Rows: ${thousands(change.rows.before ?? 0)} before, ${thousands(change.rows.after ?? 0)} after.`,
        change.columns.length > 0 && ` Columns: ${change.columns.join(", ")}.`,
        change.exposures.length > 0 && ` Read by ${change.exposures.join(", ")}.`),
      key && h("p", null, `By ${key.columns.join(", ")}: ${thousands(key.changed)} changed, ${thousands(key.added)} added, ${thousands(key.removed)} removed.`),
      key?.examples.length > 0 && h("pre", null, key.examples.join("\n"))));
}

function diffSection(query) {
  if (!diff) return notRun("No edit has been compared", "diff --base main", "to see what an edit does to the data.");
  const changes = diff.changes.filter((change) => matches(query, change));
  const tests = diff.tests.filter((test) => matches(query, test));
  const untested = diff.untested.filter((each) => matches(query, each));
  return [
    h("div", null, h("h1", null, diff.headline), faint(`Against ${diff.base}, ${when(diff.measured_at)}`)),
    noticesOf("diff", diff),
    changes.length > 0 && pagedList(changes, changeDetails),
    tests.length > 0 && card("Tests", table(["Test", "What happened"], tests.map((test) => [test.name, test.text]))),
    untested.length > 0 && card("Untested", table(["Model", "Gap"], untested.map((each) => [each.model, each.text]))),
  ];
}

function survivorDetails(mutant, isOnly) {
  return h("details", { open: isOnly },
    h("summary.entry", null,
      h("span.name", null, `${mutant.file}:${mutant.line}`), tag(mutant.operator),
      mutant.waived && tag("waived"), mutant.in_baseline && tag("in the baseline"), faint(mutant.detail)),
    h("div.stack", null, mutant.exposures.length > 0 && h("p", null, `It reaches ${mutant.exposures.join(", ")}.`), snippet(mutant.patch)));
}

function mutateSection(query) {
  if (!mutate) return notRun("No wrong edit has been tried", "mutate", "to see whether the tests would catch one.");
  const shown = survivors().filter((mutant) => matches(query, mutant));
  const scored = mutate.models.filter((model) => model.score !== null && matches(query, model.model)).sort((a, b) => a.score - b.score);
  const shielded = mutate.shielded_tests.filter((test) => matches(query, test.name));
  const headline = mutate.score === null ? "No edit counted" : `The tests caught ${percent(mutate.score)} of the wrong edits`;
  return [
    h("div", null, h("h1", null, headline), faint(`${count(mutate.survivors.length, "edit")} went unnoticed, ${when(mutate.measured_at)}`)),
    noticesOf("mutate", mutate),
    shown.length > 0 ? pagedList(shown, (mutant) => survivorDetails(mutant, shown.length === 1)) : query && nothingMatches(),
    scored.length > 0 && card("By model", table(["Model", "Caught", "Missed", "Score"],
      scored.map((model) => [model.model, thousands(model.killed), thousands(model.survived), percent(model.score)]))),
    shielded.length > 0 && card("Tests that only an edit can fire", table(["Test", "Edits that it caught"],
      shielded.map((test) => [test.name, test.kills.join(", ") || "none"]))),
    mutate.not_mutated.length > 0 && card("Not mutated", table(["Model", "Why"], mutate.not_mutated.map((note) => [note.node, note.why]))),
  ];
}

export const reviewView = ({ q }) => [diffSection(q), mutateSection(q)];
