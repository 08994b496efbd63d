"""`check --only balance` and `sight`, as a designer runs them."""
import csv
import json
import os
import random

from arenas import Arena
from harness import CELLAR, ProgramTest, main
from made_gltf import Gltf, png_of_alphas

SEEDS = range(min(int(os.environ.get("LEVELPROOF_SEEDS", 2)), 10))
QUICK = ("--only", "balance", "--set", "balance.points=500")
# A floor of 10 by 10 m, and a wall across it at x = 5 from z = 0 to 8.
SCREEN = """o floor
v 0 0 0\nv 10 0 0\nv 10 0 10\nv 0 0 10\nf 4 3 2 1
o {}
v 5 0 0\nv 5 3 0\nv 5 3 8\nv 5 0 8\nf 5 6 7 8
"""


def rows_of(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


class Balance(ProgramTest):
    def unfair(self, text, *options):
        report = self.json_of("check", self.write("arena.obj", text), *QUICK, *options)
        self.assertEqual(report["checks"]["balance"], "pass")
        return {f["subject"]: f["message"] for f in report["findings"] if f["code"] == "unfair"}

    def test_a_mirrored_arena_is_fair_and_one_without_blues_cover_is_not(self):
        for seed in SEEDS:
            self.assertEqual(self.unfair(Arena(seed).obj()), {}, seed)
            self.assertIn("cover", self.unfair(Arena(seed).obj(blue_has_cover=False))["red"])

    def test_a_way_that_is_a_third_longer_is_unfair_unless_the_profile_allows_it(self):
        for seed in SEEDS:
            arena = Arena(seed)
            pairs = self.write("way.txt", arena.blues_way())
            way_m = float(self.run_program("path", self.write("arena.obj", arena.obj()), "--pairs", pairs).stdout)
            longer, no_bots = arena.obj(blue_further_m=way_m / 3), ("--set", "balance.matches=0")
            self.assertRegex(self.unfair(longer, *no_bots)["red"], r"so 2[3-7]% shorter")
            self.assertEqual(self.unfair(longer, *no_bots, "--set", "balance.max_advantage=0.3"), {})

    def test_threads_change_no_file(self):
        level = self.write("arena.obj", Arena(0).obj(blue_has_cover=False))
        results = []
        for threads in (1, 2):
            self.run_program("check", level, *QUICK, "--set", "balance.matches=20", "--threads", threads,
                             "--out", threads)
            folder = self.folder / str(threads)
            report = json.loads((folder / "report.json").read_text())
            del report["timing"]
            results.append((report, (folder / "balance.png").read_bytes(), (folder / "sight.tsv").read_text()))
        self.assertTrue(results[0] == results[1])
        self.assertEqual(len(rows_of(results[0][2])), results[0][0]["metrics"]["balance.points"])

    def test_one_spawn_leaves_nothing_to_compare(self):
        self.assertEqual(self.json_of("check", CELLAR)["checks"]["balance"], "not-checked")

    def test_bad_settings_are_refused(self):
        self.assert_refused(("check", CELLAR, "--set", "bots.team_size=2.5"), "bots.team_size")
        self.assert_refused(("check", CELLAR, "--set", "balance.max_advantage=20"), "balance.max_advantage")


class Sight(ProgramTest):
    def sight(self, wall, points, *options):
        result = self.run_program("sight", self.write("level.obj", SCREEN.format(wall)), "--points",
                                  self.write("points.txt", points), *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return rows_of(result.stdout)

    def test_what_each_kind_of_wall_stops(self):
        for wall, seen, shot_at in (("wall", 0, 0), ("clip_wall", 1, 1), ("glass_wall", 1, 0), ("foliage", 0, 0)):
            row = self.sight(wall, "4 1.6 2\n6 1.6 2\n")[0]
            self.assertEqual((int(row["connectivity"]), float(row["exposure"])), (seen, shot_at), wall)

    def test_which_gltf_materials_are_seen_through(self):
        def alpha(mode, value=1, image=None):
            texture = {} if image is None else {"baseColorTexture": {"index": image}}
            return {"alphaMode": mode, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, value], **texture}}

        def transmission(factor):
            return {"extensions": {"KHR_materials_transmission": {"transmissionFactor": factor}}}
        opaque, with_holes, missing = range(3)
        for name, material, seen in (("wall", alpha("OPAQUE", 0.2), 0), ("wall", alpha("BLEND", 0.2), 1),
                                     ("wall", alpha("BLEND"), 0), ("wall", alpha("BLEND", image=opaque), 0),
                                     ("wall", alpha("BLEND", image=with_holes), 1), ("wall", alpha("MASK"), 0),
                                     ("wall", alpha("MASK", 0.2), 1), ("wall", alpha("MASK", image=opaque), 0),
                                     ("wall", alpha("MASK", image=with_holes), 1),
                                     ("wall", alpha("MASK", image=missing), 1),
                                     ("foliage", alpha("MASK", image=with_holes), 0),
                                     ("wall", transmission(1), 1), ("wall", transmission(0), 0)):
            file = Gltf({"name": name, "mesh": 0, "scale": [1, 9, 9]}, materials=[material],
                        textures=[{"source": image} for image in range(3)])
            file.json["meshes"][0]["primitives"][0]["material"] = 0
            file.json["images"] = [{"bufferView": file.view(png_of_alphas(row))} for row in ((255, 255), (255, 0))]
            result = self.expect(0, "sight", self.write("wall.glb", file.glb()), "--points",
                                 self.write("points.txt", "-2 0 0\n2 0 0\n"))
            self.assertEqual(int(rows_of(result.stdout)[0]["connectivity"]), seen, (name, material))

    def test_rows_keep_the_order_of_the_points_and_depth_goes_round_the_wall(self):
        rows = self.sight("wall", "1 0 1\n5 0 9.5\n9 0 1\n", "--eye", "1.6")
        self.assertEqual([(float(r["x"]), int(r["connectivity"]), float(r["mean_depth"])) for r in rows],
                         [(1, 1, 1.5), (5, 2, 1), (9, 1, 1.5)])

    def test_a_point_that_sees_none_has_no_depth(self):
        self.assertEqual([row["mean_depth"] for row in self.sight("wall", "4 1 2\n6 1 2\n")], ["nan", "nan"])

    def test_files_saved_the_ordinary_way_read_alike(self):
        draw = random.Random(1)
        points = [[f"{draw.uniform(0, 10):.2f}", "1.5", f"{draw.uniform(0, 10):.2f}"] for _ in range(9)]
        clean = self.sight("wall", "".join(" ".join(point) + "\n" for point in points))
        for mark in ("\t", ",", ";", ", "):
            text = "\ufeff" + "".join(mark.join(point) + "\r\n" for point in [["X", "Y", "Z"], *points]) + "\r\n"
            self.assertEqual(self.sight("wall", text), clean, mark)

    def test_bad_points_are_refused(self):
        for text, cause in (("1 2\n", "line 1"), ("1 2 3\n1 nan 3\n", "line 2"), ("", "no line"),
                            ("1,5 2\n", "found 2"), ("1;;3\n", "''"), ("1,5,2,5,3,5\n", "found 6"),
                            ("1 2 3\n#N/A 2 3\n", "#N/A")):
            self.assert_refused(("sight", CELLAR, "--points", self.write("points.txt", text)), "points.txt", cause)


main()
