"""Has Blender write a hall with a gate beside it, which is moved across it in several ways, in each format.

usage: blender --background --python blender_gates.py -- FOLDER
"""
import math
import sys

import bpy

INTO_HALL = (0, -10, 0)


def box(name, centre, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    made = bpy.context.object
    made.name, made.scale = name, size
    bpy.ops.object.transform_apply()
    return made


def build_hall():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = 5
    box("floor", (6, 0, -0.5), (14, 6, 1))
    for side in -1, 1:
        box("wall", (6, 2.5 * side, 3), (14, 1, 6))
        box("end", (6 + 6.5 * side, 0, 3), (1, 6, 6))
    for name, place in ("spawn", (1.5, 0, 0.1)), ("goal", (10.5, 0, 0.5)):
        bpy.ops.object.empty_add(location=place)
        bpy.context.object.name = name
    return box("Gate", (6, 10, 3), (0.4, 4, 6))


def slide(thing, *places):
    for frame, place in zip((1, 5), places):
        thing.location = place
        thing.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(1)


def bone_of(gate, at=(0, 0, 0)):
    """The bone points up, so its own z is the world's -y. A second skeleton has a bone of the same name."""
    for place in (6, 30, 0), at:
        bpy.ops.object.armature_add(location=place)
    armature = bpy.context.object
    gate.select_set(True)
    bpy.ops.object.parent_set(type="ARMATURE_NAME")
    gate.vertex_groups["Bone"].add(range(8), 1, "REPLACE")
    return armature.pose.bones["Bone"]


def swing(gate, degrees):
    """The gate turns about a point between it and the hall, and a half turn would take it into the hall."""
    bpy.context.scene.cursor.location = (6, 5, 0)
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    for frame, share in (1, 0), (5, 1):
        gate.rotation_euler.z = math.radians(degrees * share)
        gate.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_set(1)


def shape_key(gate, *weights):
    gate.shape_key_add()
    key = gate.shape_key_add()
    for point in key.data:
        point.co.y -= 10
    for frame, weight in zip((1, 5), weights):
        key.value = weight
        if len(weights) > 1:
            key.keyframe_insert("value", frame=frame)
    bpy.context.scene.frame_set(1)


def with_collider(gate, name):
    gate.location = INTO_HALL
    box(name, (6, 10, 3), (1, 1, 1))


GATES = {"still": lambda gate: None,
         "slides_in": lambda gate: slide(gate, (0, 0, 0), INTO_HALL),
         "slides_away": lambda gate: slide(gate, (0, 0, 0), (0, 10, 0)),
         "swings_in": lambda gate: swing(gate, 170),
         "sways": lambda gate: swing(gate, 20),
         "held_shut": lambda gate: slide(gate, INTO_HALL, INTO_HALL),
         "bone_at_rest": bone_of,
         "bone_elsewhere": lambda gate: bone_of(gate, (3, 10, 0)),
         "bone_posed": lambda gate: setattr(bone_of(gate), "location", (0, 0, 10)),
         "bone_slides_in": lambda gate: slide(bone_of(gate), (0, 0, 0), (0, 0, 10)),
         "key_at_0": lambda gate: shape_key(gate, 0),
         "key_at_1": lambda gate: shape_key(gate, 1),
         "key_slides_in": lambda gate: shape_key(gate, 0, 1),
         "ucx_elsewhere": lambda gate: with_collider(gate, "UCX_Rock"),
         "ucx_its_own": lambda gate: with_collider(gate, "UCX_Gate_01")}

for name, change in GATES.items():
    change(build_hall())
    stem = f"{sys.argv[-1]}/{name}"
    bpy.ops.export_scene.gltf(filepath=stem + ".glb", export_current_frame=True)
    bpy.ops.export_scene.fbx(filepath=stem + ".fbx", bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False)
    bpy.ops.wm.collada_export(filepath=stem + ".dae", include_shapekeys=True)
