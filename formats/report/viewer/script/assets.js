import { elementOf } from "./dom.js";

// Reads what formats/report/viewer/assets.cpp packs. An asset is decoded when it is first needed.

const kArrayTypes = { f32: Float32Array, f64: Float64Array, i32: Int32Array };

/** @type {Map<number | string, Promise<any>>} */
const decodedAssets = new Map();

/** @param {number | string} id */
function assetBlob(id) {
  const text = atob(elementOf(`asset-${id}`).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) {
    bytes[at] = text.charCodeAt(at);
  }
  return new Blob([bytes]);
}

/** @param {number | string} id */
async function unpackAsset(id) {
  const stream = assetBlob(id).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf(0);
  const planes = bytes.subarray(end + 1);
  const plane = planes.length / 4;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)), (_key, value) => {
    if (!value?.array) {
      return value;
    }
    /** @type {[keyof kArrayTypes, number, number, number]} */
    const [type, start, count, stride] = value.array;
    const words = new Int32Array(count);
    for (let at = 0, from = start; at < count; ++at, ++from) {
      const folded =
        planes[from] |
        (planes[from + plane] << 8) |
        (planes[from + 2 * plane] << 16) |
        (planes[from + 3 * plane] << 24);
      words[at] = ((folded >>> 1) ^ -(folded & 1)) + (at < stride ? 0 : words[at - stride]);
    }
    return new kArrayTypes[type](words.buffer);
  });
}

/**
 * @param {number | string} id
 * @param {(id: number | string) => Promise<any>} decode
 */
function decodeOnce(id, decode) {
  const asset = decodedAssets.get(id) ?? decode(id);
  decodedAssets.set(id, asset);
  return asset;
}

/** @param {number | string} id */
export function loadAsset(id) {
  return decodeOnce(id, unpackAsset);
}

/**
 * @param {number} id
 * @returns {Promise<ImageBitmap>}
 */
export function loadImage(id) {
  return decodeOnce(id, () => createImageBitmap(assetBlob(id), { premultiplyAlpha: "none" }));
}
