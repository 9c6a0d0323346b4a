// Holds each foot where it starts, with three's CCD solver.
import { Bone, Quaternion, Skeleton, SkinnedMesh } from "three";
import { CCDIKSolver } from "three/addons/animation/CCDIKSolver.js";

export class FootIk {
  /** @param {Record<string, Bone>} bones */
  constructor(bones) {
    this.feet = [bones.LeftFoot, bones.RightFoot];
    this.flat = this.feet.map((foot) => foot.getWorldQuaternion(new Quaternion()));
    const joints = this.feet.flatMap((foot) => {
      const target = new Bone();
      foot.getWorldPosition(target.position);
      target.updateMatrixWorld();
      return [target, foot, foot.parent, foot.parent.parent];
    });
    const chains = [0, 4].map((first) => ({
      target: first,
      effector: first + 1,
      links: [{ index: first + 2 }, { index: first + 3 }],
      iteration: 40,
    }));
    // The solver reads its bones from a mesh.
    const mesh = Object.assign(new SkinnedMesh(), { skeleton: new Skeleton(joints) });
    this.solver = new CCDIKSolver(mesh, chains);
  }

  update() {
    this.solver.update();
    this.feet.forEach((foot, index) => {
      foot.parent.getWorldQuaternion(foot.quaternion).invert().multiply(this.flat[index]);
    });
  }
}
