"""The files of a batch's summary, as other programs read them."""
import csv
import json
import shlex
import sys
from xml.etree import ElementTree

from harness import ROOT, ProgramTest, main

MARKUP = "</script><b>x"
GENERATOR = shlex.join([sys.executable, "-B", str(ROOT / "tests/program/support/yard_generator.py")]) + " {seed} {out}"


class SummaryFilesTest(ProgramTest):
    def run_batch(self, seeds, *arguments):
        return self.run_program("run", "--gen-cmd", GENERATOR, "--seeds", seeds, "--only", "reach", "--out", "out",
                                *arguments)

    def red_cases(self, out="out"):
        """Also holds the file to its own counts."""
        root = ElementTree.parse(self.folder / out / "junit.xml").getroot()
        for suite in (root, *root):
            for attribute, tag in dict(tests="testcase", failures="failure", errors="error", skipped="skipped").items():
                self.assertEqual(int(suite.get(attribute)), len(suite.findall(f".//{tag}")), suite.get("name"))
        names = [case.get("name") for case in root.iter("testcase")]
        self.assertEqual(len(names), len(set(names)))
        return {case.get("name"): child for case in root.iter("testcase") for child in case
                if child.tag in ("failure", "error")}

    def test_each_level_shows_as_what_it_is(self):
        result = self.run_batch(f"1,3,7,{MARKUP}")
        self.assertEqual(result.returncode, 1, result.stderr)
        red = self.red_cases()
        self.assertEqual({name: child.tag for name, child in red.items()},
                         {"whole batch: gate failure rate": "failure", "3: reach": "failure", "7: reach": "error",
                          f"{MARKUP}: level": "error"})
        self.assertIn("0.40 m wide", red["3: reach"].get("message"))
        self.assertIn(f"no yard for {MARKUP}", red[f"{MARKUP}: level"].text)
        self.assertIn(f"| no yard for {MARKUP}\n", result.stdout)
        self.assertIn("4 levels: 1 passed, 1 failed, 1 inconclusive, 1 crashed\n", result.stdout)
        self.assertNotIn(MARKUP, (self.folder / "out/summary.html").read_text())

    def test_a_waived_error_is_green_until_it_expires(self):
        self.write("levelproof.toml", '[[waivers]]\ncode = "unreachable"\nreason = "new doors"\nexpires = 2030-01-31\n')
        self.assertEqual(self.run_batch("3", "--date", "2030-01-31").returncode, 0)
        self.assertEqual(self.red_cases(), {})
        self.assertEqual(self.run_batch("3", "--date", "2030-02-01", "--overwrite").returncode, 1)
        self.assertIn("3: reach", self.red_cases())

    def test_a_missing_shard_is_not_green(self):
        self.run_batch("1,2", "--shard", "0/2")
        self.assertEqual(self.run_program("merge", "out", "--out", "all").returncode, 3)
        red = self.red_cases("all")
        self.assertEqual((red["2: level"].get("type"), red["whole batch: complete"].tag), ("missing", "error"))

    def test_the_rows_of_metrics_are_those_that_were_summed_up(self):
        self.run_batch("1,2,4")
        with open(self.folder / "out/metrics.csv", newline="") as file:
            areas = {row["level"]: float(row["value"]) for row in csv.DictReader(file)
                     if row["metric"] == "reach.area_m2"}
        spread = json.loads((self.folder / "out/summary.json").read_text())["metrics"]["reach.area_m2"]
        self.assertEqual(areas, {"1": spread["min"], "2": spread["median"], "4": spread["max"]})


if __name__ == "__main__":
    main()
