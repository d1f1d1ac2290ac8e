import * as THREE from "three";

// The viewer's three programs. They are short because a browser without a GPU, as in a virtual
// machine, takes seconds to compile three.js's own physical materials.

/** @import { ColorMap, Material } from "./data.js" */

const kPlaceVertex = `
  uniform mat4 flatten;
  uniform vec2 shift;
  varying vec3 vView;
  void place() {
    vec4 view = viewMatrix * flatten * vec4(position, 1.0);
    vView = view.xyz;
    gl_Position = projectionMatrix * view;
    gl_Position.xy += shift * gl_Position.w;
  }`;

const kSurfaceVertex = `${kPlaceVertex}
  attribute vec4 tint;
  varying vec3 vNormal;
  varying vec4 vTint;
  varying vec2 vUv;
  void main() {
    place();
    vNormal = mat3(viewMatrix) * normal / max(length(normal), 1e-20);
    vTint = tint;
    vUv = uv;
  }`;

// A studio that turns with the camera: a key light, a fill, a rim, and a softbox for metal.
const kSurfaceFragment = `
  uniform sampler2D colorMap, surfaceMap, emissiveMap;
  uniform vec4 color;
  uniform vec3 emissive;
  uniform float metallic, roughness, cutoff, opacity, blended;
  varying vec3 vView, vNormal;
  varying vec4 vTint;
  varying vec2 vUv;
  void main() {
    vec4 texel = texture2D(colorMap, vUv);
    vec4 base = color * vTint * vec4(texel.rgb * texel.rgb, texel.a);
    vec3 surface = texture2D(surfaceMap, vUv).rgb;
    vec3 glow = texture2D(emissiveMap, vUv).rgb;
    vec3 facet = normalize(cross(dFdx(vView), dFdy(vView)));
    if (base.a < cutoff) discard;
    vec3 n = dot(vNormal, vNormal) < 0.01 ? facet : normalize(vNormal);
    n *= dot(n, facet) < 0.0 ? -1.0 : 1.0;
    vec3 eye = normalize(-vView), key = normalize(vec3(-0.45, 0.65, 0.6));
    float metal = metallic * surface.b, rough = roughness * surface.g;
    float rim = pow(1.0 - max(dot(n, eye), 0.0), 3.0);
    vec3 light = vec3(0.95, 0.9, 0.82) * max(dot(n, key), 0.0)
      + mix(vec3(0.22, 0.21, 0.2), vec3(0.38, 0.41, 0.47), 0.5 + 0.5 * n.y)
      + vec3(0.08, 0.1, 0.13) * max(n.x, 0.0);
    vec3 mirror = reflect(-eye, n);
    float spot = pow(max(dot(mirror, key), 0.0), mix(40.0, 3.0, rough)) * (1.0 - rough);
    float room = mix(0.25, 0.95, smoothstep(-0.35 - rough, 0.35 + rough, mirror.y - 0.3 * mirror.x));
    vec3 shade = base.rgb * mix(light, vec3(room + spot), metal)
      + (1.0 - metal) * 0.12 * spot + 0.05 * rim + emissive * glow * glow;
    gl_FragColor = vec4(sqrt(shade), opacity * mix(1.0, base.a, blended));
  }`;

// One colour, moved toward another where a face turns from the eye.
const kPlainFragment = `
  uniform vec4 color, edge;
  varying vec3 vView;
  void main() {
    vec3 facet = cross(dFdx(vView), dFdy(vView));
    float facing = abs(dot(facet, normalize(vView))) / max(length(facet), 1e-30);
    gl_FragColor = mix(edge, color, min(facing * facing, 1.0));
  }`;

const kFloorVertex = `
  varying vec2 vPlace, vFromMiddle;
  void main() {
    vec4 world = modelMatrix * vec4(position, 1.0);
    vPlace = world.xz;
    vFromMiddle = position.xy;
    gl_Position = projectionMatrix * viewMatrix * world;
  }`;

const kFloorFragment = `
  uniform float spacing;
  varying vec2 vPlace, vFromMiddle;
  void main() {
    vec2 cells = vPlace / spacing;
    vec2 away = abs(fract(cells - 0.5) - 0.5) / fwidth(cells);
    float line = 1.0 - min(min(away.x, away.y), 1.0);
    gl_FragColor = vec4(0.52, 0.57, 0.66, (0.2 + 0.3 * line) * (1.0 - smoothstep(0.25, 1.0, length(vFromMiddle))));
  }`;

/**
 * @param {string} vertexShader
 * @param {string} fragmentShader
 * @param {Record<string, unknown>} values
 * @param {THREE.ShaderMaterialParameters} settings
 */
function shaderMaterial(vertexShader, fragmentShader, values, settings) {
  const withDefaults = { flatten: new THREE.Matrix4(), shift: new THREE.Vector2(), ...values };
  const uniforms = Object.fromEntries(
    Object.entries(withDefaults).map(([name, value]) => [name, { value }]),
  );
  const material = new THREE.ShaderMaterial({
    vertexShader,
    fragmentShader,
    uniforms,
    side: THREE.DoubleSide,
    ...settings,
  });
  material.extensions.derivatives = true;
  return material;
}

/** @type {Map<string, THREE.Texture>} */
const madeTextures = new Map();

/**
 * White, where there is no map.
 * @param {ColorMap | undefined} map
 * @param {Map<number, ImageBitmap>} images
 */
function textureOf(map, images) {
  const key = JSON.stringify(map ?? null);
  let texture = madeTextures.get(key);
  if (!texture) {
    texture = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);
    if (map) {
      texture = new THREE.Texture(/** @type {any} */ (images.get(map.image)));
      [texture.wrapS, texture.wrapT] = map.wrap.map(
        (wrap) =>
          [THREE.RepeatWrapping, THREE.ClampToEdgeWrapping, THREE.MirroredRepeatWrapping][wrap],
      );
      texture.magFilter = map.nearest ? THREE.NearestFilter : THREE.LinearFilter;
      texture.flipY = false;
    }
    texture.needsUpdate = true;
    madeTextures.set(key, texture);
  }
  return texture;
}

/**
 * @param {Material} material
 * @param {Map<number, ImageBitmap>} images
 */
export function surfaceMaterial(
  { color, metallic, roughness, emissive, cutoff, blended, maps },
  images,
) {
  const values = {
    color,
    metallic,
    roughness,
    emissive,
    cutoff,
    blended: Number(blended),
    opacity: 1,
    colorMap: textureOf(maps.color, images),
    surfaceMap: textureOf(maps.surface, images),
    emissiveMap: textureOf(maps.emissive, images),
  };
  return shaderMaterial(kSurfaceVertex, kSurfaceFragment, values, { transparent: blended });
}

/**
 * @param {number[]} color
 * @param {number[]} edge
 * @param {THREE.ShaderMaterialParameters} settings
 */
export function plainMaterial(color, edge, settings = {}) {
  return shaderMaterial(
    `${kPlaceVertex} void main() { place(); }`,
    kPlainFragment,
    { color, edge },
    settings,
  );
}

export function floorMaterial() {
  return shaderMaterial(
    kFloorVertex,
    kFloorFragment,
    { spacing: 1 },
    { transparent: true, depthWrite: false },
  );
}
