"""Runs the export script in a real, headless Godot 3."""
import json
import shutil
import struct
import subprocess
import unittest

from harness import ROOT, ProgramTest, main

GODOT = shutil.which("godot3-server")


def shapes_in(glb):
    data = glb.read_bytes()
    document = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
    for node in document["nodes"]:
        for use in node.get("extensions", {}).get("OMI_physics_body", {}).values():
            if "shape" in use:
                yield node["name"], node["matrix"], document["extensions"]["OMI_physics_shape"]["shapes"][use["shape"]]


@unittest.skipUnless(GODOT, "godot3-server is not installed")
class GodotExport(ProgramTest):
    def setUp(self):
        super().setUp()
        self.project = shutil.copytree(ROOT / "tests/data/godot", self.folder / "game")
        shutil.copy(ROOT / "examples/engines/levelproof_export.gd", self.project)
        self.level = self.folder / "yard.glb"

    def godot(self, *options):
        return subprocess.run([GODOT, "--path", self.project, "-s", "levelproof_export.gd", f"--out={self.level}",
                               *options], capture_output=True, text=True, timeout=120, env={"HOME": str(self.folder)})

    def check(self, *options):
        result = self.godot("--scene=res://yard.tscn", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return self.json_of("check", self.level, "--profile", "godot", "--only", "reach")

    def test_a_scene_made_at_run_time_passes_with_its_markers(self):
        self.assertEqual(self.check()["verdict"], "pass")
        found = self.json_of("inspect", self.level, "--profile", "godot")
        self.assertEqual({marker["name"] for marker in found["markers"]}, {"spawn", "goal", "key_red", "door_red"})
        self.assertEqual([(volume["name"], volume["position"]) for volume in found["volumes"]],
                         [("kill_fire", [1, 0.5, 1])])
        self.assertIn("only colliders are solid", " ".join(found["notes"]))

    def test_the_opening_cut_by_csg_is_measured(self):
        cause = self.check("--set=gap=0.8")["findings"][0]["cause"]
        self.assertEqual(cause["kind"], "too-narrow")
        self.assertAlmostEqual(cause["measured"], 0.8, delta=0.03)

    def test_metadata_locks_a_door(self):
        self.assertEqual(self.check("--set=has_key=false")["findings"][0]["cause"]["kind"], "locked")

    def test_a_body_that_may_not_stop_the_player_decides_nothing(self):
        for verdict, barrier, *options in (("fail", "StaticBody"), ("inconclusive", "KinematicBody"),
                                           ("inconclusive", "RigidBody"),
                                           ("inconclusive", "StaticBody", "--set=layer=2"),
                                           ("pass", "StaticBody", "--set=layer=2", "--mask=1"),
                                           ("fail", "StaticBody", "--set=layer=2", "--mask=3")):
            with self.subTest(barrier=barrier, options=options):
                self.assertEqual(self.check(f"--set=barrier={barrier}", *options)["verdict"], verdict)

    def test_shapes_keep_their_size_and_axis(self):
        self.check()
        shapes = {name: (matrix, shape) for name, matrix, shape in shapes_in(self.level)}
        # Godot 3 lays a capsule along z, and leaves its domes out of its height. OMI's stands along y.
        matrix, capsule = shapes["collider (Log)"]
        self.assertEqual(capsule["capsule"], {"radius": 0.5, "height": 5})
        self.assertAlmostEqual(abs(matrix[6]), 1, places=5)
        self.assertEqual([shapes[f"collider ({name})"][1]["type"] for name in ("Rock", "Hill")], ["convex", "trimesh"])

    def test_a_seed_gives_the_same_file(self):
        files = []
        for seed in ("a", "a", "b"):
            self.godot("--scene=res://yard.tscn", f"--seed={seed}")
            files.append(self.level.read_bytes())
        self.assertEqual(files[0], files[1])
        self.assertNotEqual(files[0], files[2])

    def test_mistakes_are_named(self):
        for options, words in ((["--scene=res://none.tscn"], "no such scene"),
                               (["--scene=res://yard.tscn", "--set=gape=1"], "no variable gape")):
            result = self.godot(*options)
            self.assertEqual(result.returncode, 2)
            self.assertIn(words, result.stderr)
            self.assertFalse(self.level.exists())


if __name__ == "__main__":
    main()
