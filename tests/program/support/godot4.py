"""Runs a real Godot 4 on a copy of a project that has the add-on."""
import os
import shutil
import subprocess
import sys

from harness import PROGRAM, ROOT, SKIPPED, ProgramTest, main as run_tests

GODOT = subprocess.run([ROOT / "tools/get-godot", "--cached"], capture_output=True, text=True).stdout.strip()


class GodotTest(ProgramTest):
    source = "tests/data/godot4"

    def setUp(self):
        super().setUp()
        self.project = shutil.copytree(ROOT / self.source, self.folder / "game")
        shutil.copytree(ROOT / "integrations/godot/addons", self.project / "addons")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/godot").symlink_to(shutil.which(GODOT))
        self.variables = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(self.folder))
        self.variables["PATH"] = f"{self.folder / 'bin'}:{PROGRAM.parent}:{os.environ['PATH']}"

    def godot(self, *arguments, **variables):
        return subprocess.run([GODOT, "--headless", *map(str, arguments)], capture_output=True, text=True,
                              timeout=600, cwd=self.project, env=os.environ | self.variables | variables)

    def command(self, code, script, *options):
        result = self.godot("--fixed-fps", "60", "-s", f"addons/levelproof/{script}.gd", *options)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result


def main():
    if not GODOT:
        print("skipped: there is no Godot 4; tools/get-godot brings one")
        sys.exit(SKIPPED)
    run_tests()
