"""Replays routes in a real Godot 4, with characters that only their own scripts move."""
import json

from godot4 import GodotTest, main

WALKER = "--player=res://walker.tscn"


class Godot4Replay(GodotTest):
    def prove(self, *settings, body=()):
        """Exports parts.tscn, and has levelproof prove its routes."""
        self.command(0, "levelproof_export", "--scene=res://parts.tscn", "--out=level.glb", *settings)
        self.check(self.project / "level.glb", *(f"--set=body.player.{key}" for key in body))

    def check(self, level, *options):
        self.expect(0, "check", level, "--profile", "godot", "--only", "reach", "--out", self.project / "report",
                    *options)

    def replay(self, code, *options, scene="parts"):
        self.command(code, "replay", f"--scene=res://{scene}.tscn", "--routes=report/routes.json", "--out=replay.json",
                     *options)
        return json.loads((self.project / "replay.json").read_text())["routes"]

    def test_the_template_completes_generated_levels(self):
        for kind, *options in (("platforms", "--profile", "godot", "--set", "platforms.count=10"),
                               ("dungeon", "--set", "rooms=8")):
            with self.subTest(kind):
                level = self.folder / f"{kind}.glb"
                self.expect(0, "generate", kind, "--out", level, *options)
                self.check(level)
                routes = self.replay(0, WALKER, f"--set=file={level}", "--assist=doors", "--targets=goal,item",
                                     scene="imported")
                self.assertIn("goal", [route["target"] for route in routes])

    def test_a_jump_that_only_the_profile_makes_falls_short_by_what_it_lacks(self):
        # The walker rises 1.07 m, and its round base gets onto 0.15 m more.
        settings = ("--set=part=ledge", "--set=size=1.8")
        self.prove(*settings, body=["jump_height=2"])
        [route] = self.replay(1, WALKER, *settings)
        self.assertEqual((route["reason"], route["obstacle"]), ("jump", "Ledge"))
        self.assertTrue(0.95 < route["nearest"][1] < 1.08, route)
        self.assertAlmostEqual(route["nearest"][0], 7.5, delta=0.1)
        self.assertAlmostEqual(route["low_by"], 1.8 - 1.07, delta=0.2)

    def test_a_gap_is_jumped_up_to_the_bodys_range(self):
        # 0.93 s in the air at 5 m/s, and 0.35 m at each rim.
        for gap, code in ((5.2, 0), (5.7, 1)):
            with self.subTest(gap):
                self.prove(f"--set=gap={gap}", body=["speed=5.6"] if code else [])
                self.replay(code, WALKER, f"--set=gap={gap}")

    def test_keys_and_events_steer_a_character_by_the_actions_that_are_named(self):
        self.prove("--set=gap=3")
        options = ("--player=res://keyboard_walker.tscn", "--set=gap=3")
        refused = self.command(2, "replay", "--scene=res://parts.tscn", "--routes=report/routes.json", *options)
        self.assertIn("does not walk when ui_up is pressed", refused.stderr)
        self.replay(0, *options,
                    "--actions=left:ui_home,right:ui_end,forward:ui_page_up,back:ui_page_down,jump:ui_select")

    def test_a_character_with_many_moves_is_measured_and_then_makes_a_jump_that_takes_them(self):
        options = ("--player=res://athlete.tscn", "--actions=sprint:ui_home,dash:ui_end,glide:ui_page_up")
        (self.project / "levelproof.toml").write_text("# Mine.\n")
        self.command(0, "gym", *options, "--out=levelproof.toml", "--results=results.json")
        self.assertEqual((self.project / "levelproof.toml.old").read_text(), "# Mine.\n")
        results = json.loads((self.project / "results.json").read_text())
        # These follow from the numbers in athlete.gd.
        for key, value in {"speed": 4, "sprint_speed": 7, "acceleration": 60, "air_acceleration": 60, "gravity": 15,
                           "fall_gravity": 25, "max_fall_speed": 30, "glide_sink": 3, "coyote_time": 0.1,
                           "jump_height": 6 ** 2 / 30 + 6 / 120, "dash_distance": 3, "dash_time": 0.2,
                           "air_jumps": 0}.items():
            self.assertAlmostEqual(results["body"][key], value, delta=0.01, msg=key)
        doors = {float(name[10:-2]): passed for name, passed in results["lanes"].items() if "door" in name}
        self.assertEqual({passed for width, passed in doors.items() if width > 101}, {True})
        self.assertEqual({passed for width, passed in doors.items() if width < 99}, {False})
        self.command(0, "gate", "--scene=res://parts.tscn", "--set=gap=9", *options, "--out=gate")

    def test_a_project_with_other_physics_ticks(self):
        self.prove("--set=gap=4")
        settings = (self.project / "project.godot").read_text()
        for rate in (30, 144):
            with self.subTest(rate):
                (self.project / "project.godot").write_text(
                    f"{settings}\n[physics]\ncommon/physics_ticks_per_second={rate}\n")
                self.assertAlmostEqual(self.replay(0, WALKER, "--set=gap=4")[0]["seconds"], 13 / 5, delta=0.6)

    def test_the_game_opens_doors_and_teleports_unless_it_is_assisted(self):
        for part, gap, reason, assist in (("door", 0, "door-shut", "doors"),
                                          ("teleporter", 20, "no-teleport", "teleports")):
            with self.subTest(part):
                settings = (f"--set=part={part}", f"--set=gap={gap}")
                self.prove(*settings)
                self.replay(0, WALKER, *settings, "--set=size=1")
                self.assertEqual(self.replay(1, WALKER, *settings)[0]["reason"], reason)
                self.replay(0, WALKER, *settings, f"--assist={assist}")

    def test_movers_are_ridden(self):
        for part in ("animated_ferry", "tweened_ferry", "scripted_ferry"):
            with self.subTest(part):
                settings = (f"--set=part={part}", "--set=gap=16")
                self.prove(*settings)
                self.replay(0, WALKER, *settings)
        self.replay(1, WALKER, "--set=part=ferry", "--set=gap=16")

    def test_bad_input_exits_with_2(self):
        self.prove()
        routes = (self.project / "report/routes.json").read_text()
        (self.project / "cut.json").write_text(routes[:200])
        (self.project / "odd.json").write_text(routes.replace('"feet"', '"foot"'))
        for options, words in ((["--routes=none.json"], "no such file"), (["--routes=cut.json"], "cut.json: "),
                               (["--routes=odd.json"], "route 0"),
                               (["--routes=report/report.json"], "not a routes.json"),
                               (["--rutes=x"], "no option --rutes"), (["--targets=gaol"], "no route to gaol"),
                               (["--actions=jump:leap"], "no input action 'leap'"), (["--assist=all"], "not 'all'"),
                               (["--player="], "has no CharacterBody3D"), (["--player=Hero"], "no node called Hero"),
                               (["--out=report/routes.json"], "would replace"), (["--set=part=crash"], "parts.gd:"),
                               (["--set=part=leave"], "the game quit")):
            with self.subTest(options):
                stderr = self.command(2, "replay", "--scene=res://parts.tscn", "--routes=report/routes.json", WALKER,
                                      *options).stderr
                self.assertIn(words, stderr[stderr.index("levelproof: "):])


if __name__ == "__main__":
    main()
