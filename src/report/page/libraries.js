import { h } from "./dom.js";

const loading = new Map();

async function unpack(name) {
  const packed = atob(document.getElementById(`library-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = packed.charCodeAt(at);
  const source = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  document.head.append(h("script", null, await new Response(source).text()));
  return window[name];
}

/** The libraries are in the page, compressed. Each is unpacked when a view first needs it. */
export function library(name) {
  if (!loading.has(name)) loading.set(name, unpack(name));
  return loading.get(name);
}
