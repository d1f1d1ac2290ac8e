import * as THREE from "three";

// The contact that a recipe allows, as docs/clips.md defines it: grips, touches and limits.

/** @import { Placed } from "./take.js" */
/** @import { Figure } from "./figure.js" */
/** @import { Touch } from "./data.js" */
/** @import { ShellTree } from "./shell_tree.js" */

/** The rules between an item and what it may run into. */
export class Allowance {
  /**
   * @param {Placed} item
   * @param {Figure} body
   * @param {Placed | null} other Null against the body.
   */
  constructor(item, body, other) {
    this.item = item;
    /** The body or the garment that it is against, whose bones have hands and touches. */
    this.skin = other ? (other.attachment.skinned ? other.figure : null) : body;
    this.other = other;
    const scale = new THREE.Vector3().setFromMatrixScale(item.matrix).y;
    const inWorld = (/** @type {number[]} */ point) =>
      new THREE.Vector3().fromArray(point).applyMatrix4(item.matrix);
    this.grips = (this.skin ? item.presence.grips : []).map(({ from, to, radius, hand }) => ({
      axis: new THREE.Line3(inWorld(from), inWorld(to)),
      radius: radius * scale,
      hand,
    }));
  }

  /**
   * How deep a part may be at a face of what it runs into.
   * @param {number} part
   * @param {ShellTree} target
   * @param {number} face
   */
  limit(part, { shell }, face) {
    const { item, skin, other } = this;
    /** @type {Touch[]} */
    let touches = item.presence.touches.filter(
      (touch) =>
        touch.parts[part] &&
        (touch.bone >= 0
          ? skin?.isOfBone(shell.faces, face, touch.bone)
          : touch.item === other?.attachment.item),
    );
    if (other) {
      touches = touches.concat(
        other.presence.touches.filter(
          (touch) => touch.parts[shell.labels[face]] && touch.item === item.attachment.item,
        ),
      );
    }
    if (touches.length > 0) {
      return Math.max(...touches.map((touch) => touch.limit ?? Infinity));
    }
    return this.isHand(shell.faces, face)
      ? item.attachment.handLimit
      : Math.min(item.attachment.limit, other?.attachment.limit ?? Infinity);
  }

  /**
   * @param {Int32Array} faces
   * @param {number} face
   */
  isHand(faces, face) {
    const { hand } = this.item.attachment;
    return this.skin !== null && hand >= 0 && this.skin.isOfBone(faces, face, hand);
  }

  /**
   * What is left of a depth once grips are allowed for. It is negative where they excuse it all.
   * @param {number} depth
   * @param {THREE.Vector3} point
   * @param {ShellTree} target
   * @param {number} face The face of `target` that the point is on, or nearest to.
   */
  counted(depth, point, target, face) {
    const { faces } = target.shell;
    for (const { axis, radius, hand } of this.grips) {
      if (this.skin?.isOfBone(faces, face, hand)) {
        const along = axis.closestPointToPointParameter(point, false);
        const across = axis.at(along, new THREE.Vector3()).distanceTo(point) - radius;
        const beyond = (Math.abs(along - 0.5) - 0.5) * axis.distance();
        depth = Math.min(
          depth,
          across > 0 && beyond > 0 ? Math.hypot(across, beyond) : Math.max(across, beyond),
        );
      }
    }
    return depth;
  }
}
