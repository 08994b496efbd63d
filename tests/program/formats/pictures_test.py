"""Drawings of mazes, in PNG files that are written here."""
from grids import GridTest
from harness import main
from made_png import chunk, png

OPEN = ["#########",
        "#S..#...#",
        "###.#.#.#",
        "#...#.#.#",
        "#.###.#.#",
        "#..?..#G#",
        "#########"]
SHUT = [row.replace("?", "#") for row in OPEN]
ENDS = ("--spawn", "1.5,0,1.5", "--goal", "7.5,0,5.5")
BLACK, WHITE, RED, GREEN, BLUE = (0, 0, 0), (255, 255, 255), (237, 28, 36), (34, 177, 76), (0, 0, 255)


def drawn(picture, wall=0, floor=255, size=1, others=None):
    colours = {"#": wall, **(others or {})}
    return [[colours.get(letter, floor) for letter in row for _ in range(size)] for row in picture for _ in range(size)]


def blurred(rows):
    def mean(x, z):
        near = [value for row in rows[max(z - 1, 0):z + 2] for value in row[max(x - 1, 0):x + 2]]
        return sum(near) // len(near)
    return [[mean(x, z) for x in range(len(row))] for z, row in enumerate(rows)]


class Pictures(GridTest):
    def verdict(self, content, *options):
        return self.checked(self.write("maze.png", content), *options)["verdict"]

    def test_two_colours_are_a_maze_in_every_kind_of_file(self):
        palette = chunk(b"PLTE", bytes(WHITE + BLACK))
        clear = chunk(b"PLTE", bytes(6)) + chunk(b"tRNS", b"\0")
        for name, content in {
                "grey": png(drawn(OPEN)), "one bit": png(drawn(OPEN, 0, 1), 1), "wide": png(drawn(OPEN, 0, 65535), 16),
                "palette": png(drawn(OPEN, 1, 0), 1, 3, palette), "clear palette": png(drawn(OPEN, 1, 0), 4, 3, clear),
                "colour": png(drawn(OPEN, (90, 40, 10), (230, 220, 170)), 8, 2),
                "white on clear": png(drawn(OPEN, (*WHITE, 255), (0, 0, 0, 0)), 8, 6)}.items():
            with self.subTest(name):
                self.assertEqual(self.verdict(content, *ENDS), "pass")
                self.assert_walls("maze.png", OPEN)
        self.assertEqual(self.verdict(png(drawn(SHUT)), *ENDS), "fail")

    def test_an_enlarged_maze_keeps_its_size_in_metres_and_its_positions_in_pixels(self):
        level = self.write("maze.png", png(drawn(OPEN, size=10)))
        pairs = [((15, 15), (35, 15))]
        self.assertAlmostEqual(self.lengths(level, pairs)[0], 2, delta=0.01)
        self.assertAlmostEqual(self.lengths(level, pairs, "--set", "grid.cell_size=1")[0], 20, delta=0.1)

    def test_blended_edges_are_walls_or_floor(self):
        for picture, verdict in ((OPEN, "pass"), (SHUT, "fail")):
            content = png(blurred(drawn(picture, size=8)))
            self.assertEqual(self.verdict(content, "--spawn", "12,0,12", "--goal", "60,0,44"), verdict)

    def test_two_dots_are_the_spawn_and_the_goal(self):
        for size in (1, 4):
            for picture, verdict in ((OPEN, "pass"), (SHUT, "fail")):
                self.assertEqual(self.verdict(png(drawn(picture, BLACK, WHITE, size, {"S": GREEN, "G": RED}), 8, 2)),
                                 verdict)
            self.assertEqual(self.markers("maze.png"), {"spawn": ("spawn", "", 1.5 * size, 1.5 * size),
                                                        "goal": ("goal", "", 7.5 * size, 5.5 * size)})

    def test_another_colour_is_a_doubt_only_where_the_verdict_depends_on_it(self):
        content = png(drawn(OPEN, BLACK, WHITE, others={"?": BLUE}), 8, 2)
        self.assertEqual(self.verdict(content, *ENDS), "inconclusive")
        self.assertEqual(self.verdict(content, *ENDS, "--set", 'grid.walls=["#000000"]'), "pass")
        self.assertEqual(self.verdict(content, *ENDS, "--set", 'grid.walls=["#000000", "#0000FF"]'), "fail")
        self.assertEqual(self.verdict(content, "--spawn", "1.5,0,1.5", "--goal", "1.5,0,4.5"), "pass")

    def test_it_is_a_doubt_which_colour_is_wall_where_the_signs_disagree(self):
        for content, wall in ((png(drawn(SHUT, 255, 0)), "#ffffff"), (png(drawn(SHUT, 1, 0)), "#010101")):
            report = self.checked(self.write("maze.png", content), *ENDS)
            self.assertEqual(report["verdict"], "inconclusive")
            self.assertIn(wall, report["doubts"][0]["message"])
            self.assertEqual(self.verdict(content, *ENDS, "--set", f'grid.walls=["{wall}"]'), "fail")

    def test_the_paper_round_a_maze_is_no_sure_way(self):
        for picture, verdict in ((OPEN, "pass"), (SHUT, "inconclusive")):
            opened = ["#.#######", *picture[1:-1], "#######.#"]
            page = ["." * 13] * 2 + [f"..{row}.." for row in opened] + ["." * 13] * 2
            self.assertEqual(self.verdict(png(drawn(page)), "--spawn", "3.5,0,1.5", "--goal", "9.5,0,9.5"), verdict)

    def test_terrain_stays_terrain(self):
        mesa = [[min(255, max(0, 17 * (x - 20))) for x in range(56)]] * 20
        for content, *options in [(png(mesa),), (png([[7] * 4] * 4),), (png(drawn(OPEN, 100, 900), 16),),
                                  (png(drawn(OPEN)), "--set", "heightmap.spacing=1")]:
            self.assertIn("a height map of", self.notes(self.write("a.png", content), *options))
            self.assertNotIn("may be no height map", self.notes("a.png", *options))

    def test_a_picture_that_is_neither_is_doubted(self):
        photo = png([[(x, z, 200) for x in range(0, 250, 10)] for z in range(0, 250, 10)], 8, 2)
        ends = ("--spawn", "1,9,1", "--goal", "1,1.5,5")
        self.assertEqual(self.verdict(photo, *ends), "inconclusive")
        self.assertEqual(self.verdict(photo, *ends, "--set", "heightmap.height=25.5"), "pass")


main()
