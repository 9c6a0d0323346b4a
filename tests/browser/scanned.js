// The mannequin as a scanner might deliver it: the worst case for hand shapes.
import { Vector3 } from "three";
import { appendAccessor, loadInThree } from "./in-three.js";

const FINGERS = ["Thumb", "Index", "Middle", "Ring", "Little"];
const WEB_M = 0.012;
const PATCH_M = 0.018;
const SLIVER_M = 0.00005;
const PRIMITIVES = 3;

/** All of the meshes as one list of vertices and one of triangles. */
function soupOf(meshes) {
  const [vertices, triangles] = [[], []];
  for (const { geometry, skeleton } of meshes) {
    const { position, normal, skinIndex, skinWeight } = geometry.attributes;
    for (let at = 0; at < geometry.index.count; at += 3)
      triangles.push([0, 1, 2].map((corner) => vertices.length + geometry.index.getX(at + corner)));
    for (let at = 0; at < position.count; at++) {
      const four = (list) => [0, 1, 2, 3].map((rank) => list.getComponent(at, rank));
      const [, side, part] = /^(left|right)?(.*)/.exec(skeleton.bones[skinIndex.getX(at)].name);
      const finger = FINGERS.findIndex((name) => part.startsWith(name));
      const wrist = skeleton.bones.findIndex(({ name }) => name === `${side}Hand`);
      const onWrist = (joint) =>
        FINGERS.some((name) => skeleton.bones[joint].name.includes(name)) ? wrist : joint;
      const shares = new Map();
      for (const [rank, joint] of four(skinIndex).map(onWrist).entries())
        shares.set(joint, (shares.get(joint) ?? 0) + four(skinWeight)[rank]);
      const kept = [...shares].filter(([, weight]) => weight > 0);
      vertices.push({
        position: new Vector3().fromBufferAttribute(position, at),
        normal: new Vector3().fromBufferAttribute(normal, at),
        joints: [0, 1, 2, 3].map((rank) => kept[rank]?.[0] ?? 0),
        weights: [0, 1, 2, 3].map((rank) => kept[rank]?.[1] ?? 0),
        finger,
        isHand: finger >= 0 || part === "Hand",
      });
    }
  }
  return { vertices, triangles };
}

/** Joins each finger to the next along its whole length. */
function addWebs({ vertices, triangles }) {
  const ofFingers = [...vertices.keys()].filter((at) => vertices[at].finger >= 0);
  const gap = (a, b) => vertices[a].position.distanceTo(vertices[b].position);
  for (const [a, b] of triangles.filter(([a]) => vertices[a].finger >= 0)) {
    const [across] = ofFingers
      .filter((at) => vertices[at].finger === vertices[a].finger + 1 && gap(a, at) < WEB_M)
      .sort((one, other) => gap(a, one) - gap(a, other));
    if (across !== undefined) triangles.push([a, b, across]);
  }
}

/** Splits every seventh triangle of the hands next to one of its corners. */
function addSlivers({ vertices, triangles }) {
  for (const corners of triangles.filter(([a], at) => vertices[a].isHand && at % 7 === 0)) {
    const [a, b, c] = corners;
    const inward = vertices[b].position
      .clone()
      .lerp(vertices[c].position, 0.5)
      .sub(vertices[a].position);
    const position = inward.setLength(SLIVER_M).add(vertices[a].position);
    corners[0] = vertices.push({ ...vertices[a], position }) - 1;
    triangles.push([a, b, corners[0]], [c, a, corners[0]]);
  }
}

/** Gives each cell of a grid its own copies of the hands' vertices, a few micrometres off. */
function patchesOf({ vertices, triangles }) {
  const primitives = Array.from({ length: PRIMITIVES }, () => ({ own: [], indices: [] }));
  const copies = new Map();
  for (const corners of triangles) {
    const { isHand, position } = vertices[corners[0]];
    const cell = position.toArray().map((along) => (isHand ? Math.floor(along / PATCH_M) : 0));
    const which = Math.abs(cell[0] + cell[1] + cell[2]) % PRIMITIVES;
    const { own, indices } = primitives[which];
    for (const at of corners) {
      const copy = {
        ...vertices[at],
        position: vertices[at].position.clone().addScalar(1e-6 * which),
      };
      if (!copies.has(`${cell} ${at}`)) copies.set(`${cell} ${at}`, own.push(copy) - 1);
      indices.push(copies.get(`${cell} ${at}`));
    }
  }
  return primitives;
}

/** A glTF of the baked mannequin in unwelded patches, with webs, slivers and no finger weights. */
export async function scannedCopyOf(bytes) {
  const { scene, parser } = await loadInThree(bytes);
  const soup = soupOf(scene.getObjectsByProperty("isMesh", true));
  addWebs(soup);
  addSlivers(soup);
  const gltf = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
  const buffer = Buffer.from(await parser.getDependency("buffer", 0));
  gltf.buffers[0].uri = `data:application/octet-stream;base64,${buffer.toString("base64")}`;
  gltf.meshes[0].primitives = patchesOf(soup).map(({ own, indices }) => {
    const attribute = (List, type, read) => appendAccessor(gltf, new List(own.flatMap(read)), type);
    return {
      attributes: {
        POSITION: attribute(Float32Array, "VEC3", ({ position }) => position.toArray()),
        NORMAL: attribute(Float32Array, "VEC3", ({ normal }) => normal.toArray()),
        JOINTS_0: attribute(Uint16Array, "VEC4", ({ joints }) => joints),
        WEIGHTS_0: attribute(Float32Array, "VEC4", ({ weights }) => weights),
      },
      indices: appendAccessor(gltf, new Uint32Array(indices), "SCALAR"),
      material: 0,
    };
  });
  return JSON.stringify(gltf);
}
