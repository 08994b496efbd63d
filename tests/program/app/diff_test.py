"""diff, --baseline, waivers and --history, on a hall with a gate in it."""
import contextlib
import json
import sqlite3
import unittest

from arenas import FACES
from harness import SHARED, ProgramTest, main

WAIVER = '[[waivers]]\r\ncause = "unreachable/too-narrow"\r\nreason = "the gate is redrawn"\r\nexpires = 2030-01-31\r\n'


def hall(gate_m=2.0, crates=0, has_spawn=True):
    """The goal lies behind the gate. The player needs 0.6 m."""
    boxes = {"floor": ((-5, -1, -3), (5, 0, 3)), "north": ((-5, 0, -3.2), (5, 4, -3)),
             "south": ((-5, 0, 3), (5, 4, 3.2)), "west": ((-5.2, 0, -3), (-5, 4, 3)),
             "east": ((5, 0, -3), (5.2, 4, 3)), "left": ((0, 0, -3), (0.2, 4, -gate_m / 2)),
             "right": ((0, 0, gate_m / 2), (0.2, 4, 3)), "goal": ((3, 0.4, 0), (3.2, 0.6, 0.2))}
    if has_spawn:
        boxes["spawn"] = ((-3, 0, 0), (-2.8, 0.2, 0.2))
    for crate in range(crates):
        boxes[f"crate_{crate}"] = ((-0.5, 0, 1.2 + crate * 0.1), (-0.3, 0.2, 1.25 + crate * 0.1))
    lines = []
    for index, (name, (low, high)) in enumerate(boxes.items()):
        lines.append(f"o {name}")
        lines += [f"v {x} {y} {z}" for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
        lines += ["f " + " ".join(str(8 * index + corner + 1) for corner in face) for face in FACES]
    return "\n".join(lines) + "\n"


class DiffTest(ProgramTest):
    def expect(self, code, *arguments):
        return super().expect(code, *arguments).stdout

    def report(self, name, *options, only="reach", **shape):
        self.write(f"{name}.obj", hall(**shape))
        return self.json_of("check", f"{name}.obj", "--only", only, "--out", name, *options)

    def batch(self, name, gates_m, *options):
        files = [self.write(f"{index}.obj", hall(gate_m)).name for index, gate_m in enumerate(gates_m)]
        return self.json_of("run", "--levels", *files, "--only", "reach", "--keep", 0, "--out", name, *options)


class Reports(DiffTest):
    def test_a_finding_is_new_then_known_then_mended(self):
        self.report("open")
        fingerprint = self.report("shut", gate_m=0.4)["findings"][0]["fingerprint"]
        for old, new, state, code in (("open", "shut", "new", 1), ("shut", "shut/report.json", "known", 0),
                                      ("shut", "open", "mended", 0)):
            diff = json.loads(self.expect(code, "diff", old, new, "--json"))
            self.assertEqual([finding["fingerprint"] for finding in diff[state]], [fingerprint])
            self.assertEqual(sum(diff["errors"].values()), 1)
        self.assertIn("0.40 m wide", self.expect(1, "diff", "open", "shut", "--out", "changes"))
        for name in ("diff.json", "diff.md", "diff.html"):
            self.assertIn(fingerprint, (self.folder / "changes" / name).read_text())

    def test_a_check_that_was_left_out_mends_nothing(self):
        self.report("shut", gate_m=0.4)
        self.report("skipped", only="geometry")
        diff = json.loads(self.expect(3, "diff", "shut", "skipped", "--json"))
        self.assertEqual((diff["errors"]["mended"], diff["errors"]["unchecked"]), (0, 1))

    def test_more_draw_calls_fail_on_each_device_unless_they_are_tolerated(self):
        devices = ("--device", "default", "--device", "switch")
        self.report("bare", *devices, only="budget")
        self.report("furnished", *devices, only="budget", crates=2)
        diff = json.loads(self.expect(1, "diff", "bare", "furnished", "--json"))
        draws = {metric["device"]: metric for metric in diff["metrics"] if metric["name"].endswith("worst_draw_calls")}
        self.assertEqual({device: metric["result"] for device, metric in draws.items()},
                         {"default": "worse", "switch": "worse"})
        self.assertEqual(draws["default"]["new"] - draws["default"]["old"], 2)
        self.assertTrue(diff["timing"] and all(time["noisy"] for time in diff["timing"]))
        self.expect(0, "diff", "bare", "furnished", "--set", "diff.tolerance=2")
        again = ("check", "furnished.obj", "--only", "budget", *devices, "--baseline", "bare")
        self.expect(0, *again)
        self.expect(1, *again, "--set", "diff.metrics.budget.*.tolerance=0")

    def test_one_crate_fails_in_neither_direction_on_any_device(self):
        self.write("headset.toml", "[device]\nstereo = true\nshadow_passes = 1\ndraw_calls = 500\n")
        for name, crates in ("bare", 0), ("crated", 1):
            self.report(name, "--device", "default", "--device", "headset.toml", only="budget", crates=crates)
        diff = json.loads(self.expect(0, "diff", "bare", "crated", "--json"))
        self.assertEqual({metric["device"]: metric["new"] - metric["old"] for metric in diff["metrics"]
                          if metric["name"].endswith("worst_draw_calls")}, {"default": 1, "headset": 3})
        self.expect(0, "diff", "crated", "bare")

    @unittest.skipUnless(SHARED.is_dir(), "the shared levels are absent")
    def test_the_reported_crate_fails_in_neither_direction(self):
        for name in "sound", "sound_prop":
            self.expect(0, "check", SHARED / f"reported/baseline/{name}.glb", "--out", name)
        self.expect(0, "diff", "sound", "sound_prop")
        self.expect(0, "diff", "sound_prop", "sound")

    def test_check_with_a_baseline_fails_only_on_what_is_new(self):
        self.report("open")
        self.report("shut", gate_m=0.4)
        self.write("edited.obj", hall(gate_m=0.4, crates=1))
        self.expect(0, "check", "edited.obj", "--only", "reach", "--baseline", "shut")
        self.expect(1, "check", "edited.obj", "--only", "reach", "--baseline", "open", "--out", "now")
        self.assertEqual(json.loads((self.folder / "now/diff.json").read_text())["errors"]["new"], 1)

    def test_a_baseline_does_not_decide_a_level_without_a_spawn(self):
        self.assertEqual(self.report("lost", only="reach,geometry", has_spawn=False)["verdict"], "inconclusive")
        self.expect(3, "check", "lost.obj", "--only", "reach,geometry", "--baseline", "lost")

    def test_a_waiver_in_the_projects_settings_holds_until_it_expires(self):
        self.write("levelproof.toml", ("[body.player]\r\nradius = 0.31\r\n" + WAIVER).encode("utf-16"))
        self.report("open")
        self.report("shut", gate_m=0.4)
        self.assertIn("1 waived", self.expect(0, "diff", "open", "shut", "--date", "2030-01-31"))
        self.assertIn("expired on 2030-01-31", self.expect(1, "diff", "open", "shut", "--date", "2030-02-01"))
        self.expect(0, "diff", "shut", "shut", "--date", "2030-01-31")
        self.expect(1, "diff", "shut", "shut", "--date", "2030-02-01")

    def test_bad_input_is_refused(self):
        self.report("open")
        self.write("typo.toml", WAIVER.replace("waivers", "waiver"))
        self.assert_refused(["diff", "open"], "OLD and NEW")
        self.assert_refused(["diff", "open", "absent"], "absent")
        self.assert_refused(["diff", "open", "open", "--profile", "typo.toml"], "typo.toml:1", "'waivers'")
        self.assert_refused(["diff", "open", "open", "--set", "diff.alfa=0.1"], "'diff.alpha'")
        self.assert_refused(["diff", "open", "open", "--set", "body.player.radius=1"], "checks no level")
        self.assert_refused(["check", "open.obj", "--baseline", "absent"], "absent")


class Batches(DiffTest):
    def test_levels_pair_by_name_and_a_baseline_excuses_the_known(self):
        self.batch("monday", [0.4, 0.4, 2])
        self.assertEqual(self.batch("tuesday", [0.4, 2, 2], "--baseline", "monday")["verdict"], "pass")
        self.assertEqual(self.batch("wednesday", [0.4, 2, 0.4], "--baseline", "monday")["verdict"], "fail")
        diff = json.loads(self.expect(1, "diff", "monday", "wednesday/summary.json", "--json"))
        self.assertEqual({state: [finding["level"] for finding in diff[state]] for state in ("known", "mended", "new")},
                         {"known": ["0.obj"], "mended": ["1.obj"], "new": ["2.obj"]})
        self.assertEqual(json.loads((self.folder / "wednesday/diff.json").read_text())["new"], diff["new"])
        (self.folder / "tuesday/results/2.json").unlink()
        self.assertIn("lacks level 2.obj", self.expect(3, "diff", "monday", "tuesday"))

    def test_files_of_the_same_name_in_two_folders_pair(self):
        for folder, gates_m in ("v1", (0.4, 2)), ("v2", (0.4, 0.4)):
            (self.folder / folder).mkdir()
            files = [self.write(f"{folder}/{name}.obj", hall(gate_m)) for name, gate_m in zip("ab", gates_m)]
            self.expect(1, "run", "--levels", *files, "--only", "reach", "--keep", 0, "--out", f"{folder}/out")
        diff = json.loads(self.expect(1, "diff", "v1/out", "v2/out", "--json"))
        self.assertEqual((diff["levels"]["paired"], diff["errors"]["known"], diff["errors"]["new"]), (2, 1, 1))


class Keeping(DiffTest):
    def run_keeping(self, out, *options, keep=2):
        self.expect(1, "run", "--levels", *(f"{index}.obj" for index in range(5)), "--only", "reach", "--workers", 1,
                    "--keep", keep, "--out", out, *options)
        return self.kept_in(out)

    def kept_in(self, out):
        return sorted(path.parent.name[0] for path in (self.folder / out).glob("kept/*/report.html"))

    def setUp(self):
        super().setUp()
        self.batch("monday", [0.4, 0.4, 2, 0.4, 2])
        # The new failures are neither the first nor the smallest.
        for index in 2, 4:
            self.write(f"{index}.obj", hall(0.4, crates=1))

    def test_new_failures_come_before_known_ones(self):
        self.assertEqual(self.run_keeping("plain"), ["0", "1"])
        self.assertEqual(self.run_keeping("two", "--baseline", "monday"), ["2", "4"])
        self.assertEqual(self.run_keeping("three", "--baseline", "monday", keep=3), ["0", "2", "4"])

    def test_also_in_a_shard_and_in_a_merge(self):
        self.assertEqual(self.run_keeping("shard", "--baseline", "monday", "--shard", "1/2", keep=1), ["2"])
        self.run_keeping("all", keep=5)
        self.expect(1, "merge", "all", "--out", "merged", "--keep", 2, "--baseline", "monday")
        self.assertEqual(self.kept_in("merged"), ["2", "4"])

    def test_a_failure_that_is_waived_takes_no_place(self):
        self.assertEqual(self.run_keeping("out"), ["0", "1"])
        self.write("levelproof.toml", "".join(
            f'[[waivers]]\nlevel = "{index}.obj"\nreason = "known"\nexpires = 2999-01-01\n' for index in (0, 1, 3)))
        self.assertEqual(self.run_keeping("waived"), ["2", "4"])
        for index in 2, 4:
            (self.folder / f"out/results/{index}.json").unlink()
        self.assertEqual(self.run_keeping("out", "--resume"), ["2", "4"])


class History(DiffTest):
    def night(self, day, gate_m, *options):
        summary = self.batch(f"night{day}", [gate_m], "--history", "kept/nights.db", "--date", f"2030-01-0{day}",
                             *options)
        return [cause["since"] for cause in summary["causes"]]

    def sql(self, name, query):
        with contextlib.closing(sqlite3.connect(self.folder / name)) as database, database:
            return database.execute(query).fetchall()

    def test_a_cause_dates_from_the_start_of_its_unbroken_run(self):
        self.assertEqual(self.night(1, 0.4), ["2030-01-01"])
        self.assertEqual(self.night(3, 0.4), ["2030-01-01"])
        self.assertEqual(self.night(2, 2), [])
        self.assertEqual(self.night(4, 0.4), ["2030-01-03"])
        self.assertEqual(self.night(4, 0.4, "--resume"), ["2030-01-03"])
        self.assertEqual(self.sql("kept/nights.db", "SELECT date, levels, failing FROM nights ORDER BY date"),
                         [("2030-01-01", 1, 1), ("2030-01-02", 1, 0), ("2030-01-03", 1, 1), ("2030-01-04", 1, 1)])
        self.assertEqual(self.sql("kept/nights.db", "SELECT count(*) FROM causes WHERE kind = 'error'"), [(3,)])

    def test_a_night_that_skipped_a_check_does_not_break_the_run_of_its_causes(self):
        self.night(1, 0.4)
        self.json_of("run", "--levels", "0.obj", "--only", "geometry", "--out", "skipped", "--history",
                     "kept/nights.db", "--date", "2030-01-02")
        self.assertEqual(self.night(3, 0.4), ["2030-01-01"])
        # Format 1 had no table of checks, so they are told from the metrics.
        self.sql("kept/nights.db", "DROP TABLE checks")
        self.sql("kept/nights.db", "PRAGMA user_version = 1")
        self.assertEqual(self.night(4, 0.4), ["2030-01-01"])
        self.assertEqual(self.sql("kept/nights.db", "SELECT name FROM checks WHERE decided > 0 ORDER BY night"),
                         [("reach",), ("geometry",), ("reach",), ("reach",)])
        self.assertEqual(self.sql("kept/nights.db", "PRAGMA user_version"), [(2,)])

    def test_a_foreign_or_newer_file_is_refused_untouched(self):
        self.night(1, 2)
        self.sql("kept/nights.db", "PRAGMA user_version = 3")
        self.sql("other.db", "CREATE TABLE saves (name)")
        self.write("notes.txt", "not a database\n" * 20)
        for name, cause in (("kept/nights.db", "format 3"), ("other.db", "another program"), ("notes.txt", "not a")):
            before = (self.folder / name).read_bytes()
            self.assert_refused(["run", "--levels", "0.obj", "--out", "next", "--history", name], name, cause)
            self.assertEqual((self.folder / name).read_bytes(), before)


if __name__ == "__main__":
    main()
