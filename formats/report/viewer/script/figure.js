import * as THREE from "three";
import { ShellTree } from "./shell_tree.js";

/** @import { Model, Primitive } from "./data.js" */
/** @import { Pose } from "./keys.js" */

// As kLeastBoneWeight in geometry/animation/bone_faces.h.
const kLeastBoneWeight = 0.25;

/**
 * A body or an item in one pose. It is skinned here and not on the GPU, since a vertex may have any
 * number of weights, and what is buried is found from these same vertices.
 */
export class Figure {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.count = 0;
    /** Each primitive's first vertex. */
    this.starts = model.primitives.map(
      ({ positions }) => (this.count += positions.length / 3) - positions.length / 3,
    );
    this.positions = new Float32Array(3 * (this.count + model.caps));
    this.normals = new Float32Array(3 * this.count);
    this.shells = model.shells.map((shell) => new ShellTree(shell, this.positions));
    /** @type {Map<number, Float32Array>} */
    this.boneWeights = new Map();
    /** @type {number[][]} */
    this.rims = Array.from({ length: model.caps }, () => []);
    for (const { faces } of model.shells) {
      for (let at = 0; at < faces.length; at += 3) {
        if (faces[at + 2] >= this.count) {
          this.rims[faces[at + 2] - this.count].push(faces[at + 1]);
        }
      }
    }
  }

  /** @param {Pose} pose */
  setPose(pose) {
    const skins = this.model.skins.map(({ joints, inverses }) =>
      joints.map(
        (node, at) =>
          new THREE.Matrix4().fromArray(inverses, 16 * at).premultiply(pose.world[node]).elements,
      ),
    );
    this.model.primitives.forEach((primitive, at) => {
      this.deform(primitive, 3 * this.starts[at], pose, skins[primitive.skin]);
    });
    const { positions } = this;
    this.rims.forEach((rim, cap) => {
      for (let axis = 0; axis < 3; ++axis) {
        positions[3 * (this.count + cap) + axis] =
          rim.reduce((sum, vertex) => sum + positions[3 * vertex + axis], 0) / rim.length;
      }
    });
    this.shells.forEach((shell) => shell.moved());
  }

  /**
   * @param {Primitive} primitive
   * @param {number} start
   * @param {Pose} pose
   * @param {number[][] | undefined} skin
   */
  deform(primitive, start, pose, skin) {
    const { joints, weights, morphs, normals } = primitive;
    const out = this.positions.subarray(start, start + primitive.positions.length);
    const outNormals = this.normals.subarray(start);
    out.set(primitive.positions);
    pose.weights[primitive.node].slice(0, morphs.length).forEach((weight, target) => {
      for (let at = 0; weight !== 0 && at < out.length; ++at) {
        out[at] += weight * morphs[target][at];
      }
    });
    const each = (3 * joints.length) / out.length;
    const m = Float64Array.from(pose.world[primitive.node].elements);
    for (let at = 0, influence = 0; at < out.length; at += 3) {
      if (skin) {
        m.fill(0);
        for (const end = influence + each; influence < end; ++influence) {
          const weight = weights[influence];
          const joint = skin[joints[influence]];
          for (let cell = 0; weight !== 0 && cell < 15; ++cell) {
            m[cell] += weight * joint[cell];
          }
        }
      }
      const x = out[at];
      const y = out[at + 1];
      const z = out[at + 2];
      for (let row = 0; row < 3; ++row) {
        out[at + row] = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12];
        if (normals.length > 0) {
          outNormals[at + row] =
            m[row] * normals[at] + m[row + 4] * normals[at + 1] + m[row + 8] * normals[at + 2];
        }
      }
    }
  }

  /**
   * Whether a face belongs to a bone, or to those below it.
   * @param {Int32Array} faces
   * @param {number} face
   * @param {number} bone
   */
  isOfBone(faces, face, bone) {
    const weights = this.boneWeights.get(bone) ?? this.weighUnder(bone);
    const edge = weights[faces[3 * face]] + weights[faces[3 * face + 1]];
    const last = faces[3 * face + 2];
    return (last >= this.count ? edge / 2 : (edge + weights[last]) / 3) >= kLeastBoneWeight;
  }

  /** @param {number} bone */
  weighUnder(bone) {
    const { nodes, skins, primitives } = this.model;
    /** @type {boolean[]} */
    const under = [];
    nodes.forEach(({ parent }, node) =>
      under.push(node === bone || (parent >= 0 && under[parent])),
    );
    const sums = new Float32Array(this.count);
    primitives.forEach(({ node, skin, positions, joints, weights }, at) => {
      const own = sums.subarray(this.starts[at], this.starts[at] + positions.length / 3);
      own.fill(skin < 0 && under[node] ? 1 : 0);
      const each = joints.length / own.length;
      joints.forEach((joint, influence) => {
        own[Math.floor(influence / each)] += under[skins[skin].joints[joint]]
          ? weights[influence]
          : 0;
      });
    });
    this.boneWeights.set(bone, sums);
    return sums;
  }

  bounds() {
    return this.shells.reduce((box, shell) => box.union(shell.bounds()), new THREE.Box3());
  }

  /** The mean of its vertices, which moves less than any one limb. */
  middle() {
    const sum = new THREE.Vector3();
    const vertex = new THREE.Vector3();
    for (let at = 0; at < this.count; ++at) {
      sum.add(vertex.fromArray(this.positions, 3 * at));
    }
    return sum.divideScalar(Math.max(this.count, 1));
  }
}
