"""examples/jolt builds against the installed library, and Jolt's CharacterVirtual gives the verdicts."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from box_levels import as_gltf, node, walled_yard
from harness import PROGRAM, ROOT, SKIPPED, ProgramTest, main

CMAKE = os.environ.get("LEVELPROOF_CMAKE", shutil.which("cmake"))
JOLT = Path(os.environ.get("LEVELPROOF_JOLT", "/usr"))
ENDS = [node("spawn", at=(1, 0.1, 4)), node("goal", at=(11, 0.5, 4))]


def with_ledge(height):
    ledge = node("ledge", ((8, 0, 0), (12, height, 6)))
    return [*walled_yard(2), ledge, ENDS[0], node("goal", at=(11, height + 0.5, 4))]


class Jolt(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        prefix, build = Path(folder.name, "prefix"), Path(folder.name, "build")
        for arguments in (["--install", PROGRAM.parent, "--prefix", prefix],
                          ["-S", ROOT / "examples/jolt", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix};{JOLT}"],
                          ["--build", build]):
            subprocess.check_call([CMAKE, *arguments], stdout=subprocess.DEVNULL)
        cls.example = build / "check_with_jolt"

    def check(self, level, *settings, threads=2):
        path = level if isinstance(level, Path) else self.write("level.gltf", as_gltf(level))
        result = subprocess.run([self.example, path, *settings], capture_output=True, text=True,
                                env={**os.environ, "OMP_NUM_THREADS": str(threads)})
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        report = json.loads(result.stdout)
        del report["timing"]
        return report

    def assert_fault_and_twin(self, fault, twin, code, *settings):
        report = self.check(fault, *settings)
        errors = [finding["code"] for finding in report["findings"] if finding["severity"] == "error"]
        self.assertEqual(errors, [code], report["doubts"])
        report = self.check(twin, *settings)
        self.assertEqual(report["verdict"], "pass", report["doubts"])

    def test_it_needs_its_padding_in_a_doorway(self):
        self.assert_fault_and_twin([*walled_yard(0.62), *ENDS], [*walled_yard(0.66), *ENDS], "unreachable")

    def test_it_rides_up_an_edge_that_is_higher_than_its_step(self):
        self.assert_fault_and_twin(with_ledge(0.9), with_ledge(0.36), "unreachable", "body.player.jump_height=0")

    def test_it_jumps_onto_a_ledge(self):
        self.assert_fault_and_twin(with_ledge(1.8), with_ledge(1), "unreachable")

    def test_it_fetches_the_key_before_the_door_opens(self):
        def with_key_at(x):
            door = node("door_red", ((5.9, 0, 3), (6.1, 4, 5)))
            return [*walled_yard(2), door, node("key_red", at=(x, 0.5, 1)), *ENDS]

        self.assert_fault_and_twin(with_key_at(9), with_key_at(3), "unreachable")

    def test_a_move_that_it_lacks_is_not_made_for_it(self):
        self.write("high.gltf", as_gltf(with_ledge(1.8)))
        self.expect(0, "check", "high.gltf", "--only", "reach", "--profile", "jolt", "--set", "body.player.air_jumps=1")
        self.assertEqual(self.check(with_ledge(1.8), "body.player.air_jumps=1")["verdict"], "inconclusive")

    def test_a_generated_dungeon_passes_alike_on_any_threads(self):
        self.expect(0, "generate", "dungeon", "--seed", 1, "--out", "dungeon.glb")
        report = self.check(self.folder / "dungeon.glb", threads=1)
        self.assertEqual(report["verdict"], "pass", report["doubts"])
        self.assertEqual(self.check(self.folder / "dungeon.glb", threads=3), report)


if not (JOLT / "include/Jolt").is_dir() or "avx2" not in Path("/proc/cpuinfo").read_text():
    print(f"skipped: Jolt is not in {JOLT}, or this processor lacks AVX2")
    sys.exit(SKIPPED)
main()
