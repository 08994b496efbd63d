"""Runs the commands of the GitHub Actions workflow and the Kubernetes Jobs in examples/nightly, on a few seeds."""
import json
import os
import re
import shutil
import subprocess
import sys

from harness import PROGRAM, ROOT, SKIPPED, ProgramTest, main

try:
    import yaml
except ImportError:
    print("skipped: PyYAML is not installed")
    sys.exit(SKIPPED)

EXAMPLES = ROOT / "examples/nightly"
SEEDS = "1..8"


class ExampleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(EXAMPLES / "make_level.py", self.folder)

    def execute(self, command, **variables):
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", **variables}
        return subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)

    def counts(self, out):
        summary = json.loads((self.folder / out / "summary.json").read_text())
        return summary["passed"], summary["missing"]


class WorkflowTest(ExampleTest):
    jobs = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]

    def step(self, script, **variables):
        return self.execute(["bash", "-eo", "pipefail", "-c", script], GITHUB_STEP_SUMMARY="page.md", **variables)

    def night(self, label, lost=None, accept=False):
        """The merge's exit code. Only the folder that the workflow caches lasts from one night to the next."""
        for name in ("shards", "tonight"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        self.write("page.md", "")
        (check,), (merge, page, move_on) = ([step["run"] for step in self.jobs[job]["steps"] if "run" in step]
                                            for job in ("shard", "merge"))
        count = len(self.jobs["shard"]["strategy"]["matrix"]["shard"])
        for shard in set(range(count)) - {lost}:
            result = self.step(check, SEEDS=SEEDS, SHARD=f"{shard}/{count}", GITHUB_SHA=label)
            self.assertEqual(result.returncode, 0, result.stderr)
        code = self.step(merge).returncode
        self.assertEqual(self.step(page).returncode, 0)
        self.assertEqual(self.step(move_on, IS_ACCEPTED=str(code == 0 or accept).lower()).returncode, 0)
        return code

    def test_a_regression_fails_each_night_until_it_is_accepted(self):
        self.assertEqual(self.night("a", lost=2), 3)
        self.assertEqual(self.counts("tonight"), (6, 2))
        self.assertFalse((self.folder / "earlier/baseline").exists())
        self.assertEqual(self.night("a"), 0)

        generator = self.folder / "make_level.py"
        generator.write_text(generator.read_text().replace("dice = random.Random(seed)",
                                                           "dice = random.Random(seed); assert seed != '3'"))
        self.assertEqual(self.night("b"), 1)
        self.assertIn("generator-failed", (self.folder / "page.md").read_text())
        self.assertEqual(self.night("c", accept=True), 1)
        self.assertEqual(self.night("d"), 0)


class KubernetesTest(ExampleTest):
    def pod(self, file, **variables):
        """Runs a Job's command with $(NAME) filled in, as the kubelet does, and the volume in the test's folder."""
        job = yaml.safe_load((EXAMPLES / "kubernetes" / file).read_text())
        container, = job["spec"]["template"]["spec"]["containers"]
        variables |= {"NIGHT": "2030-01-02", "SEEDS": SEEDS}
        mount = container["volumeMounts"][0]["mountPath"]
        return self.execute([re.sub(r"\$\((\w+)\)", lambda name: variables[name[1]], word).replace(mount, "data")
                             for word in container["command"]], **variables).returncode

    def test_the_merge_passes_only_once_every_index_has_run(self):
        (self.folder / "data").mkdir()
        count = yaml.safe_load((EXAMPLES / "kubernetes/shards.yaml").read_text())["spec"]["completions"]
        for index in range(1, count):
            self.assertEqual(self.pod("shards.yaml", JOB_COMPLETION_INDEX=str(index)), 0)
        self.assertEqual(self.pod("merge.yaml"), 3)
        for index in (0, 1):  # the second is a retry
            self.assertEqual(self.pod("shards.yaml", JOB_COMPLETION_INDEX=str(index)), 0)
        self.assertEqual(self.pod("merge.yaml"), 0)
        self.assertEqual(self.counts("data/2030-01-02"), (8, 0))


if __name__ == "__main__":
    main()
