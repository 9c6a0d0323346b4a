// What three.js makes of a GLB, as a second opinion.
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Node cannot decode images, and the poses do not need them. */
export async function loadInThree(bytes) {
  const loader = new GLTFLoader().register(() => ({
    name: "no-textures",
    loadTexture: async () => null,
  }));
  const { scene, animations, parser } = await loader.parseAsync(new Uint8Array(bytes).buffer, "");
  const mixer = new AnimationMixer(scene);
  Object.assign(mixer.clipAction(animations[0]).setLoop(LoopOnce).play(), {
    clampWhenFinished: true,
  });
  return { scene, mixer, parser };
}

/** The world position and normal of each vertex, after morphs and skin. */
function posedVertices(mesh) {
  const { attributes, morphAttributes } = mesh.geometry;
  const morphed = (name, index) =>
    (morphAttributes[name] ?? []).reduce(
      (sum, deltas, target) =>
        sum.addScaledVector(
          new Vector3().fromBufferAttribute(deltas, index),
          mesh.morphTargetInfluences[target],
        ),
      new Vector3().fromBufferAttribute(attributes[name], index),
    );
  const placed = (point, index) =>
    mesh.localToWorld(mesh.isSkinnedMesh ? mesh.applyBoneTransform(index, point) : point);
  return Array.from({ length: attributes.position.count }, (_, index) => {
    const position = placed(morphed("position", index), index);
    const tip =
      attributes.normal && placed(morphed("position", index).add(morphed("normal", index)), index);
    return { position, normal: tip?.sub(position).normalize() };
  });
}

/** A glTF with no skin, morph or clip, of the pose that a GLB has at `seconds`. */
export async function statueOf(bytes, seconds) {
  const { scene, mixer, parser } = await loadInThree(bytes);
  mixer.setTime(seconds);
  scene.updateMatrixWorld(true);
  const gltf = { buffers: [], bufferViews: [], accessors: [] };
  const accessor = (values, componentType, type, count) => {
    const { byteLength } = values;
    const uri = `data:application/octet-stream;base64,${Buffer.from(values.buffer).toString("base64")}`;
    const bufferView =
      gltf.bufferViews.push({ buffer: gltf.buffers.push({ byteLength, uri }) - 1, byteLength }) - 1;
    return gltf.accessors.push({ bufferView, componentType, type, count }) - 1;
  };
  const vectors = (all) =>
    accessor(new Float32Array(all.flatMap((vector) => vector.toArray())), 5126, "VEC3", all.length);
  const primitives = scene.getObjectsByProperty("isMesh", true).map((mesh) => {
    const [vertices, { index }] = [posedVertices(mesh), mesh.geometry];
    return {
      attributes: {
        POSITION: vectors(vertices.map(({ position }) => position)),
        NORMAL: vertices[0].normal && vectors(vertices.map(({ normal }) => normal)),
      },
      indices: accessor(new Uint32Array(index.array), 5125, "SCALAR", index.count),
      material: parser.associations.get(mesh.material)?.materials,
    };
  });
  const { asset, materials } = parser.json;
  return JSON.stringify({
    ...gltf,
    asset,
    materials,
    meshes: [{ primitives }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  });
}
