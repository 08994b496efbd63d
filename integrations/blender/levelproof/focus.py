"""Takes the user to a finding: frames it in the viewport, and selects the objects of its cause."""
import math

import bpy
from mathutils import Vector

from .objects import objects_named
from .report import Entry
from .settings import metres_a_unit

DISTANCE_M = 9.0
LEAST_DISTANCE_M = 1.5
# Most findings lie on the floor, which would block every line of sight from there.
ABOVE_FLOOR_M = 0.8
# The eye stays short of whatever is behind it.
USABLE_SHARE = 0.85
PAST_FACE_M = 0.01
MAX_FACES_PASSED = 8
HEADINGS = 12
PITCHES_DEG = (30, 55, 10)


def viewport_of(context: bpy.types.Context) -> bpy.types.SpaceView3D | None:
    areas = [context.area, *(context.screen.areas if context.screen else [])]
    return next((area.spaces.active for area in areas if area and area.type == "VIEW_3D"), None)


def room_towards(direction: Vector, point: Vector, context: bpy.types.Context) -> float:
    """How far the eye can be from the point, and still see it."""
    metre, depsgraph = 1 / metres_a_unit(context.scene), context.evaluated_depsgraph_get()
    reach, gone = DISTANCE_M * metre / USABLE_SHARE, 0.0
    for _passed in range(MAX_FACES_PASSED):
        is_hit, at, normal, _, struck, _ = context.scene.ray_cast(depsgraph, point + gone * direction, direction,
                                                                  distance=max(reach - gone, 0))
        if not is_hit:
            return DISTANCE_M * metre
        gone = (at - point).length + PAST_FACE_M * metre
        # A point inside a door or a volume is hidden by it from every side.
        leaves_solid = normal.dot(direction) > 0 and gone < LEAST_DISTANCE_M * metre
        if not leaves_solid and struck.display_type not in ("WIRE", "BOUNDS"):
            break
    return USABLE_SHARE * gone


def clearest_view(point: Vector, present: Vector, context: bpy.types.Context) -> tuple[Vector, float]:
    """The direction from the point to the eye, and their distance. Of clear views, the nearest to the present one."""
    views = []
    for pitch in map(math.radians, PITCHES_DEG):
        ring = [Vector((math.cos(heading) * math.cos(pitch), math.sin(heading) * math.cos(pitch), math.sin(pitch)))
                for heading in (math.tau * step / HEADINGS for step in range(HEADINGS))]
        rooms = [room_towards(direction, point, context) for direction in ring]
        for step, direction in enumerate(ring):
            # A view along a wall is clear but shows little, so the directions to either side count too.
            openness = 2 * rooms[step] + rooms[step - 1] + rooms[(step + 1) % HEADINGS]
            views.append((openness, direction.dot(present), direction, rooms[step]))
    *_, direction, distance = max(views, key=lambda view: view[:2])
    return direction, distance


def frame(entry: Entry, context: bpy.types.Context) -> None:
    viewport = viewport_of(context)
    if viewport is None or entry.place is None:
        return
    view, metre = viewport.region_3d, 1 / metres_a_unit(context.scene)
    point = Vector(entry.place) + Vector((0, 0, ABOVE_FLOOR_M * metre))
    direction, distance = clearest_view(point, view.view_rotation @ Vector((0, 0, 1)), context)
    # An orthographic view would show the roof and the walls behind the eye, and a camera's view cannot move.
    view.view_perspective = "PERSP"
    view.view_rotation = direction.to_track_quat("Z", "Y")
    view.view_location = point
    view.view_distance = max(distance, LEAST_DISTANCE_M * metre)


def select(entry: Entry, context: bpy.types.Context) -> None:
    # In other modes, a new active object would leave the one that is being edited stuck in its mode.
    if context.mode != "OBJECT":
        return
    culprits = [one for one in objects_named(entry.objects, entry.place, context) if one.visible_get()]
    if not culprits:
        return
    for one in list(context.view_layer.objects.selected):
        one.select_set(False)
    for one in culprits:
        one.select_set(True)
    context.view_layer.objects.active = culprits[0]


def focus_on(entry: Entry, context: bpy.types.Context) -> None:
    frame(entry, context)
    select(entry, context)
