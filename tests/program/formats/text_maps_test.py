"""Text maps, tables and Moving AI's formats, and what is common to all grids."""
import json
import random

from grids import GridTest, cells_of, centre
from harness import main

ROOMS = ["#########",
         "#S..#..K#",
         "#.......#",
         "####D####",
         "#......G#",
         "#########"]
SHAPE = ["..#..",
         "#.##.",
         "....#"]


def text_of(picture):
    return "\n".join(picture) + "\n"


def table_of(picture, separator=",", wall="1", floor="0"):
    return text_of(separator.join(wall if letter == "#" else floor for letter in row) for row in picture)


def moving_ai(picture):
    return f"type octile\nheight {len(picture)}\nwidth {len(picture[0])}\nmap\n" + text_of(picture).replace("#", "@")


def joined_to(start, free):
    seen, pending = {start}, [start]
    while pending:
        x, z = pending.pop()
        for cell in {(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)} & free - seen:
            seen.add(cell)
            pending.append(cell)
    return seen


class Raising(GridTest):
    def test_random_maps_are_walked_as_a_flood_of_their_cells_says_and_have_no_flaws(self):
        for seed in range(3):
            dice = random.Random(seed)
            picture = ["".join(dice.choices("#.", (2, 3), k=13)) for _ in range(11)]
            level = self.write("map.txt", text_of(picture))
            self.assert_walls(level, picture)
            free = cells_of(picture, ".")
            start = max(sorted(free), key=lambda cell: len(joined_to(cell, free)))
            lengths = self.lengths(level, [(centre(start), centre(cell)) for cell in sorted(free)])
            reached = {cell for cell, length in zip(sorted(free), lengths) if length is not None}
            self.assertEqual(reached, joined_to(start, free))
            report = self.checked(level, "--spawn", "{},0,{}".format(*centre(start)),
                                  "--goal", "{},0,{}".format(*centre(max(reached))))
            self.assertEqual(report["verdict"], "pass")
            self.assertEqual([f["message"] for f in report["findings"] if f["check"] == "geometry"], [])

    def test_faces_are_merged(self):
        picture = ["." * 60] + ["." + "#" * 58 + "."] * 40 + ["." * 60]
        found = self.json_of("inspect", self.write("block.txt", text_of(picture)))
        self.assertEqual(found["triangles"], 2 + 12 + 8)
        self.assertEqual(found["area"], 60 * 42 + 2 * 58 * 40 + 3 * 2 * (58 + 40) + 3 * 2 * (60 + 42))

    def test_the_border_is_closed_unless_set(self):
        level = self.write("yard.txt", "S...\n...G\n")
        self.assertEqual(self.checked(level)["verdict"], "pass")
        self.assertIn("fall-out", [f["code"] for f in self.checked(level, "--set", "grid.border=false")["findings"]])

    def test_positions_stay_in_cells_and_walls_keep_their_height(self):
        level = self.write("map.txt", text_of(ROOMS))
        for option in (("--scale", 2), ("--set", "grid.cell_size=2")):
            self.assertEqual(self.json_of("inspect", level, *option)["bounds"], [[0, 0, 0], [9, 1.5, 6]])
            self.assertAlmostEqual(self.lengths(level, [((1.5, 2.5), (7.5, 2.5))], *option)[0], 12, delta=0.01)

    def test_low_walls_are_jumped(self):
        level = self.write("map.txt", "S.#.G\n")
        pairs = [((0.5, 0.5), (4.5, 0.5))]
        self.assertEqual(self.lengths(level, pairs), [None])
        self.assertIsNotNone(self.lengths(level, pairs, "--set", "grid.wall_height=0.8")[0])

    def test_a_guessed_spawn_is_not_on_top_of_the_walls(self):
        report = self.checked(self.write("cave.txt", text_of(["#" * 12] * 6 + ["#...########", "#" * 12])))
        self.assertEqual((report["guessed_spawn"][1], report["islands"]), (0, []))

    def test_deadly_cells_stop_a_body_that_cannot_jump(self):
        level = self.write("map.txt", "S.^^.G\n..^^..\n")
        self.assertEqual(self.checked(level)["verdict"], "pass")
        self.assertEqual(self.checked(level, "--set", "body.player.jump_height=0")["verdict"], "fail")


class Findings(GridTest):
    def test_keys_and_doors_are_played(self):
        report = self.checked(self.write("map.txt", text_of(ROOMS)))
        self.assertEqual([(a["action"], a["subject"]) for a in report["order_of_play"]["actions"]],
                         [("take", "key"), ("open", "door")])
        self.assertEqual([f["message"] for f in report["findings"] if f["check"] == "geometry"], [])

    def test_a_finding_names_its_cell_and_is_replayed(self):
        level = self.write("map.txt", text_of(["#######", "#S..#K#", "##D####", "#....G#", "#######"]))
        report = self.checked(level, "--set", "grid.cell_size=2", "--set", 'grid.legend."K"=key', "--out", "out")
        finding = next(f for f in report["findings"] if "key" in f["consequences"])
        self.assertEqual((finding["code"], finding["cell"]), ("unreachable", [5, 3]))
        self.assertIn("cell 5,3", finding["message"])
        again = self.json_of("replay", "out/report.json", finding["fingerprint"])
        self.assertTrue(again["reproduced"])
        self.assertIn('"cell": [5, 3]', json.dumps(again))


class Legends(GridTest):
    def test_an_unknown_symbol_is_refused_until_the_profile_explains_it(self):
        level = self.write("map.txt", "\n..é.\n.%..\n")
        self.assert_refused(("inspect", level), "map.txt", "line 2, column 3", "é", "grid.legend")
        self.write("levelproof.toml", '[grid.legend]\n"é" = "wall"\n"%" = "key_red"\n"." = "floor"\n')
        self.assert_walls(level, ["..#.", "...."])
        self.assertEqual(self.markers(level), {"key_red": ("key", "red", 1.5, 1.5)})

    def test_a_meaning_must_be_known(self):
        self.assert_refused(("inspect", self.write("map.txt", "..\n"), "--set", "grid.legend.x=wal"), "grid.legend.x")

    def test_a_legend_in_the_map_or_beside_it(self):
        body = text_of(SHAPE).replace("#", "T").replace(".", "g")
        self.assert_walls(self.write("own.txt", body + "\nLegend:\nT = tree\ng = grass\n"), SHAPE)
        self.write("forest_tiles.json", json.dumps({"tiles": {"T": ["solid", "tree"], "g": ["passable"]}}))
        self.assert_walls(self.write("wood.txt", body), SHAPE)
        self.write("other.key", "T = floor\ng = wall\n")
        inverse = [row.translate(str.maketrans("#.", ".#")) for row in SHAPE]
        self.assert_walls("wood.txt", inverse, "--set", "grid.legend_file=other.key")

    def test_doorways_that_face_each_other_are_joined_on_request(self):
        level = self.write("map.txt", text_of(["..####..", "..+##+..", "..####.."]))
        pairs = [((0.5, 1.5), (7.5, 1.5))]
        self.assertEqual(self.lengths(level, pairs), [None])
        self.assertAlmostEqual(self.lengths(level, pairs, "--set", "grid.join_doorways=true")[0], 7, delta=0.01)


class Formats(GridTest):
    def test_ordinary_ways_of_saving_read_alike(self):
        files = {
            "Carte été.TXT": b"\xef\xbb\xbf" + (text_of(SHAPE) + "\n\n").replace("\n", " \r\n").encode(),
            "wide.txt": text_of(SHAPE).encode("utf-16"),
            "plain.csv": table_of(SHAPE),
            "excel.CSV": "sep=;\r\n" + table_of(SHAPE, ";", "1,0", "0,0").replace("\n", ";;\r\n") + ";;;;;;\r\n",
            "tabs.tsv": table_of(SHAPE, "\t"),
            "quoted.csv": table_of(SHAPE, ",", '"wall"', '"floor"'),
            "blank.csv": table_of(SHAPE, ",", "#", ""),
            "tiled.csv": table_of(SHAPE, ",", "0", "-1"),
            "numpy.txt": table_of(SHAPE, " ", "1.000e+00", "0.000e+00"),
            "pandas.csv": ",0,1,2,3,4\n" + "".join(f"{i},{table_of([row])}" for i, row in enumerate(SHAPE)),
            "bench.map": moving_ai(SHAPE).replace("\n", "\r\n"),
        }
        for name, content in files.items():
            with self.subTest(name):
                self.assert_walls(self.write(name, content), SHAPE)

    def test_a_blank_is_refused_where_the_floor_has_a_number(self):
        for name, content in [("a.csv", "1,1,1\n0,,0\n"), ("a.tsv", "1\t1\t1\nS\t\t0\n"), ("b.csv", "4;4;4\n-1; ;4\n")]:
            self.assert_refused(("inspect", self.write(name, content)), name, "line 2, column 2", "blank")
        self.assert_refused(("inspect", "a.csv", "--set", "grid.walls=1"), "blank")
        self.write("levelproof.toml", '[grid.legend]\n"" = "wall"\n')
        self.assert_walls("a.csv", ["###", ".#."])
        self.write("levelproof.toml", "")
        self.assert_walls(self.write("c.csv", table_of(SHAPE, ",", "1", "")), SHAPE)

    def test_a_rare_number_beside_0_and_1_decides_no_verdict(self):
        level = self.write("a.csv", "0,1,0\n0,2,0\n0,1,0\n")
        for goal, options, verdict in [("0.5,0,2.5", (), "pass"), ("2.5,0,0.5", (), "inconclusive"),
                                       ("2.5,0,0.5", ("--set", "grid.legend.2=wall"), "fail")]:
            self.assertEqual(self.checked(level, "--spawn", "0.5,0,0.5", "--goal", goal, *options)["verdict"], verdict)

    def test_a_legend_without_words_for_a_symbol_is_refused(self):
        level = self.write("map.txt", text_of(SHAPE))
        for value in (None, 1, [], [None]):
            self.write("legend.json", json.dumps({"#": value, ".": "floor"}))
            self.assert_refused(("inspect", level), "legend.json", "no words for '#'")
        self.write("legend.json", '{"#": "floor", ')
        self.assert_refused(("inspect", level), "legend.json", "damaged")

    def test_points_may_have_decimal_commas(self):
        level = self.write("map.txt", text_of(SHAPE))
        for text in ("0.5,1,2.25", "x ,y , z\n0.5, 1 ,2.25", "x;y;z\n0,5;1;2,25;;", "0,5\t1\t2,25", "0,5 1,0 2,25",
                     '"0,5",1,"2,25"', '"0,5";"1";"2,25"', "0,5|1|2,25"):
            with self.subTest(text):
                points = self.json_of("sight", level, "--points", self.write("points.csv", text), "--threads", 1)
                self.assertEqual([[point[axis] for axis in "xyz"] for point in points["points"]], [[0.5, 1, 2.25]])

    def test_moving_ais_terrains(self):
        self.assert_walls(self.write("kinds.map", moving_ai([".GS@OTW"])), ["...####"])

    def test_voxels_are_solid_and_can_be_climbed(self):
        level = self.write("steps.3dmap", "voxel 4 6 1\n1 0 0\n2 0 0\n2 1 0\n")
        self.assertEqual(self.json_of("inspect", level)["bounds"], [[0, 0, 0], [4, 6, 1]])
        report = self.checked(level, "--spawn", "0.5,0,0.5", "--goal", "2.5,3.5,0.5", "--set", "severity.trap=off")
        self.assertEqual([target["reachable"] for target in report["targets"]], [True, True])

    def test_bad_files_are_refused_with_their_cause(self):
        for name, content, cause in [
                ("cut.txt", text_of(ROOMS)[:-4], "cut off"),
                ("blank.txt", " \n\n", "no cells"),
                ("binary.txt", b"ab\0c", "not a text file"),
                ("cut.csv", table_of(SHAPE)[:-5], "line 3"),
                ("words.csv", "name,age\n", "'name'"),
                ("cut.map", moving_ai(SHAPE)[:-6], "2 rows"),
                ("vast.map", "type octile\nheight 900000\nwidth 900000\nmap\n..\n", "limit"),
                ("minus.map", "type octile\nheight -3\nwidth 2\nmap\n..\n", "line 2"),
                ("quake.map", '{\n"classname" "worldspawn"\n}\n', "Quake"),
                ("sparse.txt", "." * 9000 + "\n." * 9000, "limit"),
                ("outside.3dmap", "voxel 2 2 2\n0 2 0\n", "line 2"),
                ("vast.3dmap", "voxel 9000 9000 9000\n", "limit"),
                ("other.json", "[1, 2]", "not a map")]:
            with self.subTest(name):
                self.assert_refused(("inspect", self.write(name, content)), name, cause)


main()
