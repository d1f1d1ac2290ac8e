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
    this.body = body;
    this.other = other;
    const scale = new THREE.Vector3().setFromMatrixScale(item.matrix).y;
    const inWorld = (/** @type {number[]} */ point) =>
      new THREE.Vector3().fromArray(point).applyMatrix4(item.matrix);
    this.grips = (other ? [] : item.presence.grips).map(({ from, to, radius, hand }) => ({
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
    const { item, body, other } = this;
    /** @type {Touch[]} */
    let touches = item.presence.touches.filter(
      (touch) =>
        touch.parts[part] &&
        (other
          ? touch.item === other.attachment.item
          : touch.bone >= 0 && body.isOfBone(shell.faces, face, touch.bone)),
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
    if (other) {
      return Math.min(item.attachment.limit, other.attachment.limit);
    }
    return this.isHand(shell.faces, face) ? item.attachment.handLimit : item.attachment.limit;
  }

  /**
   * @param {Int32Array} faces
   * @param {number} face
   */
  isHand(faces, face) {
    const { hand } = this.item.attachment;
    return !this.other && hand >= 0 && this.body.isOfBone(faces, face, hand);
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
      if (this.body.isOfBone(faces, face, hand)) {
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
