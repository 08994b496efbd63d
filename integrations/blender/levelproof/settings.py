"""What the user chooses: the program, in the preferences, and the profile and the checks, in the scene."""
import os
import shutil
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from .job import CheckError

PROJECT_PROFILE = "levelproof.toml"
# A .blend stores the place in this list, so new ones go at the end.
PROFILES = [
    ("PROJECT", "Project", f"{PROJECT_PROFILE} beside the .blend file, or the default profile if there is none"),
    ("FILE", "File", "A profile of your own"),
    ("default", "Default", "A capsule 1.8 m tall, which steps up 0.3 m and jumps 1 m"),
    ("godot", "Godot", "Godot 4's CharacterBody3D, with the template's movement"),
    ("unity", "Unity", "Unity's CharacterController"),
    ("unreal", "Unreal", "Unreal's third-person template"),
    ("quake", "Quake", "Quake 3's player"),
    ("jolt", "Jolt", "Jolt's CharacterVirtual"),
    ("rapier", "Rapier", "Rapier's KinematicCharacterController"),
]
# From Blender 4.5, a path may be relative to the .blend file only with this option, which earlier ones refuse.
RELATIVE_PATH = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
SCENE_PROPERTIES = {
    "levelproof_profile": EnumProperty(name="Profile", description="The player's size and moves", items=PROFILES,
                                       options=set()),
    "levelproof_profile_file": StringProperty(name="File", description="The profile's TOML file", subtype="FILE_PATH",
                                              options=RELATIVE_PATH),
    "levelproof_only_reach": BoolProperty(name="Only Reach", description="Check only where the player can get",
                                          options=set()),
}
PROGRAM = StringProperty(name="Program", description="The levelproof program: its file, or its name on the PATH",
                         default="levelproof", subtype="FILE_PATH")


class Preferences(bpy.types.AddonPreferences):
    """The program is no setting of the scene, so that a .blend from elsewhere cannot choose what is run."""

    bl_idname = __package__
    program: PROGRAM  # type: ignore[valid-type]

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


def preferences(context: bpy.types.Context) -> Preferences:
    return context.preferences.addons[__package__].preferences


def full_path(path: str) -> str:
    return os.path.expanduser(bpy.path.abspath(path))


def program(context: bpy.types.Context) -> str:
    named = preferences(context).program
    found = shutil.which(full_path(named))
    if found is None:
        raise CheckError(f'The program "{named}" was not found. Install levelproof, or choose its file under Program.')
    return os.path.abspath(found)


def project_profile() -> Path | None:
    file = Path(bpy.data.filepath).parent / PROJECT_PROFILE
    return file if bpy.data.filepath and file.is_file() else None


def profile(scene: bpy.types.Scene) -> str:
    if scene.levelproof_profile == "PROJECT":
        return str(project_profile() or "default")
    if scene.levelproof_profile != "FILE":
        return scene.levelproof_profile
    if not scene.levelproof_profile_file:
        raise CheckError("Choose the profile's file under File.")
    return os.path.abspath(full_path(scene.levelproof_profile_file))


def metres_a_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    # Blender holds 0.01 as a float of 32 bits, whose further digits would show in the report.
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def check_options(scene: bpy.types.Scene) -> list[str]:
    """Whatever the profile says of units and axes, the GLB is read as written, and positions come back as Blender's."""
    scale = metres_a_unit(scene)
    options = [f"--profile={profile(scene)}", f"--scale={scale}", "--up=y"]
    for setting in (f"scale={scale}", "up=z", "mirrored=none"):
        options += ["--set", f"coordinates.{setting}"]
    return options + ["--only=reach"] * scene.levelproof_only_reach


def register() -> None:
    bpy.utils.register_class(Preferences)
    for name, definition in SCENE_PROPERTIES.items():
        setattr(bpy.types.Scene, name, definition)


def unregister() -> None:
    for name in SCENE_PROPERTIES:
        delattr(bpy.types.Scene, name)
    bpy.utils.unregister_class(Preferences)
