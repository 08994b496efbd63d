"""Height maps, written here."""
import struct
import zlib

from grids import GridTest
from harness import main

ROWS = [[0, 10, 20, 30], [40, 50, 60, 70], [80, 90, 100, 255]]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows, bits=8, colour=0, more=b"", size=None):
    channels = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour]
    pixels = b"".join(b"\0" + b"".join(value.to_bytes(bits // 8, "big") * channels for value in row) for row in rows)
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), bits, colour, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + more + chunk(b"IDAT", zlib.compress(pixels))
            + chunk(b"IEND", b""))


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

    def test_a_guessed_scale_and_a_doubtful_order_are_noted(self):
        hill = [[7 * x * z for x in range(40)] for z in range(40)]
        self.assertIn("heightmap.height", self.notes(self.write("a.r16", raw(hill))))
        self.assertNotIn("byte_order", self.notes("a.r16"))
        self.assertIn("byte_order", self.notes(self.write("b.r16", raw(hill, order="big"))))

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
