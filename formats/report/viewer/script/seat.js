import * as THREE from "three";

// An item's placement from the recipe's numbers, as asset/pairing/fit.cpp and
// bake/pairing/socket.cpp work it out, and the recipe lines that give those numbers.

/** @import { Fit, Frame, Seat } from "./data.js" */

// As kMostSocketShear in bake/pairing/socket.cpp.
const kMostSocketShear = 0.01;

/** @param {number[]} values */
function vectorOf(values) {
  return new THREE.Vector3().fromArray(values);
}

/**
 * Three unit axes: along x, as near to y as can be, and across both.
 * @param {THREE.Vector3} x
 * @param {THREE.Vector3} y
 */
function squareBasis(x, y) {
  const z = x.clone().cross(y).normalize();
  const along = x.clone().normalize();
  return new THREE.Matrix4().makeBasis(along, z.clone().cross(along), z);
}

/**
 * A rotation about the fixed x, y and z axes in turn.
 * @param {number[]} degrees
 * @param {string} order Outermost first.
 */
function turnMatrix(degrees, order) {
  const [x, y, z] = degrees.map(THREE.Math.degToRad);
  return new THREE.Matrix4().makeRotationFromEuler(new THREE.Euler(x, y, z, order));
}

/**
 * @param {Fit} fit
 * @param {number[]} fists
 */
function socketFromItem(
  { nudge, turn, multiplier, smallest, largest },
  [ratio, itemMiddle, holderMiddle],
) {
  const scale = THREE.Math.clamp(ratio * multiplier, smallest, largest);
  // A fit's vectors are [palm, haft, knuckles], which is z, x, y.
  return new THREE.Matrix4()
    .makeTranslation(holderMiddle + nudge[1], nudge[2], nudge[0])
    .multiply(turnMatrix([turn[1], turn[2], turn[0]], "YXZ"))
    .scale(new THREE.Vector3(scale, scale, scale))
    .multiply(new THREE.Matrix4().makeTranslation(-itemMiddle, 0, 0));
}

/**
 * The item's matrix in its bone, and whether haft would refuse it for shearing the item.
 * @param {Seat} seat
 */
export function seatPlacement({ unscale, frame, fit, fists, worn }) {
  const inBone = squareBasis(vectorOf(frame.x), vectorOf(frame.y))
    .setPosition(vectorOf(frame.origin))
    .premultiply(new THREE.Matrix4().scale(vectorOf(unscale)));
  const whole = inBone
    .clone()
    .multiply(fit ? socketFromItem(fit, fists) : new THREE.Matrix4().fromArray(worn ?? []));
  const axis = (/** @type {THREE.Matrix4} */ matrix, /** @type {number} */ at) =>
    new THREE.Vector3().setFromMatrixColumn(matrix, at % 3).normalize();
  const sheared = [inBone, whole].some((matrix) =>
    [0, 1, 2].some((at) => Math.abs(axis(matrix, at).dot(axis(matrix, at + 1))) > kMostSocketShear),
  );
  const matrix = squareBasis(axis(whole, 0), axis(whole, 1))
    .scale(new THREE.Vector3().setFromMatrixScale(whole))
    .copyPosition(whole);
  return { matrix, sheared };
}

/**
 * @param {number} value
 * @param {number} digits
 */
export function roundTo(value, digits) {
  return Number(value.toFixed(digits)) + 0;
}

/**
 * A frame turned about its own x, y and z. Its axes are rounded as they will be written.
 * @param {Frame} frame
 * @param {number[]} degrees
 * @returns {Frame}
 */
export function turnedFrame(frame, degrees) {
  if (degrees.every((angle) => angle === 0)) {
    return frame;
  }
  const basis = squareBasis(vectorOf(frame.x), vectorOf(frame.y)).multiply(
    turnMatrix(degrees, "ZYX"),
  );
  const [x, y] = [0, 4].map((at) =>
    basis.elements.slice(at, at + 3).map((value) => roundTo(value, 4)),
  );
  return { x, y, origin: frame.origin };
}

/**
 * @param {string} key
 * @param {object} members
 */
function recipeLine(key, members) {
  const text = (/** @type {number | number[]} */ value) =>
    Array.isArray(value) ? `[${value.join(", ")}]` : value;
  const pairs = Object.entries(members).map(([name, value]) => `"${name}": ${text(value)}`);
  return `${JSON.stringify(key)}: { ${pairs.join(", ")} }`;
}

/**
 * An entry of "fits"."pairings". It has every value, since it may replace one that gave any of them.
 * @param {string} key
 * @param {Fit} fit
 */
export function fitLine(key, { nudge, turn, multiplier, smallest, largest }) {
  const bounds = smallest === 0.4 && largest === 2.5 ? {} : { smallest, largest };
  return recipeLine(key, { nudge, turn, multiplier, ...bounds });
}

/** @param {Frame} frame */
export function frameLine(frame) {
  return recipeLine("frame", frame);
}
