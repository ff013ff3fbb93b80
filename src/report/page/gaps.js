import { gaps } from "./data.js";
import { h } from "./dom.js";
import { card, faint, nothingMatches, pagedList, tag } from "./widgets.js";
import { listSome, matches } from "./words.js";

const MOST_NAMES_FOLDED = 12;

export const gapMatches = (gap, query) => matches(query, gap.names, gap.why);

function gapEntry(gap, query) {
  const names = gap.names.filter((name) => matches(query, name, gap.why));
  const all = (names.length ? names : gap.names).join(", ");
  return h("div.entry", null,
    h("div.row", null, tag(gap.command), h("span.name", null, gap.why)),
    names.length <= MOST_NAMES_FOLDED ? faint(all)
      : h("details.faint", null, h("summary", null, listSome(names, MOST_NAMES_FOLDED)), all));
}

export function gapsView({ q }) {
  if (!gaps.length) return card("Everything was measured");
  const shown = gaps.filter((gap) => gapMatches(gap, q));
  const section = (title, text, some) => some.length > 0 &&
    [h("div", null, h("h1", null, title), faint(text)), pagedList(some, (gap) => gapEntry(gap, q))];
  return shown.length ? [
    section("Not measured", "These count neither as fine nor as faulty.", shown.filter((gap) => !gap.by_design)),
    section("Left out on purpose", "A hunt corrupts only what the project reads and does not build.",
      shown.filter((gap) => gap.by_design)),
  ] : nothingMatches();
}
