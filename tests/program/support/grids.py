"""What the tests of flat maps share."""
from harness import ProgramTest

THIN_BODY = ("--set", "body.player.radius=0.05")


def cells_of(picture, symbol="#"):
    return {(x, z) for z, row in enumerate(picture) for x, letter in enumerate(row) if letter == symbol}


def centre(cell):
    return cell[0] + 0.5, cell[1] + 0.5


class GridTest(ProgramTest):
    def lengths(self, level, pairs, *options):
        lines = "".join(f"{a[0]} 0 {a[1]} {b[0]} 0 {b[1]}\n" for a, b in pairs)
        paths = self.json_of("path", level, "--pairs", self.write("pairs.in", lines), "--threads", 1, *options)["paths"]
        self.assertNotIn(None, [path["reachable"] for path in paths])
        return [path["length"] for path in paths]

    def blocked(self, level, points, *options):
        """Those of the points at which the body cannot stand."""
        points = list(points)
        lengths = self.lengths(level, zip(points, points), *options)
        return {point for point, length in zip(points, lengths) if length is None}

    def assert_walls(self, level, picture, *options, corner=(0, 0)):
        """The level has the picture's size, and a wall just where that has a `#`."""
        cells = {(x, z): centre((x + corner[0], z + corner[1]))
                 for z, row in enumerate(picture) for x in range(len(row))}
        blocked = self.blocked(level, cells.values(), *options)
        found = ["".join("#" if cells[x, z] in blocked else "." for x in range(len(row)))
                 for z, row in enumerate(picture)]
        self.assertEqual(found, ["".join(letter if letter == "#" else "." for letter in row) for row in picture])
        low, high = self.json_of("inspect", level, *options)["bounds"]
        self.assertEqual((low[0], low[2], high[0], high[2]),
                         (*corner, corner[0] + len(picture[0]), corner[1] + len(picture)))

    def markers(self, level, *options):
        return {marker["name"]: (marker["kind"], marker.get("id", ""), marker["position"][0], marker["position"][2])
                for marker in self.json_of("inspect", level, *options)["markers"]}

    def checked(self, level, *options):
        return self.json_of("check", level, "--only", "reach,geometry", "--threads", 1, *options)

    def notes(self, level, *options):
        return "\n".join(self.json_of("inspect", level, *options)["notes"])
