// Runs the three.js code that docs/finish.md shows on one item, and prints as JSON the material
// that a state gives it, and its light at one time for the first members of a crowd.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [folder, name, state, body, time] = process.argv.slice(2);
const manual = await readFile(new URL("../../docs/finish.md", import.meta.url), "utf8");
const code = [...manual.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]).join("\n");
const { showState, glowLevel, nthHolder } = new Function(
  `${code}; return { showState, glowLevel, nthHolder };`,
)();

// Node cannot decode images.
const blankTextures = () => ({ name: "blank", loadTexture: async () => new THREE.Texture() });
const bytes = new Uint8Array(await readFile(join(folder, "set-items.glb")));
const items = await new GLTFLoader().register(blankTextures).parseAsync(bytes.buffer, "");
const { glow } = JSON.parse(await readFile(join(folder, "held-items.json"), "utf8")).items[name];

const item = items.scene.getObjectByName(name).clone();
await showState(items, item, state);
const crowd = Array.from({ length: 17 }, (_, n) => nthHolder(glow.bodies[body], n));
console.log(
  JSON.stringify({
    material: item.material.name,
    strength: item.material.emissiveIntensity,
    crowd: crowd.map((one) => ({ ...one, level: glowLevel(glow.curves[state], one, Number(time)) })),
  }),
);
