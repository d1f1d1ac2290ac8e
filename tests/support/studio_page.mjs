// The part of studio.mjs that runs in the browser.
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { roomEnvironment } from "./studio_room.mjs";

const kBackdrop = ["#2a313d", "#1b1f27"];
const kLabelColour = "#8b95a6";
const kPanelColour = "#12151b";
const kPanelRadius = 8;
const kLabelHeight = 26;
const kFieldOfView = 20;
// How much of its place an item fills, at a zoom of 1.
const kFill = 0.9;

function axisNamed(name) {
  return new THREE.Vector3().setComponent("xyz".indexOf(name[1]), name[0] === "-" ? -1 : 1);
}

// The stock loader keeps the variants' mappings, and leaves the choice to the game.
async function showState(gltf, item, state) {
  const variants = gltf.userData.gltfExtensions?.KHR_materials_variants?.variants ?? [];
  const variant = variants.findIndex(({ name }) => name === state);
  if (variant < 0) {
    throw new Error(`the file has no state "${state}"`);
  }
  for (const mesh of item.getObjectsByProperty("isMesh", true)) {
    const mappings = mesh.userData.gltfExtensions?.KHR_materials_variants?.mappings ?? [];
    const mapping = mappings.find((one) => one.variants.includes(variant));
    if (mapping) {
      mesh.material = await gltf.parser.getDependency("material", mapping.material);
      gltf.parser.assignFinalMaterial(mesh);
    }
  }
}

// In the camera's axes.
function boundsSeen(item, camera) {
  const box = new THREE.Box3();
  const point = new THREE.Vector3();
  const viewFromWorld = camera.quaternion.clone().invert();
  for (const mesh of item.getObjectsByProperty("isMesh", true)) {
    for (let at = 0; at < mesh.geometry.attributes.position.count; at += 1) {
      box.expandByPoint(mesh.localToWorld(mesh.getVertexPosition(at, point)).applyQuaternion(viewFromWorld));
    }
  }
  return box;
}

// The room stands upright for the camera, whichever way the item's up is.
function stageFor(item, shot, aspect) {
  const { turn = 20, rise = turn / 2, roll = 0, zoom = 1 } = shot;
  const radians = (degrees) => THREE.MathUtils.degToRad(Number(degrees));
  const side = axisNamed(shot.side ?? "+z");
  const up = axisNamed(shot.up ?? "+y").applyAxisAngle(side, -radians(roll));
  const camera = new THREE.PerspectiveCamera(kFieldOfView, aspect);
  camera.up = up;
  const away = side.clone().applyAxisAngle(side.clone().cross(up), radians(rise)).applyAxisAngle(up, radians(turn));
  camera.lookAt(away.clone().negate());

  const whole = new THREE.Box3().setFromObject(item);
  const seen = boundsSeen(item, camera);
  const size = seen.getSize(new THREE.Vector3());
  const target = shot.at
    ? new THREE.Vector3(...shot.at.split("/").map(Number)).multiply(whole.getSize(new THREE.Vector3())).add(whole.min)
    : seen.getCenter(new THREE.Vector3()).applyQuaternion(camera.quaternion);
  const tall = Math.max(size.y, size.x / aspect) / kFill;
  const distance = tall / 2 / Math.tan(radians(kFieldOfView / 2)) + size.z / 2;
  camera.position.copy(target).addScaledVector(away, distance);
  Object.assign(camera, { near: distance / 20, far: distance * 20, zoom: Number(zoom) });
  camera.updateProjectionMatrix();
  return { camera, room: new THREE.Matrix4().lookAt(side, new THREE.Vector3(), up) };
}

// Of the pixels that the item covers, in sRGB from 0 to 255.
function meanColour(pixels) {
  const sum = [0, 0, 0];
  let covered = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    if (pixels[at + 3] === 255) {
      covered += 1;
      sum.forEach((_, channel) => (sum[channel] += pixels[at + channel]));
    }
  }
  return { colour: sum.map((total) => total / Math.max(covered, 1)), covered };
}

async function itemFor(gltf, shot) {
  const named = gltf.scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(shot.item));
  const item = shot.clip ? gltf.scene : (shot.item === "*" ? gltf.scene : named)?.clone();
  if (!item) {
    throw new Error(`the file has no item "${shot.item}"`);
  }
  if (shot.state) {
    await showState(gltf, item, shot.state);
  }
  return item;
}

function drawLabelsAndBackdrop(pen, shots) {
  Object.assign(pen, { font: "15px sans-serif", textAlign: "center", fillStyle: kLabelColour });
  for (const { label, box } of shots.filter((shot) => shot.label)) {
    const [x, y, width, height] = box;
    pen.fillText(label, x + width / 2, y + height - kLabelHeight / 3);
  }
  // Row by row, since a canvas dithers its gradients, which makes a PNG far larger.
  pen.globalCompositeOperation = "destination-over";
  const [top, bottom] = kBackdrop.map((colour) => new THREE.Color(colour));
  for (let y = 0; y < pen.canvas.height; y += 1) {
    pen.fillStyle = top.clone().lerp(bottom, y / pen.canvas.height).getStyle();
    pen.fillRect(0, y, pen.canvas.width, 1);
  }
}

export async function drawSheet({ shots, least, oversample, step }) {
  const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true });
  renderer.setPixelRatio(oversample);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const scene = new THREE.Scene();
  const gltf = await new GLTFLoader().loadAsync("/model.glb");
  scene.environment = await roomEnvironment(renderer);

  const extent = (axis) => Math.max(least[axis], ...shots.map(({ box }) => box[axis] + box[axis + 2]));
  const sheet = new OffscreenCanvas(extent(0), extent(1));
  const pen = sheet.getContext("2d", { willReadFrequently: true });
  const means = [];
  for (const shot of shots) {
    const [x, y, width, room] = shot.box;
    const height = room - (shot.label ? kLabelHeight : 0);
    const item = await itemFor(gltf, shot);
    item.updateMatrixWorld(true);
    const stage = stageFor(item, shot, width / height);
    const mixer = new THREE.AnimationMixer(item);
    if (shot.clip) {
      mixer.clipAction(THREE.AnimationClip.findByName(gltf.animations, shot.clip)).play();
      mixer.update(Number(shot.time ?? 0));
    }
    scene.clear().add(item);
    scene.environmentRotation.setFromRotationMatrix(stage.room);
    renderer.setSize(width, height);
    renderer.render(scene, stage.camera);
    mixer.stopAllAction();
    pen.save();
    pen.beginPath();
    pen.roundRect(x, y, width, height, shot.panel ? kPanelRadius : 0);
    pen.clip();
    pen.drawImage(renderer.domElement, x, y, width, height);
    const pixels = pen.getImageData(x, y, width, height);
    means.push(meanColour(pixels.data));
    pixels.data.set(pixels.data.map((level) => step * Math.round(level / step)));
    pen.putImageData(pixels, x, y);
    if (shot.panel) {
      Object.assign(pen, { globalCompositeOperation: "destination-over", fillStyle: kPanelColour });
      pen.fill();
    }
    pen.restore();
  }
  drawLabelsAndBackdrop(pen, shots);
  const png = new Uint8Array(await (await sheet.convertToBlob()).arrayBuffer());
  return { png: btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join("")), means };
}
