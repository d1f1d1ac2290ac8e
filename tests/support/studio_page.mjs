// The part of studio.mjs that runs in the browser.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const kBackdrop = "#1d222b";
const kFieldOfView = 20;
// Each shot is drawn this many times larger and then shrunk, to smooth its edges.
const kOversampling = 2;

function axisNamed(name) {
  return new THREE.Vector3().setComponent("xyz".indexOf(name[1]), name[0] === "-" ? -1 : 1);
}

// The stock loader keeps the variants' mappings, and leaves the choice to the game.
async function showState(gltf, item, state) {
  const { variants } = gltf.userData.gltfExtensions.KHR_materials_variants;
  const variant = variants.findIndex(({ name }) => name === state);
  for (const mesh of item.getObjectsByProperty("isMesh", true)) {
    const mappings = mesh.userData.gltfExtensions?.KHR_materials_variants.mappings ?? [];
    const mapping = mappings.find((one) => one.variants.includes(variant));
    if (mapping) {
      mesh.material = await gltf.parser.getDependency("material", mapping.material);
      gltf.parser.assignFinalMaterial(mesh);
    }
  }
}

function cameraFor(item, shot, aspect) {
  const { side = "+z", up = "+y", turn = 20, zoom = 1, at = "0.5/0.5/0.5" } = shot;
  const box = new THREE.Box3().setFromObject(item);
  const size = box.getSize(new THREE.Vector3());
  const target = new THREE.Vector3(...at.split("/").map(Number)).multiply(size).add(box.min);
  const camera = new THREE.PerspectiveCamera(kFieldOfView, aspect);
  camera.up = axisNamed(up);
  const across = axisNamed(side).cross(camera.up);
  const tall = Math.max(Math.abs(size.dot(camera.up)), Math.abs(size.dot(across)) / aspect);
  const distance = (0.6 * tall) / Math.tan(THREE.MathUtils.degToRad(kFieldOfView / 2));
  const angle = THREE.MathUtils.degToRad(Number(turn));
  const away = axisNamed(side).applyAxisAngle(across, angle / 2).applyAxisAngle(camera.up, angle);
  camera.position.copy(target).addScaledVector(away, distance);
  camera.lookAt(target);
  Object.assign(camera, { near: distance / 20, far: distance * 20, zoom: Number(zoom) });
  camera.updateProjectionMatrix();
  return camera;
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

export async function drawSheet({ shots, width, height, columns }) {
  const renderer = new THREE.WebGLRenderer({ alpha: true });
  renderer.setSize(width * kOversampling, height * kOversampling);
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const scene = new THREE.Scene();
  scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04, 0.1, 100, { size: 64 }).texture;
  const gltf = await new GLTFLoader().loadAsync("/model.glb");

  const sheet = new OffscreenCanvas(width * columns, height * Math.ceil(shots.length / columns));
  const pen = sheet.getContext("2d", { willReadFrequently: true });
  const means = [];
  for (const [index, shot] of shots.entries()) {
    const named = gltf.scene.getObjectByName(THREE.PropertyBinding.sanitizeNodeName(shot.item));
    const item = (shot.item === "*" ? gltf.scene : named).clone();
    if (shot.state) {
      await showState(gltf, item, shot.state);
    }
    scene.clear().add(item);
    const camera = cameraFor(item, shot, width / height);
    // The room stands upright for the camera, whichever way the item's up is.
    scene.environmentRotation.setFromRotationMatrix(
      new THREE.Matrix4().lookAt(axisNamed(shot.side ?? "+z"), new THREE.Vector3(), camera.up),
    );
    renderer.render(scene, camera);
    const cell = [(index % columns) * width, Math.floor(index / columns) * height, width, height];
    pen.drawImage(renderer.domElement, ...cell);
    means.push(meanColour(pen.getImageData(...cell).data));
  }
  Object.assign(pen, { globalCompositeOperation: "destination-over", fillStyle: kBackdrop });
  pen.fillRect(0, 0, sheet.width, sheet.height);
  const png = new Uint8Array(await (await sheet.convertToBlob()).arrayBuffer());
  return { png: png.toBase64(), means };
}
