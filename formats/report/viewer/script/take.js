import * as THREE from "three";
import { loadAsset, loadImage } from "./assets.js";
import { Figure } from "./figure.js";
import { poseAt } from "./keys.js";

/** @import { Attachment, Channel, Clip, Finding, Model, Pairing, Presence, Range } from "./data.js" */

/**
 * An attachment in a take.
 * @typedef {object} Placed
 * @property {number} index
 * @property {Attachment} attachment
 * @property {Presence} presence
 * @property {Figure} figure
 * @property {Channel[]} motion
 * @property {THREE.Matrix4} matrix Where it is in the world.
 */

/**
 * @param {Range[]} ranges
 * @param {number} time
 */
export function isDuring(ranges, time, slack = 0) {
  return ranges.some(([from, to]) => from - slack <= time && time <= to + slack);
}

/**
 * A model, with the images of its materials.
 * @param {number} id
 * @param {Map<number, ImageBitmap>} images
 */
async function loadFigure(id, images) {
  /** @type {Model} */
  const model = await loadAsset(id);
  const maps = model.primitives.flatMap(({ material }) => Object.values(material.maps));
  await Promise.all(maps.map(async ({ image }) => images.set(image, await loadImage(image))));
  return new Figure(model);
}

/** The posable models of a pairing. */
export class Cast {
  /**
   * @param {Pairing} pairing
   * @param {Figure[]} figures The body, and then one for each attachment.
   * @param {Map<number, ImageBitmap>} images
   */
  constructor(pairing, [body, ...items], images) {
    this.pairing = pairing;
    this.body = body;
    this.items = items;
    this.images = images;
    body.setPose(poseAt(body.model, [], 0));
    const { x, y, z } = body.bounds().getSize(new THREE.Vector3());
    this.size = Math.max(x, y, z) || 1;
    this.ground = body.bounds().min.y;
  }

  /** @param {Pairing} pairing */
  static async load(pairing) {
    const images = new Map();
    const ids = [pairing.body, ...pairing.attachments.map(({ model }) => model)];
    return new Cast(pairing, await Promise.all(ids.map((id) => loadFigure(id, images))), images);
  }
}

/** A pairing playing one clip. */
export class Take {
  /**
   * @param {Cast} cast
   * @param {Clip} clip
   * @param {Channel[][]} keys The body's, and then each attachment's.
   * @param {boolean} isBefore Whether these are the keys from before mending.
   * @param {number} slack
   */
  constructor(cast, clip, [channels, ...motions], isBefore, slack) {
    this.cast = cast;
    this.pairing = cast.pairing;
    this.body = cast.body;
    this.size = cast.size;
    this.clip = clip;
    this.channels = channels;
    this.isBefore = isBefore;
    this.slack = slack;
    this.time = 0;
    this.pose = poseAt(this.body.model, [], 0);
    /** @type {Placed[]} */
    this.items = this.pairing.attachments.map((attachment, index) => ({
      index,
      attachment,
      presence: clip.presences[index],
      figure: cast.items[index],
      motion: motions[index],
      matrix: new THREE.Matrix4(),
    }));
    /** @type {Placed[]} */
    this.shown = [];
    /** @type {Map<Attachment, THREE.Matrix4>} The placements that sliders have changed. */
    this.adjusted = new Map();
  }

  /**
   * @param {Cast} cast
   * @param {Clip} clip
   * @param {boolean} isBefore
   * @param {number} slack
   */
  static async load(cast, clip, isBefore, slack) {
    const ids = [
      isBefore ? clip.before : clip.keys,
      ...cast.pairing.attachments.map(({ motion }) => motion?.keys),
    ];
    const keys = await Promise.all(ids.map((id) => (id === undefined ? [] : loadAsset(id))));
    return new Take(cast, clip, keys, isBefore, slack);
  }

  /**
   * Whether the clip's findings are of these items as they are shown.
   * @param {(Placed | null)[]} items
   */
  isChecked(...items) {
    return !this.isBefore && !items.some((item) => item && this.adjusted.has(item.attachment));
  }

  /** @param {Finding} finding */
  lastsAt(finding, time = this.time) {
    return isDuring([...finding.ranges, [finding.time, finding.time]], time, this.slack);
  }

  activeFindings() {
    return this.clip.findings.filter((finding) => this.lastsAt(finding));
  }

  /**
   * Each item once, in the shape that the first of `findings` to name it is about.
   * @param {Finding[]} findings
   */
  shapesFor(findings) {
    const isAdjusted = (/** @type {Placed} */ { attachment }) => this.adjusted.has(attachment);
    const there = this.items.filter(
      // A swing was simulated at the recipe's fit, in the mended clip.
      (item) =>
        isDuring(item.presence.during, this.time) &&
        !(item.attachment.shape === "swing" && (isAdjusted(item) || this.isBefore)),
    );
    const named = findings.flatMap(({ attachment, other }) =>
      there.filter(({ index }) => index === attachment || index === other),
    );
    const ranked = [...named, ...there.filter(({ presence }) => presence.usual), ...there];
    return there.filter(
      (item) =>
        item.attachment.worn ||
        item ===
          ranked.find(
            ({ attachment }) => !attachment.worn && attachment.socket === item.attachment.socket,
          ),
    );
  }

  /**
   * @param {number} time
   * @param {Finding | null} chosen
   */
  seek(time, chosen) {
    this.time = time;
    this.pose = poseAt(this.body.model, this.channels, time);
    this.body.setPose(this.pose);
    const active = this.activeFindings();
    const findings = chosen
      ? active.includes(chosen)
        ? [chosen, ...active]
        : [...active, chosen]
      : active;
    this.shown = this.shapesFor(findings);
    for (const item of this.shown) {
      const { attachment, figure, index } = item;
      if (attachment.skinned) {
        figure.setPose(this.pose);
        continue;
      }
      let itemTime = time;
      if (attachment.shape !== "swing") {
        // A swing's keys are in the body's world, and a bow's go by its draw.
        const placement =
          this.adjusted.get(attachment) ?? new THREE.Matrix4().fromArray(attachment.placement);
        item.matrix.multiplyMatrices(this.pose.world[attachment.bone], placement);
        const draw =
          findings.find((one) => one.attachment === index || one.other === index)?.draw ?? 1;
        itemTime = draw * (attachment.motion?.duration ?? 0);
      }
      figure.setPose(poseAt(figure.model, item.motion, itemTime, item.matrix));
    }
  }

  /** The body, and then its garments. */
  clothedBody() {
    const garments = this.shown.filter(({ attachment }) => attachment.skinned);
    return [this.body, ...garments.map(({ figure }) => figure)];
  }

  /**
   * The frame's time at which this take's joints differ most from another's.
   * @param {Take} other
   */
  timeFurthestFrom(other) {
    const { span, rate } = this.clip;
    const [first, last] = [Math.ceil(span[0] * rate), Math.floor(span[1] * rate)];
    let best = { time: span[0], apart: 0 };
    for (let frame = first; frame <= last; frame += Math.ceil((last - first + 1) / 60)) {
      const [own, theirs] = [this, other].map(({ body, channels }) =>
        poseAt(body.model, channels, frame / rate).world.flatMap(({ elements }) => elements),
      );
      const apart = own.reduce((sum, cell, at) => sum + Math.abs(cell - theirs[at]), 0);
      best = apart > best.apart ? { time: frame / rate, apart } : best;
    }
    return best.time;
  }

  /**
   * The ends of a gap in this pose: on the item, and in the hand or on the body.
   * @param {Finding} finding
   * @param {Placed} item
   */
  gapEnds(finding, item) {
    const then = poseAt(this.body.model, this.channels, finding.time);
    const carried = (/** @type {number[]} */ point, /** @type {number} */ node) =>
      new THREE.Vector3()
        .fromArray(point)
        .applyMatrix4(new THREE.Matrix4().getInverse(then.world[node]))
        .applyMatrix4(this.pose.world[node]);
    const from = carried(finding.point, item.attachment.bone);
    if (finding.hand >= 0) {
      return [from, carried(finding.far, finding.hand)];
    }
    const [nearest] = this.clothedBody()
      .flatMap(({ shells }) => shells)
      .map((tree) => ({ tree, ...tree.nearest(from) }))
      .sort((one, other) => one.distance - other.distance);
    return [
      from,
      nearest.tree.triangle(nearest.face).closestPointToPoint(from, new THREE.Vector3()),
    ];
  }
}
