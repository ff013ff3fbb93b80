import { divergenceMatches, spotMatches } from "./blind_spots.js";
import { check, diff, gaps, hunt, mutate } from "./data.js";
import { h } from "./dom.js";
import { gapMatches } from "./gaps.js";
import { histories, tableMatches } from "./history.js";
import { incidentEntry, incidentMatches } from "./incidents.js";
import { reviewEntry, survivors } from "./review.js";
import { linkTo } from "./route.js";
import { testEntry, testMatches } from "./tests.js";
import { badge, card, entry, nothingMatches } from "./widgets.js";
import { listSome, matches, spaced, thousands } from "./words.js";

const MOST_HITS = 5;

/** What a query finds in every view. */
export function searchView({ q }) {
  const section = (title, view, items, isHit, draw) => {
    const hits = (items ?? []).filter((item) => isHit(item, q));
    return hits.length > 0 && card(title,
      h("ul.entries", null, hits.slice(0, MOST_HITS).map((hit) => h("li", null, draw(hit)))),
      hits.length > MOST_HITS && h("a", { href: linkTo(view, { q }) }, `All ${thousands(hits.length)} →`));
  };
  const holds = (item) => matches(q, item);
  const name = (text) => h("span.name", null, text);
  const sections = [
    section("Incidents", "incidents", check?.incidents, incidentMatches, (hit) => incidentEntry(hit)),
    section("Tests", "tests", hunt?.tests, testMatches, testEntry),
    section("Corruptions", "blind-spots", hunt?.inputs.flatMap((input) => input.spots), spotMatches,
      (spot) => entry(linkTo("blind-spots", { id: spot.id }), [badge(spot.outcome), name(spaced(spot.name))], spot.story)),
    section("Incremental models", "blind-spots", hunt?.divergences, divergenceMatches,
      (each) => entry(linkTo("blind-spots", { id: each.id }), name(each.model), each.story)),
    section("Changed tests", "review", diff?.tests, holds, (test) => reviewEntry(test.name, test.text)),
    section("Untested", "review", diff?.untested, holds, (each) => reviewEntry(each.model, each.text)),
    section("Not mutated", "review", mutate?.not_mutated, holds, (note) => reviewEntry(note.node, note.why)),
    section("Changed data", "review", diff?.changes, holds, (change) => reviewEntry(change.model, change.effect)),
    section("Unnoticed edits", "review", survivors(), holds, (mutant) => reviewEntry(mutant.id, mutant.detail)),
    section("History", "history", histories(), tableMatches,
      (node) => entry(linkTo("history", { id: node.id, q }), name(node.name), node.columns.join(", "))),
    section("Not measured", "not-measured", gaps, gapMatches,
      (gap) => entry(linkTo("not-measured", { q }), name(listSome(gap.names, 3)), gap.why)),
  ].filter(Boolean);
  return sections.length ? h("div.pairs", null, sections) : nothingMatches();
}
