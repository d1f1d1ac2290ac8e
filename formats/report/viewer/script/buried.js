import { Allowance } from "./allowance.js";
import { forEachCrossing, markInside, rodCorners } from "./overlap.js";

// Decides what is red. For a take that haft checked, that is only what its findings name, and only
// while they last. For any other it is whatever is past its limit in the pose that is shown.

/** @import { Finding } from "./data.js" */
/** @import { Patch, Sample } from "./overlap.js" */
/** @import { Vector3 } from "three" */
/** @import { Placed, Take } from "./take.js" */

// Outlines are followed to this fraction of the body's size: 7 mm on a person, or 20 mm in motion.
const kCellOfBody = 1 / 250;
const kMovingCellOfBody = 1 / 90;

/** An item against the body, or against another item. */
class Contact {
  /**
   * @param {Take} take
   * @param {Placed} item
   * @param {Placed | null} other
   */
  constructor(take, item, other) {
    this.allowance = new Allowance(item, take.body, other);
    this.rod = 0.6 * take.size * kCellOfBody;
    this.parts = item.figure.model.names;
    const target = other?.figure ?? take.body;
    this.pieces = target.model.names;
    this.shellPairs = item.figure.shells.flatMap((own) =>
      target.shells
        .filter((theirs) => own.bounds().intersectsBox(theirs.bounds()))
        .map((theirs) => [own, theirs]),
    );
  }

  /**
   * Whether a finding is about this part and this piece, or where that is null, about any.
   * @param {Finding} finding
   * @param {number | null} part
   * @param {number | null} piece
   */
  names(finding, part, piece) {
    return (
      (part === null || this.parts[part] === finding.part) &&
      (piece === null || finding.other >= 0 || this.pieces[piece] === finding.piece)
    );
  }

  /**
   * @param {Finding[] | null} findings Null for every part and piece.
   * @param {number} cell
   */
  patches(findings, cell) {
    const { allowance } = this;
    /** @type {(part: number | null, piece: number | null) => boolean} */
    const matters = (part, piece) =>
      !findings || findings.some((one) => this.names(one, part, piece));
    /** @type {Map<string, Patch & { part: number, piece: number }>} */
    const patches = new Map();
    this.shellPairs.forEach(([own, theirs], pair) => {
      if (!theirs.shell.solid) {
        return;
      }
      /** @type {Map<number, { limit: number, patch: Patch | null }>} By the body's face, and the part. */
      const rules = new Map();
      const ruleFor = (/** @type {number} */ part, /** @type {number} */ theirFace) => {
        const piece = theirs.shell.labels[theirFace];
        const limit = allowance.limit(part, theirs, theirFace);
        const key = `${pair} ${part} ${piece} ${limit} ${allowance.isHand(theirs.shell.faces, theirFace)}`;
        if (limit < Infinity && matters(part, piece) && !patches.has(key)) {
          patches.set(key, { part, piece, corners: [], excess: -Infinity });
        }
        return { limit, patch: patches.get(key) ?? null };
      };
      /** @type {(point: Vector3, depth: number, face: number, theirFace: number) => Sample} */
      const weigh = (point, whole, face, theirFace) => {
        const part = own.shell.labels[face];
        const key = theirFace * this.parts.length + part;
        const rule = rules.get(key) ?? ruleFor(part, theirFace);
        rules.set(key, rule);
        const { limit, patch } = rule;
        const depth = patch ? allowance.counted(whole, point, theirs, theirFace) : -whole;
        if (!patch || depth <= 0) {
          // What is excused may end suddenly, so it is still sampled every few cells.
          return { point, distance: whole, depth: Math.max(depth, -2 * cell), patch: null };
        }
        patch.excess = Math.max(patch.excess, depth - limit);
        return { point, distance: whole, depth, patch };
      };
      if (theirs.shell.labels.some((piece) => matters(null, piece))) {
        markInside(own, theirs, (face) => matters(own.shell.labels[face], null), weigh, cell);
      }
      if (own.shell.solid && own.shell.labels.some((part) => matters(part, null))) {
        markInside(
          theirs,
          own,
          (face) => matters(null, theirs.shell.labels[face]),
          (point, depth, theirFace, face) => weigh(point, depth, face, theirFace),
          cell,
        );
      }
    });
    return [...patches.values()].filter(({ corners }) => corners.length > 0);
  }

  /**
   * Rods along the lines where the two cross.
   * @param {Finding[]} findings
   * @param {boolean} everySheet Whether to follow all sheets but cloth too.
   */
  crossings(findings, everySheet) {
    /** @type {number[][]} */
    const rods = [];
    for (const [own, theirs] of this.shellPairs) {
      const isSheet = everySheet && !theirs.shell.solid && !theirs.shell.cloth && !own.shell.cloth;
      if (isSheet || findings.length > 0) {
        forEachCrossing(own, theirs, (from, to, face, theirFace) => {
          const part = own.shell.labels[face];
          const limit = this.allowance.limit(part, theirs, theirFace);
          if (
            (isSheet ||
              findings.some((one) => this.names(one, part, theirs.shell.labels[theirFace]))) &&
            this.allowance.counted(Infinity, from.clone().lerp(to, 0.5), theirs, theirFace) > limit
          ) {
            rods.push(rodCorners(from, to, this.rod));
          }
        });
      }
    }
    return rods;
  }
}

/**
 * The faces of a finding's part, or of its whole item, as far as they are below `height`.
 * @param {Placed} item
 * @param {Finding | null} finding
 * @param {number} height
 */
function partCorners({ figure }, finding, height = Infinity) {
  /** @type {number[]} */
  const corners = [];
  for (const tree of figure.shells) {
    tree.shell.labels.forEach((part, face) => {
      if (finding && figure.model.names[part] !== finding.part) {
        return;
      }
      const { a, b, c } = tree.triangle(face);
      const outline = [
        [a, b],
        [b, c],
        [c, a],
      ].flatMap(([from, to]) => [
        ...(from.y < height ? [from] : []),
        ...(from.y < height !== to.y < height
          ? [from.clone().lerp(to, (height - from.y) / (to.y - from.y))]
          : []),
      ]);
      for (let at = 2; at < outline.length; ++at) {
        corners.push(
          ...[outline[0], outline[at - 1], outline[at]].flatMap((corner) => corner.toArray()),
        );
      }
    });
  }
  return corners;
}

/**
 * @param {Contact} contact
 * @param {Placed} item
 * @param {Finding[]} findings
 * @param {number} cell
 */
function reportedMarks(contact, item, findings, cell) {
  const patches = contact.patches(findings, cell);
  const marks = patches.filter(({ excess }) => excess > 0).map(({ corners }) => corners);
  for (const finding of findings) {
    const rods = finding.kind === "through" ? contact.crossings([finding], false) : [];
    let own = patches.filter(({ part, piece }) => contact.names(finding, part, piece));
    if (own.length === 0 && rods.length === 0) {
      own = contact.patches([finding], cell / 4);
    }
    // The samples may miss the point that is past the limit, but haft found it.
    const [worst] = own.sort((one, other) => other.excess - one.excess);
    marks.push(...rods, worst && !marks.includes(worst.corners) ? worst.corners : []);
    if (!worst && rods.length === 0 && (finding.kind === "through" || finding.draw !== null)) {
      marks.push(partCorners(item, finding)); // It is wholly inside a sheet, or at another draw.
    }
  }
  return marks;
}

/**
 * The skin that findings say shows through, as lists of corners. Whole triangles will do, since the
 * cloth is drawn over what of them it covers.
 * @param {Take} take
 */
export function shownSkinMarks(take) {
  const { positions } = take.body;
  return take
    .activeFindings()
    .filter(({ attachment }) => take.isChecked(take.items[attachment]))
    .map(({ skin }) =>
      [...(skin ?? [])].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]),
    );
}

/**
 * Whether haft looks for one in the other. Two items count once, and a garment is only run into.
 * @param {Placed} item
 * @param {Placed | null} other
 */
function isSearched(item, other) {
  return (
    !item.attachment.skinned && (!other || other.attachment.skinned || other.index > item.index)
  );
}

/**
 * The red triangles of a take in its present pose, as lists of corners.
 * @param {Take} take
 * @param {boolean} isMoving
 * @returns {number[][]}
 */
export function buriedMarks(take, isMoving) {
  const cell = take.size * (isMoving ? kMovingCellOfBody : kCellOfBody);
  const active = take.activeFindings();
  const marks = [];
  for (const item of take.shown) {
    for (const other of [null, ...take.shown]) {
      const isChecked = take.isChecked(item, other);
      const against = (isChecked ? active : take.clip.findings).filter(
        (one) =>
          one.attachment === item.index &&
          one.other === (other?.index ?? -1) &&
          (one.kind === "depth" || one.kind === "through"),
      );
      if (isChecked && against.length > 0) {
        marks.push(...reportedMarks(new Contact(take, item, other), item, against, cell));
      } else if (!isChecked && isSearched(item, other)) {
        const contact = new Contact(take, item, other);
        marks.push(
          ...contact
            .patches(null, cell)
            .flatMap(({ corners, excess }) => (excess > 0 ? [corners] : [])),
          ...contact.crossings(
            against.filter(({ kind }) => kind === "through"),
            !(item.attachment.worn && other?.attachment.skinned),
          ),
        );
      }
    }
    for (const finding of active.filter(({ attachment }) => attachment === item.index)) {
      if (finding.kind === "ground") {
        marks.push(partCorners(item, null, finding.far[1]));
      } else if (finding.kind === "gap" && take.isChecked(item, null)) {
        const [from, to] = take.gapEnds(finding, item);
        marks.push(rodCorners(from, to, take.size * kCellOfBody));
      }
    }
  }
  return marks;
}
