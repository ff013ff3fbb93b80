import { h } from "./dom.js";
import { KEYS } from "./keyboard.js";
import { card, table } from "./widgets.js";

export function helpView() {
  const notices = [...document.querySelectorAll("template.licence")];
  return [
    card("Keys", table(["Key", "Action"], KEYS.map(([keys, action]) => [h("kbd", null, keys), action]))),
    notices.length > 0 && card("Libraries in this file", notices.map((notice) =>
      h("details", null, h("summary", null, notice.title), h("pre", null, notice.content.textContent)))),
  ];
}
