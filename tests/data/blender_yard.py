"""Run in Blender: saves a yard, made as docs/engines.md tells, to the file after `--`. The doorway's width follows."""
import sys

import bpy

file, gap = sys.argv[sys.argv.index("--") + 1:]


def box(name, middle, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=middle)
    made = bpy.context.object
    made.name = name
    made.scale = size
    return made


def empty(name, at):
    bpy.ops.object.empty_add(location=at)
    bpy.context.object.name = name
    return bpy.context.object


bpy.ops.wm.read_factory_settings(use_empty=True)
box("Floor", (6, 3, -0.5), (14, 8, 1))
for middle, size in (((6, -0.5, 2), (14, 1, 4)), ((6, 6.5, 2), (14, 1, 4)), ((-0.5, 3, 2), (1, 6, 4)),
                     ((12.5, 3, 2), (1, 6, 4))):
    box("Wall", middle, size)
divider = box("Divider", (6, 3, 2), (0.2, 6, 4))
cutter = box("Cutter", (6, 4, 1), (1, float(gap), 4))
cutter["levelproof"] = "ignore"
divider.modifiers.new("Doorway", "BOOLEAN").object = cutter
box("door_red", (6, 4, 1.5), (0.1, 2, 3))["locked"] = True
box("key_red", (4, 1, 1), (0.3, 0.3, 0.3))
box("kill_fire", (1, 1, 0.5), (1, 1, 1))
box("nocol_curtain", (8, 3, 2), (0.1, 6, 4))
empty("spawn", (2, 3, 0))
empty("item_coin", (3, 5, 1))
empty("item_coin", (9, 5, 1))
empty("Way out", (10, 2, 1))["levelproof"] = "goal"
bpy.ops.object.light_add(type="POINT", location=(3, 3, 3))
bpy.context.object.name = "Key Light"
bpy.ops.wm.save_as_mainfile(filepath=file)
