"""Markers from name patterns and sidecars, and the profile that `init` writes."""
import re
import tomllib

from box_levels import as_gltf, as_obj, node, walled_yard
from harness import ProgramTest, main

DOORWAY = ((5.9, 0, 3), (6.1, 4, 5))
ENDS = '[[marker]]\nname = "spawn"\nposition = [2, 0, 3]\n[[marker]]\nname = "goal"\nposition = [10, 1, 3]\n'


class MarkerTest(ProgramTest):
    def level(self, *nodes):
        return self.write("level.gltf", as_gltf([*walled_yard(2), *nodes]))

    def markers(self, level, *options):
        return {marker["name"]: marker for marker in self.json_of("inspect", level, *options)["markers"]}

    def check(self, level, *options):
        return self.json_of("check", level, "--only", "reach", *options)


class Patterns(MarkerTest):
    def test_a_star_carries_over_and_the_fuller_pattern_wins(self):
        self.write("levelproof.toml", '[names]\n"BP_Gate*" = "door_*"\n"BP_*" = "item"\n"key_light*" = "geometry"\n')
        found = self.markers(self.level(node("bp_gateRed_C_3", DOORWAY), node("BP_Coin", at=(1, 1, 1)),
                                        node("Key_Light_Rig", at=(1, 1, 2))))
        self.assertEqual({name: (marker["kind"], marker.get("id")) for name, marker in found.items()},
                         {"bp_gateRed_C_3": ("door", "red"), "BP_Coin": ("item", None)})
        self.assertIn('pattern "BP_*"', found["BP_Coin"]["rule"])

    def test_a_sidecar_beats_extras_which_beat_patterns_which_beat_names(self):
        level = self.level(*(node(f"spawn_{i}", at=(i, 0, 1), extras={"levelproof": "key_a"} if i > 2 else {})
                             for i in range(1, 5)))
        self.write("levelproof.toml", '[names]\nspawn_2 = "goal"\nspawn_3 = "goal"\nspawn_4 = "goal"\n')
        self.write("level.gltf.levelproof.toml", '[[marker]]\nnode = "spawn_4"\nrole = "item"\n')
        self.assertEqual([marker["kind"] for marker in self.markers(level).values()], ["spawn", "goal", "key", "item"])

    def test_a_report_replays_with_its_patterns(self):
        level = self.level(node("Start", at=(2, 0, 3)), node("Exit", at=(10, 9, 3)))
        report = self.check(level, "--set", "names.Start=spawn", "--set", 'names."Ex*"=goal', "--out", "out")
        self.assertTrue(self.json_of("replay", "out/report.json", report["findings"][0]["fingerprint"])["reproduced"])

    def test_a_role_must_mean_something(self):
        self.assert_refused(["inspect", self.level(), "--set", "names.Start=spwan"], "names.Start",
                            "'spwan' is no role")


class Sidecars(MarkerTest):
    def test_markers_volumes_and_doors_from_nothing(self):
        level = self.level()
        for more, verdict in (
                ("", "pass"),
                ('[[marker]]\nname = "kill_fire"\nposition = [8, 2, 3]\nsize = [1, 4, 6]\n', "fail"),
                ('[[marker]]\nname = "door_a"\nposition = [6, 2, 4]\nsize = [0.2, 4, 2]\nlocked = true\n', "fail"),
                ('[[marker]]\nname = "door_a"\nposition = [6, 2, 4]\nsize = [0.2, 4, 2]\nlocked = true\n'
                 '[[marker]]\nname = "Brass key"\nrole = "key_a"\nposition = [3, 1, 1]\n', "pass")):
            self.write("level.levelproof.toml", "format = 1\n" + ENDS + more)
            self.assertEqual(self.check(level)["verdict"], verdict, more)

    def test_an_entry_changes_only_the_extras_that_it_gives(self):
        level = self.level(node("door_a", DOORWAY, extras={"locked": True, "keys": 2}))
        self.write("level.levelproof.toml", '[[marker]]\nnode = "door_*"\nlocked = false\n')
        door = self.markers(level)["door_a"]
        self.assertEqual((door.get("locked"), door["keys"]), (None, 2))

    def test_positions_are_in_the_editors_coordinates(self):
        self.write("level.levelproof.toml", '[[marker]]\nname = "spawn"\nposition = [200, 300, 0]\n'
                                            '[[marker]]\nname = "goal"\nposition = [1000, 300, 100]\n')
        report = self.check(self.level(), "--profile", "unreal")
        self.assertEqual(report["verdict"], "pass")
        self.assertIn([1000, 300, 100], [target["position"] for target in report["targets"]])

    def test_a_role_beats_an_engines_suffix_and_one_that_cannot_hold_is_noted(self):
        level = self.level(node("Plug-noimp", DOORWAY), node("Halls", ((8, 0, 0), (9, 1, 1)), ((8, 0, 5), (9, 1, 6))))
        self.write("level.levelproof.toml", '[[marker]]\nnode = "Plug-noimp"\nrole = "door_a"\n'
                                            '[[marker]]\nnode = "Halls"\nrole = "room"\n')
        self.assertEqual(list(self.markers(level)), ["Plug-noimp"])
        self.assertIn("Halls has the role room, but is no volume", self.run_program("inspect", level).stdout)

    def test_a_grid_takes_one_too(self):
        self.write("cave.levelproof.toml", ENDS.replace("10, 1, 3", "10.5, 0, 3.5"))
        self.assertEqual(self.check(self.write("cave.txt", "......#.....\n" * 6))["verdict"], "fail")

    def test_mistakes_name_the_sidecar_and_the_line(self):
        level = self.level(node("Gate", DOORWAY))
        for entry, words in (('node = "Gaet"\nrole = "door"', "did you mean 'Gate'"),
                             ('node = "Gate"\nlokced = true', "did you mean 'locked'"),
                             ('node = "Gate"\nlocked = "no"', "true or false"),
                             ('node = "Gate"\nneeds = 3', "`needs` must be"),
                             ('name = "spawn"\nposition = [1, 2]', "three numbers"),
                             ('name = "spawn"\nposition = [1, nan, 2]', "three numbers"),
                             ('name = "kill"\nposition = [1, 2, 3]', "needs a `size`"),
                             ('name = "Start"\nposition = [1, 2, 3]', "is no role")):
            self.write("level.levelproof.toml", f"format = 1\n[[marker]]\n{entry}\n")
            self.assert_refused(["inspect", level], "level.levelproof.toml:2", words)
        self.write("level.levelproof.toml", "format = 2\n")
        self.assert_refused(["inspect", level], "level.levelproof.toml", "newer levelproof")

    def test_a_batch_keeps_it_with_a_failure_and_sees_it_change(self):
        batch = ["run", "--levels", self.level(), "--only", "reach", "--out", "batch"]
        self.write("level.levelproof.toml", ENDS.replace("10, 1, 3", "10, 9, 3"))
        self.assertEqual(self.json_of(*batch)["failed"], 1)
        self.assertTrue(list((self.folder / "batch").rglob("level.levelproof.toml")))
        self.write("level.levelproof.toml", ENDS)
        self.assertNotEqual(self.run_program(*batch, "--resume").returncode, 1)


class Init(MarkerTest):
    def init(self, *arguments):
        self.json_of("init", *arguments, "--force")
        return tomllib.loads((self.folder / "levelproof.toml").read_text())

    def test_a_level_with_its_own_names_passes_after_it(self):
        level = self.level(node("PlayerStart", at=(2, 0, 3)), node("LevelExit_01", at=(10, 1, 3)),
                           node("Coin", at=(3, 1, 3)), node("Pot-col", ((1, 0, 1), (2, 1, 2))))
        self.assertEqual(self.init(self.write("all.gltf", as_gltf(walled_yard(2, "-col"))))["engine"], "godot")
        self.assertNotIn("engine", self.init(level))
        self.assertEqual(self.init(level, "--profile", "default")["names"],
                         {"PlayerStart": "spawn", "LevelExit*": "goal"})
        self.assertEqual(self.check(level)["verdict"], "pass")

    def test_it_mends_units_and_axes(self):
        field = [*walled_yard(2), node("field", ((-20, -2, -20), (30, -1, 30)))]
        level = self.write("level.obj", as_obj(field, lambda p: (100 * p[0], -100 * p[2], 100 * p[1])))
        self.assertEqual(self.init(level)["import"], {"scale": 0.01, "up": "z"})
        self.assertEqual(self.json_of("inspect", level)["warnings"], [])

    def test_every_setting_that_is_off_can_be_turned_on(self):
        for arguments in ([], [self.write("cave.txt", "...\n.#.\n")],
                          [self.level(node('Start "\x7f\n', at=(2, 0, 3)), node("key_a", at=(1, 1, 1)))]):
            self.init(*arguments)
            file = self.folder / "levelproof.toml"
            file.write_text(re.sub(r'(?m)^# (?=\S+ = )', "", file.read_text()))
            self.assertEqual(self.run_program("inspect", "gen:gym:1").returncode, 0)

    def test_it_does_not_replace_a_profile_unasked(self):
        self.write("levelproof.toml", "# mine\n")
        self.assert_refused(["init"], "levelproof.toml", "--force")
        self.assertEqual((self.folder / "levelproof.toml").read_text(), "# mine\n")


if __name__ == "__main__":
    main()
