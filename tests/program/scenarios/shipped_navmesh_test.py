"""A level's own navmesh, with and without a fault."""
from box_levels import as_obj, node, walled_yard
from harness import ProgramTest, main

ENDS = [node("spawn", at=(2, 0.1, 3)), node("goal", at=(10, 1, 3))]
WEST, EAST, DOORWAY = (0.3, 0.3, 5.6, 5.7), (6.4, 0.3, 11.7, 5.7), (5.6, 3.3, 6.4, 4.7)


def sheets(rectangles, y):
    return "".join(f"v {a} {y} {b}\nv {a} {y} {d}\nv {c} {y} {d}\nv {c} {y} {b}\nf -4 -3 -2 -1\n"
                   for a, b, c, d in rectangles)


class ShippedNavmesh(ProgramTest):
    def mismatches(self, *rectangles, more=(), y=0.05):
        level = self.write("level.obj", as_obj([*walled_yard(2), *ENDS, *more]) + "o Yard-navmesh\n"
                           + sheets(rectangles, y))
        report = self.json_of("check", level, "--only", "reach")
        self.assertEqual(report["verdict"], "pass")
        return [finding for finding in report["findings"] if finding["code"] == "navmesh-mismatch"]

    def test_a_true_one_raises_nothing(self):
        self.assertEqual(self.mismatches(WEST, DOORWAY, EAST), [])

    def test_one_that_leads_through_a_wall(self):
        (finding,) = self.mismatches((0.3, 0.3, 11.7, 5.7))
        self.assertAlmostEqual(finding["position"][0], 6, delta=0.6)
        self.assertLess(finding["position"][2], 3)

    def test_one_that_was_baked_before_a_crate_was_placed(self):
        (finding,) = self.mismatches(WEST, DOORWAY, EAST, more=[node("Crate", ((8, 0, 0), (10, 3, 2)))])
        self.assertAlmostEqual(finding["position"][0], 9, delta=1)

    def test_one_that_misses_the_doorway(self):
        (finding,) = self.mismatches(WEST, EAST)
        self.assertAlmostEqual(finding["position"][0], 6, delta=1)

    def test_one_that_floats(self):
        self.assertIn("floats 2.00 m", " ".join(f["message"] for f in self.mismatches(WEST, DOORWAY, EAST, y=2)))

    def test_one_in_a_file_of_its_own(self):
        level = self.write("level.obj", as_obj([*walled_yard(2), *ENDS]))
        self.write("level.nav.obj", sheets([WEST, EAST], 0.05))
        for options in (["--navmesh", "level.nav.obj"], ["--set", "import.navmesh={name}.nav.obj"]):
            report = self.json_of("check", level, "--only", "reach", *options)
            self.assertEqual([finding["code"] for finding in report["findings"]], ["navmesh-mismatch"])
        self.assert_refused(["check", level, "--navmesh", "none.obj"], "none.obj")


if __name__ == "__main__":
    main()
