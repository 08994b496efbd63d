"""Projects of LDtk, written here from its description of the format."""
import json

from grids import GridTest
from harness import main

WEST = ["####",
        "#...",
        "####"]
EAST = ["#.#",
        "..#",
        "#.#"]
VALUES = {".": 0, "#": 1, "H": 2}


def entity(name, cell, iid="", **fields):
    return {"__identifier": name, "iid": iid, "px": [cell[0] * 8 + 4, cell[1] * 8 + 8], "__pivot": [0.5, 1], "width": 8,
            "height": 8, "fieldInstances": [{"__identifier": key, "__value": value} for key, value in fields.items()]}


def level(name, picture, entities=(), column=0, layer="Collisions"):
    sizes = {"__cWid": len(picture[0]), "__cHei": len(picture), "__gridSize": 8}
    return {"identifier": name, "worldX": column * 8, "worldY": 0, "pxWid": len(picture[0]) * 8,
            "pxHei": len(picture) * 8, "layerInstances": [
                {"__identifier": "Entities", "__type": "Entities", "entityInstances": list(entities), **sizes},
                {"__identifier": layer, "__type": "IntGrid", "layerDefUid": 1, **sizes,
                 "intGridCsv": [VALUES[letter] for row in picture for letter in row]}]}


def project(*levels, layout="GridVania", names=("dirt", "ladder")):
    values = [{"value": index + 1, "identifier": name} for index, name in enumerate(names)]
    return json.dumps({"worldLayout": layout, "defs": {"layers": [{"uid": 1, "intGridValues": values}]},
                       "levels": levels})


class Ldtk(GridTest):
    def test_values_are_read_by_their_names_and_their_layers(self):
        picture = ["#H.", ".#H"]
        self.assert_walls(self.write("a.ldtk", project(level("A", picture))), picture)
        self.assert_walls(self.write("a.json", project(level("A", picture, layer="Map"), names=("Walls", "grass"))),
                          picture)
        unknown = self.write("b.ldtk", project(level("A", picture, layer="Map"), names=("hedge", None)))
        self.assertIn("no walls were recognised", self.notes(unknown))
        self.assert_walls(unknown, ["##.", ".##"], "--set", 'grid.walls=["hedge", "Map 2"]')

    def test_levels_that_touch_are_one_world(self):
        west = level("West", WEST, [entity("Player", (1, 1)), entity("Item", (2, 1), type="KeyA")], -4)
        east = level("East", EAST, [entity("Door", (0, 1), lockedWith="KeyA"), entity("Exit", (1, 0))])
        world = self.write("a.ldtk", project(east, west, level("Far", EAST, column=9)))
        self.assert_walls(world, [a + b for a, b in zip(WEST, EAST)], "--set", "grid.legend.door=ignore",
                          corner=(-4, 0))
        self.assertEqual(self.markers(world), {"Player": ("spawn", "", -2.5, 1.5), "Item": ("key", "a", -1.5, 1.5),
                                               "Door": ("door", "a", 0.5, 1.5), "Exit": ("goal", "", 1.5, 0.5)})
        self.assertEqual(self.checked(world)["verdict"], "pass")
        self.assertIn("left out: Far", self.notes(world))
        self.assert_walls(world, WEST, "--set", "import.map=west")
        self.assert_refused(("inspect", world, "--set", "import.map=North"), "North", "East, West, Far")

    def test_a_list_of_levels_gives_the_first(self):
        stages = self.write("a.ldtk", project(level("A", WEST), level("B", EAST), layout="LinearHorizontal"))
        self.assert_walls(stages, WEST)
        self.assertIn("left out: B", self.notes(stages))

    def test_one_stage_does_not_pass_for_the_others(self):
        ends = [entity("Player", (0, 0)), entity("Exit", (2, 0))]
        stages = self.write("a.ldtk", project(level("A", ["..."], ends), level("B", [".#."], ends),
                                              layout="LinearHorizontal"))
        self.assertEqual([self.checked(stages, *options)["verdict"]
                          for options in ((), ("--set", "import.map=A"), ("--set", "import.map=B"))],
                         ["inconclusive", "pass", "fail"])

    def test_levels_in_files_of_their_own(self):
        (self.folder / "a").mkdir()
        own = self.write("a/East.ldtkl", json.dumps(level("East", EAST)))
        stub = {**level("East", EAST), "layerInstances": None, "externalRelPath": "a/East.ldtkl"}
        self.assert_walls(self.write("a.ldtk", project(stub)), EAST)
        self.assert_walls(own, EAST)
        own.unlink()
        self.assert_refused(("inspect", "a.ldtk"), "a/East.ldtkl", "no such file")
        self.assert_refused(("inspect", self.write("b.ldtk", project({**stub, "externalRelPath": str(own)}))),
                            "absolute")

    def test_a_teleporter_leads_to_what_it_refers_to(self):
        entities = [entity("Player", (0, 0)), entity("Teleporter", (1, 0), to={"entityIid": "x"}),
                    entity("Pad", (3, 0), "x"), entity("Exit", (5, 0))]
        self.assertEqual(self.checked(self.write("a.ldtk", project(level("A", ["..#..."], entities))))["verdict"],
                         "pass")

    def test_tags_and_defaults_come_from_the_definitions(self):
        world = json.loads(project(level("A", ["....."], [entity("Knight", (0, 0)), entity("Crate", (2, 0)),
                                                          entity("Crate", (3, 0), solid=False)])))
        world["defs"]["entities"] = [
            {"identifier": "Knight", "tags": ["player"]},
            {"identifier": "Crate", "fieldDefs": [{"identifier": "solid", "defaultOverride": {"params": [True]}}]}]
        self.assert_walls(self.write("a.ldtk", json.dumps(world)), ["..#.."])
        self.assertEqual(self.markers("a.ldtk"), {"Knight": ("spawn", "", 0.5, 0.5)})

    def test_tiles_are_read_by_their_tags_and_custom_data_in_any_layer(self):
        world = json.loads(project(level("A", ["....."])))
        world["defs"]["tilesets"] = [{"uid": 5, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}],
                                      "customData": [{"tileId": 2, "data": '{"collides": true}'},
                                                     {"tileId": 3, "data": "mossy"}, {"tileId": 4, "data": "solid"}]}]
        for kind, key in (("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")):
            world["levels"][0]["layerInstances"][0] = {
                "__identifier": "Art", "__type": kind, "__gridSize": 8, "__tilesetDefUid": 5,
                key: [{"t": tile, "px": [8 * tile, 0]} for tile in range(5)]}
            self.assert_walls(self.write("a.ldtk", json.dumps(world)), [".##.#"])

    def test_a_level_file_has_the_definitions_of_its_project(self):
        (self.folder / "game").mkdir()
        self.write("game.ldtk", project())
        self.assert_walls(self.write("game/A.ldtkl", json.dumps(level("A", ["#H."]))), ["#.."])

    def test_a_null_is_refused_by_name_and_place(self):
        holed = level("A", EAST)
        holed["layerInstances"][1]["intGridCsv"][5] = None
        for broken, *words in [(holed, "'Collisions'", "null in cell 2,1"),
                               ({**level("A", EAST), "worldX": None}, "level 'A'", "'worldX' is null"),
                               (level("A", EAST, [{**entity("Exit", (1, 1)), "px": [None, 8]}]), "'Exit'", "'px'"),
                               (level("A", EAST, [{**entity("Exit", (1, 1)), "width": None}]), "'Exit'", "'width'")]:
            self.assert_refused(("inspect", self.write("bad.ldtk", project(broken))), *words)

    def test_bad_projects_are_refused_with_their_cause(self):
        short = level("A", EAST)
        short["layerInstances"][1]["intGridCsv"].pop()
        for content, cause in [(project(level("A", EAST))[:-40], "cut off"), (project(), "no levels"),
                               (project(short), "8 values"), (project({**short, "pxWid": "wide"}), "pxWid"),
                               (project({**short, "pxWid": 800000, "pxHei": 800000}), "limit")]:
            with self.subTest(cause):
                self.assert_refused(("inspect", self.write("bad.ldtk", content)), "bad.ldtk", cause)


main()
