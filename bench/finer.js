// Makes a character with more vertices, and the same shape.
import { appendAccessor, loadInThree } from "../tests/browser/in-three.js";

const ATTRIBUTES = [
  ["POSITION", "position", "VEC3", Float32Array],
  ["NORMAL", "normal", "VEC3", Float32Array],
  ["JOINTS_0", "skinIndex", "VEC4", Uint16Array],
  ["WEIGHTS_0", "skinWeight", "VEC4", Float32Array],
];

/**
 * Cuts each triangle into four. A new vertex has the joints of one end of its edge.
 * @param {{vertices: number[][][], corners: number[]}} mesh Each vertex has a list for each of the attributes.
 */
function quartered({ vertices, corners }) {
  const [middles, more] = [new Map(), [...vertices]];
  const middle = (/** @type {number} */ a, /** @type {number} */ b) => {
    const key = Math.min(a, b) * vertices.length + Math.max(a, b);
    const between = (/** @type {number[]} */ own, /** @type {number} */ at) =>
      at < 2 ? own.map((value, axis) => (value + vertices[b][at][axis]) / 2) : own;
    if (!middles.has(key)) middles.set(key, more.push(vertices[a].map(between)) - 1);
    return middles.get(key);
  };
  const cut = [];
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3);
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    cut.push(a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca);
  }
  return { vertices: more, corners: cut };
}

/**
 * A glTF of the skin and the skeleton of a GLB, with its triangles quartered `times` over.
 * @param {Buffer} glb
 * @param {number} times
 */
export async function finer(glb, times) {
  const { scene, parser } = await loadInThree(glb);
  const { asset, nodes, scenes, skins } = parser.json;
  const gltf = {
    asset,
    nodes,
    scenes,
    skins,
    meshes: [],
    buffers: [],
    bufferViews: [],
    accessors: [],
  };
  const skinned = scene.getObjectsByProperty("isSkinnedMesh", true);
  for (const own of skinned) {
    const { attributes, index } = own.geometry;
    const vertex = (/** @type {unknown} */ _, /** @type {number} */ at) =>
      ATTRIBUTES.map(([, name]) => {
        const { array, itemSize } = attributes[name];
        return [...array.subarray(at * itemSize, (at + 1) * itemSize)];
      });
    let mesh = {
      vertices: Array.from({ length: attributes.position.count }, vertex),
      corners: [...index.array],
    };
    for (let time = 0; time < times; time++) mesh = quartered(mesh);
    const written = ATTRIBUTES.map(([name, , type, List], at) => [
      name,
      appendAccessor(gltf, new List(mesh.vertices.flatMap((vertex) => vertex[at])), type),
    ]);
    const at = parser.associations.get(own).meshes;
    gltf.meshes[at] ??= { primitives: [] };
    gltf.meshes[at].primitives.push({
      attributes: Object.fromEntries(written),
      indices: appendAccessor(gltf, new Uint32Array(mesh.corners), "SCALAR"),
    });
  }
  for (const skin of skins) {
    const { array } = await parser.getDependency("accessor", skin.inverseBindMatrices);
    skin.inverseBindMatrices = appendAccessor(gltf, new Float32Array(array), "MAT4");
  }
  return JSON.stringify(gltf);
}
