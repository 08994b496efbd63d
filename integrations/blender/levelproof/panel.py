"""The levelproof tab of the viewport's sidebar."""
import textwrap
import time
from collections import Counter

import bpy

from . import session, settings
from .job import Job
from .report import Report

ICONS = {"pass": "CHECKMARK", "fail": "CANCEL", "inconclusive": "QUESTION", "not-checked": "REMOVE",
         "error": "CANCEL", "doubt": "QUESTION", "warning": "ERROR"}
# At an interface scale of 1.
LETTER_PX = 6.4
MARGINS_PX = 56
LINE_HEIGHT = 0.75


def paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str) -> None:
    """Blender's labels do not wrap."""
    letters = int((context.region.width / context.preferences.system.ui_scale - MARGINS_PX) / LETTER_PX)
    column = layout.column(align=True)
    column.scale_y = LINE_HEIGHT
    for line in text.splitlines():
        for part in textwrap.wrap(line, max(letters, 10), break_on_hyphens=False):
            column.label(text=part, translate=False)


def tally(report: Report) -> str:
    counts = Counter(entry.kind for entry in report.entries)
    found = ", ".join(f"{count} {kind}{'s' * (count != 1)}" for kind, count in counts.items())
    reached = f"{report.reached} of {report.targets} targets reached" if report.targets else ""
    return f"{found or 'No findings'}\n{reached}"


class LEVELPROOF_UL_entries(bpy.types.UIList):
    def draw_item(self, context: bpy.types.Context, layout: bpy.types.UILayout, data: object,
                  item: session.Row, icon: int, active_data: object, active_property: str, index: int) -> None:
        assert session.state.report is not None
        entry = session.state.report.entries[index]
        layout.label(text=f"{index + 1}  {entry.title}", icon=ICONS[entry.kind], translate=False)


class InSidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "levelproof"


class LEVELPROOF_PT_check(InSidebar, bpy.types.Panel):
    bl_label = "Level Check"

    def draw(self, context: bpy.types.Context) -> None:
        state = session.state_of(context.scene)
        self.draw_settings(context)
        if state.job and state.is_running:
            self.draw_progress(state.job)
            return
        button = self.layout.row()
        button.scale_y = 1.4
        button.operator("levelproof.check", icon="PLAY")
        if state.error:
            box = self.layout.box()
            box.label(text="Not checked", icon="ERROR")
            paragraph(box, context, state.error)
        if state.report:
            self.draw_verdict(context, state.report)
            self.draw_entries(context, state.report)

    def draw_settings(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column()
        column.use_property_split = True
        column.use_property_decorate = False
        column.prop(settings.preferences(context), "program")
        column.prop(scene, "levelproof_profile")
        if scene.levelproof_profile == "FILE":
            column.prop(scene, "levelproof_profile_file")
        column.prop(scene, "levelproof_only_reach")
        if scene.levelproof_profile == "PROJECT" and not settings.project_profile():
            hint = column.column()
            hint.active = False
            paragraph(hint, context, f"No {settings.PROJECT_PROFILE} beside the file, so the player is the default.")

    def draw_progress(self, job: Job) -> None:
        stage = "Exporting" if job.is_exporting else "Checking"
        self.layout.label(text=f"{stage}, {time.monotonic() - job.started:.0f} s", icon="TIME")
        self.layout.operator("levelproof.clear", text="Cancel", icon="X")

    def draw_verdict(self, context: bpy.types.Context, report: Report) -> None:
        box = self.layout.box()
        heading = box.row()
        verdict = heading.row()
        verdict.alert = report.verdict == "fail"
        verdict.label(text=report.verdict.capitalize(), icon=ICONS[report.verdict], translate=False)
        heading.operator("levelproof.clear", text="", icon="X", emboss=False)
        paragraph(box, context, tally(report))
        if session.is_outdated(context.scene):
            box.label(text="Changed since: check again", icon="FILE_REFRESH")

    def draw_entries(self, context: bpy.types.Context, report: Report) -> None:
        layout, manager = self.layout, context.window_manager
        if report.entries:
            layout.template_list("LEVELPROOF_UL_entries", "", manager, "levelproof_rows", manager, "levelproof_row",
                                 rows=min(len(report.entries), 6))
            entry = session.chosen_entry(context)
            paragraph(layout.box(), context, entry.message if entry else "Click a row to go there.")
        toggles = layout.row(align=True)
        toggles.prop(manager, "levelproof_shows_markers", toggle=True)
        toggles.prop(manager, "levelproof_shows_route", toggle=True)
        layout.operator("levelproof.open_report", icon="URL")


class LEVELPROOF_PT_notes(InSidebar, bpy.types.Panel):
    bl_label = "Checks and Notes"
    bl_parent_id = "LEVELPROOF_PT_check"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return session.state_of(context.scene).report is not None

    def draw(self, context: bpy.types.Context) -> None:
        report = session.state.report
        assert report is not None
        column = self.layout.column(align=True)
        for check, verdict in report.checks.items():
            column.label(text=f"{check}: {verdict.replace('-', ' ')}", icon=ICONS[verdict], translate=False)
        for note in report.notes:
            paragraph(self.layout.box(), context, note)


register, unregister = bpy.utils.register_classes_factory(
    (LEVELPROOF_UL_entries, LEVELPROOF_PT_check, LEVELPROOF_PT_notes))
