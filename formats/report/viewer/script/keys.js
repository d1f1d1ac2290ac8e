import * as THREE from "three";

// Poses as geometry/animation/ does. three.js's own mixer treats cubic keys and jumps differently.

/** @import { Channel, Model } from "./data.js" */
/** @typedef {{ world: THREE.Matrix4[], weights: number[][] }} Pose */

const kRotation = 1;
const kFirstWeight = 3;

/**
 * Whether a cubic rotation goes from q to -q, which stands for no turn at all.
 * @param {THREE.Vector4[]} spline A value, its out-tangent, the next in-tangent and the next value.
 * @param {number} duration
 */
function onlyFlipsSign([from, leaving, arriving, to], duration) {
  const across = (/** @type {THREE.Vector4} */ tangent) =>
    tangent.clone().addScaledVector(from, -tangent.dot(from)).length();
  return (
    from.clone().add(to).length() < 1e-6 && duration * (across(leaving) + across(arriving)) < 1e-6
  );
}

/**
 * @param {Channel} channel
 * @param {number} time
 */
function sampleChannel({ property, interpolation, times, values }, time) {
  let passed = 0;
  for (let end = times.length; passed < end;) {
    const middle = (passed + end) >> 1;
    if (times[middle] <= time) {
      passed = middle + 1;
    } else {
      end = middle;
    }
  }
  const key = Math.max(passed - 1, 0);
  const first = interpolation === "cubic" ? 3 * key + 1 : key;
  const value = (/** @type {number} */ step) =>
    new THREE.Vector4().fromArray(values, 4 * (first + step));
  const held = value(0);
  if (passed === 0 || passed === times.length || interpolation === "step") {
    return held;
  }
  const duration = times[key + 1] - times[key];
  const fraction = (time - times[key]) / duration;
  if (interpolation === "linear") {
    if (property !== kRotation) {
      return held.lerp(value(1), fraction);
    }
    const turn = (/** @type {number} */ at) =>
      new THREE.Quaternion().fromArray(values, 4 * at).normalize();
    return held.fromArray(
      turn(key)
        .slerp(turn(key + 1), fraction)
        .toArray(),
    );
  }
  const spline = [held, value(1), value(2), value(3)];
  const rest = 1 - fraction;
  const sum = held
    .clone()
    .multiplyScalar(rest * rest * (1 + 2 * fraction))
    .addScaledVector(spline[1], rest * rest * fraction * duration)
    .addScaledVector(spline[2], -fraction * fraction * rest * duration)
    .addScaledVector(spline[3], fraction * fraction * (1 + 2 * rest));
  return property === kRotation && (sum.length() === 0 || onlyFlipsSign(spline, duration))
    ? held
    : sum;
}

/**
 * @param {Model} model
 * @param {Channel[]} channels
 * @param {number} time
 * @param {THREE.Matrix4} root Where the model's own world lies.
 * @returns {Pose}
 */
export function poseAt(model, channels, time, root = new THREE.Matrix4()) {
  const locals = model.nodes.map(({ rest }) => [rest.slice(0, 3), rest.slice(3, 7), rest.slice(7)]);
  const weights = model.nodes.map((node) => [...node.weights]);
  for (const channel of channels) {
    const value = sampleChannel(channel, time);
    if (channel.property < kFirstWeight) {
      locals[channel.node][channel.property] = value.toArray();
    } else if (channel.property - kFirstWeight < weights[channel.node].length) {
      weights[channel.node][channel.property - kFirstWeight] = value.x;
    }
  }
  /** @type {THREE.Matrix4[]} */
  const world = [];
  locals.forEach(([translation, rotation, scale], node) => {
    const local = new THREE.Matrix4().compose(
      new THREE.Vector3().fromArray(translation),
      new THREE.Quaternion().fromArray(rotation).normalize(),
      new THREE.Vector3().fromArray(scale),
    );
    world.push(local.premultiply(world[model.nodes[node].parent] ?? root));
  });
  return { world, weights };
}
