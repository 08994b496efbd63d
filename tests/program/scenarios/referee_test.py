"""A few levels of `./dev referee` for each engine, and profiles that it must catch out."""
import os
import re
import subprocess
import sys

from harness import ROOT, ProgramTest, main

FEW = ["--ours=2", "--raised=2", "--corpus=0"]


def has_godot():
    return subprocess.run([ROOT / "tools/get-godot", "--cached"], capture_output=True).returncode == 0


class RefereeTest(ProgramTest):
    def referee(self, code, engine, *arguments):
        """The first table's row: the counts of each column that has them, by its heading."""
        result = subprocess.run([sys.executable, "-B", ROOT / "bench/referee/referee.py", "--jobs=1", "--engines",
                                 engine, *arguments], capture_output=True, text=True,
                                env={**os.environ, "PYTHONPATH": str(ROOT / "bench")})
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        head, _, row = [line.split(" | ") for line in result.stdout.splitlines() if line.startswith("|")][:3]
        counts = {name: re.match(r"(\d+)/(\d+)", cell) for name, cell in zip(head, row)}
        return {name: tuple(map(int, count.groups())) for name, count in counts.items() if count}

    def assert_agrees(self, engine):
        counts = self.referee(0, engine, *FEW)
        completed, routes = counts["Our routes completed"]
        self.assertEqual(completed, routes)
        self.assertGreaterEqual(routes, 8)
        self.assertEqual(counts["Our obstacles got past"][0], 0)
        self.assertEqual(counts["Twins got past"], (1, 1))

    def test_jolt_agrees(self):
        self.assert_agrees("jolt")

    def test_rapier_agrees(self):
        self.assert_agrees("rapier")

    def test_godot_agrees(self):
        if not has_godot():
            self.skipTest("there is no Godot 4")
        self.assert_agrees("godot")

    def with_radius(self, radius):
        profile = self.write("wrong.toml", f'format = 1\nengine = "jolt"\n[body.player]\nradius = {radius}\n')
        return ["--profile", profile, "--ours=2", "--raised=0", "--corpus=0"]

    # Jolt's body is 0.3 m in radius, and the first two levels have a gate within 8% of the profile's width.
    def test_a_route_through_a_gate_that_is_too_narrow_for_the_engine_is_a_miss(self):
        completed, routes = self.referee(1, "jolt", *self.with_radius(0.25))["Our routes completed"]
        self.assertEqual(completed, routes - 1)

    def test_a_gate_that_is_too_narrow_only_for_the_profile_is_a_miss(self):
        self.assertEqual(self.referee(1, "jolt", *self.with_radius(0.35))["Our obstacles got past"], (1, 1))


if __name__ == "__main__":
    main()
