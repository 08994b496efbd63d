"""Installs the add-on as docs/blender.md tells, and runs the tests that use it inside a real Blender."""
import os
import shutil
import subprocess
import sys
import unittest

from harness import PROGRAM, ROOT, ProgramTest, main

BLENDER = shutil.which("blender")
INSTALL = """import bpy, os
bpy.ops.preferences.addon_install(filepath=os.path.abspath("levelproof.zip"))
bpy.ops.preferences.addon_enable(module="levelproof")
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()
"""


@unittest.skipUnless(BLENDER, "blender is not installed")
class BlenderAddon(ProgramTest):
    def setUp(self):
        super().setUp()
        self.call(sys.executable, "-m", "zipfile", "-c", "levelproof.zip", ROOT / "integrations/blender/levelproof")
        self.blender("--background", "--python-expr", INSTALL)
        self.blender("--background", "--python", ROOT / "tests/data/blender_yard.py", "--", self.folder / "yard.blend",
                     0.5)

    def call(self, *command):
        # Debian's Blender takes the first Python on the path for its own.
        environment = {"HOME": str(self.folder), "TMPDIR": str(self.folder), "PATH": os.defpath,
                       "LEVELPROOF": str(PROGRAM.resolve())}
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=self.folder,
                                env=environment, timeout=600)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def blender(self, *arguments, launcher=()):
        return self.call(*launcher, BLENDER, "--python-exit-code", "2", *arguments)

    def test_in_the_background(self):
        self.blender("--background", "--python", ROOT / "tests/data/blender_addon_cases.py")

    @unittest.skipUnless(shutil.which("xvfb-run"), "xvfb is not installed")
    def test_in_a_window(self):
        output = self.blender("yard.blend", "--python", ROOT / "tests/data/blender_addon_window.py",
                              launcher=("xvfb-run", "--auto-servernum", "--server-args=-screen 0 900x700x24"))
        # Blender only prints what a panel or an overlay raises.
        self.assertNotIn("Traceback", output)
        self.assertIn("all steps were done", output)


if __name__ == "__main__":
    main()
