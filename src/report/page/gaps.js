import { gaps } from "./data.js";
import { h } from "./dom.js";
import { card, faint, foldedNames, nothingMatches, pagedList, tag } from "./widgets.js";
import { matches } from "./words.js";

export const gapMatches = (gap, query) => matches(query, gap);

function gapEntry(gap, query) {
  const names = gap.names.filter((name) => matches(query, name, gap.why));
  return h("div.entry", null,
    h("div.row", null, tag(gap.command), h("span.name", null, gap.why)),
    h("div.faint", null, foldedNames(names.length ? names : gap.names)));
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
