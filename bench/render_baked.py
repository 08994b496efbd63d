"""Renders a bake as an engine would show it: base colour times the atlas, read through the second UV set.

usage: blender -b -P bench/render_baked.py -- DIR PICTURE.png EYE TARGET [--light-only]
EYE and TARGET are X,Y,Z in the level's coordinates, with Y up.
"""
import json
import sys
from pathlib import Path

import bpy
import numpy
from mathutils import Vector

WHITE_ON_SCREEN_LX = 2.5


def point_of(text):
    x, y, z = map(float, text.split(","))
    return Vector((x, -z, y))


def show_lightmap(material, image, gain, light_only):
    nodes, links = material.node_tree.nodes, material.node_tree.links
    uvs = nodes.new("ShaderNodeUVMap")
    uvs.uv_map = "UVMap.001"
    atlas = nodes.new("ShaderNodeTexImage")
    atlas.image = image
    links.new(uvs.outputs["UV"], atlas.inputs["Vector"])
    product = nodes.new("ShaderNodeVectorMath")
    product.operation = "MULTIPLY"
    links.new(atlas.outputs["Color"], product.inputs[0])
    color = nodes["Principled BSDF"].inputs["Base Color"]
    product.inputs[1].default_value = (0.5, 0.5, 0.5) if light_only else color.default_value[:3]
    if color.links and not light_only:
        links.new(color.links[0].from_socket, product.inputs[1])
    glow = nodes.new("ShaderNodeEmission")
    glow.inputs["Strength"].default_value = gain
    links.new(product.outputs["Vector"], glow.inputs["Color"])
    links.new(glow.outputs["Emission"], nodes["Material Output"].inputs["Surface"])


def main(folder, picture, eye, target, *flags):
    numpy.bool = bool  # Blender 3.4's importer needs what Debian 12's numpy has dropped.
    folder = Path(folder).resolve()
    record = json.loads((folder / "lightmaps.json").read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(folder / "baked.glb"))
    for lamp in [item for item in bpy.data.objects if item.type == "LIGHT"]:
        bpy.data.objects.remove(lamp)
    images = [bpy.data.images.load(str(folder / atlas["file"])) for atlas in record["atlases"]]
    for material in bpy.data.materials:
        if "lightmap" in material:
            show_lightmap(material, images[material["lightmap"]], record["white_lx"] / WHITE_ON_SCREEN_LX,
                          "--light-only" in flags)

    scene = bpy.context.scene
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.lens = 18
    scene.camera.location = point_of(eye)
    scene.camera.rotation_euler = (point_of(target) - point_of(eye)).to_track_quat("-Z", "Y").to_euler()
    scene.view_settings.view_transform = "Standard"
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 4, 0, False
    scene.render.resolution_x, scene.render.resolution_y = 1280, 720
    scene.render.dither_intensity = 0
    scene.render.filepath = str(Path(picture).resolve())
    bpy.ops.render.render(write_still=True)


main(*sys.argv[sys.argv.index("--") + 1:])
