// Reads the pose of a module's objects, and notes what has changed.

/** @typedef {any} Object3D Of the module's own copy of three. */

const MOST_NODES = 16_384;
/** A slot is one of these of one node: its place, its rotation, its scale, or its morph weights. */
const SLOTS_A_NODE = 4;

/** three's loaders change a name to one that tracks can bind to, and keep the file's. */
const nameOf = (/** @type {Object3D} */ { userData, name }) =>
  String(userData?.originalName ?? userData?.name ?? name ?? "");

/** @type {(object: Object3D) => boolean} */
const isHidden = (object) =>
  Boolean(object) && (object.visible === false || isHidden(object.parent));

export class Figure {
  /** @type {Object3D[]} The root's ancestors, the root and all below it, each after its parent. */
  objects = [];
  /** @type {number[]} The slots that have changed since they were last taken. */
  #changed = [];
  /** @type {Object3D[]} As they were made. */
  #parents;
  /** @type {Float64Array[]} By slot. */
  #values;
  /** @type {Uint8Array} By slot. */
  #isChanged;
  /** @type {any} Made of the module's own classes, when it is first needed. */
  #spare;
  #root;

  /** @param {Object3D} root */
  constructor(root) {
    this.#root = root;
    for (let above = root.parent; above; above = above.parent) this.objects.unshift(above);
    for (const waiting = [root]; waiting.length > 0; ) {
      const object = waiting.pop();
      this.objects.push(object);
      waiting.push(...[...object.children].reverse());
      if (this.objects.length > MOST_NODES)
        throw new Error(`its root holds over ${MOST_NODES} objects. Give the character alone`);
    }
    if (this.objects.some(({ skeleton }) => skeleton) && !this.objects.some(({ isBone }) => isBone))
      throw new Error("its root holds a skinned mesh, but not its bones. Give what holds both");
    this.#parents = this.objects.map(({ parent }) => parent);
    this.#values = this.objects.flatMap(({ morphTargetInfluences: weights }) =>
      [3, 4, 3, weights?.length ?? 0].map((width) => new Float64Array(width)),
    );
    this.#isChanged = new Uint8Array(this.#values.length);
    const unsound = this.read();
    if (unsound) throw new Error(`${unsound} is no number once create has finished`);
    this.takeChanges([]);
  }

  /** Each node as it now is. */
  describe() {
    const indices = new Map(this.objects.map((object, index) => [object, index]));
    const skinned = new Set(this.objects.flatMap(({ skeleton }) => skeleton?.bones ?? []));
    return this.objects.map((object, index) => ({
      name: nameOf(object),
      parent: indices.get(this.#parents[index]),
      is_root: object === this.#root,
      is_bone: Boolean(object.isBone),
      is_skinned: skinned.has(object),
      is_mesh: Boolean(object.isMesh),
      is_hidden: isHidden(object),
      // The lower of two is the older, and so the original of a copy.
      id: Number(object.id) || 0,
      values: [0, 1, 2, 3].map((own) => [...this.#values[SLOTS_A_NODE * index + own]]),
      morph_names: Object.entries(object.morphTargetDictionary ?? {})
        .sort(([, a], [, b]) => a - b)
        .map(([name]) => name),
    }));
  }

  /** A renderer does this after the last stage, and the next frame's stages rely on it. */
  updateMatrices() {
    this.objects[0].updateMatrixWorld?.();
  }

  /** Returns what is no number, in words, if anything is. */
  read() {
    const { objects } = this;
    for (let index = 0, slot = 0; index < objects.length; index++, slot += SLOTS_A_NODE) {
      const object = objects[index];
      const isPlain =
        object.matrixAutoUpdate !== false &&
        !object.pivot &&
        object.parent === this.#parents[index];
      const { position, quaternion, scale } = isPlain ? object : this.#asDrawn(index);
      if (!this.#note(slot, position, 0)) return this.#inWords("position", index);
      if (!this.#note(slot + 1, quaternion, quaternion.w)) return this.#inWords("rotation", index);
      if (!this.#note(slot + 2, scale, 0)) return this.#inWords("scale", index);
      const weights = this.#values[slot + 3];
      for (let target = 0; target < weights.length; target++) {
        if (weights[target] === object.morphTargetInfluences[target]) continue;
        weights[target] = object.morphTargetInfluences[target];
        this.#mark(slot + 3);
        if (!Number.isFinite(weights[target])) return this.#inWords("morph weight", index);
      }
    }
  }

  /**
   * Writes how many slots have changed, and then each with its values.
   * @param {number[]} tape
   */
  takeChanges(tape) {
    tape.push(this.#changed.length);
    for (const slot of this.#changed) {
      tape.push(slot);
      for (const value of this.#values[slot]) tape.push(value);
      this.#isChanged[slot] = 0;
    }
    this.#changed.length = 0;
  }

  /**
   * @param {string} what
   * @param {number} index
   */
  #inWords(what, index) {
    return `the ${what} of ${nameOf(this.objects[index]) || "an object with no name"}`;
  }

  /** @param {number} slot */
  #mark(slot) {
    if (!this.#isChanged[slot]) this.#changed.push(slot);
    this.#isChanged[slot] = 1;
  }

  /**
   * Returns whether they are numbers.
   * @param {number} slot
   * @param {{x: number, y: number, z: number}} vector
   * @param {number} w Only a rotation has it.
   */
  #note(slot, { x, y, z }, w) {
    const own = this.#values[slot];
    const hasW = own.length > 3;
    if (own[0] === x && own[1] === y && own[2] === z && (!hasW || own[3] === w)) return true;
    own[0] = x;
    own[1] = y;
    own[2] = z;
    if (hasW) own[3] = w;
    this.#mark(slot);
    return Number.isFinite(own[0] + own[1] + own[2] + w);
  }

  /**
   * The transform that a renderer would give a node, from the parent that it was made with.
   * @param {number} index
   */
  #asDrawn(index) {
    const [object, parent] = [this.objects[index], this.#parents[index]];
    this.#spare ??= {
      position: object.position.clone(),
      quaternion: object.quaternion.clone(),
      scale: object.scale.clone(),
      matrix: object.matrix.clone(),
    };
    const spare = this.#spare;
    const isAsComposed =
      object.parent === parent &&
      !object.pivot &&
      spare.matrix.compose(object.position, object.quaternion, object.scale).equals(object.matrix);
    if (isAsComposed) return object;
    const matrix =
      object.parent === parent
        ? localOf(object)
        : worldOf(parent, object).invert().multiply(worldOf(object, object));
    matrix.decompose(spare.position, spare.quaternion, spare.scale);
    return spare;
  }
}

/** @param {Object3D} object */
function localOf({ matrix, matrixAutoUpdate, position, quaternion, scale, pivot }) {
  const local = matrix.clone();
  if (!matrixAutoUpdate) return local;
  local.compose(position, quaternion, scale);
  if (!pivot) return local;
  const turned = pivot.clone().multiply(scale).applyQuaternion(quaternion);
  return local.setPosition(position.clone().add(pivot).sub(turned));
}

/**
 * @param {Object3D | null} object
 * @param {Object3D} lender Of the class of matrix.
 */
function worldOf(object, lender) {
  const world = lender.matrix.clone().identity();
  for (let above = object; above; above = above.parent) world.premultiply(localOf(above));
  return world;
}
