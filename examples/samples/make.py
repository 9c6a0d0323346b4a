"""Writes results.npy as MDM would, from stretches of Stillpoint's own takes. Run it here, with `stillpoint` on PATH."""

import subprocess
import tempfile

import numpy as np

# The walk is to keep its sliding feet.
SAMPLES = {
    "a person leans over": ["demo", "--frames", "215..275"],
    "a person walks": ["../../flags/inputs/skating-walk.bvh", "--frames", "0..60", "--off", "all"],
    "a person kicks": ["demo", "--frames", "290..350"],
}


def joints_of(args: list[str]) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["stillpoint", "bake", *args, "--fps", "20", "-o", f"{folder}/a.npy"], check=True)
        return np.load(f"{folder}/a.npy").transpose(1, 2, 0)


motion = np.stack([joints_of(args) for args in SAMPLES.values()])
lengths = np.full(len(motion), motion.shape[-1])
np.save("results.npy", {"motion": motion, "text": list(SAMPLES), "lengths": lengths})
