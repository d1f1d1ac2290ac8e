import * as THREE from "three";

/** @import { Take } from "./take.js" */

const kFieldOfView = 30;
const kSteepest = 1.5;

/**
 * How far from `point` a ray toward the camera last meets the take.
 * @param {Take} take
 * @param {THREE.Vector3} point
 * @param {THREE.Vector3} direction
 */
function coverOver(take, point, direction) {
  const ray = new THREE.Ray(point, direction);
  const hit = new THREE.Vector3();
  let cover = 0;
  for (const tree of [take.body, ...take.shown.map(({ figure }) => figure)].flatMap(
    ({ shells }) => shells,
  )) {
    for (const face of ray.intersectsBox(tree.bounds())
      ? tree.gather((box) => ray.intersectsBox(box))
      : []) {
      const { a, b, c } = tree.triangle(face);
      cover = ray.intersectTriangle(a, b, c, false, hit)
        ? Math.max(cover, hit.distanceTo(point))
        : cover;
    }
  }
  return cover;
}

/** A camera that turns about a point, which moves with the body. */
export class Orbit {
  /**
   * @param {HTMLElement} surface Where it is dragged.
   * @param {() => void} changed
   */
  constructor(surface, changed) {
    this.changed = changed;
    this.camera = new THREE.PerspectiveCamera(kFieldOfView);
    /** From the body's middle. */
    this.target = new THREE.Vector3();
    this.eye = new THREE.Spherical(1, 1.3, 0.5);
    this.size = 1;

    /** @type {Map<number, THREE.Vector2>} */
    const pointers = new Map();
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, new THREE.Vector2(event.clientX, event.clientY));
    });
    surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    surface.addEventListener("pointermove", (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) {
        return;
      }
      const now = new THREE.Vector2(event.clientX, event.clientY);
      const { x, y } = now
        .clone()
        .sub(last)
        .divideScalar(surface.clientHeight * pointers.size);
      const other = [...pointers.values()].find((one) => one !== last);
      if (other) {
        this.zoom(last.distanceTo(other) / Math.max(now.distanceTo(other), 1));
      }
      if (other || event.shiftKey || event.buttons > 1) {
        this.pan(x, y);
      } else {
        this.turn(-4 * x, -4 * y);
      }
      last.copy(now);
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.zoom(
          Math.exp(THREE.Math.clamp(event.deltaY * (event.deltaMode ? 30 : 1), -150, 150) / 700),
        );
      },
      { passive: false },
    );
  }

  /**
   * @param {number} around In radians, as is `down`.
   * @param {number} down
   */
  turn(around, down) {
    this.eye.theta += around;
    this.eye.phi = THREE.Math.clamp(
      this.eye.phi + down,
      Math.PI / 2 - kSteepest,
      Math.PI / 2 + kSteepest,
    );
    this.changed();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.eye.radius = THREE.Math.clamp(this.eye.radius * factor, 0.05 * this.size, 15 * this.size);
    this.changed();
  }

  /**
   * @param {number} right In heights of the view, as is `down`.
   * @param {number} down
   */
  pan(right, down) {
    const height = 2 * this.eye.radius * Math.tan(THREE.Math.degToRad(kFieldOfView / 2));
    this.target.add(
      new THREE.Vector3(-right, down, 0)
        .multiplyScalar(height)
        .applyQuaternion(this.camera.quaternion),
    );
    this.changed();
  }

  /**
   * Looks at a point from the side where least is in the way.
   * @param {Take} take
   * @param {THREE.Vector3} point
   * @param {THREE.Vector3 | null} across What not to look along. The longer it is, the more that matters.
   * @param {number} height Of what is seen, in metres.
   */
  aim(take, point, across, height) {
    this.size = take.size;
    this.target.subVectors(point, take.body.middle());
    const radius = height / 2 / Math.tan(THREE.Math.degToRad(kFieldOfView / 2));
    const choices = Array.from({ length: across ? 16 : 1 }, (_none, step) => {
      const eye = new THREE.Spherical(1, 1.35, 0.4 + (step * Math.PI) / 8);
      const direction = new THREE.Vector3().setFromSpherical(eye);
      // Bodies face +z, and are easier to read from the front.
      const cost = across
        ? coverOver(take, point, direction) / take.size +
          0.06 * direction.dot(across) ** 2 -
          0.03 * direction.z
        : 0;
      return { eye, cost };
    });
    this.eye = choices.reduce((best, one) => (one.cost < best.cost ? one : best)).eye;
    this.eye.radius = radius;
    this.changed();
  }

  /** @param {THREE.Vector3} direction From the target to the camera. */
  lookFrom(direction) {
    this.eye.setFromVector3(direction.setLength(this.eye.radius));
    this.changed();
  }

  /** @param {THREE.Vector3} middle The body's. */
  cameraAt(middle) {
    const { camera, eye } = this;
    const target = this.target.clone().add(middle);
    camera.position.setFromSpherical(eye).add(target);
    camera.lookAt(target);
    camera.near = eye.radius / 30;
    camera.far = eye.radius + 8 * this.size;
    camera.updateMatrixWorld(false);
    return camera;
  }
}
