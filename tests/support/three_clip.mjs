// Plays a GLB's clip in three.js up to a time, and prints as JSON the vertices of each mesh in the
// world. Usage: node three_clip.mjs FILE.glb CLIP SECONDS [FILE-OF-CLIPS.glb]
import { readFile } from "node:fs/promises";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [path, clipName, time, clipsPath] = process.argv.slice(2);
const load = async (name) => new GLTFLoader().parseAsync(new Uint8Array(await readFile(name)).buffer, "");
const file = await load(path);
const { animations } = clipsPath ? await load(clipsPath) : file;

const mixer = new THREE.AnimationMixer(file.scene);
const action = mixer.clipAction(THREE.AnimationClip.findByName(animations, clipName));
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
