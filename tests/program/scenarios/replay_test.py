"""`replay`, on the level that was checked and on changed ones."""
import json
import shutil

from harness import CELLAR, main
from replays import ReplayTest, beamed_hall, finding_in, hall, hall_with_boots, obj_of

CRATE = ("crate", (22, 23), (0, 0.6), (0.5, 1.5))


class SameLevel(ReplayTest):
    def test_findings_are_confirmed_at_any_thread_count(self):
        report = self.hall_report(hall(), "--threads", 2)
        self.assertEqual(sorted(finding["code"] for finding in report["findings"]), ["trap", "unreachable"])
        self.assert_confirmed(finding_in(report, "unreachable"), "--threads", 1)
        controls = self.assert_confirmed(finding_in(report, "trap"), "--threads", 1)["controls"]
        self.assertTrue(controls["same"])
        self.assertAlmostEqual(controls["end"][1], -2.5, delta=0.01)

    def test_controls_are_played_with_the_abilities_that_keys_gave(self):
        report = self.report_of(self.write("hall.gltf", hall_with_boots()), "--only", "reach")
        self.assertAlmostEqual(self.assert_confirmed(finding_in(report, "trap"))["controls"]["end"][1], -4, delta=0.01)

    def test_only_the_findings_own_check_runs(self):
        report = self.report_of(CELLAR, "--set", "device.triangles=10")
        self.assertEqual(self.assert_confirmed(finding_in(report, "over-budget"))["checks"], {"budget": "fail"})

    def test_settings_come_from_the_report_and_not_from_files(self):
        self.write("levelproof.toml", '[body.player]\nradius = 0.45\nmax_drop = inf\n[body."big boss"]\n'
                                      'moves = "walk"\n[severity]\nunreachable = "warning"\n')
        self.write("tiny.toml", '[device]\nname = "a \\"tiny\\" é"\ntriangles = 10\n')
        self.write("hall.obj", obj_of(hall(gap_m=0.8), lambda x, y, z: (100 * x, -100 * z, 100 * y)))
        report = self.report_of("hall.obj", "--scale", 0.01, "--up", "z", "--spawn", "300,-300,10", "--goal",
                                "2100,-700,50", "--device", "tiny.toml", "--only", "reach,budget")
        self.assertEqual({finding["code"] for finding in report["findings"]}, {"trap", "unreachable", "over-budget"})
        self.write("levelproof.toml", "[body.player]\nradius = 0.1\n")
        (self.folder / "tiny.toml").unlink()
        for finding in report["findings"]:
            self.assert_confirmed(finding)

    def test_a_generated_level_is_made_again_with_its_rules_and_fault(self):
        report = self.report_of("gen:dungeon:3", "--set", "dungeon.rooms=4", "--fault", "pit", "--only", "reach")
        trap = finding_in(report, "trap")
        self.assert_confirmed(trap)
        self.assert_has(self.replay(trap, "--level", "gen:dungeon:3"), status="gone", level_changed=True)

    def test_the_level_is_found_beside_a_report_that_has_moved(self):
        gem = finding_in(self.hall_report(), "unreachable")
        (self.folder / "download").mkdir()
        for name in ("report.json", "hall.obj"):
            shutil.move(self.folder / name, self.folder / "download")
        self.assert_confirmed(gem, report="download")

    def test_an_edited_setting_does_not_confirm(self):
        report = self.hall_report()
        report["inputs"]["profile"]["body"]["player"].update(radius=0.32, gravity=11)
        self.write("report.json", json.dumps(report))
        for finding in report["findings"]:
            outcome = self.replay(finding)
            self.assert_has(outcome, reproduced=False, same_state=False, level_changed=False)
            self.assertNotEqual(outcome["now"]["state_hash"], finding["state_hash"])

    def test_one_edited_control_does_not_confirm(self):
        report = self.hall_report()
        trap = finding_in(report, "trap")
        trap["run"]["legs"][0]["controls"][0][1] += 1e-6
        self.write("report.json", json.dumps(report))
        outcome = self.replay(trap)
        self.assert_has(outcome, reproduced=False, same_state=False)
        self.assertFalse(outcome["controls"]["same"])

    def test_a_finding_that_never_was_is_not_called_mended(self):
        gem = finding_in(self.hall_report(), "unreachable")
        sound = self.hall_report(hall(gap_m=1))
        self.write("report.json", json.dumps({**sound, "findings": [gem]}))
        self.assert_has(self.replay(gem), reproduced=False, status="undecided", exit=3)


class ChangedLevel(ReplayTest):
    def setUp(self):
        super().setUp()
        report = self.hall_report()
        self.gem, self.trap = finding_in(report, "unreachable"), finding_in(report, "trap")

    def change(self, boxes):
        self.write("hall.obj", obj_of(boxes))

    def test_a_mended_fault_is_gone_and_the_other_is_still_there(self):
        self.change(hall(gap_m=1))
        self.assert_has(self.replay(self.gem), status="gone", reproduced=False, level_changed=True, now=None, exit=0)
        self.assert_has(self.replay(self.trap), status="still-there", reproduced=True, exit=1)
        self.change(hall(pit_m=0.2))
        self.assert_has(self.replay(self.trap), status="gone", reproduced=False, exit=0)
        self.assertIn("gone: ", self.run_program("replay", "report.json", self.trap["fingerprint"]).stdout)

    def test_half_a_mend_changes_the_state_hash(self):
        self.change(hall(pit_m=2.4, gap_m=0.55))
        for finding in (self.trap, self.gem):
            outcome = self.replay(finding)
            self.assert_has(outcome, status="still-there", same_state=False, level_changed=True, exit=1)
            self.assertNotEqual(outcome["now"]["state_hash"], finding["state_hash"])
        self.assertIn("0.55 m wide", outcome["now"]["message"])

    def test_an_unrelated_change_leaves_the_state_hash(self):
        self.change([CRATE] + hall())
        self.assert_has(self.replay(self.gem), status="still-there", same_state=True, level_changed=True)

    def test_a_file_that_was_only_saved_again_has_not_changed(self):
        self.write("hall.obj", "# saved again\r\n" + obj_of(hall()).replace("\n", "\r\n"))
        self.assert_confirmed(self.gem)

    def test_recorded_controls_open_their_door_after_markers_are_added(self):
        self.change([("item_coin", (3, 3.1), (0.5, 0.6), (3, 3.1))] + hall())
        self.assertTrue(self.replay(self.trap)["controls"]["same"])

    def test_a_fault_that_has_moved_is_followed(self):
        self.change(hall(pit_x=(15.5, 18.5)))
        outcome = self.replay(self.trap)
        self.assert_has(outcome, status="moved", reproduced=False, exit=1)
        self.assertTrue(15.5 < outcome["now"]["position"][0] < 18.5)

    def test_a_target_that_is_made_a_secret_need_not_be_reached(self):
        self.change(hall() + [("secret_store", (19.3, 24), (0, 4), (0, 8))])
        self.assert_has(self.replay(self.gem), status="gone", exit=0)

    def test_a_fault_behind_a_new_one_is_not_called_mended(self):
        self.change(hall() + [("rubble", (8, 8.5), (0, 4), (0, 8))])
        self.assert_has(self.replay(self.trap), status="undecided", reproduced=False, exit=3)


class ChanceFindings(ReplayTest):
    def test_one_that_is_not_met_again_is_mended_only_if_something_near_it_has_changed(self):
        jitter = finding_in(self.camera_report(beamed_hall()), "camera-jitter")
        self.write("hall.obj", obj_of(beamed_hall() + [("far_rock", (300, 301), (0, 1), (0, 1))]))
        report = json.loads((self.folder / "report.json").read_text())
        # With this setting no tour meets it, which is all that another tour would do.
        report["inputs"]["profile"]["camera"].update(rig="first-person")
        self.write("report.json", json.dumps(report))
        outcome = self.replay(jitter)
        self.assert_has(outcome, status="undecided", exit=3)
        self.assertIn("nothing near it has changed", outcome["message"])
        self.write("hall.obj", obj_of(box for box in beamed_hall() if box[0] != "ceiling"))
        self.assert_has(self.replay(jitter), status="gone")


class NoRecordedInputs(ReplayTest):
    """As the library writes a report."""
    OPTIONS = ("--set", "device.triangles=10")

    def setUp(self):
        super().setUp()
        shutil.copy(CELLAR, self.folder)
        self.old = self.json_of("check", "cellar.obj", *self.OPTIONS)
        del self.old["inputs"]
        self.write("report.json", json.dumps(self.old))

    def test_its_findings_come_again(self):
        self.assertEqual(len(self.old["findings"]), 2)
        for finding in self.old["findings"]:
            outcome = self.replay(finding, *self.OPTIONS)
            self.assert_has(outcome, reproduced=True, same_state=True, level_changed=None)
            self.assertIn("no recorded inputs", outcome["notes"][0])

    def test_without_its_settings_nothing_is_called_mended(self):
        self.assert_has(self.replay(finding_in(self.old, "over-budget")), status="undecided", exit=3)


class BadInput(ReplayTest):
    def setUp(self):
        super().setUp()
        self.report = self.hall_report()
        self.fingerprint = finding_in(self.report, "trap")["fingerprint"]

    def test_a_wrong_command_line(self):
        replay = ("replay", "report.json", self.fingerprint)
        self.assert_refused(("replay", "report.json", "00000000"), "report.json", "00000000", self.fingerprint)
        self.assert_refused(("replay", "none.json", self.fingerprint), "none.json")
        self.assert_refused((*replay, "--set", "body.player.radius=0.2"), "its own settings")
        self.assert_refused((*replay, "--out", "film.mp4"), "film.mp4", ".glb")
        self.assert_refused((*replay, "--level", "none.obj"), "none.obj")
        (self.folder / "hall.obj").unlink()
        self.assert_refused(replay, "report.json", "hall.obj", "--level")

    def test_the_animation_never_replaces_the_level(self):
        self.run_program("generate", "dungeon", "--set", "rooms=3", "--out", "level.glb")
        before = (self.folder / "level.glb").read_bytes()
        self.assert_refused(("replay", "report.json", self.fingerprint, "--level", "level.glb", "--out", "./level.glb"),
                            "its own input")
        self.assertEqual((self.folder / "level.glb").read_bytes(), before)

    def test_a_file_that_is_no_report(self):
        text = json.dumps(self.report)
        for content, word in [("", "JSON"), (text[:len(text) // 2], "JSON"), ("[" * 100000, "nested"),
                              ("[]", "not a report"), (json.dumps({**self.report, "format": 2}), "newer levelproof")]:
            with self.subTest(word):
                self.assert_refused(("replay", self.write("bad.json", content), self.fingerprint), "bad.json", word)

    def test_a_damaged_member_is_named(self):
        trap = self.report["findings"].index(finding_in(self.report, "trap"))
        leg = ("findings", trap, "run", "legs", 0)
        for path, value, word in [(("findings", trap, "position"), [1, 2], f"findings[{trap}]"),
                                  (("findings", trap, "severity"), "fatal", "fatal"),
                                  (("findings", trap, "check"), "loot", "no check"),
                                  ((*leg, "controls", 0, 0), 1e18, "ticks"), ((*leg, "open_doors"), [-1], "door"),
                                  (("inputs", "scale"), 0, "scale"), (("inputs", "up"), "x", "up"),
                                  (("inputs", "profile", "body", "player", "radius"), -1, "body.player.radius"),
                                  (("inputs", "profile", "devices"), 3, "devices")]:
            with self.subTest(path):
                member = report = json.loads(json.dumps(self.report))
                for key in path[:-1]:
                    member = member[key]
                member[path[-1]] = value
                bad = self.write("bad.json", json.dumps(report))
                self.assert_refused(("replay", bad, self.fingerprint), "bad.json", word)

    def test_a_report_that_a_windows_shell_saved_is_read(self):
        self.write("report.json", json.dumps(self.report, indent=2).replace("\n", "\r\n").encode("utf-16"))
        self.assert_confirmed(finding_in(self.report, "trap"))


main()
