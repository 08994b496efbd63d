"""Run in a Blender with a window and the add-on, on the yard of blender_yard.py: uses it, and looks at the screen."""
import os
import traceback
from pathlib import Path

import bpy
import numpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from levelproof import overlay, session, settings
from mathutils import Vector

window = bpy.context.window_manager.windows[0]
area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
region = next(region for region in area.regions if region.type == "WINDOW")
view = area.spaces.active.region_3d


def pixels_near(point, colour):
    """How many pixels have that colour, within 70 of where the point is shown."""
    bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=1)
    file = str(Path("screen.png").resolve())
    bpy.ops.screen.screenshot(filepath=file)
    image = bpy.data.images.load(file)
    pixels = numpy.array(image.pixels).reshape(image.size[1], image.size[0], 4)
    x, y = map(int, location_3d_to_region_2d(region, view, point) + Vector((region.x, region.y)))
    return int((abs(pixels[y - 70:y + 70, x - 70:x + 70, :3] - colour[:3]).max(axis=2) < 0.1).sum())


def steps():
    manager = bpy.context.window_manager
    settings.preferences(bpy.context).program = os.environ["LEVELPROOF"]
    bpy.context.scene.levelproof_only_reach = True
    # A script cannot choose the sidebar's tab, so the panels move to the one that is open.
    panels = [bpy.types.LEVELPROOF_PT_check, bpy.types.LEVELPROOF_PT_notes]
    for panel in reversed(panels):
        bpy.utils.unregister_class(panel)
    for panel in panels:
        panel.bl_category, panel.bl_options = "Item", set()
        bpy.utils.register_class(panel)
    area.spaces.active.show_region_ui = True
    bpy.ops.ed.undo_push(message="Start")
    bpy.data.objects["item_coin"].location.x = 2.5
    bpy.ops.ed.undo_push(message="Move")
    yield
    bpy.ops.levelproof.check()
    assert session.state.is_running
    while session.state.is_running:
        yield
    assert session.state.report.verdict == "fail", session.state
    assert bpy.data.is_dirty and not session.is_outdated(bpy.context.scene)
    assert (session.state.job.report_folder / "report.html").is_file()

    manager.levelproof_row = 0
    doorway = Vector((6, 4, 0))
    assert (view.view_location - doorway).length < 1 and 4 < view.view_distance < 10
    assert pixels_near(doorway, overlay.COLOURS["error"]) > 200
    view.view_location, view.view_rotation = (2, 3, 0), (1, 0, 0, 0)
    assert pixels_near((2, 3, 0), overlay.ROUTE) > 20
    manager.levelproof_shows_route = False
    assert pixels_near((2, 3, 0), overlay.ROUTE) == 0

    # One step back is the user's own last step.
    bpy.ops.ed.undo()
    assert bpy.data.objects["item_coin"].location.x == 3
    yield
    assert session.state.report and session.is_outdated(bpy.context.scene)
    bpy.ops.preferences.addon_disable(module="levelproof")
    yield
    print("all steps were done")


def advance(remaining=steps()):
    with bpy.context.temp_override(window=window, area=area, region=region):
        try:
            next(remaining)
            return 0.3
        except StopIteration:
            pass
        except Exception:
            traceback.print_exc()
    bpy.ops.wm.quit_blender()


bpy.app.timers.register(advance, first_interval=0.3)
