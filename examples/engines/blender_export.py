"""Exports the open Blender file for levelproof. See docs/engines.md.

usage: blender --background level.blend --python-exit-code 2 --python blender_export.py -- level.glb
"""
import sys

import bpy

if "--" not in sys.argv[:-1]:
    raise ValueError("name the file to write, after --")
bpy.ops.export_scene.gltf(filepath=sys.argv[sys.argv.index("--") + 1], export_format="GLB", export_extras=True,
                          export_lights=True, export_apply=True, export_yup=True)
