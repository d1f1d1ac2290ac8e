// three.js's RoomEnvironment, filtered as its examples do it. Without a GPU the filtering takes
// longer than all the rest of a run, so studio.mjs keeps the texels for the next one.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

const kKeptRoom = `/room-${THREE.REVISION}.bin`;
// What PMREMGenerator makes: a cube of half floats with a level for each roughness.
const kLevelSizes = [256, 128, 64, 32, 16, 8];
const kHalfFloats = kLevelSizes.reduce((sum, size) => sum + 6 * 4 * size * size, 0);

function* cubeFaces(texels) {
  let start = 0;
  for (const [level, size] of kLevelSizes.entries()) {
    for (let face = 0; face < 6; face += 1) {
      yield { level, size, face, part: texels.subarray(start, (start += 4 * size * size)) };
    }
  }
}

function texelsOf(renderer, room) {
  const gl = renderer.getContext();
  const texels = new Uint16Array(kHalfFloats);
  for (const { level, size, face, part } of cubeFaces(texels)) {
    renderer.setRenderTarget(room, face, level);
    gl.readPixels(0, 0, size, size, gl.RGBA, gl.HALF_FLOAT, part);
  }
  renderer.setRenderTarget(null);
  return texels;
}

function roomOf(renderer, texels) {
  const gl = renderer.getContext();
  const room = new THREE.WebGLCubeRenderTarget(kLevelSizes[0], {
    type: THREE.HalfFloatType,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: false,
    depthBuffer: false,
  });
  room.texture.mipmaps = kLevelSizes.map((size) => ({ width: size, height: size }));
  room.texture.isPMREMTexture = true;
  renderer.initRenderTarget(room);
  renderer.state.bindTexture(gl.TEXTURE_CUBE_MAP, renderer.properties.get(room.texture).__webglTexture);
  for (const { level, size, face, part } of cubeFaces(texels)) {
    const target = gl.TEXTURE_CUBE_MAP_POSITIVE_X + face;
    gl.texSubImage2D(target, level, 0, 0, size, size, gl.RGBA, gl.HALF_FLOAT, part);
  }
  return room;
}

export async function roomEnvironment(renderer) {
  const kept = await (await fetch(kKeptRoom)).arrayBuffer();
  if (kept.byteLength === 2 * kHalfFloats) {
    return roomOf(renderer, new Uint16Array(kept)).texture;
  }
  const room = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0.04);
  const texels = texelsOf(renderer, room);
  const sameLevels = room.texture.mipmaps.map(({ width }) => width).join() === kLevelSizes.join();
  if (sameLevels && renderer.getContext().getError() === 0) {
    await fetch(kKeptRoom, { method: "PUT", body: texels });
  }
  return room.texture;
}
