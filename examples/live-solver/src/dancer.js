// The character, and the passes that pose it on each frame.
import { makeBody } from "./body.js";
import { ClipPlayer } from "./clip.js";
import { FootIk } from "./foot-ik.js";
import { LookAt } from "./look-at.js";
import { Ponytail } from "./ponytail.js";

export class Dancer {
  /** @param {{releaseSeconds?: number}} [options] */
  constructor({ releaseSeconds = 0.02 } = {}) {
    const { root, bones } = makeBody();
    this.root = root;
    this.clip = new ClipPlayer(root, Object.values(bones));
    this.feet = new FootIk(bones);
    this.look = new LookAt(bones.Head, this.clip.mixer, releaseSeconds);
    this.ponytail = new Ponytail(bones.Ponytail);
  }

  /** @param {number} dt */
  update(dt) {
    this.clip.update(dt);
    this.feet.update();
    this.look.update(dt);
    this.ponytail.update();
  }
}
