// All that is selected or filtered is in the address, after the #, so any view can be shared.

export function currentRoute() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(view, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value));
  return `#${view}${query.size ? `?${query}` : ""}`;
}

/** A link shows its item, so a search or a filter that would hide it is dropped. */
export function showing(params, linked, isShown) {
  if (!linked || isShown(linked, params)) return params;
  rememberParams({ q: "", show: "" });
  return { ...params, q: "", show: "" };
}

/** Changes the address, for a view that has already redrawn itself. */
export function rememberParams(changes) {
  const { view, params } = currentRoute();
  history.replaceState(null, "", linkTo(view, { ...params, ...changes }));
}

export function setParams(changes) {
  rememberParams(changes);
  dispatchEvent(new Event("redraw"));
}
