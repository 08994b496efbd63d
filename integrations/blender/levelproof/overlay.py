"""Draws the route and a numbered pin for each finding over the viewport. It adds nothing to the scene."""
import math
from itertools import pairwise

import blf
import bpy
import gpu
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector

from . import session
from .report import Entry, Leg, Report
from .settings import metres_a_unit

Colour = tuple[float, float, float, float]

# These stay apart under colour blindness, and so do the pins' shapes.
COLOURS = {"error": (1.0, 0.36, 0.25, 1.0), "warning": (1.0, 0.82, 0.2, 1.0), "doubt": (0.8, 0.65, 1.0, 1.0)}
CORNERS = {"error": 24, "warning": 4, "doubt": 6}
ROUTE = (0.1, 0.75, 1.0, 1.0)
DARK = (0.0, 0.0, 0.0, 1.0)
LIGHT = (1.0, 1.0, 1.0, 1.0)
HIDDEN_ALPHA = 0.35
# A route is where the feet were, so the floor would hide half of its line.
ROUTE_LIFT_M = 0.05
# Pins are drawn one by one. The chosen finding always has one.
MAX_PINS = 200
# At an interface scale of 1.
LINE_PX = 3
PIN_PX = 12
STALK_PX = 34
RIM_PX = 2
TEXT_PX = 13
FONT = 0

handlers: list[object] = []


def shown_report() -> Report | None:
    context = bpy.context
    return session.state_of(context.scene).report if context.space_data.overlay.show_overlays else None


def draw_legs(legs: list[Leg], colour: Colour) -> None:
    """Faintly where they are behind something."""
    lift = ROUTE_LIFT_M / metres_a_unit(bpy.context.scene)
    ends = [(x, y, z + lift) for leg in legs for pair in pairwise(leg) for x, y, z in pair]
    if not ends:
        return
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    batch = batch_for_shader(shader, "LINES", {"pos": ends})
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", LINE_PX * bpy.context.preferences.system.ui_scale)
    gpu.state.blend_set("ALPHA")
    for depth_test, alpha in (("LESS_EQUAL", 1.0), ("NONE", HIDDEN_ALPHA)):
        gpu.state.depth_test_set(depth_test)
        shader.uniform_float("color", (*colour[:3], alpha))
        batch.draw(shader)
    gpu.state.blend_set("NONE")


def draw_routes() -> None:
    report, entry = shown_report(), session.chosen_entry(bpy.context)
    if report and bpy.context.window_manager.levelproof_shows_route:
        if entry and entry.route:
            draw_legs(entry.route, COLOURS[entry.kind])
        else:
            draw_legs(report.route, ROUTE)


def fill(corners: list[Vector], colour: Colour) -> None:
    """A convex polygon. Not every graphics backend has triangle fans."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    triangles = [(0, i, i + 1) for i in range(1, len(corners) - 1)]
    batch = batch_for_shader(shader, "TRIS", {"pos": [(*corner, 0) for corner in corners]}, indices=triangles)
    shader.bind()
    shader.uniform_float("color", colour)
    batch.draw(shader)


def draw_pin(entry: Entry, number: int, at: Vector, is_chosen: bool, is_filled: bool) -> None:
    pixel = bpy.context.preferences.system.ui_scale * (1.25 if is_chosen else 1)
    head, count = at + Vector((0, STALK_PX * pixel)), CORNERS[entry.kind]
    turns = [math.tau * corner / count for corner in range(count)]
    # The shapes with fewer corners are larger, so that the number fits.
    size = PIN_PX * pixel / math.cos(math.pi / count) ** 0.7
    rim = (LIGHT if is_chosen else DARK) if is_filled else COLOURS[entry.kind]
    inside = COLOURS[entry.kind] if is_filled else DARK
    fill([at, head + Vector((size / 3, 0)), head - Vector((size / 3, 0))], rim)
    for radius, colour in ((size + RIM_PX * pixel, rim), (size, inside)):
        fill([head + radius * Vector((math.cos(turn), math.sin(turn))) for turn in turns], colour)
    blf.size(FONT, TEXT_PX * pixel)
    width, height = blf.dimensions(FONT, str(number))
    blf.position(FONT, head.x - width / 2, head.y - height / 2, 0)
    blf.color(FONT, *(DARK if is_filled else LIGHT))
    blf.draw(FONT, str(number))


def draw_pins() -> None:
    context, report = bpy.context, shown_report()
    if report is None or not context.window_manager.levelproof_shows_markers:
        return
    chosen = session.chosen_entry(context)
    # What matters most is drawn last, on top.
    pins = [(entry, row + 1, entry.place, True) for row, entry in enumerate(report.entries[:MAX_PINS])][::-1]
    if chosen:
        number = context.window_manager.levelproof_row + 1
        pins += [(chosen, number, chosen.target, False), (chosen, number, chosen.place, True)]
    for entry, number, place, is_filled in pins:
        at = location_3d_to_region_2d(context.region, context.region_data, place) if place else None
        if at is not None:
            draw_pin(entry, number, at, entry is chosen and is_filled, is_filled)


def register() -> None:
    for draw, stage in ((draw_routes, "POST_VIEW"), (draw_pins, "POST_PIXEL")):
        handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while handlers:
        bpy.types.SpaceView3D.draw_handler_remove(handlers.pop(), "WINDOW")
