"""Progress, --timeout, Ctrl-C and a lack of memory, as a user meets them."""
import json
import os
import pty
import re
import resource
import signal
import subprocess
import unittest

from arenas import Arena
from harness import CELLAR, PROGRAM, ProgramTest, main
from replays import faults_in

# `reach` comes first and is soon done. The matches would take hours.
ENDLESS = ("check", "arena.obj", "--only=reach,balance", "--threads=1", "--set=balance.matches=100000", "--out=out")
IS_SANITIZED = any(mark in PROGRAM.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


class LongRunTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("arena.obj", Arena(1).obj())

    def start(self, *arguments, **options):
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, text=True, cwd=self.folder,
                                   env={**os.environ, "TERM": "xterm"}, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def report(self):
        return json.loads((self.folder / "out/report.json").read_text())

    def stop_in_balance(self, number, *options):
        """Returns the exit code, and what the terminal was sent."""
        ours, theirs = pty.openpty()
        with open(ours, "rb", 0) as terminal:
            process = self.start(*ENDLESS, *options, stderr=theirs)
            os.close(theirs)
            shown = b""
            while b"s: balance" not in shown:
                shown += terminal.read(4096)
            process.send_signal(number)
            process.communicate()
            with self.assertRaises(OSError):
                while True:
                    shown += terminal.read(4096)
        return process.returncode, shown.decode()


class Stopping(LongRunTest):
    def test_ctrl_c_keeps_the_finished_checks_and_erases_the_bar(self):
        code, shown = self.stop_in_balance(signal.SIGINT)
        self.assertRegex(shown, r"\r\[#{10} {10}\] 50%, \d+ s: balance")
        self.assertTrue(shown.endswith("\r\033[K") and "\n" not in shown, shown)
        report = self.report()
        self.assertEqual((code, report["checks"]["reach"], report["checks"]["balance"]), (3, "pass", "inconclusive"))
        (doubt,) = report["doubts"]
        self.assertEqual(doubt["kind"], "stopped")
        self.assertRegex(doubt["message"], "balance was not finished: .* by Ctrl-C")
        self.assertTrue((self.folder / "out/report.html").exists())

    def test_an_error_that_was_found_before_still_fails(self):
        code, _ = self.stop_in_balance(signal.SIGTERM, "--goal=0,30,0")
        self.assertEqual((code, self.report()["findings"][0]["code"]), (1, "unreachable"))

    def test_a_log_gets_whole_lines(self):
        process = self.start(*ENDLESS, stderr=subprocess.PIPE)
        self.assertRegex(process.stderr.readline(), r"^levelproof: \d+%, \d+ s: [a-z ()]+\n$")

    def test_a_timeout_at_any_stage_gives_a_valid_report(self):
        for threads in (1, 2):
            for seconds in (0.001, 0.03, 0.1, 0.3, 1):
                self.expect(3, "check", "arena.obj", "--set=balance.matches=100000", "--out=out", "--threads", threads,
                            "--timeout", seconds)
                self.assertTrue(any(doubt["kind"] == "stopped" and "by --timeout" in doubt["message"]
                                    for doubt in self.report()["doubts"]))
                (self.folder / "out/report.json").rename(self.folder / f"{threads}-{seconds}.json")
                self.assertTrue((self.folder / "out/map.png").exists())
                for file in (self.folder / "out").iterdir():
                    file.unlink()
        self.assertEqual(faults_in(*self.folder.glob("*.json")), [])

    def test_a_timeout_that_is_not_met_changes_nothing(self):
        plain, limited = (self.json_of("check", CELLAR, *options) for options in ((), ("--timeout=100000",)))
        self.assertEqual({**plain, "timing": None}, {**limited, "timing": None})
        self.assert_refused(("check", CELLAR, "--timeout=0"), "--timeout")

    def test_a_timeout_ends_a_command_that_never_writes_its_chunk(self):
        result = self.expect(3, "check", "--chunk-cmd", "sh -c 'sleep 1000' {x} {z} {out}", "--timeout=0.2")
        self.assertIn("reading the level was not finished", result.stdout)

    def test_path_answers_every_pair_and_bake_writes_nothing(self):
        pairs = self.write("pairs.txt", "1 0 1 1 0 9\n" * 200_000)
        answers = self.expect(3, "path", CELLAR, "--pairs", pairs, "--timeout=0.001", "--threads=1").stdout.split()
        self.assertEqual((len(answers), answers[-1]), (200_000, "inconclusive"))
        result = self.expect(3, "bake", "gen:dungeon:1", "--set=dungeon.rooms=200", "--out=baked", "--timeout=0.001",
                             "--threads=1")
        self.assertIn("nothing was written", result.stderr)
        self.assertEqual(list(self.folder.glob("baked/*")), [])

    def test_an_unfinished_check_fixes_nothing(self):
        self.expect(1, "check", "gen:city:1", "--set=city.size=100", "--only=reach", "--goal=0,300,0", "--out=old")
        self.expect(3, "check", "gen:city:1", "--set=city.size=100", "--only=reach", "--goal=0,300,0", "--out=out",
                    "--timeout=0.001")
        result = self.expect(3, "diff", "old", "out")
        self.assertNotRegex(result.stdout, r"[1-9]\d* fixed|lost-target")


@unittest.skipIf(IS_SANITIZED, "a sanitizer needs far more address space, and aborts when it has none")
class Memory(LongRunTest):
    def run_within(self, limit, megabytes, *arguments):
        process = self.start(*arguments, stderr=subprocess.STDOUT,
                             preexec_fn=lambda: resource.setrlimit(limit, (megabytes << 20,) * 2))
        output, _ = process.communicate()
        return process.returncode, output

    def test_a_failed_allocation_is_inconclusive_and_names_the_limit(self):
        for megabytes, threads in ((30, 1), (45, 2), (60, 1), (80, 2), (100, 1)):
            code, output = self.run_within(resource.RLIMIT_DATA, megabytes, "check", "gen:city:1", "--threads", threads,
                                           "--out=out")
            self.assertEqual(code, 3, output)
            self.assertIn(f"out of memory at the limit of {megabytes} MB (ulimit -d)", output)

    def test_so_it_is_in_any_command(self):
        code, output = self.run_within(resource.RLIMIT_DATA, 20, "inspect", "gen:city:1", "--threads=1")
        self.assertEqual(code, 3, output)
        self.assertTrue(re.match(r"levelproof: inconclusive: .* 20 MB", output), output)

    def test_a_limit_that_the_system_would_kill_at_stops_the_run_first(self):
        code, output = self.run_within(resource.RLIMIT_RSS, 60, "check", "gen:city:1", "--out=out")
        self.assertEqual(code, 3, output)
        self.assertIn("near the limit of 60 MB (ulimit -m)", output)
        self.assertEqual({doubt["kind"] for doubt in self.report()["doubts"]}, {"out-of-memory"})


main()
