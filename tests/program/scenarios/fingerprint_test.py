"""A fingerprint names one fault, whatever else happens to the level."""
from harness import main
from replays import ReplayTest, gltf_of, hall

FLOATING_CRATE = ("crate", (3, 3.5), (2.5, 3), (1, 1.5))
UNRELATED = {
    "a rock far off, which shifts every grid": [("rock", (-301.37, -300), (-7.3, -6), (-207.11, -206))],
    "an item that is reached": [("item_coin", (15, 15.1), (0.5, 0.6), (1, 1.1))],
    "a namesake of a finding's subject": [("crate", (16, 16.5), (0, 0.5), (1, 1.5))],
    "another fault": [("item_lost", (30, 30.1), (0.5, 0.6), (1, 1.1))],
}


class Fingerprints(ReplayTest):
    def fingerprints_of(self, boxes, *arguments):
        report = self.report_of(self.write("hall.gltf", gltf_of(boxes, {})), *arguments)
        found = {finding["fingerprint"]: finding["code"] for finding in report["findings"]}
        self.assertEqual(len(found), len(report["findings"]))
        return found

    def assert_they_last(self, boxes, codes, *arguments):
        before = {fingerprint: code for fingerprint, code in self.fingerprints_of(boxes, *arguments).items()
                  if code in codes}
        self.assertEqual(set(before.values()), codes)
        changed = {what: added + boxes for what, added in UNRELATED.items()} | {"another order": boxes[::-1]}
        for what, level in changed.items():
            with self.subTest(what):
                self.assertLessEqual(before.items(), self.fingerprints_of(level, *arguments).items())

    def test_those_of_faults_in_one_place_last(self):
        self.assert_they_last(hall() + [FLOATING_CRATE], {"trap", "unreachable", "floating-prop"}, "--only",
                              "reach,geometry")

    def test_those_of_faults_that_a_search_meets_here_or_there_last(self):
        self.assert_they_last(hall(pit_m=0, gap_m=0.62), {"over-budget", "marginal"}, "--only", "reach,budget",
                              "--set", "device.draw_calls=3")

    def test_faults_of_one_kind_differ_and_one_keeps_its_own_when_the_other_is_mended(self):
        second = ("barrel", (15, 15.5), (2.5, 3), (1, 1.5))
        both, first_only, second_only = (set(self.fingerprints_of(hall() + crates, "--only", "geometry"))
                                         for crates in ([FLOATING_CRATE, second], [FLOATING_CRATE], [second]))
        self.assertEqual((len(both), both), (2, first_only | second_only))


main()
