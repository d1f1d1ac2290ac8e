import * as THREE from "three";
import { writeAddress } from "./address.js";
import { loadAsset } from "./assets.js";
import { buriedMarks, shownSkinMarks } from "./buried.js";
import { all, byId, elementOf, make, press, scrollListTo } from "./dom.js";
import { Orbit } from "./orbit.js";
import { roundTo } from "./seat.js";
import { Sliders } from "./sliders.js";
import { Stage } from "./stage.js";
import { Cast, Take } from "./take.js";
import { Timeline, timeOfFrame } from "./timeline.js";

/** @import { Clip, Finding, Index, Pairing } from "./data.js" */

// After a pick, the worst frame is held this long before the clip plays once round to it.
const kOpeningSeconds = 1.2;
// Browsers limit how often the address may change, so it waits for the view to settle.
const kAddressDelayMs = 120;

/** What the view shows, and when. It draws only after a change. */
export class Player {
  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    const canvas = byId("canvas", HTMLCanvasElement);
    this.stage = new Stage(canvas);
    this.orbit = new Orbit(canvas, () => this.redraw());
    this.timeline = new Timeline(
      (frame) => this.goToFrame(frame),
      (finding) => this.choose(finding),
    );
    this.sliders = new Sliders(() => this.seek(this.time));
    /** @type {Take[]} The clip as it was checked, and for a mended clip, as it was before. */
    this.takes = [];
    /** @type {Finding | null} */
    this.chosen = null;
    /** @type {number[][][] | null} The red of each take, once found for this pose. */
    this.marks = null;
    this.comparison = "beside";
    this.time = 0;
    /** @type {{ wait: number, left: number, rest: number, last: number } | null} While it plays. */
    this.run = null;
    this.isDue = false;
    this.openings = 0;
    this.addressTimer = 0;
    this.hasAddress = false;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.redraw());
  }

  /**
   * Resolves to whether it was opened, which it is not if another was asked for meanwhile.
   * @param {number} number The pairing's.
   * @param {(pairing: Pairing) => Clip} pickClip
   * @param {(clip: Clip) => Finding | undefined} pickFinding
   */
  async open(number, pickClip, pickFinding = (clip) => clip.findings[0]) {
    const opening = ++this.openings;
    elementOf("viewer").ariaBusy = "true";
    /** @type {Pairing} */
    const pairing = await loadAsset(this.index.pairings[number].asset);
    const clip = pickClip(pairing);
    const takes = await Promise.all(
      (clip.before < 0 ? [false] : [false, true]).map(async (isBefore, at) => {
        const cast =
          this.takes[at]?.pairing === pairing ? this.takes[at].cast : await Cast.load(pairing);
        return Take.load(cast, clip, isBefore, this.index.slack);
      }),
    );
    if (opening !== this.openings) {
      return false;
    }
    this.takes = takes;
    this.stage.setCasts(takes.map(({ cast }) => cast));
    this.timeline.setClip(clip);
    byId("pairing", HTMLSelectElement).selectedIndex = number;
    const option = (/** @type {Clip} */ one) =>
      make(
        "option",
        { selected: one === clip },
        (one.name ?? "(rest pose)") + (one.before < 0 ? "" : " (mended)"),
      );
    elementOf("clip").replaceChildren(...pairing.clips.map(option));
    elementOf("comparison").hidden = takes.length < 2;
    this.choose(pickFinding(clip) ?? null);
    return true;
  }

  /**
   * Goes to a finding's worst moment, with the camera on it.
   * @param {Finding | null} finding
   */
  choose(finding) {
    const [take, before] = this.takes;
    const { pairing, clip, size } = take;
    this.chosen = finding;
    scrollListTo(finding && this.timeline.lanes.get(finding));
    this.sliders.setPairing(
      pairing,
      size,
      finding ? pairing.attachments[finding.attachment] : undefined,
    );
    this.pause();
    const mostMended = before && take.timeFurthestFrom(before);
    this.seek(
      finding?.time ?? clip.undecided[0]?.[0] ?? mostMended ?? clip.used[0]?.[0] ?? clip.span[0],
    );
    this.aim(finding !== null);
    const place = {
      pairing: byId("pairing", HTMLSelectElement).selectedIndex,
      at: pairing.clips.indexOf(clip),
    };
    document.dispatchEvent(
      new CustomEvent("haft-chosen", { detail: { ...place, finding: finding?.id } }),
    );
  }

  /** @param {boolean} isClose On the contact or the grip, and not the whole body. */
  aim(isClose) {
    const [take] = this.takes;
    const { chosen, time } = this;
    const item = () =>
      take.shown.find(({ index }) => index === chosen?.attachment) ??
      take.shown.find(({ attachment }) => !attachment.skinned);
    if (isClose && (chosen || item())) {
      take.seek(chosen?.time ?? time, chosen);
      const matrix = item()?.matrix ?? new THREE.Matrix4();
      const point = chosen
        ? new THREE.Vector3().fromArray(chosen.point)
        : new THREE.Vector3().setFromMatrixPosition(matrix);
      const across = new THREE.Vector3().setFromMatrixColumn(matrix, 0).normalize();
      let height = Math.min(0.55 * take.size + 7 * (chosen?.depth ?? 0), 1.1 * take.size);
      if (chosen?.kind === "gap") {
        // A gap shows only from the side.
        across.fromArray(chosen.far).sub(point).setLength(4);
        height = Math.max(0.35 * take.size, 4 * chosen.depth);
      } else if (chosen?.kind === "ground") {
        height = 1.5 * take.size;
      } else if (chosen?.kind === "shows") {
        height = 0.3 * take.size + 10 * chosen.depth;
      }
      if (chosen?.seenFrom) {
        this.orbit.aim(take, point, null, height);
        this.orbit.lookFrom(new THREE.Vector3().fromArray(chosen.seenFrom));
      } else {
        // The more of the body that fits, the nearer to its middle the camera looks.
        point.lerp(
          take.body.middle(),
          Math.min(Math.max(0.6 * (height / take.size - 0.55), 0), 0.55),
        );
        this.orbit.aim(take, point, across, height);
      }
      take.seek(time, chosen);
    } else {
      const box = take.shown.reduce(
        (whole, { figure }) => whole.union(figure.bounds()),
        take.body.bounds(),
      );
      const { x, y, z } = box.getSize(new THREE.Vector3());
      this.orbit.aim(
        take,
        box.getCenter(new THREE.Vector3()),
        null,
        1.35 * Math.max(take.size, 0.8 * x, y, 0.8 * z),
      );
    }
  }

  /** @param {number} time */
  seek(time) {
    this.time = time;
    const adjusted = this.sliders.placements();
    for (const take of this.takes) {
      take.adjusted = adjusted;
      take.seek(time, this.chosen);
    }
    elementOf("unchecked").hidden = adjusted.size === 0;
    this.marks = null;
    this.redraw();
  }

  /** @param {number} frame A fraction is taken as it is. */
  goToFrame(frame) {
    const [take] = this.takes;
    const { span, rate } = take.clip;
    this.pause();
    const exact = [this.chosen, ...take.clip.findings].find(
      (one) => one && roundTo(one.time * rate, 2) === frame,
    );
    const between = Math.min(Math.max(frame / rate, span[0]), span[1]);
    this.seek(
      exact?.time ?? (Number.isInteger(frame) ? timeOfFrame(take, frame, this.chosen) : between),
    );
  }

  /** @param {number} frames */
  step(frames) {
    const { span, rate } = this.takes[0].clip;
    const [first, last] = span.map((time) => Math.round(time * rate));
    this.goToFrame(Math.min(Math.max(Math.round(this.time * rate) + frames, first), last));
  }

  /** @param {boolean} once Whether to wait, and then to stop on coming round to this frame. */
  play(once) {
    const [from, to] = this.takes[0].clip.span;
    if (to > from) {
      // The view will not settle for a while, and a link may be copied meanwhile.
      if (this.hasAddress) {
        writeAddress(this.address());
      }
      this.run = {
        wait: once ? kOpeningSeconds : 0,
        left: once ? to - from : Infinity,
        rest: this.time,
        last: performance.now(),
      };
      this.redraw();
    }
  }

  pause() {
    this.run = null;
    this.redraw();
  }

  togglePlay() {
    if (this.run) {
      this.step(0);
    } else {
      this.play(false);
    }
  }

  redraw() {
    if (!this.isDue && this.takes.length > 0) {
      this.isDue = true;
      elementOf("viewer").ariaBusy = "true";
      requestAnimationFrame(() => this.tick());
    }
  }

  tick() {
    const { run } = this;
    if (run) {
      const now = performance.now();
      const seconds = Math.min((now - run.last) / 1000, 0.25);
      const [from, to] = this.takes[0].clip.span;
      run.last = now;
      run.wait -= seconds;
      if (run.wait < 0) {
        const played = seconds * Number(byId("speed", HTMLSelectElement).value);
        run.left -= played;
        this.run = run.left > 0 ? run : null;
        this.seek(this.run ? from + ((this.time - from + played) % (to - from)) : run.rest);
      }
    }
    this.draw();
    this.isDue = false;
    clearTimeout(this.addressTimer);
    if (this.run) {
      this.redraw();
    } else {
      elementOf("viewer").ariaBusy = "false";
      this.addressTimer = setTimeout(
        () => this.hasAddress && writeAddress(this.address()),
        kAddressDelayMs,
      );
    }
  }

  address() {
    const [{ pairing, clip }] = this.takes;
    // The first finding needs no naming.
    const named = this.chosen === clip.findings[0] ? null : this.chosen;
    const frame = String(roundTo(this.time * clip.rate, 2));
    return {
      pairing: pairing.name,
      clip: clip.name ?? undefined,
      frame,
      part: named?.part,
      piece: named?.piece,
    };
  }

  draw() {
    const [take, before] = this.takes;
    const isBeside = before !== undefined && this.comparison === "beside";
    this.marks ??= (isBeside ? [before, take] : [take]).map((one) =>
      buriedMarks(one, this.run !== null && this.run.wait < 0),
    );
    const ghost = before && this.comparison === "ghost" ? before : null;
    const panes = this.marks.map((marks, at) => {
      const shown = isBeside && at === 0 ? before : take;
      return { take: shown, marks, skin: shownSkinMarks(shown), ghost };
    });
    const middle = take.body.middle();
    const camera = this.orbit.cameraAt(middle);
    this.stage.draw(panes, camera, middle);
    this.timeline.show(take, this.chosen);
    press(elementOf("play"), this.run !== null);
    elementOf("sides").hidden = !isBeside;
    all("#comparison button").forEach((button) =>
      press(button, button.dataset.comparison === this.comparison),
    );
    this.placeCallout(camera, panes.length);
  }

  /**
   * Rings the point that haft measured, at the moment that it measured it.
   * @param {THREE.Camera} camera
   * @param {number} panes
   */
  placeCallout(camera, panes) {
    const { chosen } = this;
    const [take] = this.takes;
    const callout = elementOf("callout");
    const { x, y, z } = new THREE.Vector3().fromArray(chosen?.point ?? [0, 0, 0]).project(camera);
    callout.hidden =
      !chosen ||
      take.adjusted.size > 0 ||
      Math.abs(this.time - chosen.time) > 1e-4 ||
      Math.max(...[x, y, z].map(Math.abs)) > 1;
    if (chosen) {
      const words = {
        depth: "deep",
        through: "through",
        gap: "away",
        ground: "under the ground",
        shows: "showing",
      };
      callout.style.left = `${(100 * (panes - 1 + (x + 1) / 2)) / panes}%`;
      callout.style.top = `${50 * (1 - y)}%`;
      callout.dataset.text = `${roundTo(1000 * chosen.depth, chosen.depth < 0.01 ? 1 : 0)} mm ${words[chosen.kind]}`;
    }
  }
}
