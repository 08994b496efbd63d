"""What each release wrote still opens, whole. Add a folder for each release, and never change an old one."""
import json
import shutil
import sqlite3
from contextlib import closing

from harness import ROOT, main
from replays import ReplayTest

STORED = ROOT / "tests/data/stored"
BATCH = ("--gen", "floorplan", "--seeds", "1..3", "--set", "floorplan.size=12", "--set", "floorplan.grow_rooms.rooms=3",
         "--fault", "narrow-gate", "--only", "reach,budget", "--profile", "default")


def rows_of(history):
    with closing(sqlite3.connect(history)) as database:
        return [set(database.execute(f"SELECT {columns}")) for columns in (
            "id, series, batch, date, levels, failing FROM nights", "night, cause, kind, levels FROM causes",
            "night, metric, value FROM medians")]


class Stored(ReplayTest):
    def releases(self):
        folders = sorted(STORED.iterdir())
        self.assertTrue(folders)
        return [shutil.copytree(folder, self.folder / folder.name) for folder in folders]

    def assert_holds(self, now, then, path=""):
        """A later release may add members."""
        if isinstance(then, dict):
            for key, value in then.items():
                self.assert_holds(now[key], value, f"{path}/{key}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), path)
            for item, value in zip(now, then):
                self.assert_holds(item, value, path)
        else:
            self.assertEqual(now, then, path)

    def test_an_annotated_glb_means_what_it_meant_and_passes_with_its_profile(self):
        for old in self.releases():
            then = json.loads((old / "dungeon.inspect.json").read_text())
            del then["level"]
            self.assert_holds(self.json_of("inspect", old / "dungeon.glb"), then)
            report = self.json_of("check", old / "dungeon.glb", "--profile", old / "levelproof.toml")
            self.assertEqual([report["checks"][name] for name in ("reach", "portals", "lighting")], ["pass"] * 3)

    def test_a_reports_findings_are_played_again_and_compared(self):
        for old in self.releases():
            findings = json.loads((old / "report.json").read_text())["findings"]
            self.assertEqual({finding["code"] for finding in findings}, {"trap", "over-budget"})
            for finding in findings:
                self.assert_has(self.replay(finding, report=old / "report.json"), reproduced=True, status="still-there")
            self.expect(0, "diff", old / "report.json", old / "report.json")

    def test_a_batch_is_merged_and_serves_as_a_baseline(self):
        for old in self.releases():
            then = json.loads((old / "batch/summary.json").read_text())
            self.expect(1, "merge", old / "batch", "--out", old / "merged")
            for key in ("levels", "passed", "failed", "inconclusive", "crashed", "missing", "metrics"):
                self.assert_holds(self.summary(old / "merged")[key], then[key], key)
            self.expect(1, "run", *BATCH, "--out", old / "now")
            self.expect(0, "diff", old / "batch", old / "now")

    def test_a_history_keeps_its_nights_when_one_is_added(self):
        for old in self.releases():
            before = rows_of(old / "nights.db")
            self.expect(1, "run", *BATCH, "--out", old / "now", "--history", old / "nights.db")
            for then, now in zip(before, rows_of(old / "nights.db")):
                self.assertLess(then, now)
            (cause,) = self.summary(old / "now")["causes"]
            self.assertLessEqual(cause["since"], min(night[3] for night in before[0]))

    def test_an_evolution_goes_on(self):
        for old in self.releases():
            then = json.loads((old / "evolution/generation-001.json").read_text())
            self.expect(0, "evolve", "--auto", "--generations", 2, "--out", old / "evolution")
            self.assertEqual(json.loads((old / "evolution/evolution.json").read_text())["generations"], 2)
            self.assert_holds(json.loads((old / "evolution/generation-001.json").read_text()), then)


main()
