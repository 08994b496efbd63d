"""Compiles the Unity script against a stand-in for Unity's API, and measures the trees that it writes."""
import json
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, ProgramTest, main

SOURCES = ("examples/engines/LevelproofExport.cs", "tests/data/unity_stand_in.cs", "tests/data/unity_avenue.cs")


@unittest.skipUnless(shutil.which("mcs"), "mono-mcs is not installed")
class UnityTrees(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.exporter = Path(folder.name) / "avenue.exe"
        subprocess.run(["mcs", f"-out:{cls.exporter}", "-r:System.Numerics", *SOURCES], check=True, cwd=ROOT)

    def trees(self, *words):
        self.write("avenue.unity", "")
        subprocess.run(["mono", self.exporter, "-scene", "avenue.unity", "-out", "avenue.glb", *words], check=True,
                       cwd=self.folder)
        meshes = self.json_of("inspect", "avenue.glb", "--profile", "unity")["special_meshes"]
        return [mesh["name"] for mesh in meshes if mesh["solid"] and "Oak" in mesh["name"]]

    def assert_trunk(self, words, x, z):
        """A wall across the strip leaves the player only the gap between the trunk's side, at x, and itself."""
        self.assertEqual(self.trees(*words), ["collider (tree 1 Oak)"])
        for gap, verdict in ((0.55, "fail"), (0.7, "pass")):
            walls = [("kill_left", 100.4 - 5, 10), ("kill_right", x + gap + 5, 10)]
            self.write("avenue.levelproof.toml", "format = 1\n" + "".join(
                f'[[marker]]\nname = "{name}"\nposition = [{middle}, 3, {z}]\nsize = [{width}, 20, 0.1]\n'
                for name, middle, width in walls))
            report = self.json_of("check", "avenue.glb", "--only", "reach", "--set", "coordinates.mirrored=x",
                                  "--set", "world.open_edges=true", "--set", "body.player.jump_height=0")
            self.assertEqual(report["verdict"], verdict, (gap, report["findings"], report["doubts"]))

    def shape(self):
        glb = (self.folder / "avenue.glb").read_bytes()
        document = json.loads(glb[20:20 + struct.unpack_from("<I", glb, 12)[0]])
        return document["extensions"]["OMI_physics_shape"]["shapes"][-1]

    def test_a_trunk_has_the_scales_of_its_prefab_and_its_tree(self):
        self.assert_trunk(["capsule"], 100.5 + 0.1 * 2 * 1.5, 60)
        self.assertAlmostEqual(self.shape()["capsule"]["height"], 2 * 2 * 2, places=4)

    def test_only_a_tree_with_a_lod_group_turns(self):
        self.assert_trunk(["box"], 100.5 + 0.05 * 3, 60)
        self.assert_trunk(["box", "lod"], 100.5 + 0.2 * 3, 60)

    def test_a_child_keeps_its_place_in_the_tree(self):
        self.assert_trunk(["capsule", "child"], 100.5 + 0.3, 60 + 0.5 * 3)

    def test_what_the_terrain_does_not_take_is_left_out(self):
        for words in (["mesh"], ["capsule", "no-tree-colliders"], ["capsule", "disabled"],
                      ["capsule", "child", "inactive"]):
            self.assertEqual(self.trees(*words), [], words)

    def test_a_tree_is_on_the_terrains_layer_unless_it_keeps_its_own(self):
        self.assertEqual(len(self.trees("capsule", "-mask", "1")), 1)
        self.assertEqual(len(self.trees("capsule", "own-layers", "-mask", "1")), 0)
        self.assertEqual(len(self.trees("capsule", "own-layers", "-mask", "32")), 1)


if __name__ == "__main__":
    main()
