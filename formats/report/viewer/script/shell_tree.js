import * as THREE from "three";

/** @import { Shell } from "./data.js" */
/** @typedef {{ box: THREE.Box3, face: number, children: TreeNode[] }} TreeNode A leaf has one face. */

/**
 * The squared distance. Box3's own takes most of a frame's time.
 * @param {THREE.Box3} box
 * @param {THREE.Vector3} point
 */
function squaredToBox({ min, max }, { x, y, z }) {
  const dx = x < min.x ? min.x - x : x > max.x ? x - max.x : 0;
  const dy = y < min.y ? min.y - y : y > max.y ? y - max.y : 0;
  const dz = z < min.z ? min.z - z : z > max.z ? z - max.z : 0;
  return dx * dx + dy * dy + dz * dz;
}

/** A tree of boxes over a shell's faces. It is built when first used, and refitted for each pose. */
export class ShellTree {
  /**
   * @param {Shell} shell
   * @param {Float32Array} positions Those of the whole figure, which change in place.
   */
  constructor(shell, positions) {
    this.shell = shell;
    this.positions = positions;
    /** @type {TreeNode | null} */
    this.top = null;
    this.box = new THREE.Box3();
    this.hasBox = false;
    this.isFitted = false;
    this.best = { face: 0, squared: 0 };
    this.scratch = new THREE.Triangle();
    this.point = new THREE.Vector3();
  }

  moved() {
    this.hasBox = this.isFitted = false;
  }

  /** @param {number} face */
  triangle(face, into = this.scratch) {
    const { faces } = this.shell;
    into.a.fromArray(this.positions, 3 * faces[3 * face]);
    into.b.fromArray(this.positions, 3 * faces[3 * face + 1]);
    into.c.fromArray(this.positions, 3 * faces[3 * face + 2]);
    return into;
  }

  bounds() {
    if (!this.hasBox) {
      this.box.makeEmpty();
      for (const vertex of this.shell.faces) {
        this.box.expandByPoint(this.point.fromArray(this.positions, 3 * vertex));
      }
      this.hasBox = true;
    }
    return this.box;
  }

  /**
   * @param {{ face: number, middle: THREE.Vector3 }[]} entries
   * @returns {TreeNode}
   */
  build(entries) {
    const box = new THREE.Box3();
    if (entries.length === 1) {
      return { box, face: entries[0].face, children: [] };
    }
    entries.forEach(({ middle }) => box.expandByPoint(middle));
    const { x, y, z } = box.getSize(this.point);
    const axis = x >= y && x >= z ? "x" : y >= z ? "y" : "z";
    entries.sort((one, other) => one.middle[axis] - other.middle[axis]);
    const half = entries.length >> 1;
    return {
      box,
      face: -1,
      children: [this.build(entries.slice(0, half)), this.build(entries.slice(half))],
    };
  }

  /** @param {TreeNode} node */
  refit({ box, face, children }) {
    box.makeEmpty();
    for (const child of children) {
      box.union(this.refit(child));
    }
    if (face >= 0) {
      const { a, b, c } = this.triangle(face);
      box.expandByPoint(a).expandByPoint(b).expandByPoint(c);
    }
    return box;
  }

  root() {
    this.top ??= this.build(
      Array.from(this.shell.labels, (_label, face) => ({
        face,
        middle: this.triangle(face).getMidpoint(new THREE.Vector3()),
      })),
    );
    if (!this.isFitted) {
      this.refit(this.top);
      this.isFitted = true;
    }
    return this.top;
  }

  /**
   * The faces of every leaf that `reaches` accepts the box of, as it does those above it.
   * @param {(box: THREE.Box3) => boolean} reaches
   * @param {number[]} found
   */
  gather(reaches, found = [], node = this.root()) {
    if (reaches(node.box)) {
      if (node.face >= 0) {
        found.push(node.face);
      }
      for (const child of node.children) {
        this.gather(reaches, found, child);
      }
    }
    return found;
  }

  /** @param {THREE.Box3} region */
  near(region) {
    return this.gather((box) => box.intersectsBox(region));
  }

  /** @param {THREE.Vector3} point */
  nearest(point) {
    const { best } = this;
    // Points come in clusters, so the last answer bounds the search well.
    best.squared = Infinity;
    this.tryFace(best.face, point);
    this.descend(this.root(), point);
    return { face: best.face, distance: Math.sqrt(best.squared) };
  }

  /**
   * @param {number} face
   * @param {THREE.Vector3} point
   */
  tryFace(face, point) {
    const squared = this.triangle(face)
      .closestPointToPoint(point, this.point)
      .distanceToSquared(point);
    if (squared < this.best.squared) {
      this.best.face = face;
      this.best.squared = squared;
    }
  }

  /**
   * @param {TreeNode} node
   * @param {THREE.Vector3} point
   */
  descend({ face, children }, point) {
    if (children.length === 0) {
      this.tryFace(face, point);
      return;
    }
    const left = squaredToBox(children[0].box, point);
    const right = squaredToBox(children[1].box, point);
    const first = left <= right ? 0 : 1;
    if (Math.min(left, right) < this.best.squared) {
      this.descend(children[first], point);
    }
    if (Math.max(left, right) < this.best.squared) {
      this.descend(children[1 - first], point);
    }
  }

  /**
   * Whether the winding number is not zero, by a ray along +z.
   * @param {THREE.Vector3} point
   */
  contains(point) {
    if (!this.bounds().containsPoint(point)) {
      return false;
    }
    // Models are full of round numbers, so the ray is moved off them to miss edges and corners.
    const start = new THREE.Vector3(point.x + 1.2345e-8, point.y + 0.7071e-8, point.z);
    const { x, y, z } = start;
    let winding = 0;
    for (const face of this.gather(
      ({ min, max }) => min.x <= x && x <= max.x && min.y <= y && y <= max.y && z <= max.z,
    )) {
      const { a, b, c } = this.triangle(face);
      a.sub(start);
      b.sub(start);
      c.sub(start);
      const u = b.x * c.y - b.y * c.x;
      const v = c.x * a.y - c.y * a.x;
      const w = a.x * b.y - a.y * b.x;
      const height = u * a.z + v * b.z + w * c.z;
      winding += Number(Math.min(u, v, w, height) > 0) - Number(Math.max(u, v, w, height) < 0);
    }
    return winding !== 0;
  }
}
