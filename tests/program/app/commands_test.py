import json
import math
import re
import struct

from harness import CELLAR, ProgramTest, main

THIN = ("--set", "body.player.radius=0.2")


class Check(ProgramTest):
    def test_a_fault_is_one_line_and_exit_1(self):
        result = self.run_program("check", CELLAR)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"cellar.obj: error: item_gem cannot be reached: the opening at "
                                        r"\(11.25, 0, [56].*\), between .*, is 0.50 m wide, "
                                        r"player needs 0.60 m \[unreachable\]\n")
        self.assertIn("verdict: fail", result.stdout)

    def test_a_thinner_body_passes(self):
        self.assertEqual(self.run_program("check", CELLAR, *THIN).returncode, 0)

    def test_out_writes_the_report_and_the_picture(self):
        printed = self.json_of("check", CELLAR, "--out", "a b/ü")
        self.assertEqual(json.loads((self.folder / "a b/ü/report.json").read_text()), printed)
        picture = (self.folder / "a b/ü/map.png").read_bytes()
        self.assertEqual((picture[1:4], struct.unpack(">I", picture[16:20])[0]), (b"PNG", 1400))
        self.assertEqual((printed["format"], printed["verdict"], printed["checks"]),
                         (1, "fail", {"reach": "fail", "geometry": "pass", "creatures": "not-checked",
                                      "camera": "pass", "portals": "not-checked", "lighting": "not-checked",
                                      "budget": "pass", "balance": "not-checked", "streaming": "not-checked"}))
        self.assertEqual({t["name"]: t["reachable"] for t in printed["targets"]},
                         {"spawn": True, "goal": True, "item_gem": False})
        self.assertRegex(printed["findings"][0]["fingerprint"], "^[0-9a-f]{8}$")

    def test_positions_come_back_in_the_files_units_and_axes(self):
        def turned(line):
            if not line.startswith("v "):
                return line
            x, y, z = (100 * float(word) for word in line.split()[1:])
            return f"v {x} {-z} {y}"
        level = self.write("z_up.obj", "\n".join(map(turned, CELLAR.read_text().splitlines())))
        report = self.json_of("check", level, "--scale", "0.01", "--up", "z", "--goal", "200,-200,50")
        cause = report["findings"][0]["cause"]
        self.assertLess(math.dist(cause["position"], (1125, -565, 0)), 20)
        self.assertEqual((cause["measured"], cause["needed"]), (0.5, 0.6))
        added = report["targets"][-1]
        self.assertEqual((added["position"], added["reachable"]), ([200, -200, 50], True))

    def test_spawn_replaces_the_files_own(self):
        report = self.json_of("check", CELLAR, "--spawn", "9,0,8")
        self.assertEqual({t["name"]: t["reachable"] for t in report["targets"]},
                         {"spawn": True, "goal": False, "item_gem": True})

    def test_checking_nothing_is_no_pass(self):
        others = "reach,geometry,creatures,camera,budget"
        self.assertEqual(self.run_program("check", CELLAR, "--skip", others).returncode, 3)

    def test_the_projects_profile_is_found(self):
        self.write("levelproof.toml", "[body.player]\nradius = 0.2\n")
        self.assertEqual(self.run_program("check", CELLAR).returncode, 0)
        self.assertEqual(self.run_program("check", CELLAR, "--profile", "default").returncode, 1)

    def test_a_hostile_name_stays_text(self):
        level = self.write("odd.obj", CELLAR.read_bytes().replace(b"item_gem", b"item_\x1b[2J{}%s\xff"))
        result = self.run_program("check", level, "--out", "out")
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(r"item_\x1b[2J{}%s\xff cannot be reached", result.stdout)


class BadUsage(ProgramTest):
    def test_each_mistake_is_one_line_and_exit_2(self):
        cut = self.write("cut.obj", CELLAR.read_bytes()[:-9])
        for arguments, *words in [
                (("check", "gone.glb"), "gone.glb", "no such file"),
                (("check", cut), "cut.obj", "line"),
                (("check", self.write("level.blend", "x")), "level.blend", ".glb"),
                (("check", CELLAR, "--set", "body.player.raduis=1"), "body.player.radius"),
                (("check", CELLAR, "--set", "severity.trapp=off"), "severity.trap'"),
                (("check", CELLAR, "--only", "raech"), "reach"),
                (("check", CELLAR, "--spawn", "1,2"), "three numbers"),
                (("check", CELLAR, "--scale", "0"), "--scale"),
                (("check", CELLAR, "--out", CELLAR), "folder"),
                (("chek", CELLAR), "'check'"),
                (("explain", "fallout"), "'fall-out'"),
                (("help",), "'--help'"),
                (("history",), "'run --history'"),
                (("check", "gen:cave:1", "--set", "player.radius=0.4"), "'body.player.radius'"),
                (("path", CELLAR, "--pairs", self.write("p.txt", "\n1 2 3 4 5\n")), "p.txt", "line 2")]:
            with self.subTest(arguments=arguments):
                self.assert_refused(arguments, *words)


class OtherCommands(ProgramTest):
    def test_inspect_names_the_rule_of_each_marker(self):
        found = self.json_of("inspect", CELLAR)
        self.assertEqual((found["triangles"], found["bounds"]), (132, [[0, 0, 0], [18, 4, 10]]))
        self.assertEqual([(m["name"], m["kind"], m["rule"]) for m in found["markers"]],
                         [("spawn", "spawn", "name spawn_*"), ("goal", "goal", "name goal_*"),
                          ("item_gem", "item", "name item_*")])
        self.assertIn("item_gem: item at (15, 0.5, 8)", self.run_program("inspect", CELLAR).stdout)

    def test_path_prints_a_length_or_none(self):
        pairs = self.write("pairs.txt", "\ufeff1 0 1  1 0 9\r\n\r\n# the store\r\n1,0,1,15,0,8\r\n1 0 1 4 0 4.5\r\n")
        result = self.run_program("path", CELLAR, "--pairs", pairs)
        self.assertEqual((result.returncode, result.stdout.split()), (0, ["8.000", "none", "none"]))

    def test_explain_knows_every_code(self):
        codes = [entry["code"] for entry in self.json_of("explain")]
        self.assertIn("navmesh-mismatch", codes)
        for code in codes:
            self.assertIn("To mend it", self.run_program("explain", code).stdout)
        self.assertEqual(self.json_of("explain", "trap/too-high")["code"], "trap")


class Help(ProgramTest):
    def test_every_command_has_an_example_with_options_that_it_lists(self):
        listing = self.expect(0, "--help").stdout.split("Subcommands:")[1]
        commands = re.findall(r"^  (\w+) ", listing, re.MULTILINE)
        self.assertGreaterEqual(len(commands), 14)
        for command in commands:
            options, example = self.expect(0, command, "--help").stdout.split(f"Example: levelproof {command} ")
            for option in re.findall(r"--[\w-]+", example):
                self.assertIn(option, options)


main()
