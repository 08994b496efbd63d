"""One check: a copy of the scene is exported by a second Blender, and then checked by the program.

Blender's exporter would freeze the window, leave edit mode and change the frame, so it never runs on the open scene.
"""
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import bpy

EXPORT_SCRIPT = Path(__file__).with_name("blender_export.py")
EXIT_CODES_WITH_A_VERDICT = (0, 1, 3)
EXIT_BAD_INPUT = 2
LOG_LINES_SHOWN = 4


class CheckError(Exception):
    """Why there is no verdict, in words for the user."""


class Job:
    def __init__(self, scene: bpy.types.Scene, program: str, options: list[str]) -> None:
        self.started = time.monotonic()
        self.is_exporting = True
        self.folder = Path(tempfile.mkdtemp(prefix="levelproof-", dir=bpy.app.tempdir))
        self.report_folder = self.folder / "report"
        self._log = self.folder / "log.txt"
        self._copy = self.folder / "copy.blend"
        # The report is named after the level's file, and a sidecar is found by that name.
        self._level = self.folder / f"{Path(bpy.data.filepath).stem or 'untitled'}.glb"
        self._check_command = [program, "check", f"./{self._level.name}", f"--out={self.report_folder}", *options]
        try:
            self._copy_inputs(scene)
            self._process = self._start([
                bpy.app.binary_path, "--background", "--disable-autoexec", str(self._copy), "--scene", scene.name,
                "--python-exit-code", "2", "--python", str(EXPORT_SCRIPT), "--", str(self._level)])
        except (OSError, RuntimeError) as error:
            shutil.rmtree(self.folder)
            raise CheckError(f"The scene could not be exported: {error}") from error

    def advance(self) -> bool:
        """Returns at once, and says whether the report is there."""
        code = self._process.poll()
        if code is None:
            return False
        if self.is_exporting:
            if code != 0 or not self._level.is_file():
                raise CheckError(f"Blender could not export the scene:\n{self._end_of_log()}")
            self._copy.unlink()
            self.is_exporting = False
            try:
                self._process = self._start(self._check_command)
            except OSError as error:
                raise CheckError(f"The program could not be started: {error}") from error
            return False
        if code == EXIT_BAD_INPUT:
            raise CheckError(f"levelproof refused the level or its profile:\n{self._end_of_log()}")
        if code not in EXIT_CODES_WITH_A_VERDICT or not (self.report_folder / "report.json").is_file():
            raise CheckError(f"{self._check_command[0]} wrote no report, and ended with code {code}. Is it the "
                             f"levelproof program?\n{self._end_of_log()}")
        return True

    def discard(self) -> None:
        """Ends what is still running, and removes the files."""
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _copy_inputs(self, scene: bpy.types.Scene) -> None:
        bpy.ops.ed.flush_edits()
        # Blender's "Save Copy" marks the open file as saved, so that quitting would lose its changes unasked.
        bpy.data.libraries.write(str(self._copy), {scene}, path_remap="ABSOLUTE")
        for name in (f"{self._level.name}.levelproof.toml", f"{self._level.stem}.levelproof.toml"):
            sidecar = Path(bpy.data.filepath).parent / name
            if bpy.data.filepath and sidecar.is_file():
                shutil.copyfile(sidecar, self.folder / name)

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        with self._log.open("wb") as log:
            return subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def _end_of_log(self) -> str:
        """The whole log goes to Blender's console."""
        text = self._log.read_text(encoding="utf-8", errors="replace")
        print(text)
        lines = [line.strip().removeprefix("levelproof: error: ") for line in text.splitlines() if line.strip()]
        return "\n".join(lines[-LOG_LINES_SHOWN:])
