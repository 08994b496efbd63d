"""The check that is running or was run last. It is no part of the scene or of its undo history."""
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, CollectionProperty, IntProperty

from . import settings
from .focus import focus_on
from .job import CheckError, Job
from .report import Entry, Report, read_report

POLL_INTERVAL_S = 0.2


@dataclass
class State:
    scene: str = ""
    options: list[str] = field(default_factory=list)
    job: Job | None = None
    report: Report | None = None
    error: str = ""
    is_edited: bool = False

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.report is None


state = State()


def state_of(scene: bpy.types.Scene) -> State:
    return state if state.scene == scene.name else State()


def is_outdated(scene: bpy.types.Scene) -> bool:
    try:
        return state.is_edited or state.options != settings.check_options(scene)
    except CheckError:
        return True


def chosen_entry(context: bpy.types.Context) -> Entry | None:
    report, row = state_of(context.scene).report, context.window_manager.levelproof_row
    return report.entries[row] if report and 0 <= row < len(report.entries) else None


def start(context: bpy.types.Context) -> None:
    clear()
    state.scene = context.scene.name
    try:
        state.options = settings.check_options(context.scene)
        state.job = Job(context.scene, settings.program(context), state.options)
    except CheckError as error:
        state.error = str(error)
        return
    # Making the copy tags what is being edited, which is no change by the user.
    context.view_layer.update()
    state.is_edited = False
    bpy.app.timers.register(poll)


def poll() -> float | None:
    """A timer of Blender's: returns the seconds until its next call."""
    assert state.job is not None
    try:
        if state.job.advance():
            state.report = read_report(state.job.report_folder / "report.json")
            for entry in state.report.entries:
                bpy.context.window_manager.levelproof_rows.add().name = entry.title
    except CheckError as error:
        state.job.discard()
        state.job, state.error = None, str(error)
    # While it runs only the sidebar changes, and a large scene is slow to draw.
    redraw(("UI",) if state.is_running else ("UI", "WINDOW"))
    return POLL_INTERVAL_S if state.is_running else None


def clear() -> None:
    """Cancels a running check, and forgets a finished one."""
    global state
    if bpy.app.timers.is_registered(poll):
        bpy.app.timers.unregister(poll)
    if state.job:
        state.job.discard()
    state = State()
    for manager in bpy.data.window_managers:
        manager.levelproof_rows.clear()
        manager.levelproof_row = -1
    redraw()


def redraw(kinds: tuple[str, ...] = ("UI", "WINDOW")) -> None:
    windows = [window for manager in bpy.data.window_managers for window in manager.windows]
    for area in (area for window in windows for area in window.screen.areas if area.type == "VIEW_3D"):
        for region in area.regions:
            if region.type in kinds:
                region.tag_redraw()


def on_choice(_: bpy.types.WindowManager, context: bpy.types.Context) -> None:
    entry = chosen_entry(context)
    if entry:
        focus_on(entry, context)
        redraw()


@persistent
def on_load(*_: object) -> None:
    clear()


@persistent
def on_update(_: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Selecting updates only the scene."""
    if state.job and not state.is_edited:
        state.is_edited = any(not isinstance(update.id, bpy.types.Scene) for update in depsgraph.updates)


class Row(bpy.types.PropertyGroup):
    """Blender's lists need a collection. A row has only its name, for searching; its entry has the same index."""


# The window manager is the one place whose properties are no steps of the undo history.
MANAGER_PROPERTIES = {
    "levelproof_rows": CollectionProperty(type=Row),
    "levelproof_row": IntProperty(name="Finding", description="Click to go there", default=-1, update=on_choice),
    "levelproof_shows_markers": BoolProperty(name="Markers", description="Draw a pin at each finding", default=True),
    "levelproof_shows_route": BoolProperty(name="Route", description="Draw the way that the player took", default=True),
}


def register() -> None:
    bpy.utils.register_class(Row)
    for name, definition in MANAGER_PROPERTIES.items():
        setattr(bpy.types.WindowManager, name, definition)
    bpy.app.handlers.load_pre.append(on_load)
    bpy.app.handlers.depsgraph_update_post.append(on_update)


def unregister() -> None:
    clear()
    bpy.app.handlers.depsgraph_update_post.remove(on_update)
    bpy.app.handlers.load_pre.remove(on_load)
    for name in MANAGER_PROPERTIES:
        delattr(bpy.types.WindowManager, name)
    bpy.utils.unregister_class(Row)
