"""A baseline or a waiver excuses the fault that it knows, and no other."""
import json
import shutil

from box_levels import node
from halls import floor, hall, partition
from harness import ROOT, ProgramTest, main

GATE = partition(12, (2, 2.4))
ITEM = node("item_a", at=(4, 0.5, 1))
PIT = [floor(0, 2), floor(2, 4, -3, "floor_of_pit", (3, 6)), floor(2, 4, 0, "floor_side", (0, 3)),
       floor(4, 18, 0, "floor_east")]
CRATE = node("crate", ((7, 0, 4), (8, 1, 5)))
REGRESSIONS = {
    "a second gate": (hall(GATE, ITEM, partition(6, (2, 2.4), name="wall_2")), "unreachable"),
    "a second gate just before the first": (hall(GATE, ITEM, partition(10.7, (2, 2.4), name="wall_2")), "unreachable"),
    "a new pit": (hall(GATE, ITEM, *PIT, low=-3), "trap"),
    "a deleted goal": (hall(GATE, ITEM, goal=None), "lost-target"),
    "a deleted item": (hall(GATE), "lost-target"),
    "an item that is now behind the gate": (hall(GATE, node("item_a", at=(15, 0.5, 1))), "lost-target"),
}
HARMLESS = {
    "a crate": hall(GATE, ITEM, CRATE),
    "a goal that has moved": hall(GATE, ITEM, goal=(14, 0.5, 1)),
    "a gate that has moved into the next cell": hall(partition(11.2, (2, 2.4)), ITEM),
    "a renamed item": hall(GATE, node("item_b", at=(4, 0.5, 1))),
    "a new item behind the gate": hall(GATE, ITEM, node("item_b", at=(15, 0.5, 1))),
}


def holes(*starts, things=()):
    edges = [0, *(x for start in starts for x in (start, start + 1.5)), 18]
    strips = [node(f"floor_{a}", ((a, -0.3, 0), (b, 0, 2))) for a, b in zip(edges[::2], edges[1::2])]
    return hall(node("floor", ((0, -0.3, 2), (18, 0, 6))), *strips, *things)


def moved(level):
    document = json.loads(level)
    for item in document["nodes"]:
        item["translation"] = [a + b for a, b in zip(item["translation"], (3, 2, -7))]
    return json.dumps(document)


class Baseline(ProgramTest):
    def check(self, level, out, *arguments):
        return self.run_program("check", self.write("level.gltf", level), "--only", "reach", "--out", out, *arguments)

    def batch(self, level, out, *arguments):
        self.write("level.gltf", level)
        return self.run_program("run", "--levels", "level.gltf", "--only", "reach", "--out", out, *arguments)

    def comparison(self, out):
        return json.loads((self.folder / out / "diff.json").read_text())

    def test_a_new_fault_fails_a_report_and_a_batch_and_nothing_is_called_mended(self):
        for command in (self.check, self.batch):
            command(hall(GATE, ITEM), f"{command.__name__}_old")
            for number, (what, (level, code)) in enumerate(REGRESSIONS.items()):
                with self.subTest(what, command=command.__name__):
                    out = f"{command.__name__}_{number}"
                    result = command(level, out, "--baseline", f"{command.__name__}_old")
                    self.assertEqual(result.returncode, 1, result.stdout)
                    self.assertEqual([finding["code"] for finding in self.comparison(out)["new"]], [code])
                    self.assertEqual(self.comparison(out)["mended"], [])

    def test_an_edit_that_leaves_the_obstacle_passes(self):
        self.check(hall(GATE, ITEM), "old")
        for what, level in HARMLESS.items():
            with self.subTest(what):
                result = self.check(level, "new", "--baseline", "old")
                self.assertEqual((result.returncode, len(self.comparison("new")["known"])), (0, 1), result.stdout)

    def test_a_long_ledge_is_known_wherever_the_route_meets_it(self):
        def terrace(z):
            ground = [floor(0, 9, across=(0, 30)), floor(9, 18, 1.5, "terrace", (0, 30))]
            return hall(*ground, node("spawn_2", at=(8, 0.1, z)), width=30, goal=(10, 2, z))
        self.check(terrace(3), "old")
        self.assertEqual(self.check(terrace(27), "new", "--baseline", "old").returncode, 0)

    def test_a_known_fault_may_get_a_prop_or_move_with_the_whole_level(self):
        def barred(z):
            return hall(partition(12, (2, 3.2)), node("crate", ((11.4, 0, z), (12, 3, z + 1.3))), ITEM)
        pit = hall(*PIT, ITEM, low=-3)
        rubble = node("rubble", ((2.7, -3, 4.2), (3.3, -2.5, 4.8)))
        for what, old, new in [("a nudge", barred(1.95), barred(2.25)),
                               ("rubble", pit, hall(*PIT, ITEM, rubble, low=-3)),
                               ("a crate", holes(10), holes(10, things=[CRATE])),
                               *(("a move", level, moved(level)) for level in (pit, barred(1.95), holes(10)))]:
            with self.subTest(what):
                self.assertEqual(self.check(old, "old").returncode, 1)
                result = self.check(new, "new", "--baseline", "old")
                self.assertEqual(result.returncode, 0, result.stdout)

    def test_a_hole_beside_a_known_one_is_new(self):
        for known in (6, 10):
            self.check(holes(known), "old")
            self.assertEqual(self.check(holes(6, 10), "new", "--baseline", "old").returncode, 1)
            self.assertEqual([len(self.comparison("new")[state]) for state in ("new", "known", "mended")], [1, 1, 0])

    def test_moving_the_goal_hides_no_other_change(self):
        for command in (self.check, self.batch):
            command(hall(GATE, ITEM), f"{command.__name__}_old")
            result = command(hall(GATE, goal=(16, 0.5, 4)), command.__name__, "--baseline", f"{command.__name__}_old")
            self.assertIn("lost-target is new", result.stdout)

    def test_the_error_of_an_added_file_is_new_though_another_file_has_it(self):
        self.batch(hall(GATE), "old")
        self.write("second.gltf", hall(GATE))
        self.expect(1, "run", "--levels", "level.gltf", "second.gltf", "--only", "reach", "--out", "new")
        self.assertIn("is new in level second.gltf", self.expect(1, "diff", "old", "new").stdout)

    def test_a_check_does_not_write_into_a_batch(self):
        self.batch(hall(), "out")
        self.assert_refused(["check", "level.gltf", "--out", "out"], "it holds a batch")
        self.assertEqual(self.summary()["verdict"], "pass")

    def test_a_gate_that_is_widened_is_mended(self):
        self.check(hall(GATE, ITEM), "old")
        self.assertEqual(self.check(hall(partition(12, (2, 3)), ITEM), "new", "--baseline", "old").returncode, 0)
        self.assertEqual(len(self.comparison("new")["mended"]), 1)

    def test_a_fingerprints_waiver_covers_its_own_obstacle_alone(self):
        self.check(hall(GATE, ITEM), "old")
        (finding,) = json.loads((self.folder / "old/report.json").read_text())["findings"]
        self.write("levelproof.toml",
                   f'[[waivers]]\nfingerprint = "{finding["fingerprint"]}"\nreason = "Soon"\nexpires = 2999-01-01\n')
        self.assertEqual(self.batch(hall(GATE, ITEM, CRATE), "same").returncode, 0)
        for number, what in enumerate(["a second gate", "a new pit", "a deleted goal"]):
            with self.subTest(what):
                self.assertNotEqual(self.batch(REGRESSIONS[what][0], f"plain_{number}").returncode, 0)
                self.assertEqual(self.check(REGRESSIONS[what][0], "new", "--baseline", "old").returncode, 1)

    def test_a_batch_of_the_first_release_must_be_made_again_where_a_failing_level_has_changed(self):
        old = shutil.copytree(ROOT / "tests/data/stored/0.1.0/batch", self.folder / "old")
        self.expect(1, "run", "--gen", "floorplan", "--seeds", "1..3", "--set", "floorplan.size=12", "--set",
                    "floorplan.grow_rooms.rooms=3", "--fault", "narrow-gate:0.5",
                    "--only", "reach,budget", "--out", "new")
        self.assertIn("make it again with this version", self.expect(3, "diff", old, "new").stdout)


main()
