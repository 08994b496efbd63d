"""Height maps, written here."""
import struct

from grids import GridTest
from harness import main
from made_png import chunk, png

ROWS = [[0, 10, 20, 30], [40, 50, 60, 70], [80, 90, 100, 255]]


def raw(rows, bits=16, order="little"):
    return b"".join(value.to_bytes(bits // 8, order) for row in rows for value in row)


def scaled(rows, factor):
    return [[value * factor for value in row] for row in rows]


class Heightmaps(GridTest):
    def shape_of(self, name, content, *settings):
        found = self.json_of("inspect", self.write(name, content), *(w for s in settings for w in ("--set", s)))
        return found["triangles"], found["bounds"], round(found["area"], 4)

    def test_every_kind_of_file_gives_the_same_terrain(self):
        wide = scaled(ROWS, 257)
        expected = self.shape_of("a.png", png(ROWS))
        self.assertEqual(expected[:2], (12, [[0, 0, 0], [3, 25.5, 2]]))
        backwards = chunk(b"PLTE", bytes(255 - index for index in range(256) for _ in range(3)))
        for name, content, *settings in [
                ("b é.PNG", png(wide, 16)), ("c.png", png(ROWS, 8, 2)), ("d.png", png(wide, 16, 6)),
                ("e.png", png(ROWS, 8, 4, chunk(b"gAMA", struct.pack(">I", 100000)))),
                ("f.png", png([[255 - value for value in row] for row in ROWS], 8, 3, backwards)),
                ("g.r16", raw(wide), "heightmap.columns=4"),
                ("h.raw", raw(ROWS, 8), "heightmap.columns=4", "heightmap.rows=3")]:
            with self.subTest(name):
                self.assertEqual(self.shape_of(name, content, *settings), expected)

    def test_all_16_bits_count_in_either_order(self):
        rows = [[1, 2], [3, 258]]
        scale = ("heightmap.height=65535", "heightmap.base=-1", "heightmap.spacing=5")
        for name, content, *more in [("a.png", png(rows, 16)), ("a.raw", raw(rows)),
                                     ("b.raw", raw(rows, order="big"), "heightmap.byte_order=big")]:
            self.assertEqual(self.shape_of(name, content, *scale, *more)[1], [[0, 0, 0], [5, 257, 5]])

    def test_a_cliff_lies_across_the_columns_and_the_edges_are_open(self):
        level = self.write("cliff.png", png([[0] * 6 + [30] * 4] * 7))
        start = ("--spawn", "1,5,1", "--set", "heightmap.height=25.5")
        self.assertEqual(self.checked(level, *start, "--goal", "1,0.5,5")["verdict"], "pass")
        findings = self.checked(level, *start, "--goal", "8.5,3.5,1.5")["findings"]
        self.assertEqual([(f["code"], f["cell"]) for f in findings], [("unreachable", [8, 1])])

    def test_a_guessed_scale_is_noted_and_the_smooth_byte_order_is_taken(self):
        hill = [[7 * x * z for x in range(40)] for z in range(40)]
        self.assertIn("heightmap.height", self.notes(self.write("a.r16", raw(hill))))
        self.assertNotIn("byte_order", self.notes("a.r16"))
        self.assertIn("byte_order", self.notes(self.write("b.r16", raw(hill, order="big"))))
        self.assertEqual(self.shape_of("b.r16", raw(hill, order="big")), self.shape_of("a.r16", raw(hill)))
        self.assertNotEqual(self.shape_of("b.r16", raw(hill, order="big"), "heightmap.byte_order=little"),
                            self.shape_of("a.r16", raw(hill)))

    def test_a_file_that_only_has_the_size_of_a_square_is_doubted(self):
        def hill(columns, rows):
            return [[1000 + 911 * x + 13 * z for x in range(columns)] for z in range(rows)]
        self.assertNotIn("striped", self.notes(self.write("square.raw", raw(hill(32, 32)))))
        self.assertIn("striped", self.notes(self.write("wide.raw", raw(hill(64, 16)))))
        self.assertIn("striped", self.notes(self.write("half.raw", raw([[9000 + x + z for x in range(32)]
                                                                        for z in range(16)]))))
        self.assertNotIn("striped", self.notes("wide.raw", "--set", "heightmap.columns=64"))

    def test_a_verdict_comes_with_the_guess_that_it_rests_on(self):
        report = self.json_of("check", self.write("a.r16", raw([[0] * 4] * 4)), "--only", "reach")
        self.assertIn("heightmap.height", " ".join(report["notes"]))

    def test_bad_files_are_refused_with_their_cause(self):
        whole = png(ROWS)
        for name, content, cause in [
                ("cut.png", whole[:-20], "cut off"), ("flipped.png", whole[:45] + b"\xff" + whole[46:], "damaged"),
                ("text.png", b"hello, world", "not a PNG"), ("bomb.png", png(ROWS, size=(60000, 60000)), "limit"),
                ("short.png", png(ROWS, size=(4, 9)), "damaged"), ("line.png", png(ROWS[:1]), "2 x 2"),
                ("cut.r16", raw(ROWS), "heightmap.columns")]:
            with self.subTest(name):
                self.assert_refused(("inspect", self.write(name, content)), name, cause)


main()
