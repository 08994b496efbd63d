"""Replays every finding of the planted faults and their twins, from the folder `shared` beside the checkout.

Each level gets the checks that its case names. bench/replay_targets.py gives each all of them.
"""
import json

from harness import CASE_GROUPS, SHARED, main
from replays import ReplayTest, faults_in

CASES = SHARED / "cases"


class SharedCases(ReplayTest):
    def test_every_finding_replays_and_every_planted_fault_is_gone_in_its_twin(self):
        for case in json.loads((CASES / "cases.json").read_text()):
            if case["group"] not in CASE_GROUPS:
                continue
            with self.subTest(case["file"]):
                name = case["file"] + ".json"
                findings = self.report_of(CASES / case["file"], *case["args"], name=name)["findings"]
                for finding in findings:
                    self.assert_confirmed(finding, "--out", finding["state_hash"] + ".glb", report=name)
                if "expect" in case:
                    planted = next(finding for finding in findings if finding["code"] == case["expect"]["code"])
                    twin = CASES / case["file"].replace(".fault.", ".twin.")
                    self.assert_has(self.replay(planted, "--level", twin, report=name), status="gone", exit=0)
        self.assertEqual(faults_in(*self.folder.iterdir()), [])


main(needs_shared=True)
