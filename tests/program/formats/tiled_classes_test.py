"""The classes and enums of Tiled's projects, and what tiles and objects inherit."""
import json

from grids import GridTest
from harness import main
from made_tiled import csv, flag, json_layer, layer, tileset, tmj, tmx

WALL, FLOOR = [".....", "..#..", "....."], ["....."] * 3
MIDDLE = [0] * 7 + [1] + [0] * 7


def member(name, value, kind="bool", **more):
    return {"name": name, "type": kind, "value": value, **more}


def custom(name, *members, uses=("property", "map", "layer", "object", "tile")):
    return {"name": name, "type": "class", "useAs": uses, "members": members}


def tiled(tile):
    return tmx(tileset(f'<tile id="0" {tile}</tile>') + layer(csv(MIDDLE), "Props"))


def placed(rest, tile=">"):
    return tmx(tileset(f'<tile id="0" {tile}</tile>') + f'<objectgroup><object x="32" {rest}</object></objectgroup>')


def nested(inner=""):
    return f'><properties><property name="physics" type="class" propertytype="Body">{inner}</property></properties>'


CRATE = custom("Crate", member("collides", True))


class Classes(GridTest):
    def project(self, *types, name="game.tiled-project"):
        self.write(name, json.dumps({"propertyTypes": types}))

    def assert_map(self, content, picture, *options, name="a.tmx"):
        self.assert_walls(self.write(name, content), picture, *options)

    def test_defaults_hold_for_tiles_objects_and_layers_until_they_are_overridden(self):
        self.project(CRATE, custom("Decor"))
        box = 'y="16" width="16" height="16"'
        self.write("crate.tx", '<template><object type="Crate" width="16" height="16"/></template>')
        self.write("ghost.tx", f'<template>{tileset()}<object type="Crate" width="16" height="16">'
                               f'{flag("collides", "false")}</object></template>')
        for content, picture in [
                (tiled('type="Crate">'), WALL), (tiled('class="Crate">'), WALL), (tiled('type="Decor">'), FLOOR),
                (tiled('type="Crate">' + flag("collides", "false")), FLOOR),
                (placed(f'{box} type="Crate">'), WALL), (placed('y="32" gid="1">', 'type="Crate">'), WALL),
                (placed('y="32" gid="1" type="Decor">', 'type="Crate">'), FLOOR),
                (placed('y="32" gid="1" type="Crate">', ">" + flag("collides", "false")), FLOOR),
                (placed('y="16" template="crate.tx">'), WALL), (placed('y="16" template="ghost.tx">'), FLOOR),
                (placed('y="16" template="ghost.tx">' + flag("collides")), WALL),
                (tmx(layer(csv(MIDDLE), "Props", more='class="Crate"')), WALL)]:
            with self.subTest(content):
                self.assert_map(content, picture)

    def test_a_class_holds_only_for_what_it_is_used_as(self):
        self.project(custom("Crate", member("collides", True), uses=["layer"]))
        self.assert_map(tiled('type="Crate">'), FLOOR)

    def test_a_map_has_the_defaults_of_its_class(self):
        self.project(custom("Stage", member("gravity", 9.8, "float")))
        level = self.write("a.tmj", tmj([json_layer(data=MIDDLE)], **{"class": "Stage"}))
        self.assertIn("side view", self.notes(level))

    def test_where_the_definitions_are_found(self):
        (self.folder / "maps/east").mkdir(parents=True)
        (self.folder / "tools").mkdir()
        for name, content in {
                "game.tiled-project": json.dumps({"propertyTypes": [CRATE]}), "propertytypes.json": json.dumps([CRATE]),
                "maps/objecttypes.json": json.dumps([{"name": "Crate", "properties": CRATE["members"]}]),
                "maps/east/objecttypes.xml": '<objecttypes><objecttype name="Crate"><property name="collides" '
                                             'type="bool" default="true"/></objecttype></objecttypes>'}.items():
            with self.subTest(name):
                file = self.write(name, content)
                self.assert_map(tiled('type="Crate">'), WALL, name="maps/east/a.tmx")
                self.assertIn("from " + file.name, self.notes("maps/east/a.tmx"))
                file.unlink()
        self.project(custom("Thing", member("solid", True)), name="tools/game.tiled-project")
        self.assert_map(tiled('type="Thing">'), FLOOR)
        self.assert_map(tiled('type="Thing">'), WALL, "--set", "grid.classes_file=tools/game.tiled-project")

    def test_members_of_members(self):
        solid = '<properties><property name="solid" type="bool" value="{}"/></properties>'
        self.assert_map(tiled(nested(solid.format("true"))), WALL)
        tiles = [{"id": 0, "properties": [member("a", {"b": {"solid": True}}, "class")]}]
        self.assert_map(tmj([json_layer(data=MIDDLE, name="Props")], tilesets=[{"firstgid": 1, "tiles": tiles}]), WALL,
                        name="a.tmj")
        self.project(custom("Body", member("solid", True)),
                     custom("Rock", member("body", {}, "class", propertyType="Body")),
                     custom("Mist", member("body", {"solid": False}, "class", propertyType="Body")))
        for tile, picture in [(nested(), WALL), (nested(solid.format("false")), FLOOR), ('type="Rock">', WALL),
                              ('type="Mist">', FLOOR), ('type="Rock">' + flag("solid", "false"), FLOOR)]:
            with self.subTest(tile):
                self.assert_map(tiled(tile), picture)

    def test_enums_by_name_index_and_flag(self):
        def enum(name, storage, is_flags):
            return {"name": name, "type": "enum", "storageType": storage, "values": ["None", "Grass", "Solid"],
                    "valuesAsFlags": is_flags}
        self.project(enum("Word", "string", False), enum("Index", "int", False), enum("Bits", "int", True))
        for name, kind, value, picture in [
                ("collision", "Word", "Solid", WALL), ("collision", "Word", "None", FLOOR),
                ("collision", "Index", 2, WALL), ("collision", "Index", 1, FLOOR), ("terrain", "Index", 2, WALL),
                ("flags", "Bits", 6, WALL), ("flags", "Bits", 2, FLOOR), ("soundsLike", "Word", "Solid", FLOOR)]:
            with self.subTest((name, kind, value)):
                self.assert_map(tiled(f'><properties><property name="{name}" propertytype="{kind}" value="{value}"/>'
                                      '</properties>'), picture)

    def test_a_lost_definition_is_a_doubt_only_where_the_verdict_may_depend_on_it(self):
        def verdict(kind, column, *options):
            cells = [int(x == 2 and z in column) for z in range(3) for x in range(5)]
            level = self.write("a.tmx", tmx(tileset(f'<tile id="0" type="{kind}"/>') + layer(csv([0] * 15))
                                            + layer(csv(cells), "Props")))
            return self.checked(level, "--spawn", "0.5,0,0.5", "--goal", "4.5,0,0.5", *options)["verdict"]
        self.assertEqual(verdict("Crate", (0, 1, 2)), "inconclusive")
        self.assertEqual(verdict("Crate", (0, 1)), "pass")
        self.assertEqual(verdict("Grass", (0, 1, 2)), "pass")
        self.assertEqual(verdict("Crate", (0, 1, 2), "--set", "grid.legend.Crate=floor"), "pass")
        self.project(CRATE)
        self.assertEqual(verdict("Crate", (0, 1, 2)), "fail")

    def test_bad_projects_are_refused(self):
        level = self.write("a.tmx", tiled('type="Crate">'))
        self.project(custom("Crate", member("inner", {}, "class", propertyType="Crate")))
        self.assert_refused(("inspect", level), "nesting")
        self.project(custom("Crate", member("collides", None)))
        self.assert_refused(("inspect", level), "'collides' is null")
        self.project(CRATE, name="other.tiled-project")
        self.assert_refused(("inspect", level), "different defaults", "grid.classes_file")
        self.write("game.tiled-project", "{")
        self.assert_refused(("inspect", level), "game.tiled-project", "JSON is damaged")


main()
