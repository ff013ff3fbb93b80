export function readBlock(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** A command that has not been run is null. */
export const { hunt, check, diff, mutate, caveats, gaps, scores, watched } = readBlock("report-data");
