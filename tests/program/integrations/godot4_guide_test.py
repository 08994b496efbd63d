"""Follows docs/godot.md in a real Godot 4, with the example project."""
import json
import math
import shutil
import tomllib

from godot4 import GodotTest, main
from guide import follow_page
from harness import ROOT


class Godot4Guide(GodotTest):
    source = "integrations/godot/example"

    def test_the_guide_is_true(self):
        follow_page(self, "godot.md", self.project, **self.variables)
        # These follow from the constants in player.gd and the capsule in player.tscn.
        body = tomllib.loads((self.project / "levelproof.toml").read_text())["body"]["player"]
        for key, value, delta in (("radius", 0.4, 0.01), ("height", 1.6, 0.01), ("acceleration", 40, 0.5),
                                  ("air_acceleration", 20, 0.5), ("gravity", 20, 0.1), ("air_jumps", 1, 0),
                                  ("jump_height", 7 ** 2 / 40 + 7 / 120, 0.02), ("speed", 6, 0.4)):
            self.assertAlmostEqual(body[key], value, delta=delta, msg=key)
        gate = json.loads((self.project / "tonight/gate.json").read_text())
        self.assertEqual([(level["seed"], level["verdict"]) for level in gate["levels"]],
                         [("6", "pass"), ("7", "pass"), ("8", "fail")])

    def test_a_gate_that_cannot_run_leaves_no_verdict(self):
        (self.project / "tonight").mkdir()
        (self.project / "tonight/gate.json").write_text('{"verdict": "pass"}')
        for options, words in ((["--program=no-such-levelproof"], "no-such-levelproof cannot be started"),
                               (["--profile=none.toml"], "none.toml"), (["--scene=res://none.tscn"], "no such scene"),
                               (["--seeds=5..1"], "no range")):
            with self.subTest(options):
                stderr = self.command(2, "gate", "--scene=res://level.tscn", "--out=tonight", *options).stderr
                self.assertIn(words, stderr.splitlines()[-1])
                self.assertFalse((self.project / "tonight/gate.json").exists())

    def test_the_dock_lists_a_finding_and_flies_to_it(self):
        shutil.copytree(ROOT / "tests/data/godot4_editor", self.project / "addons/driver")
        with open(self.project / "project.godot", "a") as settings:
            settings.write('[editor_plugins]\nenabled=PackedStringArray("res://addons/levelproof/plugin.cfg", '
                           '"res://addons/driver/plugin.cfg")\n')
        (self.project / "levelproof.toml").write_text(
            'engine = "godot"\n[body.player]\nspeed = 6\ngravity = 20\njump_height = 1.28\nair_jumps = 1\n')
        result = self.godot("--editor", "res://level.tscn", SEED="8")
        self.assertNotIn("SCRIPT ERROR", result.stderr)
        seen = json.loads((self.project / "seen.json").read_text())
        self.assertEqual(seen["labels"][0], "Fail")
        self.assertIn("is 9.00 m wide", seen["findings"][0])
        self.assertRegex(seen["pins"][-1], r"^1\. too-far: 9")
        self.assertGreater(seen["frames_while_busy"], 0)
        self.assertEqual(seen["nodes_added"], 0)
        # Eight islands, the key, the ferry, the sea, and a hut of five parts.
        self.assertEqual(seen["generated_meshes"], 16)
        gap = map(float, seen["findings"][0].split("(")[1].split(")")[0].split(","))
        way = [at - eye for at, eye in zip(gap, seen["eye"])]
        self.assertLess(math.hypot(*way), 21)
        self.assertGreater(sum(a * b for a, b in zip(way, seen["forward"])) / math.hypot(*way), 0.99)


if __name__ == "__main__":
    main()
