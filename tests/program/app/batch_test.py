"""`run` and `merge`, with a generator whose faults are known."""
import json
import os
import pty
import resource
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

from harness import CELLAR, PROGRAM, ROOT, ProgramTest, main

GENERATOR = shlex.join([sys.executable, "-S", "-B", str(ROOT / "tests/program/support/batch_generator.py")])
SINGLE = f"{GENERATOR} {{seed}} {{out}}"
RANGE = f"{GENERATOR} {{first}} {{last}} {{dir}}"
SETTINGS = ("--only", "reach", "--spawn", "1,0,1", "--goal", "11,0,1", "--set", "world.open_edges=true")
COUNTS = ("levels", "passed", "failed", "inconclusive", "crashed", "missing")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class BatchTest(ProgramTest):
    def arguments(self, seeds, *more, out="out", command=SINGLE, keep=0):
        return ("run", "--gen-cmd", command, "--seeds", seeds, "--out", out, "--keep", str(keep), *SETTINGS, *more)

    def batch(self, seeds, *more, code, **named):
        return self.expect(code, *self.arguments(seeds, *more, **named))

    def counts(self, out="out"):
        return tuple(self.summary(out)[key] for key in COUNTS)

    def causes(self):
        return {cause["key"]: cause for cause in self.summary()["causes"]}

    def starts(self):
        return (self.folder / "starts.log").read_text().splitlines()

    def kept(self, out="out"):
        return sorted(path.name for path in (self.folder / out / "kept").iterdir())


class Causes(BatchTest):
    def test_a_fault_in_two_seeds_is_one_cause_with_its_smallest_example(self):
        self.batch("5..14", code=1, keep=1)
        self.assertEqual(self.counts(), (10, 8, 2, 0, 0, 0))
        [cause] = self.summary()["causes"]
        self.assertEqual((cause["key"], cause["count"], cause["levels"]), ("unreachable/too-far", 2, ["7", "12"]))
        self.assertEqual((cause["example"]["level"], self.kept()), ("12", ["12"]))
        # Wilson's interval for 2 of 10, at 95%.
        self.assertAlmostEqual(self.summary()["interval"]["low"], 0.0567, places=4)
        self.assertAlmostEqual(self.summary()["interval"]["high"], 0.5098, places=4)

        self.assertTrue(self.json_of("replay", "out/kept/12", cause["example"]["fingerprint"])["reproduced"])
        self.expect(1, *shlex.split(cause["example"]["command"])[1:])
        self.assertEqual(self.summary("repro")["causes"][0]["example"]["message"], cause["example"]["message"])

    def test_the_command_of_a_cause_is_judged_by_its_level_alone(self):
        self.batch("7", code=1)
        command = shlex.split(self.summary()["causes"][0]["example"]["command"])[1:]
        self.write("levelproof.toml", '[gates.metrics]\n"reach.area_m2" = { min = 1e6 }\n'
                   '[[waivers]]\nlevel = 7\nreason = "known"\nexpires = 2999-01-01\n')
        self.assertIn("cannot be reached", self.expect(1, *command).stdout)
        self.assertEqual(self.summary("repro")["failed"], 1)
        self.expect(0, *(word.replace("--seed=7", "--seed=8") for word in command))

    def test_a_waiver_that_matches_nothing_is_named(self):
        self.write("levelproof.toml", "".join(
            f'[[waivers]]\ncause = "unreachable/{kind}"\nreason = "{kind}"\nexpires = 2999-01-01\n'
            for kind in ("too-far", "too-fat")))
        self.batch("7", code=0)
        self.assertEqual(self.summary()["notes"], ['the waiver "too-fat" matches no finding of this batch'])

    def test_a_planted_fault_is_one_cause_whatever_it_cuts_off(self):
        self.expect(1, "run", "--gen", "dungeon", "--seeds", "1..2", "--set", "dungeon.rooms=8", "--fault",
                    "narrow-gate", "--only", "reach", "--keep", "1", "--out", "out")
        self.assertEqual({key: cause["count"] for key, cause in self.causes().items()}, {"unreachable/too-narrow": 2})
        example = self.causes()["unreachable/too-narrow"]["example"]
        for arguments in (shlex.split(example["command"])[1:],
                          ("check", f"out/kept/{example['level']}/level.glb", "--only", "reach")):
            self.assertIn(example["message"], self.expect(1, *arguments).stdout)

    def test_each_way_of_failing_is_recorded_and_the_batch_goes_on(self):
        self.batch("crash,error,silent,junk,greedy,1", "--memory", "300", code=1, keep=9)
        self.assertEqual(self.counts(), (6, 1, 0, 0, 5, 0))
        causes = self.causes()
        self.assertEqual({key: cause["levels"] for key, cause in causes.items()},
                         {"generator-failed": ["crash", "error"], "no-level": ["silent"], "unreadable-level": ["junk"],
                          "generator-memory": ["greedy"]})
        self.assertEqual(causes["generator-failed"]["example"]["standard_error"],
                         "no room for the boss in {dir}/level.glb\n")
        words = (self.folder / "out/kept/error-2/standard-error.txt").read_text()
        self.assertTrue(words.endswith("the last words\n") and len(words) < 5000)
        self.assertEqual((self.folder / "out/kept/junk-4/level.glb").read_text(), "not a level")

    def test_a_generator_that_logs_to_standard_output_is_heard(self):
        self.assertIn("script error in line 9", self.batch("logger", code=1).stdout)

    def test_a_misspelt_generator_leaves_nothing_in_the_way(self):
        self.assertIn("no such program", self.batch("1", command="no-such-generator {seed} {out}", code=2).stderr)
        self.batch("1", code=0)

    def test_a_generator_that_hangs_is_ended_with_its_children(self):
        self.batch("hang", "--timeout", "3", code=1)
        self.assertEqual(list(self.causes()), ["generator-timeout"])
        state = Path("/proc", (self.folder / "child.pid").read_text(), "stat")
        wait_until(lambda: not state.exists() or ") Z " in state.read_text())

    def test_a_check_that_does_not_end_is_never_a_pass(self):
        self.expect(3, "run", "--levels", CELLAR, "--timeout", "0.001", "--set", "gates.max_failure_rate=1", "--out",
                    "out")
        self.assertEqual((self.counts(), list(self.causes())), ((1, 0, 0, 0, 1, 0), ["check-timeout"]))

    def test_twice_tells_a_steady_generator_from_one_that_is_not(self):
        self.batch("1,unsteady", "--twice", code=1)
        self.assertEqual(self.causes()["not-deterministic"]["levels"], ["unsteady"])
        self.assertEqual(self.counts(), (2, 1, 1, 0, 0, 0))

    def test_files_that_are_absent_do_not_stop_the_others(self):
        self.expect(1, "run", "--levels", "absent.glb", CELLAR, "--only", "reach", "--keep", "0", "--out", "out")
        self.assertEqual(self.summary()["crashed"], 1)
        self.assertIn("absent.glb", self.causes()["unreadable-level"]["example"]["message"])
        self.assertEqual(sum(self.summary()["checks"]["reach"].values()), 1)
        self.assert_refused(("run", "--levels", "levels/*.glb", "--out", "none"), "levels/*.glb: no such file")


class Seeds(BatchTest):
    def test_a_seed_stays_text(self):
        seeds = ["a b; touch hacked", "$(touch hacked)", "{out}", "../..", "1..2,3", "é'\""]
        self.write("seeds.txt", "\ufeff" + "\r\n".join(seeds) + "\r\n\r\n")
        self.batch("007..008", "--seeds-file", "seeds.txt", "--workers", "1", code=0)
        self.assertEqual(self.starts(), ["007", "008", *seeds])
        self.assertFalse((self.folder / "hacked").exists())

    def test_a_range_starts_the_generator_once_and_gives_the_same_results(self):
        self.batch("5..9", code=1, command=RANGE)
        self.assertEqual(self.starts(), ["5 9"])
        self.batch("5..9", code=1, out="single")
        self.assertEqual((self.counts(), self.summary()["metrics"]),
                         (self.counts("single"), self.summary("single")["metrics"]))

    def test_a_crash_within_a_range_is_blamed_on_its_seed_alone(self):
        self.batch("100..106", "--twice", code=1, command=RANGE)
        self.assertEqual(self.counts(), (7, 6, 0, 0, 1, 0))
        self.assertEqual(self.causes()["generator-failed"]["levels"], ["103"])

    def test_an_error_that_a_range_reports_only_at_its_end_is_not_lost(self):
        self.batch("201..204", code=1, command=RANGE)
        self.assertEqual(self.causes()["generator-failed"]["levels"], ["202"])

    def test_what_would_spoil_every_level_is_refused_at_once(self):
        for arguments, words in (
                (self.arguments("9..1"), "ends before"),
                (self.arguments("1-5"), "A..B"),
                (self.arguments("1..3,2"), "twice"),
                (self.arguments("1..9999999"), "at most"),
                (self.arguments("1", "--shard", "3/3"), "from 0"),
                (self.arguments("1", "--only", "raech"), "unknown check"),
                (self.arguments("a", command=RANGE), "whole"),
                (self.arguments("1", command="gen {seed}"), "{out}"),
                (self.arguments("1", "--date", "2026-02-30"), "day"),
                (self.arguments("1", "--baseline", "absent"), "absent"),
                (self.arguments("1", "--gen", "city"), "one of"),
                (("run", "--gen", "dungeno", "--seeds", "1..9", "--out", "out"), "dungeon")):
            self.assert_refused(arguments, words)
        self.assertFalse((self.folder / "out").exists())

    def test_a_terminal_gets_a_bar_and_a_log_gets_none(self):
        self.write("wait-at-2", "")
        screen, terminal = pty.openpty()
        with subprocess.Popen([PROGRAM, *self.arguments("1..2", out="bar")], cwd=self.folder, stderr=terminal,
                              stdout=subprocess.DEVNULL):
            os.close(terminal)
            shown = b""
            while b" left" not in shown:
                shown += os.read(screen, 1000)
            (self.folder / "wait-at-2").unlink()
        os.close(screen)
        self.assertIn(b"[############            ] 1/2, ", shown)
        self.assertNotIn("\x1b", self.batch("1..2", code=0).stderr)


class Resuming(BatchTest):
    def stop_at_seed_8(self, how):
        hold = self.write("wait-at-8", "")
        with subprocess.Popen([PROGRAM, *self.arguments("5..10", "--workers", "1", keep=5)], cwd=self.folder,
                              stderr=subprocess.DEVNULL) as process:
            wait_until((self.folder / "waiting").exists)
            self.assert_refused(self.arguments("5..10", "--resume"), "another run")
            process.send_signal(how)
        hold.unlink()
        return process.returncode

    def assert_resumes_at_seed_8(self):
        self.assertFalse((self.folder / "out/summary.json").exists())
        self.batch("5..10", "--resume", code=1, keep=5)
        self.assertEqual(sorted(map(int, self.starts())), [5, 6, 7, 8, 8, 9, 10])
        self.batch("5..10", code=1, out="plain")
        self.assertEqual(self.summary(), self.summary("plain"))
        self.assertFalse((self.folder / "out/.levelproof-scratch").exists())

    def test_after_kill_9(self):
        self.stop_at_seed_8(signal.SIGKILL)
        self.assert_resumes_at_seed_8()
        self.assertEqual(self.kept(), ["7"])

    def test_after_a_request_to_stop(self):
        self.assertEqual(self.stop_at_seed_8(signal.SIGTERM), 3)
        self.assert_resumes_at_seed_8()

    def test_a_disk_that_is_full_for_the_generator_is_no_fault_of_the_seed(self):
        full = self.write("full-at-8", "")
        self.assertIn("lack of space", self.batch("5..10", "--workers", "1", code=3).stderr)
        full.unlink()
        self.assert_resumes_at_seed_8()

    def test_a_report_that_cannot_be_written_is_not_lost(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        stopped = subprocess.run([PROGRAM, *self.arguments("6..7", keep=1)], cwd=self.folder, preexec_fn=limit_files,
                                 capture_output=True)
        self.assertEqual(stopped.returncode, 3, stopped.stderr)
        self.batch("6..7", "--resume", code=1, keep=1)
        self.assertEqual((self.counts(), self.kept()), ((2, 1, 1, 0, 0, 0), ["7"]))

    def test_a_damaged_result_is_made_again(self):
        self.batch("1..2", code=0)
        whole = self.summary()
        self.write("out/results/1.json", '{"format": 1, "na')
        self.batch("1..2", "--resume", code=0)
        self.assertEqual((self.summary(), sorted(self.starts())), (whole, ["1", "2", "2"]))

    def test_changed_settings_are_refused_by_name_but_gates_may_change(self):
        self.batch("6..7", code=1)
        self.assert_refused(self.arguments("6..7"), "--resume", "--overwrite")
        self.assert_refused(self.arguments("6..8", "--resume"), "3 levels, not 2")
        self.assert_refused(self.arguments("6..7", "--resume", "--set", "body.player.radius=0.4"), "radius is 0.4")
        self.assert_refused(self.arguments("6..7", "--resume", "--label", "b1"), "label")
        self.batch("6..7", "--resume", "--set", "gates.max_failure_rate=0.5", code=0)
        self.assertEqual(len(self.starts()), 2)

    def test_a_changed_file_is_refused(self):
        arguments = ("run", "--levels", "level.obj", "--only", "geometry", "--out", "out", "--resume")
        self.write("level.obj", CELLAR.read_text())
        self.run_program(*arguments)
        self.write("level.obj", CELLAR.read_text() + "v 0 0 0\n")
        self.assert_refused(arguments, "level.obj has changed")

    def test_a_buffer_belongs_to_its_level(self):
        self.write("level.gltf", json.dumps({"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b.bin"}]}))
        self.write("a b.bin", "1")
        arguments = ("run", "--levels", "level.gltf", "--out", "out", "--resume")
        self.expect(1, *arguments)
        self.assertEqual((self.folder / "out/kept/level-1/a b.bin").read_text(), "1")
        self.write("a b.bin", "2")
        self.assert_refused(arguments, "level.gltf has changed")
        kept = "out/kept/level-1/level.gltf"
        self.assert_refused(("run", "--levels", kept, "--out", "out", "--overwrite"), "removed")

    def test_overwrite_removes_only_what_a_batch_wrote(self):
        (self.folder / "out/results").mkdir(parents=True)
        own = self.write("out/results/mine.txt", "")
        self.assert_refused(self.arguments("1", "--overwrite"), "results")
        own = own.rename(self.folder / "out/mine.txt")
        self.batch("7", code=1, keep=1)
        self.batch("1", "--overwrite", code=0)
        self.assertTrue(own.exists() and not (self.folder / "out/kept").exists())


class Merging(BatchTest):
    SEEDS = "6..12,crash"

    def setUp(self):
        super().setUp()
        for shard, code in enumerate((1, 0, 1)):
            self.batch(self.SEEDS, "--shard", f"{shard}/3", out=f"s{shard}", code=code, keep=2)

    def problems_of(self, *folders):
        self.expect(3, "merge", *folders, "--out", "out", "--overwrite")
        return " | ".join(self.summary()["problems"])

    def test_three_shards_give_the_summary_of_one_run(self):
        self.expect(1, "merge", "s2", "s0", "s1", "--out", "out", "--keep", "2")
        self.batch(self.SEEDS, code=1, out="plain", keep=2)
        self.assertEqual(self.summary(), self.summary("plain"))
        self.assertEqual((self.kept(), self.kept("plain")), (["12", "crash-8"],) * 2)

    def test_a_changed_gate_leaves_the_others_standing(self):
        rate = ("--set", "gates.max_failure_rate=0.9")
        self.expect(0, "merge", "s0", "s1", "s2", "--out", "out", *rate)
        self.batch("1", "--set", 'gates.metrics."reach.area_m2".min=1000', out="gated", code=1)
        self.expect(1, "merge", "gated", "--out", "strict", *rate)
        self.assert_refused(("merge", "gated", "--out", "other", "--set", "body.player.speed=6"), "speed")

    def test_an_incomplete_night_stays_out_of_the_history(self):
        for shards, nights in ((("s1",), []), (("s0", "s1", "s2"), [(8,)])):
            self.run_program("merge", *shards, "--out", "out", "--overwrite", "--history", "nights.db")
            history = sqlite3.connect(self.folder / "nights.db")
            self.assertEqual(history.execute("SELECT levels FROM nights").fetchall(), nights)
            history.close()

    def test_missing_doubled_mismatched_and_unfinished_shards_are_named(self):
        self.assertIn("shard 1/3 is missing", self.problems_of("s0", "s2"))
        self.assertEqual(self.summary()["missing"], 3)
        self.assertIn("lost is left out", self.problems_of("s0", "s1", "s2", "lost"))
        shutil.copytree(self.folder / "s1", self.folder / "again")
        self.assertIn("shard 1/3 is doubled", self.problems_of("s0", "s1", "again", "s2"))
        self.assertEqual(self.counts(), (8, 5, 2, 0, 1, 0))
        self.batch(self.SEEDS, "--shard", "1/3", "--set", "body.player.speed=6", out="other", code=0)
        self.assertRegex(self.problems_of("other", "s0", "s2"), "other is mismatched.*speed is 6")
        (self.folder / "s1/results/3.json").unlink()
        self.assertIn("s1 is not finished: 1 of its 3", self.problems_of("s0", "s1", "s2"))
        self.assert_refused(("merge", "s0", "s1", "--out", "s0", "--overwrite"), "s0")


if __name__ == "__main__":
    main()
