"""Finds the scene's objects by the names in a report.

A report gives a repeated name with its path, as `Room.001/Wall`, and then with `#2`. The name may be that of an
instance, which cannot be selected, so it stands for the object that places it.
"""
import re

import bpy
from mathutils import Vector

from .report import Point


def path_of(one: bpy.types.Object) -> str:
    return f"{path_of(one.parent)}/{one.name}" if one.parent else one.name


def stem_of(name: str) -> str:
    """The export script numbers the instances of geometry nodes, and calls the nameless ones `part of OWNER`."""
    return re.sub(r"\.\d+$", "", name).removeprefix("part of ")


def nearest_instancer(name: str, near: Point, context: bpy.types.Context) -> bpy.types.Object | None:
    stem, point = stem_of(name), Vector(near)
    found = [((instance.matrix_world.translation - point).length, instance.parent.original)
             for instance in context.evaluated_depsgraph_get().object_instances
             if instance.is_instance and stem_of(instance.object.original.name) == stem]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def objects_named(names: list[str], near: Point | None, context: bpy.types.Context) -> list[bpy.types.Object]:
    known = {key: one for one in context.view_layer.objects for key in (path_of(one), one.name)}

    def find(name: str) -> bpy.types.Object | None:
        path = name if name in known else re.sub(r"#\d+$", "", name)
        while path not in known and "/" in path:
            path = path.rpartition("/")[0]
        if path in known:
            return known[path]
        return nearest_instancer(name, near, context) if near else None

    return [one for one in map(find, names) if one]
