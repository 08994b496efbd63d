"""`fit` finds the limits of a controller from the lanes that it passed."""
import json
import re
import struct
import tomllib

from harness import ProgramTest, main

LIMITS = {"step": 0.413, "door": 0.667, "headroom": 1.71, "slope": 52.3, "ledge": 1.33, "gap": 5.6}
RESOLUTIONS = {"step": 0.005, "door": 0.005, "headroom": 0.005, "slope": 0.5, "ledge": 0.01, "gap": 0.04}


def lanes_of(file):
    data = file.read_bytes()
    nodes = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]
    return {node["name"]: node["extras"]["lane"] for node in nodes if node["name"].startswith("goal_")}


def passes(name):
    kind, figure, unit = re.fullmatch(r"goal_(\w+)_([\d.]+)(cm|deg)", name).groups()
    size = float(figure) / (100 if unit == "cm" else 1)
    return size >= LIMITS[kind] if kind in ("door", "headroom") else size <= LIMITS[kind]


class Fit(ProgramTest):
    def player(self):
        return tomllib.loads((self.folder / "p.toml").read_text())["body"]["player"]

    def fit_in_rounds(self, body):
        self.json_of("generate", "gym", "--out", "gym.glb")
        lanes = {}
        for _ in range(6):
            lanes.update({name: passes(name) for name in lanes_of(self.folder / "gym.glb")})
            self.write("r.json", json.dumps({"lanes": lanes, "body": body}))
            fit = self.json_of("fit", "r.json", "--out", "p.toml", "--next-gym", "gym.glb")
            self.assertEqual(fit["is_coarse"], (self.folder / "gym.glb").exists())
            if not fit["is_coarse"]:
                return fit
        self.fail("the rounds do not end")

    def reached(self, rules, *settings):
        sizes = [f"--set=gym.{rule}={rules.get(rule, 'none')}"
                 for rule in ("steps", "doors", "headroom", "slopes", "ledges", "gaps", "coyotes")]
        report = self.json_of("check", "gen:gym:1", "--only", "reach", "--profile", "p.toml", *sizes, *settings)
        return {target["name"]: target["reachable"] is True for target in report["targets"] if target["kind"] == "goal"}

    def test_the_fitted_body_passes_the_lanes_that_the_controller_would(self):
        for body in {}, {"radius": 0.3, "speed": 5, "jump_height": 1}:
            with self.subTest(body):
                fit = self.fit_in_rounds(body)
                for kind, limit in LIMITS.items():
                    self.assertAlmostEqual(fit["kinds"][kind]["limit"], limit, delta=RESOLUTIONS[kind])
                self.assertLessEqual(body.items(), self.player().items())
                walked = self.reached({"steps": "0.4,0.43", "doors": "0.65,0.68", "headroom": "1.69,1.73",
                                       "slopes": "51,54"}, "--set=body.player.jump_height=0")
                jumped = self.reached({"ledges": "1.29,1.36", "gaps": "5.3,5.9"})
                self.assertEqual(walked | jumped, {name: passes(name) for name in walked | jumped})

    def test_a_profile_that_agrees_is_kept_with_all_its_settings(self):
        self.write("mine.toml", 'engine = "godot"\n[names]\n"Gate_*" = "door_*"\n[body.player]\nspeed = 7\n')
        self.write("r.csv", "goal_step_10cm,yes\ngoal_step_20cm,no\n")
        self.assertEqual(self.json_of("fit", "r.csv", "--profile", "mine.toml", "--out", "p.toml")["changed"], {})
        self.assertEqual(tomllib.loads((self.folder / "p.toml").read_text()),
                         {"format": 1, **tomllib.loads((self.folder / "mine.toml").read_text())})

    def test_a_ledge_that_is_a_little_higher_is_no_step_in_the_air(self):
        self.write("r.json", '{"lanes": {"ledge_110cm": true, "ledge_111cm": false}, "body": {"jump_height": 1}}')
        self.assertEqual(list(self.json_of("fit", "r.json", "--out", "p.toml")["changed"]), ["jump_height"])

    def test_a_step_in_the_air_takes_the_place_of_leeway(self):
        self.write("r.json", '{"lanes": {"ledge_129cm": true, "ledge_130cm": false}, "body": {"jump_height": 1}}')
        changed = self.json_of("fit", "r.json", "--profile", "jolt", "--out", "p.toml")["changed"]
        self.assertAlmostEqual(changed["air_step"], 0.29, delta=0.005)
        self.assertAlmostEqual(changed["leeway"], 0.365 - 0.2, delta=0.005)

    def test_a_sheet_as_a_spreadsheet_saves_it(self):
        self.write("r.csv", "Lane;Passed\r\n\"goal_step_39_2cm\";YES\r\ngoal_step_45cm;No\r\ngoal_step_50cm;\r\n;\r\n"
                   .encode("utf-16"))
        step = self.json_of("fit", "r.csv", "--out", "p.toml")["kinds"]["step"]
        self.assertEqual((step["passed"], step["failed"], step["lanes"]), (0.392, 0.45, 2))

    def test_a_lane_that_contradicts_the_others_is_listed(self):
        self.write("r.csv", "step_10cm,1\nstep_20cm,0\nstep_35cm,1\n1,step_40cm\nstep_50cm,0\n")
        self.assertIn("differs at 0.2", self.expect(0, "fit", "r.csv", "--out", "p.toml").stdout)
        self.assertAlmostEqual(self.player()["step"], 0.4, delta=0.002)

    def test_bad_results_are_refused_and_nothing_is_lost(self):
        for name, text, words in (("r.csv", "goal_step_30cm,maybe", "line 1"), ("r.csv", "goal_stop_3cm,no", "no lane"),
                                  ("r.csv", "", "no lane"), ("r.json", "{", "parse error"), ("r.json", "[]", "lanes"),
                                  ("r.json", '{"format": 2, "lanes": {}}', "newer"),
                                  ("r.json", '{"lanes": {"step_3cm": true}, "body": {"sped": 1}}', "speed")):
            self.write(name, text)
            self.assert_refused(["fit", name, "--out", "p.toml"], name, words)
        self.write("r.csv", "goal_step_30cm,yes")
        for option in "--out", "--next-gym":
            mine = self.write("mine", "my own")
            other = [] if option == "--out" else ["--out", "p.toml"]
            self.assert_refused(["fit", "r.csv", option, "mine", *other], "mine")
            self.assertEqual(mine.read_text(), "my own")

    def test_each_lane_says_where_it_runs(self):
        self.json_of("generate", "gym", "--set=gaps=3", "--set=steps=0.25", "--out", "gym.glb")
        lanes = lanes_of(self.folder / "gym.glb")
        step, gap = lanes["goal_step_25cm"], lanes["goal_gap_300cm"]
        self.assertEqual((step["start"][1], step["finish"][1]), (0, 0.25))
        self.assertEqual(len({gap[point][axis] for point in ("start", "obstacle", "finish") for axis in (0, 1)}), 2)
        self.assertGreater(abs(gap["finish"][2] - gap["obstacle"][2]), 3)


if __name__ == "__main__":
    main()
