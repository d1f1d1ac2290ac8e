import { all, byId, elementOf, make, press } from "./dom.js";

// The viewer's buttons and keys.

/** @import { Player } from "./player.js" */

const kTurnStep = Math.PI / 12;

/** @param {number} step */
function changeSpeed(step) {
  const speed = byId("speed", HTMLSelectElement);
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + step, 0), speed.length - 1);
}

/**
 * Picks the problem after or before the current one.
 * @param {number} step
 */
function pickProblem(step) {
  const problems = all(".problem:not([hidden])");
  const next = problems[problems.findIndex(({ ariaCurrent }) => ariaCurrent === "true") + step];
  next?.click();
}

/**
 * Whether a key means something to the element that has the focus.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof HTMLElement) || target.id === "scrubber") {
    return false;
  }
  if (target.matches("input[type=range]")) {
    return key.length > 1;
  }
  return (
    target.matches("input, select") ||
    (key === " " && target.matches("button, summary") && target.matches(":focus-visible"))
  );
}

/** @param {Player} player */
export function startControls(player) {
  const viewer = elementOf("viewer");
  const pairings = byId("pairing", HTMLSelectElement);
  const clips = byId("clip", HTMLSelectElement);
  pairings.append(...player.index.pairings.map(({ name }) => make("option", {}, name)));
  for (const select of [pairings, clips]) {
    select.addEventListener("change", () => {
      const { name } = player.takes[0].pairing.clips[clips.selectedIndex];
      player.open(
        pairings.selectedIndex,
        (pairing) => pairing.clips.find((clip) => clip.name === name) ?? pairing.clips[0],
      );
    });
  }

  /** @type {(id: string, set: (on: boolean) => void) => () => void} */
  const toggle = (id, set) => () => {
    const on = elementOf(id).ariaPressed !== "true";
    press(elementOf(id), on);
    set(on);
    player.redraw();
  };
  /** @type {Record<string, () => void>} */
  const buttons = {
    play: () => player.togglePlay(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    close: () => player.aim(true),
    whole: () => player.aim(false),
    "see-through": toggle("see-through", (on) => (player.stage.seeThrough = on)),
    adjust: toggle("adjust", (on) => (elementOf("panel").hidden = !on)),
    help: toggle("help", (on) => (elementOf("keys").hidden = !on)),
  };
  Object.entries(buttons).forEach(([id, action]) =>
    elementOf(id).addEventListener("click", action),
  );
  for (const button of all("#comparison button")) {
    button.addEventListener("click", () => {
      player.comparison = button.dataset.comparison ?? "";
      player.seek(player.time);
    });
  }

  /** @type {Record<string, (far: boolean) => void>} */
  const keys = {
    " ": buttons.play,
    arrowleft: (far) => player.step(far ? -10 : -1),
    arrowright: (far) => player.step(far ? 10 : 1),
    home: () => player.step(-Infinity),
    end: () => player.step(Infinity),
    "[": () => changeSpeed(1),
    "]": () => changeSpeed(-1),
    a: () => player.orbit.turn(-kTurnStep, 0),
    d: () => player.orbit.turn(kTurnStep, 0),
    w: () => player.orbit.turn(0, -kTurnStep),
    s: () => player.orbit.turn(0, kTurnStep),
    "+": () => player.orbit.zoom(0.8),
    "=": () => player.orbit.zoom(0.8),
    "-": () => player.orbit.zoom(1.25),
    f: () => (player.chosen ? player.choose(player.chosen) : player.aim(true)),
    b: buttons.whole,
    x: buttons["see-through"],
    j: () => pickProblem(1),
    k: () => pickProblem(-1),
    "?": buttons.help,
  };
  document.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    // Further down the page, the same keys scroll.
    const isInSight = viewer.getBoundingClientRect().bottom > innerHeight / 3;
    if (
      action &&
      isInSight &&
      !isTaken(event) &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey
    ) {
      event.preventDefault();
      action(event.shiftKey);
    }
  });
}
