// Runs the code that docs/sprite-example.md shows. For each step it prints, as JSON, the pixels of
// the sheet under the item's origin, under the point one unit along it and at the fist's middle,
// and the depths of the body, the item and the fist.
// Usage: node three_sprite.mjs OUT_FOLDER SPRITE ANIMATION SHEET.png CELL_WIDTH CELL_HEIGHT
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [folder, name, animation, sheetPath, ...cell] = process.argv.slice(2);
const manual = await readFile(new URL("../../docs/sprite-example.md", import.meta.url), "utf8");
const code = manual.match(/```js\n(.*?)```/s)[1];
const spriteWithItem = new Function("THREE", `${code}; return spriteWithItem;`)(THREE);

const glb = new Uint8Array(await readFile(join(folder, "set-items.glb")));
const items = await new GLTFLoader().parseAsync(glb.buffer, "");
const sprite = JSON.parse(await readFile(join(folder, "held-items.json"), "utf8")).sprites[name];
const png = await readFile(sheetPath);
const sheet = new THREE.Texture({ width: png.readUInt32BE(16), height: png.readUInt32BE(20) });
const { group, body, item, fist, show } = spriteWithItem(sprite, animation, items, sheet, cell.map(Number));

function sheetPixelUnder(point, mesh) {
  const ray = new THREE.Raycaster(point.clone().setZ(2000), new THREE.Vector3(0, 0, -1));
  mesh.material.map.updateMatrix();
  const uv = mesh.material.map.transformUv(ray.intersectObject(mesh)[0].uv);
  return [uv.x * sheet.image.width - 0.5, uv.y * sheet.image.height - 0.5];
}

const steps = sprite.holds[animation].ticks.map((_, step) => {
  show(step);
  group.updateMatrixWorld(true);
  const origin = item.localToWorld(new THREE.Vector3());
  return {
    origin: sheetPixelUnder(origin, body),
    along: sheetPixelUnder(item.localToWorld(new THREE.Vector3(1, 0, 0)), body),
    fist: sheetPixelUnder(origin.clone().addScalar(1e-4), fist),
    depths: [body.position.z, origin.z, fist.position.z],
  };
});
console.log(JSON.stringify(steps));
