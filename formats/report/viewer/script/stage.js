import * as THREE from "three";
import { floorMaterial, plainMaterial, surfaceMaterial } from "./shaders.js";

/** @import { Figure } from "./figure.js" */
/** @import { Cast, Take } from "./take.js" */

/**
 * What one pane of the canvas shows.
 * @typedef {{ take: Take, marks: number[][], skin: number[][], ghost: Take | null }} Pane
 */

const kSeeThroughOpacity = 0.3;
const kRimPixels = 1.5;

/** @param {THREE.BufferGeometry} geometry @param {THREE.Material} material */
function unculledMesh(geometry, material) {
  return Object.assign(new THREE.Mesh(geometry, material), { frustumCulled: false });
}

/** A figure's meshes, which read its vertices in place. */
class FigureScene extends THREE.Scene {
  /**
   * @param {Figure} figure
   * @param {Map<number, ImageBitmap>} images
   */
  constructor(figure, images) {
    super();
    /** @type {THREE.BufferAttribute[]} */
    this.moving = [];
    /** @type {{ geometry: THREE.BufferGeometry, material: THREE.ShaderMaterial }[]} */
    this.draws = [];
    figure.model.primitives.forEach(({ positions, colors, uvs, triangles, material: look }, at) => {
      const count = positions.length / 3;
      const [position, normal] = [figure.positions, figure.normals].map(
        (values) =>
          new THREE.BufferAttribute(
            values.subarray(3 * figure.starts[at], 3 * (figure.starts[at] + count)),
            3,
          ),
      );
      this.moving.push(position, normal);
      const tint = new THREE.BufferAttribute(
        colors.length > 0 ? Uint8Array.from(colors) : new Uint8Array(4 * count).fill(255),
        4,
        true,
      );
      const uv = new THREE.BufferAttribute(uvs.length > 0 ? uvs : new Float32Array(2 * count), 2);
      const geometry = new THREE.BufferGeometry();
      Object.assign(geometry.attributes, { position, normal, tint, uv });
      geometry.setIndex(new THREE.BufferAttribute(new Uint32Array(triangles.buffer), 1));
      const material = surfaceMaterial(look, images);
      this.draws.push({ geometry, material });
      this.add(unculledMesh(geometry, material));
    });
  }

  /** @param {number} opacity */
  setOpacity(opacity) {
    for (const { material } of this.draws) {
      material.uniforms.opacity.value = opacity;
      material.transparent = opacity < 1 || material.uniforms.blended.value > 0;
    }
  }
}

/** Draws takes on a canvas, in passes: the floor, shadows, the figures, a ghost, and the red. */
export class Stage {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    // The buffer is kept so that a paused view can be saved or copied as an image.
    this.renderer = new THREE.WebGLRenderer({
      canvas,
      alpha: true,
      antialias: true,
      preserveDrawingBuffer: true,
    });
    this.renderer.autoClear = false;
    this.renderer.setClearColor(0, 0);
    this.seeThrough = false;
    /** @type {Map<Figure, FigureScene>} */
    this.scenes = new Map();

    this.floorMaterial = floorMaterial();
    this.floor = unculledMesh(new THREE.CircleBufferGeometry(1, 24), this.floorMaterial);
    this.floor.rotation.x = -Math.PI / 2;
    this.floorScene = new THREE.Scene().add(this.floor);
    this.marks = unculledMesh(new THREE.BufferGeometry(), this.floorMaterial);
    this.marksScene = new THREE.Scene().add(this.marks);

    const shade = [0.03, 0.04, 0.08, 0.22];
    this.shadow = plainMaterial(shade, shade, { transparent: true, depthTest: false });
    // Each pixel is shaded once, however many faces cast on it.
    Object.assign(this.shadow, {
      stencilWrite: true,
      stencilFunc: THREE.EqualStencilFunc,
      stencilZPass: THREE.IncrementStencilOp,
    });
    this.depthOnly = plainMaterial(shade, shade, {
      colorWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 2,
    });
    this.ghost = plainMaterial([0.25, 0.6, 1, 0.25], [0.25, 0.6, 1, 0.7], {
      transparent: true,
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 2,
    });
    this.rim = plainMaterial([1, 1, 1, 1], [1, 1, 1, 1], { depthTest: false });
    const [face, edge] = [
      [1, 0.16, 0.14, 1],
      [0.8, 0, 0.04, 1],
    ];
    this.red = plainMaterial(face, edge);
    this.redSkin = plainMaterial(face, edge, { polygonOffset: true, polygonOffsetUnits: -8 });
  }

  /**
   * Frees the meshes of every figure but these.
   * @param {Cast[]} casts
   */
  setCasts(casts) {
    const earlier = this.scenes;
    this.scenes = new Map();
    for (const { body, items, images } of casts) {
      for (const figure of [body, ...items]) {
        this.scenes.set(figure, earlier.get(figure) ?? new FigureScene(figure, images));
        earlier.delete(figure);
      }
    }
    earlier.forEach(({ draws }) => draws.forEach(({ geometry }) => geometry.dispose()));
  }

  /**
   * The scenes of a take's body and then its items, in their present pose.
   * @param {Take} take
   */
  scenesOf(take) {
    const scenes = [take.body, ...take.shown.map(({ figure }) => figure)].flatMap(
      (figure) => this.scenes.get(figure) ?? [],
    );
    scenes.forEach(({ moving }) => moving.forEach((attribute) => (attribute.needsUpdate = true)));
    return scenes;
  }

  /**
   * @param {Pane[]} panes Side by side.
   * @param {THREE.PerspectiveCamera} camera
   * @param {THREE.Vector3} middle Where the floor is centred.
   */
  draw(panes, camera, middle) {
    const { renderer, canvas } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * ratio), 2),
    );
    if (canvas.width !== width || canvas.height !== height) {
      renderer.setSize(width, height, false);
    }
    const paneWidth = Math.floor(width / panes.length);
    camera.aspect = paneWidth / height;
    camera.zoom = Math.min(camera.aspect, 1);
    camera.updateProjectionMatrix();
    renderer.clear();
    panes.forEach((pane, at) => {
      renderer.setViewport(at * paneWidth, 0, paneWidth, height);
      /** @type {(scenes: THREE.Scene[], material?: THREE.Material | null) => void} */
      const pass = (scenes, material = null) => {
        for (const scene of scenes) {
          scene.overrideMaterial = material;
          renderer.render(scene, camera);
        }
      };
      const scenes = this.scenesOf(pane.take);
      const clothed = pane.take.clothedBody().flatMap((figure) => this.scenes.get(figure) ?? []);
      this.placeFloor(pane.take, middle);
      pass([this.floorScene]);
      pass(camera.position.y > pane.take.cast.ground ? scenes : [], this.shadow);
      pass(scenes.filter((scene) => !clothed.includes(scene)));
      clothed.forEach((scene) => scene.setOpacity(this.seeThrough ? kSeeThroughOpacity : 1));
      pass(this.seeThrough ? clothed : [], this.depthOnly);
      pass(clothed);
      if (this.setMarks(pane.skin)) {
        pass([this.marksScene], this.redSkin);
      }
      if (pane.ghost) {
        const ghost = this.scenesOf(pane.ghost);
        pass(ghost, this.depthOnly);
        pass(ghost, this.ghost);
      }
      if (this.setMarks(pane.marks)) {
        // A white rim tells the red from a red cape.
        for (const [x, y] of [
          [1, 1],
          [1, -1],
          [-1, 1],
          [-1, -1],
        ]) {
          this.rim.uniforms.shift.value
            .set(x / paneWidth, y / height)
            .multiplyScalar(2 * kRimPixels * ratio);
          pass([this.marksScene], this.rim);
        }
        renderer.clearDepth();
        pass([this.marksScene], this.red);
      }
    });
  }

  /**
   * @param {Take} take
   * @param {THREE.Vector3} middle
   */
  placeFloor({ size, cast: { ground } }, middle) {
    this.floor.position.set(middle.x, ground, middle.z);
    this.floor.scale.setScalar(2 * size);
    this.floorMaterial.uniforms.spacing.value = 2 ** Math.round(Math.log2(size / 7));
    const slant = 0.2;
    this.shadow.uniforms.flatten.value.set(
      1,
      slant,
      0,
      -slant * ground,
      0,
      0,
      0,
      ground,
      0,
      -slant,
      1,
      slant * ground,
      0,
      0,
      0,
      1,
    );
  }

  /**
   * Returns whether there are any.
   * @param {number[][]} marks
   */
  setMarks(marks) {
    const corners = new Float32Array(marks.reduce((count, mark) => count + mark.length, 0));
    let at = 0;
    for (const mark of marks) {
      corners.set(mark, at);
      at += mark.length;
    }
    this.marks.geometry.dispose();
    this.marks.geometry = new THREE.BufferGeometry().setAttribute(
      "position",
      new THREE.BufferAttribute(corners, 3),
    );
    return at > 0;
  }
}
