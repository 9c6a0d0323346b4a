// Records a three.js skeleton as a BVH that Stillpoint can review. Copy it into your app.
import { Euler, MathUtils, Quaternion, Vector3 } from "three";

/** @import { Object3D } from "three" */

/** @param {Object3D} bone */
const bonesUnder = (bone) => bone.children.filter((child) => "isBone" in child);
/** @param {Object3D} bone */
const placeOf = (bone) => bone.getWorldPosition(new Vector3());

export class Recorder {
  /** @type {{bone: Object3D, parent: number, unturn: Quaternion}[]} */
  #joints = [];
  /** @type {string[]} */
  #rows = [];
  #hierarchy;

  /** @param {Object3D} root The top bone, in its bind pose and before it is moved. */
  constructor(root) {
    this.#hierarchy = this.#describe(root, -1, placeOf(root));
  }

  /** Call it once after each fixed step. */
  capture() {
    /** @type {Quaternion[]} How far each joint has turned from the bind pose, in the world. */
    const turns = [];
    const cells = this.#joints.flatMap(({ bone, parent, unturn }) => {
      const turn = bone.getWorldQuaternion(new Quaternion()).multiply(unturn);
      const intoParent = turns[parent]?.clone().invert() ?? new Quaternion();
      const origin = parent < 0 ? new Vector3() : placeOf(this.#joints[parent].bone);
      const { x, y, z } = new Euler().setFromQuaternion(intoParent.clone().multiply(turn), "ZXY");
      turns.push(turn);
      return [
        ...placeOf(bone).sub(origin).applyQuaternion(intoParent),
        ...[z, x, y].map(MathUtils.radToDeg),
      ];
    });
    this.#rows.push(cells.map((cell) => cell.toFixed(6)).join(" "));
  }

  /** @param {number} fps */
  toBvh(fps) {
    const motion = `Frames: ${this.#rows.length}\nFrame Time: ${1 / fps}\n${this.#rows.join("\n")}`;
    return `HIERARCHY\n${this.#hierarchy}MOTION\n${motion}\n`;
  }

  /**
   * @param {Object3D} bone
   * @param {number} parent
   * @param {Vector3} origin
   * @returns {string}
   */
  #describe(bone, parent, origin) {
    const offset = `OFFSET ${[...placeOf(bone).sub(origin)].join(" ")}\n`;
    // This is what three.js calls the tips of a BVH that it has loaded.
    if (bone.name === "ENDSITE") return `End Site\n{\n${offset}}\n`;
    const unturn = bone.getWorldQuaternion(new Quaternion()).invert();
    const index = this.#joints.push({ bone, parent, unturn }) - 1;
    const channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
    const children = bonesUnder(bone).map((child) => this.#describe(child, index, placeOf(bone)));
    return `${parent < 0 ? "ROOT" : "JOINT"} ${bone.name}\n{\n${offset}${channels}${children.join("")}}\n`;
  }
}
