"""The buttons. None changes the scene, so none is a step of the undo history."""
import bpy

from . import session


class LEVELPROOF_OT_check(bpy.types.Operator):
    """Check the scene as it is now, with its unsaved changes"""

    bl_idname = "levelproof.check"
    bl_label = "Check Level"

    def execute(self, context: bpy.types.Context) -> set[str]:
        session.start(context)
        if session.state.error:
            self.report({"WARNING"}, session.state.error)
            return {"CANCELLED"}
        return {"FINISHED"}


class LEVELPROOF_OT_clear(bpy.types.Operator):
    """Stop the check if it is running, and remove its findings"""

    bl_idname = "levelproof.clear"
    bl_label = "Clear Level Check"

    def execute(self, context: bpy.types.Context) -> set[str]:
        session.clear()
        return {"FINISHED"}


class LEVELPROOF_OT_open_report(bpy.types.Operator):
    """Open report.html in the browser. It has every finding with its fix, and plays the routes"""

    bl_idname = "levelproof.open_report"
    bl_label = "Open Report"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return session.state.report is not None

    def execute(self, context: bpy.types.Context) -> set[str]:
        assert session.state.job is not None
        return bpy.ops.wm.url_open(url=(session.state.job.report_folder / "report.html").as_uri())


register, unregister = bpy.utils.register_classes_factory(
    (LEVELPROOF_OT_check, LEVELPROOF_OT_clear, LEVELPROOF_OT_open_report))
