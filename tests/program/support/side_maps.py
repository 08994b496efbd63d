"""What the tests of side views share. The hero is under a cell high, gets up 2.4 cells and clears about 5.5."""
import json

from grids import GridTest
from made_tiled import json_layer, tmj

PROFILE = """[grid]
view = "side"
[body.player]
height = 0.9
radius = 0.35
speed = 6
gravity = 30
jump_height = 2.3
max_drop = inf
"""


def cells_of(picture, symbols):
    return [int(letter in symbols) for row in picture for letter in row]


def corridor(middle, floor=None):
    """A way from left to right, with that in its middle."""
    line = f"S..{middle}..G"
    return ["." * len(line)] * 4 + [line, f"###{floor or '#' * len(middle)}###"]


# The goal is five cells up, and `?` is what may lead there.
CLIFF = ["........",
         "........",
         ".......G",
         "....?###",
         "....?###",
         "....?###",
         "....?###",
         "S...?###",
         "########"]
# The same, with `?` all across a shaft.
SHAFT = ["#....#",
         "#....#",
         "#.G..#",
         "#????#",
         "#....#",
         "#????#",
         "#.S..#",
         "######"]


def with_symbol(picture, symbol):
    return [row.replace("?", symbol) for row in picture]


class SideTest(GridTest):
    def setUp(self):
        super().setUp()
        self.write("levelproof.toml", PROFILE)

    def text(self, picture):
        return self.write("a.txt", "\n".join(picture) + "\n")

    def played(self, level, *settings):
        level = self.text(level) if isinstance(level, list) else level
        return self.json_of("check", level, "--threads", 1, *(f"--set={setting}" for setting in settings))

    def assert_verdict(self, level, verdict, *settings):
        report = self.played(level, *settings)
        self.assertEqual(report["verdict"], verdict, (report["findings"], report["doubts"]))
        if verdict == "pass":
            self.assertEqual(report["findings"], [])
        return report

    def cause_of(self, level, *settings):
        finding, = self.assert_verdict(level, "fail", *settings)["findings"]
        self.assertEqual(finding["code"], "unreachable")
        return finding["cause"]

    def tiled(self, picture, name="Extras", tile=None, things=(), walls="Collision", **layer):
        """The `?` are tiles of the number 2, which `tile` describes, in a layer of that name."""
        size = {"width": len(picture[0]), "height": len(picture)}
        ends = [{"name": name, "x": 16 * row.index(symbol), "y": 16 * at, "width": 16, "height": 16}
                for name, symbol in (("Player", "S"), ("Exit", "G")) for at, row in enumerate(picture) if symbol in row]
        layers = [json_layer(name=walls, data=cells_of(picture, "#"), **size),
                  json_layer(name=name, data=[2 * cell for cell in cells_of(picture, "?")], **size, **layer),
                  {"type": "objectgroup", "name": "Things", "objects": [*ends, *things]}]
        tilesets = [{"firstgid": 1, "tiles": [{"id": 1, **(tile or {})}]}]
        return self.write("a.tmj", tmj(layers, tilesets=tilesets, **size))

    def ldtk(self, *levels, value="ladder", things=()):
        """Each level is a picture, and the column and row of its corner."""
        made = []
        for picture, column, row in levels:
            sizes = {"__cWid": len(picture[0]), "__cHei": len(picture), "__gridSize": 8}
            ends = [{"__identifier": name, "px": [8 * line.index(symbol), 8 * at]}
                    for name, symbol in (("Player", "S"), ("Exit", "G")) for at, line in enumerate(picture)
                    if symbol in line]
            values = [wall + 2 * other for wall, other in zip(cells_of(picture, "#"), cells_of(picture, "?"))]
            made.append({"identifier": f"L{len(made)}", "worldX": 8 * column, "worldY": 8 * row,
                         "pxWid": 8 * len(picture[0]), "pxHei": 8 * len(picture), "layerInstances": [
                             {"__identifier": "Entities", "__type": "Entities", **sizes,
                              "entityInstances": [*ends, *things]},
                             {"__identifier": "Collisions", "__type": "IntGrid", "layerDefUid": 1, **sizes,
                              "intGridCsv": values}]})
        names = [{"value": 1, "identifier": "grass"}, {"value": 2, "identifier": value}]
        return self.write("a.ldtk", json.dumps({"worldLayout": "Free", "levels": made,
                                                "defs": {"layers": [{"uid": 1, "intGridValues": names}]}}))
