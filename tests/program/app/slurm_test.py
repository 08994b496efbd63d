"""`run --executor slurm`, against a real slurmctld and slurmd."""
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

import one_node_slurm
from harness import PROGRAM, ROOT, ProgramTest, main
from one_node_slurm import output_of, wait_until

ON_SLURM = ["--executor", "slurm"]
# A seed that starts with `stall` waits for the file `go`.
GENERATOR = """
import os, sys, time
from make_level import level
seed, out = sys.argv[1:]
with open("asked", "a") as file:
    print(seed, file=file)
if seed == "crash":
    sys.exit("no room for the boss")
while seed.startswith("stall") and not os.path.exists("go"):
    time.sleep(0.05)
with open(out, "w") as file:
    file.write(level("1"))
"""


class SlurmTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        one_node_slurm.start(cls.addClassCleanup)

    def setUp(self):
        super().setUp()
        self.folder /= "it's 100%j $HOME"
        self.folder.mkdir()
        self.write("gen.py", GENERATOR)
        shutil.copy(ROOT / "examples/nightly/make_level.py", self.folder)
        self.addCleanup(subprocess.run, ["scancel", "--partition=night"])

    def batch(self, seeds, *more, out="out"):
        return ["run", "--gen-cmd", f"'{sys.executable}' -S gen.py {{seed}} {{out}}", "--only", "reach",
                "--seeds", seeds, f"--out={out}", *more]

    def asked(self):
        file = self.folder / "asked"
        return file.read_text().splitlines() if file.exists() else []

    def started(self, arguments):
        """The waiting process, and the numbers of its two jobs."""
        process = subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.kill)
        files = [self.folder / "out/slurm" / name for name in ("shard.job", "merge.job")]
        wait_until(lambda: files[1].exists() or process.poll() is not None, "the jobs are submitted")
        return process, *(file.read_text().strip() for file in files)

    def test_a_failing_batch_with_awkward_text_equals_a_plain_run(self):
        seeds = ["1", "crash", "two words", "it's", "$(touch hit)", "`touch hit`", "%a\\n", "*", "é"]
        out = "o %a; 'x'"
        awkward = [",".join(seeds), "--label", "--json"]
        result = self.expect(1, *self.batch(*awkward, "--executor=slurm", "--shards", "3", "--sbatch", "--time=5",
                                            "--sbatch=--comment=a b", "--json", out=out))
        self.assertCountEqual(self.asked(), seeds)
        self.assertFalse((self.folder / "hit").exists())
        self.assertEqual(json.loads(result.stdout)["crashed"], 1)
        self.assertEqual({log.name for log in (self.folder / out / "slurm").glob("*.log")},
                         {"shard-0.log", "shard-1.log", "shard-2.log", "merge.log"})
        self.expect(1, *self.batch(*awkward, out="plain"))
        self.assertEqual(self.summary(out), self.summary("plain"))

    def test_all_get_the_baseline_and_the_merge_alone_the_history(self):
        self.expect(1, *self.batch("1,crash", out="old"))
        self.expect(0, *self.batch("1,crash", *ON_SLURM, "--shards=9", "--baseline", "old", "--history=nights.db",
                                   "--date", "2030-01-02"))
        out = self.folder / "out"
        self.assertEqual(sorted(os.listdir(out / "shards")), ["0", "1"])
        self.assertEqual({file.parent.name for file in out.rglob("diff.json")}, {"out", "0", "1"})
        self.assertEqual(self.summary()["causes"][0]["since"], "2030-01-02")

    def test_a_cancelled_task_is_named_and_a_resumed_batch_repeats_nothing(self):
        batch = self.batch("1,stall,3", *ON_SLURM)
        process, array, _ = self.started([*batch, "--shards", "3"])
        wait_until(lambda: "stall" in self.asked(), "the second shard runs")
        self.assert_refused([*batch, "--resume"], f"scancel {array}")
        subprocess.run(["scancel", f"{array}_1"], check=True)
        _, errors = process.communicate()
        self.assertEqual(process.returncode, 3, errors)
        self.assertIn("shard 1/3 did not finish", errors)
        self.assertIn("shard 1/3", self.summary()["problems"][0])
        self.assertEqual((self.summary()["passed"], self.summary()["missing"]), (2, 1))

        self.assert_refused(batch, "--resume", "--overwrite")
        self.assert_refused([*batch, "--resume", "--shards", "2"], "3 shards")
        self.assert_refused([*batch, "--resume", "--set", "body.player.radius=0.4"], "radius")
        self.write("go", "")
        self.expect(0, *batch, "--resume")
        self.assertCountEqual(self.asked(), ["1", "stall", "3", "stall"])

    def test_a_cancelled_merge_is_no_pass_and_leaves_no_earlier_verdict(self):
        self.expect(0, *self.batch("1"))
        process, _, merge = self.started(self.batch("stall", *ON_SLURM, "--overwrite"))
        subprocess.run(["scancel", merge], check=True)
        output, errors = process.communicate()
        self.assertEqual((process.returncode, output), (3, ""), errors)
        self.assertIn(f"job {merge}", errors)
        self.assertFalse((self.folder / "out/summary.json").exists())

    def test_a_task_has_a_worker_for_each_cpu_that_it_was_given(self):
        cpus = one_node_slurm.CPUS
        seeds = ",".join(f"stall{number}" for number in range(cpus))
        process, array, _ = self.started(self.batch(seeds, *ON_SLURM, f"--sbatch=--cpus-per-task={cpus}"))
        wait_until(lambda: len(self.asked()) == cpus, "all the seeds are being made at once")
        subprocess.run(["scancel", array], check=True)
        _, errors = process.communicate()
        self.assertEqual((process.returncode, self.summary()["missing"]), (3, cpus), errors)

    def test_no_wait_gives_the_jobs_and_no_verdict(self):
        jobs = json.loads(self.expect(3, *self.batch("1", *ON_SLURM, "--no-wait", "--json")).stdout)
        for job in ("array", "merge"):
            self.assertIn("levelproof", output_of("squeue", "--states=all", "--format=%j", f"-j{jobs[job + '_job']}"))
        code = self.folder / "out/slurm/merge.exit"
        wait_until(code.exists, "the merge has ended")
        self.assertEqual((code.read_text(), self.summary()["passed"]), ("0\n", 1))

    def test_the_array_is_cancelled_if_the_merge_is_refused(self):
        wrapper = self.write("sbatch", f"""#!/bin/sh
            case "$*" in *afterany*) echo 'job limit reached' >&2; exit 1;; esac
            exec {shutil.which("sbatch")} "$@"
            """)
        wrapper.chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"):
            self.assert_refused(self.batch("1", *ON_SLURM, "--sbatch=--hold", "--sbatch=--job-name=orphan"),
                                "job limit reached", "was cancelled")
        self.assertEqual(output_of("squeue", "--noheader", "--states=all", "--name=orphan", "--format=%T"), "CANCELLED")

    def test_refusals(self):
        self.assert_refused(self.batch("1", *ON_SLURM, "--sbatch=--partition=none"), "partition")
        self.assert_refused(self.batch("1", *ON_SLURM, "--sbatch=--time=soon"), "--time")  # needs no --overwrite
        self.expect(0, *self.batch("1", out="local"))
        (self.folder / "slurm").mkdir()
        own = self.write("slurm/merge.sh", "#!/bin/sh\n")
        self.assert_refused(self.batch("1", *ON_SLURM, out="."), "merge.sh", "not replaced")
        self.assertEqual(own.read_text(), "#!/bin/sh\n")
        self.assert_refused(self.batch("1", *ON_SLURM, "--resume", out="local"), "not started on Slurm")
        self.assert_refused(self.batch("1", *ON_SLURM, "--sbatch=--array=1-9"), "--array")
        self.assert_refused(self.batch("1", *ON_SLURM, "--sbatch=night"), "--sbatch night")
        self.assert_refused(self.batch("1", *ON_SLURM, "--shard=0/2"), "--shard")
        self.assert_refused(self.batch("1", *ON_SLURM, out="a\\b"), "backslash")
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assert_refused(self.batch("1", *ON_SLURM), "no sbatch on the PATH")


if __name__ == "__main__":
    one_node_slurm.enter_namespaces()
    main()
