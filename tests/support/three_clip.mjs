// Plays a GLB's clip in three.js up to a time, and prints as JSON the vertices of each mesh in the
// world. Usage: node three_clip.mjs FILE.glb CLIP SECONDS
import { readFile } from "node:fs/promises";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, clipName, time] = process.argv.slice(2);
const file = await new GLTFLoader().parseAsync(new Uint8Array(await readFile(path)).buffer, "");

const mixer = new THREE.AnimationMixer(file.scene);
const action = mixer.clipAction(THREE.AnimationClip.findByName(file.animations, clipName));
action.clampWhenFinished = true;
action.setLoop(THREE.LoopOnce).play();
mixer.update(Number(time));
file.scene.updateMatrixWorld(true);

const meshes = {};
file.scene.traverse((node) => {
  if (node.isMesh) {
    meshes[node.name] = Array.from({ length: node.geometry.attributes.position.count }, (_, at) =>
      node.localToWorld(node.getVertexPosition(at, new THREE.Vector3())).toArray(),
    );
  }
});
console.log(JSON.stringify(meshes));
