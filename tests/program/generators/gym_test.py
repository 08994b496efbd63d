"""The gym's obstacles have the sizes in their names, and the controller's limits are the profile's."""
import math
import re

from harness import ProgramTest, main


class Gym(ProgramTest):
    def results(self, *options):
        """By kind, whether each size is passed."""
        results = {}
        for target in self.json_of("check", "gen:gym:1", "--only", "reach", *options)["targets"]:
            if found := re.fullmatch(r"goal_(\w+)_([\d.]+)(cm|deg)", target["name"]):
                size = float(found[2]) / (100 if found[3] == "cm" else 1)
                results.setdefault(found[1], {})[size] = target["reachable"]
        return results

    def assert_limit(self, results, fits):
        self.assertEqual(results, {size: fits(size) for size in results})
        self.assertEqual(set(results.values()), {True, False})

    def test_a_body_that_cannot_jump_is_held_to_its_figures(self):
        results = self.results("--profile", "unreal", "--set", "body.player.jump_height=0")
        self.assertEqual(set(results), {"step", "door", "headroom", "slope"})
        self.assert_limit(results["step"], lambda size: size < 0.45)
        self.assert_limit(results["door"], lambda size: size > 0.84)
        self.assert_limit(results["headroom"], lambda size: size > 1.92)
        self.assert_limit(results["slope"], lambda size: size < 45)

    def test_jumps_follow_from_the_parabola(self):
        flight = 2 * math.sqrt(2 * 1 / 9.8) * 5
        results = self.results("--set", f"gym.gaps={flight - 0.2},{flight + 1.5}", "--set", "gym.ledges=0.95,1.5",
                               *(f"--set=gym.{rule}=none" for rule in ("steps", "doors", "headroom", "slopes")))
        self.assert_limit(results["gap"], lambda size: size < flight)
        self.assert_limit(results["ledge"], lambda size: size < 1)

    def test_a_move_gets_its_own_lanes_round_its_limit(self):
        plain = [f"--set=gym.{rule}=none" for rule in ("steps", "doors", "headroom", "slopes", "ledges", "gaps")]
        flight, overhang = 2 * math.sqrt(2 / 9.8), 0.6 * math.sqrt(0.5)
        for move, limits in (("sprint_speed=8", {"sprint": 8 * flight + overhang}),
                             ("air_jumps=1", {"air_jump_gap": 10 * flight + overhang, "air_jump_ledge": 2.09}),
                             ("mantle_height=1", {"mantle": 2})):
            with self.subTest(move):
                results = self.results("--set", f"body.player.{move}", *plain)
                self.assertEqual(set(results), set(limits))
                for lane, limit in limits.items():
                    self.assert_limit(results[lane], lambda size: size < limit)
        # The solver's bound allows a lower jump than the body has, so too low a lane may be undecided.
        hops = self.results("--set", "body.player.min_jump_height=0.5", *plain)["short_jump"]
        self.assert_limit({size: is_reached is True for size, is_reached in hops.items()}, lambda size: size > 2.3)

    def test_a_short_run_up_shortens_the_jump(self):
        lanes = [f"--set=gym.{rule}=none" for rule in ("steps", "doors", "headroom", "slopes", "ledges", "gaps")]
        # A metre of ground gives it 2.4 m/s, which takes it 2.2 m and the overhangs. At full speed it clears 4.9 m.
        for acceleration, is_cleared in (3, False), (100, True):
            results = self.results(f"--set=body.player.acceleration={acceleration}", "--set=gym.run_ups=2.3,4",
                                   "--set=body.player.air_acceleration=0", *lanes)["run_up"]
            self.assertEqual({size: result is True for size, result in results.items()}, {2.3: True, 4: is_cleared})

    def test_a_chimney_takes_wall_jumps(self):
        lanes = [f"--set=gym.{rule}=none" for rule in ("steps", "doors", "headroom", "slopes", "ledges", "gaps")]
        for height in 0, 1:
            results = self.results("--set", f"body.player.wall_jump_height={height}", "--set=gym.wall_jumps=3", *lanes)
            self.assertEqual(results, {"wall_jump": {3: height > 0}})

    def test_each_ledge_is_measured_at_its_own_height(self):
        findings = self.json_of("check", "gen:gym:1", "--only", "reach")["findings"]
        measured = {f["subject"]: f["cause"]["measured"] for f in findings if f["subject"].startswith("goal_ledge")}
        self.assertEqual(measured, {"goal_ledge_115cm": 1.15, "goal_ledge_125cm": 1.25, "goal_ledge_141cm": 1.41})

    def test_the_file_has_the_same_course(self):
        self.json_of("generate", "gym", "--profile", "godot", "--out", "gym.glb")
        written, made = (self.json_of("inspect", level, "--profile", "godot") for level in ("gym.glb", "gen:gym:1"))
        self.assertEqual(written["markers"], made["markers"])
        self.assertIn("goal_door_94cm", [marker["name"] for marker in written["markers"]])

    def test_a_bad_size_is_refused(self):
        self.assert_refused(["generate", "gym", "--set", "steps=0.2,tall", "--out", "gym.glb"], "steps", "0.2,tall")


if __name__ == "__main__":
    main()
