"""The files that CI systems read, parsed as they would parse them."""
import csv
import json
from xml.etree import ElementTree

from harness import CELLAR, ProgramTest, main

MARKUP = "</script><b>x"


class ReportFiles(ProgramTest):
    def check(self, level, *arguments, out="out"):
        self.assertIn(self.run_program("check", level, "--out", out, *arguments).returncode, (0, 1, 3))
        return self.folder / out

    def test_junit_has_a_case_for_each_check_with_its_verdict(self):
        out = self.check(CELLAR)
        report = json.loads((out / "report.json").read_text())
        suites = ElementTree.parse(out / "junit.xml").getroot()
        tags = {"pass": [], "fail": ["failure"], "not-checked": ["skipped"], "inconclusive": ["error"]}
        cases = [(case.get("name"), [child.tag for child in case if child.tag != "system-out"])
                 for case in suites.iter("testcase")]
        self.assertEqual(cases, [(f"{CELLAR}: {name}", tags[verdict]) for name, verdict in report["checks"].items()])
        self.assertEqual((suites.get("tests"), suites.get("failures")), (str(len(cases)), "1"))
        self.assertEqual(suites.find(".//failure").get("message"), report["findings"][0]["message"])

    def test_an_inconclusive_level_is_not_green(self):
        level = self.write("floor.obj", "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n")
        error = ElementTree.parse(self.check(level, "--only", "reach") / "junit.xml").find(".//error")
        self.assertIn("no spawn", error.get("message"))

    def test_the_metrics_are_those_of_the_json(self):
        out = self.check(CELLAR)
        with open(out / "metrics.csv", newline="") as file:
            metrics = {row["metric"]: float(row["value"]) if row["value"] else None for row in csv.DictReader(file)}
        self.assertEqual(metrics, json.loads((out / "report.json").read_text())["metrics"])
        self.assertIn("reach.area_m2", metrics)

    def test_names_stay_text(self):
        level, item = MARKUP + ',"&amp;.obj', f"item_{MARKUP}]]>'\""
        (self.folder / "<").mkdir()
        self.write(level, CELLAR.read_text().replace("o item_gem", "o " + item))
        out = self.check(level, "--only", "reach")
        suite = ElementTree.parse(out / "junit.xml").find("testsuite")
        self.assertEqual(suite.get("name"), level)
        failure = suite.find(".//failure")
        self.assertTrue(failure.get("message").startswith(item) and item in failure.text, failure.text)
        with open(out / "metrics.csv", newline="") as file:
            self.assertEqual({row["level"] for row in csv.DictReader(file)}, {level})
        self.assertNotIn(MARKUP, (out / "report.html").read_text())

    def test_threads_do_not_change_them(self):
        one, two = (self.check("gen:dungeon:3", "--set", "dungeon.rooms=5", "--fault", "narrow-gate",
                               "--threads", threads, out=threads) for threads in "12")
        for name in ("report.html", "summary.md", "metrics.csv"):
            self.assertTrue((one / name).read_bytes() == (two / name).read_bytes(), name)


if __name__ == "__main__":
    main()
