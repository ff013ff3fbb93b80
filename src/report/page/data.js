export function readBlock(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** `hunt` and `check` are null for a half that has not been run. */
export const { hunt, check, gaps, scores, watched } = readBlock("report-data");
