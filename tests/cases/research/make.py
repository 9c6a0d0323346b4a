"""Writes the other files of this folder from joints24.npy, with the libraries that researchers save theirs with."""

import json
import os
import pickle
import sys
import types

import joblib
import numpy as np
import torch
from scipy.sparse import csc_matrix
from scipy.spatial.transform import Rotation

walk = np.load("joints24.npy")[:, :22]
short = walk[:4]


def dump(name, value, protocol=4):
    with open(name, "wb") as file:
        pickle.dump(value, file, protocol)


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


# The same four frames in each container.
dump("protocol2.pkl", {"joints": short, "fps": 12.5}, 2)
dump("protocol5.pkl", {"joints": np.asfortranarray(short.astype(">f8")), "fps": np.float32(12.5)}, 5)
dump("lists.pkl", {"run": {"pred": short.tolist()}, "fps": 12.5})
dump("tensors.pkl", {"motion": torch.tensor(short), "fps": 12.5})
dump("with_code.pkl", {"joints": short, "fps": 12.5, "hook": MakesFolder()})
joblib.dump({"names": np.array(["a", None]), "joints": short, "fps": 12.5}, "joblib.pkl")
view = torch.tensor(walk[:5].transpose(1, 2, 0).copy()).permute(2, 0, 1)[:4]
torch.save({"joints": view, "fps": torch.tensor(12.5)}, "view.pt")
torch.save({"joints": view, "fps": 12.5}, "stream.pt", _use_new_zipfile_serialization=False)
np.savez_compressed("flat.npz", xyz=short.reshape(4, 66), fps=12.5)

padded = np.stack([walk[:6], walk[6:12]]).transpose(0, 2, 3, 1)
np.save("samples.npy", {"motion": padded, "text": ["a walk", "a <b>stroll</b>"], "lengths": np.array([6, 3])})

# Other orders of joints.
some, mid = walk[::3], lambda a, b: (walk[::3, a] + walk[::3, b])[:, None] / 2
np.save("kit.npy", 1000 * np.concatenate([some[:, [0, 3, 6, 12, 15, 17, 19, 21, 16, 18, 20, 2, 5, 8]], mid(8, 11), some[:, [11, 1, 4, 7]], mid(7, 10), some[:, [10]]], 1))
z_up = Rotation.from_euler("x", 90, degrees=True)
human = np.concatenate([some[:, [0, 2, 5, 8, 1, 4, 7, 6, 12, 15]], some[:, [15]] + [0, 0.12, 0], some[:, [16, 18, 20, 17, 19, 21]]], 1)
np.save("human36m.npy", (1000 * human @ z_up.as_matrix().T).astype("f4"))

features = np.load("features263.npy")
np.save("features_short.npy", features[:2].astype("f2"))
mean, deviation = features.mean(0), features.std(0) + 0.01
os.makedirs("normalised", exist_ok=True)
for name, array in [("sample", (features - mean) / deviation), ("Mean", mean), ("Std", deviation)]:
    np.save(f"normalised/{name}.npy", array)

# SMPL's parameters, of a tall walker whose standing foot stays just where it is.
PARENTS = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19]
LEFT = {1: [7, -10, -1], 4: [4.5, -43, 0], 7: [-1.5, -46, -4], 10: [4, -6.5, 14], 13: [8, 12, -2], 16: [12, 4, -1], 18: [28, -1, -2], 20: [28, 1, 0]}
offsets = np.zeros((22, 3))
offsets[[0, 3, 6, 9, 12, 15]] = [[0, -23, 3], [0, 13, -3], [0, 15, 2], [0, 6, 1], [0, 22, -3], [0, 9, 5]]
for joint, (x, y, z) in LEFT.items():
    offsets[joint : joint + 2] = [[x, y, z], [-x, y, z]]
offsets /= 100


def places(poses):
    turns, at = [Rotation.from_rotvec(poses[:, 0])], [np.zeros((len(poses), 3))]
    for joint, parent in list(enumerate(PARENTS))[1:]:
        at.append(at[parent] + turns[parent].apply(offsets[joint]))
        turns.append(turns[parent] * Rotation.from_rotvec(poses[:, joint]))
    return np.stack(at, 1), turns


phase = np.arange(61) * np.pi / 15
poses = np.zeros((61, 22, 3))
for side, own in enumerate([phase, phase + np.pi]):
    lift = np.maximum(0, -np.sin(own))
    poses[:, 1 + side, 0], poses[:, 4 + side, 0] = -0.3 * np.cos(own) - 0.05 - 0.5 * lift, 0.1 + lift
    poses[:, 7 + side, 0] = -poses[:, 1 + side, 0] - poses[:, 4 + side, 0]
    poses[:, 16 + side, 2], poses[:, 18 + side, 1] = [-1.2, 1.2][side], [-0.6, 0.6][side]
at, turns = places(poses)
standing = 7 + np.arange(60) // 15 % 2
steps = at[np.arange(60), standing] - at[np.arange(1, 61), standing]
pelvis = np.cumsum([[0, 0.08 - at[0, 7, 1], 0], *steps], 0)
np.save("smpl_joints.npy", (at + pelvis[:, None]).astype("f4"))

root, body, trans = poses[:, 0], poses[:, 1:].reshape(61, 63), pelvis - offsets[0]
z_root, z_trans = (z_up * Rotation.from_rotvec(root)).as_rotvec(), z_up.apply(pelvis) - offsets[0]
hands = np.zeros((61, 90))
hands[:, 2] = -1
np.savez_compressed("amass.npz", poses=np.hstack([z_root, body, hands]), trans=z_trans, betas=np.eye(16)[0], gender="male", mocap_framerate=30.0, dmpls=np.zeros((61, 8)))
np.savez_compressed("smplx.npz", root_orient=z_root, pose_body=body, pose_hand=hands, trans=z_trans, mocap_frame_rate=30)
np.savez_compressed("hy_motion.npz", poses=np.hstack([root, body, hands]), trans=trans, Rh=root, gender=["neutral"], betas=np.zeros((1, 16)))
dump("smpl.pkl", {"smpl_poses": np.hstack([root, body, hands[:, :6]])[:4].astype("f2"), "smpl_trans": 90 * trans[:4], "smpl_scaling": [90]})
tensor = lambda array: torch.tensor(array, dtype=torch.float32)
world = {"body_pose": tensor(body), "betas": torch.zeros(1, 10).expand(61, 10), "global_orient": tensor(root), "transl": tensor(trans)}
torch.save({"smpl_params_incam": {**world, "transl": torch.zeros(61, 3)}, "smpl_params_global": world}, "gvhmr.pt")

# A model whose joints are its vertices, and whose first beta makes it the walker.
rest = np.vstack([places(np.zeros((1, 22, 3)))[0][0] + offsets[0], np.zeros((2, 3))])
growth = np.zeros((24, 3, 10))
growth[..., 0] = 0.1 * rest
np.savez_compressed("body_model.npz", v_template=0.9 * rest, shapedirs=growth, J_regressor=np.eye(24))
sys.modules["chumpy"] = sys.modules["chumpy.ch"] = chumpy = types.ModuleType("chumpy.ch")
chumpy.Ch = type("Ch", (), {"__module__": "chumpy.ch"})
shapes = chumpy.Ch()
shapes.x = growth
dump("body_model.pkl", {"v_template": 0.9 * rest, "shapedirs": shapes, "J_regressor": csc_matrix(np.eye(24))}, 2)

os.makedirs("kimodo", exist_ok=True)
is_left = np.arange(61) // 15 % 2 == 0
np.savez_compressed(
    "kimodo/motion.npz",
    posed_joints=np.load("smpl_joints.npy"),
    global_rot_mats=np.stack([turn.as_matrix() for turn in turns], 1).astype("f4"),
    foot_contacts=np.stack([is_left, is_left, ~is_left, ~is_left], 1),
)
dump("kimodo.pkl", {key: array[:2] for key, array in np.load("kimodo/motion.npz").items()})
with open("kimodo/meta.json", "w") as file:
    file.write(json.dumps({"text": "A tall person walks."}, indent=2) + "\n")
