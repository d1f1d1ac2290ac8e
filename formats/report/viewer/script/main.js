import { readAddress } from "./address.js";
import { loadAsset } from "./assets.js";
import { startControls } from "./controls.js";
import { all, copyText, elementOf, make, scrollListTo } from "./dom.js";
import { startFilters } from "./filters.js";
import { Player } from "./player.js";

// Joins the viewer to the rest of the page. An element that can be played has data-pairing,
// data-at (its clip among the pairing's) and perhaps data-finding, itself or on those around it.

/** @import { Index } from "./data.js" */

/** @param {Element} element */
function placeOf(element) {
  const [pairing, at, finding] = ["pairing", "at", "finding"].map((name) =>
    Number(element.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? NaN),
  );
  return { pairing, at, finding };
}

/**
 * @param {Player} player
 * @param {Element} element
 */
function openElement(player, element) {
  const { pairing, at, finding } = placeOf(element);
  return player.open(
    pairing,
    ({ clips }) => clips[at],
    ({ findings }) => findings.find(({ id }) => id === finding) ?? findings[0],
  );
}

/**
 * Says that what is shown is not what the address asked for, until something else is picked.
 * @param {string} what
 */
function sayLost(what) {
  const textContent = `The link names ${what}, which is not in this report.`;
  Object.assign(elementOf("lost"), { textContent, hidden: false });
}

/**
 * Opens the worst problem, or else a mended clip, or else any.
 * @param {Player} player
 */
function openFirst(player) {
  const first = document.querySelector(".problem [data-at]");
  const mended = player.index.pairings.findIndex((pairing) => pairing.mended);
  return first
    ? openElement(player, first)
    : player.open(
        Math.max(mended, 0),
        ({ clips }) =>
          clips.find(({ before }) => before >= 0) ??
          clips.find(({ name }) => name !== null) ??
          clips[0],
      );
}

/**
 * Resolves to whether the address names a pairing.
 * @param {Player} player
 */
async function openAddress(player) {
  const { pairing, clip, frame, part, piece } = readAddress();
  const number = player.index.pairings.findIndex(({ name }) => name === pairing);
  if (pairing === undefined) {
    return false;
  }
  if (number < 0) {
    await openFirst(player);
    sayLost(`the pairing "${pairing}"`);
    return true;
  }
  const isOpen = await player.open(
    number,
    ({ clips }) =>
      clips.find(({ name }) => name === (clip ?? null)) ??
      clips.find(({ findings }) => findings.length > 0) ??
      clips[0],
    ({ findings }) =>
      findings.find((one) => one.part === part && one.piece === piece) ?? findings[0],
  );
  if (isOpen && clip !== undefined && player.takes[0].clip.name !== clip) {
    sayLost(`the clip "${clip}" of ${pairing}`);
  } else if (isOpen && frame && Number.isFinite(Number(frame))) {
    player.goToFrame(Number(frame));
  }
  return true;
}

/** @param {Event} event */
function markChosen(event) {
  const { pairing, at, finding } = /** @type {CustomEvent} */ (event).detail;
  elementOf("lost").hidden = true;
  all("[aria-current]").forEach((element) => (element.ariaCurrent = null));
  const chip = document.querySelector(
    `.problem [data-pairing="${pairing}"][data-finding="${finding}"]`,
  );
  const cell = document.querySelector(`#grid [data-pairing="${pairing}"] [data-at="${at}"]`);
  for (const element of [chip, chip?.closest(".problem"), cell]) {
    element?.setAttribute("aria-current", "true");
  }
  scrollListTo(chip?.closest("li"));
}

/**
 * @param {Player} player
 * @param {MouseEvent} event
 */
async function openClicked(player, event) {
  const target = /** @type {Element} */ (event.target);
  if (
    target.closest("#viewer, .remedy, summary, a[href^='.']") ||
    (getSelection()?.type === "Range" && !target.closest("a, td"))
  ) {
    return;
  }
  const picked =
    target.closest("[data-at]") ??
    target.closest(".problem")?.querySelector("[data-at]:not([hidden])");
  if (picked) {
    event.preventDefault();
    elementOf("viewer").scrollIntoView({ block: "nearest" });
    elementOf("canvas").focus({ preventScroll: true });
    if (
      (await openElement(player, picked)) &&
      !matchMedia("(prefers-reduced-motion: reduce)").matches
    ) {
      player.play(true);
    }
  }
}

async function startViewer() {
  /** @type {Index} */
  const index = await loadAsset("index");
  const player = new Player(index);
  document.body.classList.add("playing");
  startControls(player);
  document.addEventListener("haft-chosen", markChosen);
  document.addEventListener("click", (event) => openClicked(player, event));
  elementOf("problems").addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target instanceof HTMLLIElement) {
      target.click();
    }
  });
  addEventListener("hashchange", () =>
    openAddress(player).then(
      (named) => named && elementOf("viewer").scrollIntoView({ block: "nearest" }),
    ),
  );
  // An address is written once the reader has done something, so a plain link stays plain.
  for (const type of ["pointerdown", "keydown", "input"]) {
    addEventListener(type, () => (player.hasAddress = true), { capture: true });
  }
  // For tests, which compare the vertices that are drawn with haft's.
  Object.assign(window, { haftPlayer: player });
  if (!(await openAddress(player))) {
    await openFirst(player);
  }
}

export function startPage() {
  startFilters();
  for (const remedy of all(".remedy code")) {
    const button = make(
      "button",
      { className: "copy", onclick: () => copyText(remedy, button) },
      "Copy",
    );
    remedy.after(button);
  }
  startViewer().catch((error) => {
    document.body.classList.remove("playing");
    const textContent = `The 3D view needs WebGL and a recent browser. (${error.message})`;
    Object.assign(elementOf("no-viewer"), { textContent, hidden: false });
  });
}
