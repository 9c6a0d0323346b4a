"""Imports baked files as Blender's menu would, and writes where their joints are on some frames.

Its arguments are a JSON list of jobs, and the path of the JSON to write.
"""

import json
import sys

import bpy
import numpy
from io_anim_bvh import import_bvh

# Debian 12 pairs Blender 3.4 with a newer NumPy and Python, which lack a name and a file mode that its importers use.
numpy.bool = numpy.bool_
import_bvh.open = lambda path, _: open(path, encoding="utf-8")


def load(job):
    """Gives the scene's frame for the clip's first."""
    path = job["path"]
    if path.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=path)
        return 0
    if path.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=path)
    else:
        bpy.ops.import_anim.bvh(filepath=path, global_scale=job["metres_per_unit"])
    return 1


def joints():
    """By name, in metres with Y up."""
    places = {own.name: own.matrix_world.translation for own in bpy.data.objects}
    for own in bpy.data.objects:
        for bone in own.pose.bones if own.type == "ARMATURE" else []:
            places[bone.name] = own.matrix_world @ bone.head
    return {name: [x, z, -y] for name, (x, y, z) in places.items()}


def play(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    if job["path"].endswith(".glb"):
        scene.render.fps = round(job["fps"])
        scene.render.fps_base = scene.render.fps / job["fps"]
    first = load(job)
    poses = []
    for frame in job["frames"]:
        scene.frame_set(first + frame)
        poses.append(joints())
    bones = [bone.name for armature in bpy.data.armatures for bone in armature.bones]
    return {"poses": poses, "bones": bones}


jobs, output = sys.argv[-2:]
with open(output, "w", encoding="utf-8") as file:
    json.dump([play(job) for job in json.loads(jobs)], file)
