import * as THREE from "three";

// Finds the surface of one shell that lies inside another, and the lines along which two cross.

/** @import { ShellTree } from "./shell_tree.js" */

/**
 * The buried surface of one part in one piece.
 * @typedef {object} Patch
 * @property {number[]} corners Nine numbers a triangle.
 * @property {number} excess How far its deepest point is past its limit.
 */

/**
 * @typedef {object} Sample
 * @property {THREE.Vector3} point
 * @property {number} depth Positive where it is buried. It changes about as fast as the point moves.
 * @property {number} distance To the solid's surface, and positive inside it.
 * @property {Patch | null} patch
 */

// No point of a triangle is further from a corner than this fraction of its longest side.
const kCornerReach = 1 / Math.sqrt(3);

/**
 * Halves a triangle until it is all buried, all free or small, and adds what is buried to its patch.
 * @param {Sample} a
 * @param {Sample} b
 * @param {Sample} c
 * @param {(from: Sample, to: Sample) => Sample} halve
 * @param {number} cell The side of a small triangle.
 */
function bisectBuried(a, b, c, halve, cell) {
  const ab = a.point.distanceTo(b.point);
  const bc = b.point.distanceTo(c.point);
  const ca = c.point.distanceTo(a.point);
  const longest = Math.max(ab, bc, ca);
  const deepest = a.depth >= b.depth && a.depth >= c.depth ? a : b.depth >= c.depth ? b : c;
  if (!(deepest.depth > -kCornerReach * longest)) {
    return;
  }
  const { patch } = deepest;
  const isWhole =
    Math.min(a.depth, b.depth, c.depth) > 0 &&
    a.patch === b.patch &&
    b.patch === c.patch &&
    longest < (patch && patch.excess > 0 ? 12 : 3) * cell;
  if (longest > cell && !isWhole) {
    const [from, to, apex] = longest === ab ? [a, b, c] : longest === bc ? [b, c, a] : [c, a, b];
    const middle = halve(from, to);
    bisectBuried(from, middle, apex, halve, cell);
    bisectBuried(middle, to, apex, halve, cell);
  } else if (patch && deepest.depth > 0) {
    const outline = [];
    for (const [from, to] of [
      [a, b],
      [b, c],
      [c, a],
    ]) {
      if (from.depth > 0) {
        outline.push(from.point);
      }
      if (from.depth > 0 !== to.depth > 0) {
        outline.push(from.point.clone().lerp(to.point, from.depth / (from.depth - to.depth)));
      }
    }
    for (let at = 2; at < outline.length; ++at) {
      for (const { x, y, z } of [outline[0], outline[at - 1], outline[at]]) {
        patch.corners.push(x, y, z);
      }
    }
  }
}

const scratchPlane = new THREE.Plane();

/**
 * Whether each of two triangles reaches the other's plane.
 * @param {THREE.Triangle} one
 * @param {THREE.Triangle} other
 */
function mayCross(one, other) {
  const reaches = (
    /** @type {THREE.Triangle} */ { a, b, c },
    /** @type {THREE.Triangle} */ flat,
  ) => {
    const plane = flat.getPlane(scratchPlane);
    const side = plane.distanceToPoint(a);
    return side * plane.distanceToPoint(b) <= 0 || side * plane.distanceToPoint(c) <= 0;
  };
  return reaches(other, one) && reaches(one, other);
}

/**
 * Adds the faces of `surface` that are inside `solid` to the patches that `weigh` names.
 * @param {ShellTree} surface
 * @param {ShellTree} solid
 * @param {(face: number) => boolean} matters
 * @param {(point: THREE.Vector3, depth: number, face: number, solidFace: number) => Sample} weigh
 * @param {number} cell
 */
export function markInside(surface, solid, matters, weigh, cell) {
  const box = new THREE.Box3();
  for (const face of surface.near(solid.bounds()).filter(matters)) {
    const own = surface.triangle(face, new THREE.Triangle());
    const { a, b, c } = own;
    if (
      !solid
        .near(box.setFromPoints([a, b, c]))
        .some((other) => mayCross(own, solid.triangle(other))) &&
      !solid.contains(a)
    ) {
      continue;
    }
    /** @type {(point: THREE.Vector3, known?: Sample) => Sample} */
    const sampleAt = (point, known) => {
      const { face: solidFace, distance } = solid.nearest(point);
      // No surface lies between two points whose clear spheres overlap.
      const isOnSameSide =
        known && Math.abs(known.distance) + distance > 1.001 * known.point.distanceTo(point);
      return (isOnSameSide ? known.distance > 0 : solid.contains(point))
        ? weigh(point, distance, face, solidFace)
        : { point, distance: -distance, depth: -distance, patch: null };
    };
    const first = sampleAt(a);
    bisectBuried(
      first,
      sampleAt(b, first),
      sampleAt(c, first),
      (from, to) => {
        const further = Math.abs(from.distance) > Math.abs(to.distance) ? from : to;
        return sampleAt(from.point.clone().lerp(to.point, 0.5), further);
      },
      cell,
    );
  }
}

/**
 * Where the sides of one triangle pass through another.
 * @param {THREE.Triangle} one
 * @param {THREE.Triangle} other
 */
function piercings({ a, b, c }, other) {
  return [
    [a, b],
    [b, c],
    [c, a],
  ].flatMap(([from, to]) => {
    const ray = new THREE.Ray(from, to.clone().sub(from).normalize());
    const hit = ray.intersectTriangle(other.a, other.b, other.c, false, new THREE.Vector3());
    return hit && hit.distanceTo(from) <= to.distanceTo(from) ? [hit] : [];
  });
}

/**
 * Calls `use` with each segment along which two shells cross.
 * @param {ShellTree} one
 * @param {ShellTree} other
 * @param {(from: THREE.Vector3, to: THREE.Vector3, face: number, otherFace: number) => void} use
 */
export function forEachCrossing(one, other, use) {
  const box = new THREE.Box3();
  for (const face of one.near(other.bounds())) {
    const own = one.triangle(face, new THREE.Triangle());
    for (const otherFace of other.near(box.setFromPoints([own.a, own.b, own.c]))) {
      const theirs = other.triangle(otherFace);
      const ends = mayCross(own, theirs)
        ? [...piercings(own, theirs), ...piercings(theirs, own)]
        : [];
      if (ends.length >= 2) {
        use(ends[0], ends[ends.length - 1], face, otherFace);
      }
    }
  }
}

/**
 * The triangles of a thin rod, since WebGL draws no wide lines.
 * @param {THREE.Vector3} from
 * @param {THREE.Vector3} to
 * @param {number} radius
 */
export function rodCorners(from, to, radius) {
  const along = to.clone().sub(from).normalize();
  const side = new THREE.Vector3(...(Math.abs(along.x) < 0.5 ? [1, 0, 0] : [0, 1, 0]))
    .cross(along)
    .setLength(radius);
  return [0, 1, 2, 3].flatMap(() => {
    const first = side.clone();
    const second = side.applyAxisAngle(along, Math.PI / 2);
    return [
      [from, first],
      [to, first],
      [to, second],
      [from, first],
      [to, second],
      [from, second],
    ].flatMap(([end, offset]) => end.clone().add(offset).toArray());
  });
}
