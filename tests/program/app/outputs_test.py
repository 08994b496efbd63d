"""No command replaces an input or a user's file, and none that ends with exit 2 leaves an earlier verdict in place."""
import json
import shutil

from box_levels import as_gltf, as_obj, node, walled_yard
from harness import ROOT, ProgramTest, main
from made_png import png

MARKERS = [node("spawn", at=(2, 0.1, 3)), node("goal", at=(10, 0.1, 3))]
CHECK = ("check", "yard.obj", "--only", "reach,budget")
RUN = ("run", "--levels", "yard.obj", "--only", "reach")
EVOLVE = ("evolve", "--auto", "--without", "player", "--set", "city.size=100", "--mix", "parks=max", "--generations", 2)
CALIBRATE = ("calibrate", "row.obj", "--captures", "frames.csv")


class OutputsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("yard.obj", as_obj(walled_yard(2) + MARKERS))
        self.write("shut.obj", as_obj(walled_yard(0.4) + MARKERS))
        self.write("row.obj", as_obj([node(f"box{x}", ((x, 0, 0), (x + 0.5, 1, 1))) for x in range(30)]))
        self.write("frames.csv", "x,y,z,dx,dy,dz,frame_ms\n" + "".join(
            f"{row / 2},1.6,0.5,1,0,0,{20 - row / 10}\n" for row in range(60)))

    def files_in(self, name):
        return {str(path.relative_to(self.folder / name)): path.read_bytes()
                for path in (self.folder / name).rglob("*") if path.is_file()}

    def assert_spares(self, name, arguments, cause):
        before = (self.folder / name).read_bytes()
        self.assert_refused(arguments, name.split("/")[-1], cause)
        self.assertEqual((self.folder / name).read_bytes(), before)


class Inputs(OutputsTest):
    def test_a_picture_that_is_the_level_is_not_replaced_by_its_map(self):
        self.write("map.png", png([[(0, 0, 0)] * 4] * 4))
        (self.folder / "here").symlink_to(".")
        (self.folder / "link.png").symlink_to("map.png")
        for level, out in ("map.png", "."), ("link.png", "."), ("map.png", "here"), (self.folder / "map.png", "here/."):
            self.assert_spares("map.png", ("check", level, "--out", out), "its own input")

    def test_a_baseline_is_not_replaced_so_a_retry_is_not_green(self):
        self.expect(0, "check", "yard.obj", "--only", "reach", "--out", "x")
        (self.folder / "accepted.json").symlink_to("x/report.json")
        for baseline in "x/report.json", "x", "./x/../x/report.json", "accepted.json":
            self.assert_spares("x/report.json", ("check", "shut.obj", "--out", "x", "--baseline", baseline), "input")
        self.assertFalse((self.folder / "x/junit.xml").exists())
        # A baseline that is moved out leaves a folder that is still known as ours.
        (self.folder / "x/report.json").rename(self.folder / "old.json")
        for _ in range(2):
            self.expect(1, "check", "shut.obj", "--only", "reach", "--out", "x", "--baseline", "old.json")

    def test_no_other_input_is_replaced(self):
        self.expect(0, "generate", "dungeon", "--set", "rooms=3", "--out", "best.glb")
        self.expect(0, "generate", "floorplan", "--out", "recipe.toml")
        self.expect(0, *CALIBRATE, "--out", "phone.toml")
        self.write("row.obj.levelproof.toml", "format = 1\n")
        self.write("levelproof.toml", "format = 1\n")
        self.write("summary.md", "1\n")
        self.write("rooms.json", "1")
        gltf = json.loads(as_gltf(walled_yard(2)))
        self.write("yard.gltf", json.dumps({**gltf, "buffers": [{"uri": "rooms.json", "byteLength": 1}]}))
        for name, arguments in (
                ("best.glb", ("init", "best.glb", "--force", "--out", "best.glb")),
                ("rooms.json", ("inspect", "yard.gltf", "--out", ".")),
                ("recipe.toml", ("generate", "recipe.toml", "--out", "recipe.toml")),
                ("recipe.toml", ("init", "gen:recipe.toml:1", "--force", "--out", "recipe.toml")),
                ("summary.md", ("run", "--gen", "dungeon", "--seeds-file", "summary.md", "--out", ".")),
                ("frames.csv", (*CALIBRATE, "--out", "frames.csv")),
                ("levelproof.toml", (*CALIBRATE, "--out", "levelproof.toml")),
                ("row.obj.levelproof.toml", (*CALIBRATE, "--out", "row.obj.levelproof.toml")),
                ("phone.toml", (*CALIBRATE, "--device", "phone.toml", "--out", "phone.toml"))):
            with self.subTest(arguments):
                self.assert_spares(name, arguments, "its own input")
        self.assert_refused((*RUN, "--out", "new", "--history", "new/summary.json"), "its own input")

    def test_a_replay_spares_the_level_that_its_report_names(self):
        self.expect(0, "generate", "dungeon", "--set", "rooms=5", "--fault", "narrow-gate", "--out", "level.glb")
        finding = self.json_of("check", "level.glb", "--only", "reach", "--out", "out")["findings"][0]
        replay = ("replay", "out", finding["fingerprint"], "--out")
        self.assert_spares("level.glb", (*replay, "level.glb"), "the level itself")
        self.write("mine.glb", "mine")
        self.assert_spares("mine.glb", (*replay, "mine.glb"), "not from levelproof")
        for _ in range(2):
            self.expect(1, *replay, "animation.glb")

    def test_an_input_among_a_batchs_results_is_not_removed(self):
        self.expect(0, *RUN, "--out", "out")
        self.write("out/results/own.toml", "format = 1\n")
        self.assert_spares("out/results/own.toml",
                           (*RUN, "--out", "out", "--overwrite", "--profile", "out/results/own.toml"), "removed")
        self.expect(0, *RUN, "--out", "out", "--overwrite")
        self.assertTrue((self.folder / "out/results/own.toml").exists())


class OtherFiles(OutputsTest):
    def test_each_command_replaces_all_that_it_wrote_and_nothing_else(self):
        self.expect(0, *RUN, "--out", "batch")
        self.expect(0, *CHECK, "--out", "report")
        arena = ("check", "gen:city:1", "--only", "balance", "--set", "city.size=100", "--set", "balance.matches=0",
                 "--set", "balance.points=100")
        for index, command in enumerate((
                (*CHECK, "--baseline", "report"), arena, (*RUN, "--overwrite", "--baseline", "batch"),
                ("merge", "batch", "--overwrite"), ("diff", "report", "report"), ("inspect", "yard.obj"),
                ("bake", "yard.obj", "--light", "3,3,3,20"), EVOLVE)):
            for _ in range(2):
                self.json_of(*command, "--out", index)
            names = [name for name in self.files_in(str(index)) if "/" not in name and name != ".lock"]
            self.assertTrue(names)
            for name in names:
                with self.subTest(command=command[0], name=name):
                    # The user's file stands alone, or has taken the place of one among ours.
                    for is_alone in True, False:
                        shutil.rmtree(self.folder / "own", ignore_errors=True)
                        shutil.copytree(self.folder / str(index), self.folder / "own",
                                        ignore=shutil.ignore_patterns("*" if is_alone else name))
                        self.write(f"own/{name}", png([[(1, 2, 3)]]) if name.endswith(".png") else '{"format": 1}')
                        self.assert_spares(f"own/{name}", (*command, "--out", "own"), "")

    def test_a_single_file_is_replaced_only_if_it_is_from_levelproof(self):
        dungeon = ("generate", "dungeon", "--set", "rooms=3", "--seed")
        for name, command in (("a.glb", dungeon), ("a.obj", dungeon), ("a.png", dungeon),
                              ("a.svg", ("generate", "flag", "--seed")), ("b.png", ("generate", "flag", "--seed")),
                              ("a.toml", (*CALIBRATE, "--threads"))):
            self.write(name, "")
            for number in 1, 2:
                self.expect(0, *command, number, "--out", name)
            shutil.copy(self.folder / "shut.obj", self.folder / name)
            self.assert_spares(name, (*command, 1, "--out", name), "not from levelproof")
        self.assert_spares("shut.obj", (*CALIBRATE, "--out", "shut.obj"), "not from levelproof")

    def test_a_file_that_this_run_does_not_write_is_left_alone(self):
        (self.folder / "out").mkdir()
        own = {name: self.write(f"out/{name}", "mine") for name in ("diff.md", "notes.md", "summary.md.part")}
        self.expect(0, *CHECK, "--out", "out")
        for _ in range(2):
            self.expect(0, *RUN, "--out", "out", "--overwrite")
        self.assertEqual({file.read_text() for file in own.values()}, {"mine"})

    def test_the_folders_of_each_release_are_written_again(self):
        for release in (ROOT / "tests/data/stored").iterdir():
            old = shutil.copytree(release, self.folder / release.name)
            self.expect(0, *CHECK, "--out", old)
            self.expect(0, *RUN, "--out", old / "batch", "--overwrite")
            self.expect(0, "generate", "dungeon", "--set", "rooms=3", "--out", old / "dungeon.glb")
        # An OBJ of 0.1.0 has no comment.
        generate = ("generate", "dungeon", "--set", "rooms=3", "--out", "a.obj")
        self.expect(0, *generate)
        self.write("a.obj", (self.folder / "a.obj").read_text().partition("\n")[2])
        self.expect(0, *generate)


class StaleVerdicts(OutputsTest):
    def assert_set_aside(self, good, bad, lasting=()):
        self.expect(0, *good, "--out", "out")
        before = self.files_in("out")
        self.assert_refused((*bad, "--out", "out"), ".stale")
        self.assertEqual(self.run_program(*bad, "--out", "out").returncode, 2)
        self.assertEqual(self.files_in("out"),
                         {name if name in lasting else name + ".stale": data for name, data in before.items()})
        self.expect(0, *good, "--out", "out")
        self.assertEqual(self.files_in("out").keys(), before.keys())

    def test_after_a_check(self):
        self.write("junk.obj", "junk")
        for bad in (("check", "absent.glb"), ("check", "junk.obj"), ("check",), (*CHECK, "--onyl", "reach"),
                    (*CHECK, "--threads", "many"), (*CHECK, "--navmesh", "absent.obj"), (*CHECK, "--only", "raech"),
                    (*CHECK, "--set", "body.player.radios=1"), (*CHECK, "--baseline", "absent")):
            with self.subTest(bad):
                self.assert_set_aside(CHECK, bad)

    def test_after_a_batch_whose_results_stay(self):
        for bad in (RUN, (*RUN, "--resume", "--label", "other"), (*RUN, "--overwrite", "--keep", "-1"),
                    ("run", "--levels", "absent.glb", "--overwrite"), ("merge", "absent", "--overwrite")):
            with self.subTest(bad):
                self.assert_set_aside((*RUN, "--resume"), bad, (".lock", "batch.json", "results/0.json"))

    def test_after_a_diff(self):
        self.expect(0, *CHECK, "--out", "report")
        self.assert_set_aside(("diff", "report", "report"), ("diff", "report", "absent"))

    def test_a_report_that_was_set_aside_still_serves_as_a_baseline(self):
        self.expect(1, "check", "shut.obj", "--only", "reach", "--out", "accepted")
        self.expect(2, "check", "shot.obj", "--out", "accepted")
        self.expect(0, "check", "shut.obj", "--only", "reach", "--baseline", "accepted/report.json.stale")

    def test_a_run_leaves_nothing_of_the_one_before_and_help_changes_nothing(self):
        self.expect(0, *CHECK, "--out", "report")
        self.expect(0, *CHECK, "--out", "out", "--baseline", "report")
        self.expect(0, *CHECK, "--out", "out", "--help")
        self.assertLess({"diff.json", "view-1.png"}, self.files_in("out").keys())
        self.expect(0, "check", "yard.obj", "--only", "reach", "--out", "out")
        self.assertEqual(sorted(self.files_in("out")),
                         ["junit.xml", "links.json", "map.png", "metrics.csv", "report.html", "report.json",
                          "routes.json", "summary.md"])


if __name__ == "__main__":
    main()
