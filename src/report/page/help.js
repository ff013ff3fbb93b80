import { h } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { card, table } from "./widgets.js";

const GLOSSARY = [
  ["Corruption", "Damage done on purpose to a private copy of the raw data."],
  ["Miss, or blind spot", "A corruption that changed the data and made no test fail."],
  ["Alive", "The test was seen to fail on some damage."],
  ["Dead", "No raw data can make the test fail. A vacuous one never could; a shielded one stands behind SQL that removes the damage."],
  ["Incident", "All the drift that has one cause, named by the table where it began."],
  ["Blast radius", "The models that are computed from what went wrong."],
];

export function helpView() {
  const notices = [...document.querySelectorAll("template.licence")];
  return [
    card("Words", table(["Word", "Meaning"], GLOSSARY)),
    card("Keys", table(["Key", "Action"], KEYS.map(([keys, action]) => [h("kbd", null, keys), action]))),
    notices.length > 0 && card("Libraries in this file", notices.map((notice) =>
      h("details", null, h("summary", null, notice.title), h("pre", null, notice.content.textContent)))),
  ];
}
