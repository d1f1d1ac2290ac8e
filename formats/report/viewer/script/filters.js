import { all, byId, elementOf } from "./dom.js";

// The filters read the markup alone: each `.case` is one finding, and says what it is in data-*.

const kFilterNames = ["pairing", "clip", "severity", "status"];

/** @param {string} name */
function filterValue(name) {
  return byId(`filter-${name}`, HTMLSelectElement).value;
}

/**
 * @param {HTMLElement} element
 * @param {string[]} names
 */
function passesFilters(element, names = kFilterNames) {
  // A problem has the severity of its worst finding, and keeps the others.
  const { severity } = (element.closest("li") ?? element).dataset;
  /** @type {DOMStringMap} */
  const values = { ...element.dataset, severity };
  return names.every((name) => ["", values[name]].includes(filterValue(name)));
}

/**
 * A problem tells of its worst finding, so with one clip chosen it tells of its worst in that clip.
 * @param {HTMLElement} problem
 */
function describeShown(problem) {
  const [line] = all("p", problem);
  const [shown] = all(".case:not([hidden])", problem);
  line.dataset.whole ??= line.textContent ?? "";
  line.textContent = (filterValue("clip") !== "" && shown?.title) || line.dataset.whole;
}

function applyFilters() {
  const isByFinding = filterValue("severity") !== "" || filterValue("status") !== "";
  all(".case").forEach((one) => (one.hidden = !passesFilters(one)));
  const cells = new Set(
    all("#findings .case:not([hidden])").map(({ dataset }) => `${dataset.pairing} ${dataset.clip}`),
  );
  for (const group of all(".problem, #findings details")) {
    group.hidden = !group.querySelector(".case:not([hidden])");
  }
  for (const part of all("#grid tr[data-pairing]")) {
    part.hidden = !passesFilters(part, ["pairing"]);
  }
  for (const part of all("#grid [data-clip]")) {
    part.hidden = !passesFilters(part, ["clip"]);
    const row = part.parentElement?.dataset.pairing;
    part.classList.toggle(
      "faded",
      isByFinding && row !== undefined && !cells.has(`${row} ${part.dataset.clip}`),
    );
  }
  const problems = all(".problem");
  problems.forEach(describeShown);
  const left = problems.filter(({ hidden }) => !hidden).length;
  elementOf("shown").textContent =
    left === problems.length ? "" : `${left} of ${problems.length} problems`;
}

export function startFilters() {
  elementOf("filters").addEventListener("change", applyFilters);
  elementOf("filters").hidden = false;
}
