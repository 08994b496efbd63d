"""Exports the open Blender file for levelproof. See docs/blender.md.

usage: blender --background level.blend --python-exit-code 2 --python blender_export.py -- level.glb

It changes the scene in memory and saves nothing, so run it only in a Blender of its own, as above.
"""
import sys

import bpy

UNUSED_LEVEL = 2**31 - 1  # in an instance's persistent_id, which has an index for each level of nesting


def is_kit(collection: bpy.types.Collection) -> bool:
    """Whether an instance, a modifier or a particle system uses it."""
    users = bpy.data.user_map(subset=[collection], value_types={"OBJECT", "NODETREE", "PARTICLE"})
    return bool(users[collection])


def include(layer: bpy.types.LayerCollection) -> None:
    """Blender exports disabled objects, but applies their modifiers only once they are enabled.

    An excluded kit is in the level only where its instances are.
    """
    for name, is_excluded in [(child.name, child.exclude) for child in layer.children]:
        child = layer.children[name]
        if is_excluded and is_kit(child.collection):
            layer.collection.children.unlink(child.collection)
            bpy.context.view_layer.update()
            continue
        include(child)
        child.exclude = False
        child.collection.hide_viewport = False


def free_kit_pieces() -> None:
    """From the instances of a collection, the exporter drops each object whose parent is outside that collection."""
    for kit in {one.instance_collection for one in bpy.data.objects if one.instance_collection}:
        pieces = set(kit.all_objects)
        for piece in (piece for piece in pieces if piece.parent and piece.parent not in pieces):
            world = piece.matrix_world.copy()
            piece.parent = None
            piece.matrix_world = world


def scatterers() -> list[bpy.types.Object]:
    """The objects with geometry nodes. The exporter itself writes the instances of those that are `is_instancer`."""
    return [owner for owner in bpy.data.objects
            if not owner.is_instancer and any(modifier.type == "NODES" for modifier in owner.modifiers)]


def is_left_out(instance: bpy.types.DepsgraphObjectInstance) -> bool:
    """Blender lists a curve's own mesh as an instance of it, but the exporter writes that."""
    is_curve_itself = (instance.parent.type != "MESH" and instance.object.original == instance.parent.original
                       and instance.persistent_id[1] == UNUSED_LEVEL)
    return instance.object.type in ("MESH", "EMPTY", "LIGHT") and not is_curve_itself


def object_for(instance: bpy.types.DepsgraphObjectInstance, meshes: dict[int, bpy.types.Mesh]) -> bpy.types.Object:
    """A child of the instance's owner, with the name and the custom properties of the object that it shows."""
    source, owner = instance.object, instance.parent
    data = source.original.data if source.type == "LIGHT" else None
    if source.type == "MESH":
        key = source.data.as_pointer()
        if key not in meshes:
            meshes[key] = bpy.data.meshes.new_from_object(source)
        data = meshes[key]
    is_own_geometry = source.original == owner.original
    made = bpy.data.objects.new(f"part of {owner.name}" if is_own_geometry else source.name, data)
    if not is_own_geometry:
        for name, value in source.original.items():
            # A source is ignored so that it counts only where its instances are.
            if (name, value) != ("levelproof", "ignore"):
                made[name] = value
    made.parent = owner.original
    made.matrix_parent_inverse = owner.matrix_world.inverted_safe()
    made.matrix_basis = instance.matrix_world
    return made


def make_instances_real() -> None:
    """The exporter leaves out what geometry nodes place as instances."""
    if any(owner.library for owner in scatterers()):
        bpy.ops.object.make_local(type="ALL")
    homes = {owner: owner.users_collection for owner in scatterers()}
    # Blender lists the instances only of objects that are in the scene, which those of a kit need not be.
    visitors = bpy.data.collections.new("visitors")
    bpy.context.scene.collection.children.link(visitors)
    for owner in homes:
        visitors.objects.link(owner)
    meshes: dict[int, bpy.types.Mesh] = {}
    children = [object_for(instance, meshes) for instance in bpy.context.evaluated_depsgraph_get().object_instances
                if instance.is_instance and instance.parent.original in homes and is_left_out(instance)]
    bpy.data.collections.remove(visitors)
    for child in children:
        for collection in homes[child.parent]:
            collection.objects.link(child)


def export(file: str) -> None:
    include(bpy.context.view_layer.layer_collection)
    for one in bpy.context.scene.objects:
        one.hide_viewport = False
    bpy.context.view_layer.update()
    free_kit_pieces()
    make_instances_real()
    bpy.context.view_layer.update()
    bpy.ops.export_scene.gltf(filepath=file, export_format="GLB", export_extras=True, export_lights=True,
                              export_apply=True, export_yup=True)


if "--" not in sys.argv[:-1]:
    raise ValueError("name the file to write, after --")
export(sys.argv[sys.argv.index("--") + 1])
