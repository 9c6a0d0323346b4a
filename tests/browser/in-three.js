// What three.js makes of a GLB, as a second opinion.
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** A mixer that plays `clip`, if there is one, and then holds its end. */
export function playOnce(root, clip) {
  const mixer = new AnimationMixer(root);
  const action = clip && mixer.clipAction(clip).setLoop(LoopOnce).play();
  if (action) action.clampWhenFinished = true;
  return mixer;
}

/** Node cannot decode images, and the poses do not need them. */
export async function loadInThree(bytes, plugin) {
  const loader = new GLTFLoader();
  // The first plug-in to answer has its way, and one of the same name takes a built-in one's place.
  for (const name of ["no-textures", "EXT_texture_webp"])
    loader.register(() => ({ name, loadTexture: async () => null }));
  if (plugin) loader.register(plugin);
  const loaded = await loader.parseAsync(new Uint8Array(bytes).buffer, "");
  return { ...loaded, mixer: playOnce(loaded.scene, loaded.animations[0]) };
}

/** The world position and normal of each vertex, after morphs and skin. */
export function posedVertices(mesh) {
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

/** Adds a typed array to a glTF in a buffer of its own, and returns its accessor. */
export function appendAccessor(gltf, values, type) {
  const width = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
  const componentType = { Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 }[
    values.constructor.name
  ];
  const [min, max] = [Math.min, Math.max].map((most) =>
    [...values.subarray(0, width)].map((first, axis) =>
      values.reduce(
        (found, value, at) => (at % width === axis ? most(found, value) : found),
        first,
      ),
    ),
  );
  const { byteLength } = values;
  const uri = `data:application/octet-stream;base64,${Buffer.from(values.buffer).toString("base64")}`;
  const buffer = gltf.buffers.push({ byteLength, uri }) - 1;
  const bufferView = gltf.bufferViews.push({ buffer, byteLength }) - 1;
  return (
    gltf.accessors.push({
      bufferView,
      componentType,
      type,
      count: values.length / width,
      min,
      max,
    }) - 1
  );
}

/** A glTF with no skin, morph or clip, of the pose that a GLB has at `seconds`. */
export async function statueOf(bytes, seconds) {
  const { scene, mixer, parser } = await loadInThree(bytes);
  mixer.setTime(seconds);
  scene.updateMatrixWorld(true);
  const gltf = { buffers: [], bufferViews: [], accessors: [] };
  const vectors = (all) =>
    appendAccessor(gltf, new Float32Array(all.flatMap((vector) => vector.toArray())), "VEC3");
  const primitives = scene.getObjectsByProperty("isMesh", true).map((mesh) => {
    const [vertices, { index }] = [posedVertices(mesh), mesh.geometry];
    return {
      attributes: {
        POSITION: vectors(vertices.map(({ position }) => position)),
        NORMAL: vertices[0].normal && vectors(vertices.map(({ normal }) => normal)),
      },
      indices: appendAccessor(gltf, new Uint32Array(index.array), "SCALAR"),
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
