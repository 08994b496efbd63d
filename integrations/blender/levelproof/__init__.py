"""Checks the open scene with levelproof, and shows the findings in the viewport. See docs/blender.md."""
from . import operators, overlay, panel, session, settings

bl_info = {
    "name": "levelproof",
    "description": "Checks that the player can finish the level, and shows where not",
    "location": "3D Viewport > Sidebar > levelproof",
    "category": "3D View",
    "blender": (3, 4, 0),
}

PARTS = (settings, session, operators, panel, overlay)


def register() -> None:
    for part in PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(PARTS):
        part.unregister()
