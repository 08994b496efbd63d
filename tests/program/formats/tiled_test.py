"""Maps of Tiled, written here from its description of the formats."""
import base64
import gzip
import json
import struct
import zlib

from grids import THIN_BODY, GridTest
from harness import main
from made_tiled import DIAGONAL, SIDEWAYS, UPSIDE_DOWN, csv, flag, json_layer, layer, tileset, tmj, tmx

SHAPE = ["..#..",
         "#.##.",
         "....#"]
TILES = [int(letter == "#") for row in SHAPE for letter in row]


def zstd(data, repeats=0):
    """A frame of one stored block, after `repeats` blocks of 128 KiB of zeros."""
    def header(size, kind, is_last):
        return (size << 3 | kind << 1 | is_last).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x00\x58" + (header(1 << 17, 1, 0) + b"\0") * repeats + header(len(data), 0, 1) + data


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}


def packed(tiles, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))).decode()


class Layers(GridTest):
    def test_every_encoding(self):
        flipped = [tile and tile | SIDEWAYS | DIAGONAL for tile in TILES]
        elements = "".join('<tile gid="1"/>' if tile else "<tile/>" for tile in TILES)
        files = {"csv.tmx": tmx(layer(csv(flipped))), "xml.tmx": tmx(layer(f"<data>{elements}</data>")),
                 "list.tmj": tmj([json_layer(data=flipped)]), "list.JSON": tmj([json_layer(data=TILES)]),
                 "wide é.TMX": tmx(layer(csv(TILES))).replace("\n", "\r\n").encode("utf-16")}
        for kind in PACKERS:
            data = packed(flipped, kind)
            files[f"a{kind}.tmx"] = tmx(layer(f'<data encoding="base64" compression="{kind}">\n {data}\n</data>'))
            files[f"a{kind}.tmj"] = tmj([json_layer(data=data, encoding="base64", compression=kind)])
        for name, content in files.items():
            with self.subTest(name):
                self.assert_walls(self.write(name, content), SHAPE)

    def test_an_infinite_map_keeps_its_negative_cells(self):
        chunks = [{"x": -2, "y": -2, "width": 2, "height": 2, "data": [1, 0, 0, 0]},
                  {"x": 0, "y": 0, "width": 2, "height": 2, "data": [0, 1, 0, 0]}]
        text = "".join('<chunk x="{x}" y="{y}" width="2" height="2">{}</chunk>'.format(packed(c["data"], "zlib"), **c)
                       for c in chunks)
        as_xml = tmx(layer(f'<data encoding="base64" compression="zlib">{text}</data>'),
                     more='infinite="1" tilewidth="8" tileheight="8"')
        for name, content in (("a.tmx", as_xml), ("a.tmj", tmj([json_layer(chunks=chunks)], infinite=True))):
            self.assert_walls(self.write(name, content), ["#...", "....", "...#"], corner=(-2, -2))

    def test_a_group_hands_down_its_name_and_offset(self):
        inner = layer(csv([1] + [0] * 14), "a", more='offsety="16"')
        level = self.write("a.tmx",
                           tmx(f'<group name="Obstacles" offsetx="32"><group name="b">{inner}</group></group>'))
        self.assert_walls(level, [".....", "..#..", "....."])

    def test_properties_of_an_external_tileset_in_a_sibling_folder(self):
        for folder in ("maps", "sets"):
            (self.folder / folder).mkdir()
        self.write("sets/a b.tsx", tileset(f'<tile id="0">{flag("collides", "false")}</tile>'
                                           f'<tile id="1">{flag("Solid")}</tile>'))
        self.write("sets/old.json", json.dumps({"tilewidth": 16, "tileproperties": {"1": {"walkable": False}}}))
        for source in ("a b.tsx", "old.json"):
            body = f'{tileset()}<tileset firstgid="10" source="../sets/{source}"/>'
            self.assert_walls(self.write("maps/a.tmx", tmx(body + layer(csv(10 + t for t in TILES), "World"))), SHAPE)

    def test_a_map_with_no_known_walls_does_not_pass(self):
        level = self.write("a.tmx", tmx(layer(csv(TILES), "Hedges") + layer(csv([1] * 15), "Wall shadows")))
        ends = ("--spawn", "0.5,0,0.5", "--goal", "4.5,0,0.5")
        report = self.checked(level, *ends)
        self.assertEqual(report["verdict"], "inconclusive")
        self.assertIn("grid.walls", " ".join(doubt["message"] for doubt in report["doubts"]))
        self.assertEqual(self.checked(level, *ends, "--set", "grid.walls=Hedgse")["verdict"], "inconclusive")
        self.assertEqual(self.checked(level, *ends, "--set", "grid.walls=[]")["verdict"], "pass")
        self.assert_walls(level, SHAPE, "--set", "grid.walls=hedges")
        self.assertIn("layer 'Hedges' in grid.walls (5)", self.notes(level, "--set", "grid.walls=hedges"))


class Shapes(GridTest):
    def assert_blocks(self, level, inside, outside):
        self.assertEqual(self.blocked(level, inside + outside, *THIN_BODY), set(inside))

    def test_a_collision_shape_is_flipped_with_its_tile(self):
        shape = '<tile id="0"><objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile>'
        flips = [0, SIDEWAYS, UPSIDE_DOWN, DIAGONAL, DIAGONAL | SIDEWAYS]
        level = self.write("a.tmx", tmx(tileset(shape) + layer(csv([0] * 5 + [1 | f for f in flips] + [0] * 5), "a")))
        inside = [(0.4, 1.1), (1.6, 1.1), (2.4, 1.9), (3.1, 1.4), (4.9, 1.4)]
        self.assert_blocks(level, inside, [(0.6, 1.1), (0.1, 1.4), (1.4, 1.1), (2.4, 1.1), (3.4, 1.1), (4.1, 1.4)])

    def test_a_tall_tile_stands_on_its_cell(self):
        shape = '<tile id="0"><objectgroup><object x="16" y="0" width="16" height="16"/></objectgroup></tile>'
        level = self.write("a.tmx", tmx(tileset(shape, size=32) + layer(csv([0] * 11 + [1, 0, 0, 0]), "Trees")))
        self.assert_walls(level, [".....", "..#..", "....."])

    def test_objects_of_every_shape_are_walls(self):
        objects = ('<object x="32" y="16" width="32" height="8" rotation="90"/>'
                   '<object x="48" y="16" width="32" height="32"><ellipse/></object>'
                   '<object x="96" y="16"><polygon points="0,0 32,0 32,8 8,8 8,32 0,32"/></object>'
                   '<object x="16" y="96" width="32" height="16" gid="1"/>'
                   '<object x="144" y="0"><polyline points="0,0 0,64 0,128"/></object>')
        level = self.write("a.tmx", tmx(f'{tileset()}<objectgroup name="Colliders">{objects}</objectgroup>', (10, 8)))
        self.assert_blocks(level, [(1.75, 2.8), (4, 2), (4.9, 2), (6.25, 2.8), (7.8, 1.25), (2.8, 5.5)],
                           [(2.8, 1.25), (3.1, 1.1), (7, 2), (2.8, 6.5)])
        self.assertEqual(self.lengths(level, [((8.5, 4), (9.5, 4))]), [None])
        report = self.checked(level, "--spawn", "0.5,0,0.5", "--goal", "8,0,7")
        self.assertEqual((report["verdict"], [f for f in report["findings"] if f["check"] == "geometry"]), ("pass", []))

    def test_the_shapes_of_an_isometric_tileset_run_along_its_diamond(self):
        def level(shape, number=1, height=64, more=""):
            tiles = (f'<tileset firstgid="1" tilewidth="64" tileheight="{height}">{more}<grid orientation="isometric" '
                     f'width="64" height="32"/><tile id="0"><objectgroup>{shape}</objectgroup></tile></tileset>')
            return self.write("a.tmx", tmx(tiles + layer(csv([0] * 7 + [number] + [0] * 7), "Props"),
                                           more='orientation="isometric" tilewidth="64" tileheight="32"'))
        for height in (32, 64, 100):
            self.assert_walls(level('<object width="32" height="32"/>', height=height), [".....", "..#..", "....."])
        strip = '<object x="0" y="0" width="32" height="8"/>'
        self.assert_blocks(level(strip), [(2.1, 1.1), (2.9, 1.1)], [(2.1, 1.9), (2.5, 1.4), (2.5, 0.9)])
        # A mirror image swaps the two axes of the ground, and half a diamond right and down is one column.
        self.assert_blocks(level(strip, 1 | SIDEWAYS), [(2.1, 1.1), (2.1, 1.9)], [(2.9, 1.1), (2.4, 1.5)])
        self.assert_blocks(level(strip, more='<tileoffset x="32" y="16"/>'), [(3.5, 1.1)], [(2.5, 1.1), (3.5, 1.5)])
        # Half a turn on the screen is half a turn on the ground.
        self.assert_blocks(level('<object x="32" y="32" width="32" height="8" rotation="180"/>'), [(2.5, 1.9)],
                           [(2.5, 1.1)])

    def test_a_tile_that_keeps_its_aspect_is_centred_in_its_cell(self):
        tiles = ('<tileset firstgid="1" tilewidth="32" tileheight="64" tilerendersize="grid" '
                 'fillmode="preserve-aspect-fit"><tile id="0"><objectgroup><object width="32" height="64"/>'
                 '</objectgroup></tile></tileset>')
        level = self.write("a.tmx", tmx(tiles + layer(csv([0] * 7 + [1] + [0] * 7), "Props")))
        self.assert_blocks(level, [(2.3, 1.1), (2.7, 1.9)], [(2.1, 1.5), (2.9, 1.5)])

    def test_an_isometric_map_has_square_cells(self):
        objects = '<objectgroup name="walls"><object x="0" y="32" width="32" height="16"/></objectgroup>'
        level = self.write("a.tmx", tmx(layer(csv(TILES)) + objects,
                                        more='orientation="isometric" tilewidth="32" tileheight="16"'))
        self.assert_walls(level, SHAPE[:2] + ["##..#"])


class Markers(GridTest):
    def test_names_classes_and_templates(self):
        self.write("key.tx", f'<template>{tileset()}<object type="Key" gid="1" width="16" height="16">'
                             '<properties><property name="color" value="blue"/></properties></object></template>')
        objects = ('<object name="player-start" x="8" y="8"><point/></object>'
                   '<object template="key.tx" name="first" x="16" y="48"><properties>'
                   '<property name="color" value="red"/></properties></object>'
                   '<object name="red" class="Door" x="32" y="16" width="16" height="16"/>'
                   '<object name="Exit" x="64" y="0" width="16" height="16"/>'
                   '<object name="Spawn" type="Enemy" x="60" y="40"/>')
        walls = layer(csv([0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0]))
        level = self.write("a.tmx", tmx(f'{walls}<objectgroup name="Things">{objects}</objectgroup>'))
        self.assertEqual(self.markers(level), {"player-start": ("spawn", "", 0.5, 0.5), "Exit": ("goal", "", 4.5, 0.5),
                                               "first": ("key", "red", 1.5, 2.5), "red": ("door", "red", 2.5, 1.5)})
        report = self.checked(level)
        self.assertEqual([action["subject"] for action in report["order_of_play"]["actions"]], ["first", "red"])
        self.assertEqual(self.markers(level, "--set", "grid.legend.exit=item")["Exit"][0], "item")

    def test_a_loose_name_is_a_spawn_unless_there_is_a_plain_one(self):
        def spawns(body):
            found = self.markers(self.write("a.tmx", tmx(tileset('<tile id="0" type="Player"/>') + body))).values()
            return [marker[2:] for marker in found if marker[0] == "spawn"]
        plain = '<objectgroup><object name="spawn" x="40" y="40"/></objectgroup>'
        for loose in ('<objectgroup><object name="player" x="8" y="8"/></objectgroup>',
                      '<objectgroup><object name="Bob" type="Player2" x="8" y="8"/></objectgroup>',
                      '<objectgroup><object gid="1" x="0" y="16"/></objectgroup>',
                      '<objectgroup name="Player"><object x="8" y="8"/><object name="hat" x="24"/></objectgroup>',
                      '<objectgroup name="Collision"><object name="player" width="16" height="16"/></objectgroup>',
                      layer(csv([1] + [0] * 14), "Actors"), layer(csv([2] + [0] * 14), "Player")):
            with self.subTest(loose):
                self.assertEqual(spawns(loose), [(0.5, 0.5)])
                self.assertEqual(spawns(loose + plain), [(2.5, 2.5)])
        self.assertEqual(spawns(layer(csv([2] * 15), "Player")), [])

    def corridor(self, objects, *options):
        ends = '<object name="spawn" x="24" y="24"/><object name="goal" x="56" y="24"/>'
        level = self.write("a.tmx", tmx(layer(csv([1] * 5 + [0] * 5 + [1] * 5)) + f"<objectgroup>{ends}{objects}"
                                        "</objectgroup>"))
        return self.checked(level, "--set", "body.player.jump_height=0", *options)["verdict"]

    def test_a_door_needs_the_switch_or_the_key_that_it_is_linked_with(self):
        def link(name, number):
            return f'<properties><property name="{name}" type="object" value="{number}"/></properties>'
        door = '<object id="1" name="Door" x="36" y="16" width="8" height="16">'
        for x, verdict in ((8, "pass"), (72, "fail")):
            for objects in (f'{door}</object><object id="2" name="Lever" x="{x}" y="24">{link("opens", 1)}</object>',
                            f'{door}{link("key", 2)}</object><object id="2" name="Key" x="{x}" y="24"/>'):
                self.assertEqual(self.corridor(objects), verdict, objects)

    def test_a_name_that_only_hints_is_a_doubt_until_a_pattern_reads_it(self):
        box = 'x="36" y="16" width="8" height="16"'
        door = f'<object name="BP_LockedDoor_Gold" {box}/><object name="key_gold" y="24" x="{{}}"/>'
        for objects, pattern, verdict in ((door.format(8), "names.BP_LockedDoor_Gold=door_gold", "pass"),
                                          (f'<object name="HurtZone" {box}/>', "names.HurtZone=kill", "fail")):
            self.assertEqual(self.corridor(objects), "inconclusive", objects)
            self.assertEqual(self.corridor(objects, "--set", pattern), verdict, objects)
        self.assertEqual(self.corridor(door.format(72)), "fail")

    def test_a_hazard_of_any_shape_kills(self):
        def verdict(body, tiles=""):
            ends = '<objectgroup><object name="spawn" x="8" y="24"/><object name="Goal1" x="72" y="24"/></objectgroup>'
            level = self.write("a.tmx", tmx(tileset(tiles) + layer(csv([1] * 5 + [0] * 5 + [1] * 5)) + ends + body))
            return self.checked(level, "--set", "body.player.jump_height=0")["verdict"]

        def deadly(rest):
            return f'<objectgroup><object name="kill" {rest}</object></objectgroup>'
        middle = layer(csv([0] * 7 + [2] + [0] * 7), "Props")
        self.assertEqual(verdict(middle), "pass")
        self.assertEqual(verdict(deadly('x="40" y="8"><point/>')), "pass")
        for case in [(deadly('x="40" y="24"><point/>'),), (deadly('x="40"><polyline points="0,0 0,48"/>'),),
                     (deadly('x="40" height="48">'),), (deadly('x="32" y="32" gid="2">'),),
                     (deadly('x="32"><polygon points="0,0 16,0 16,4 4,4 4,44 16,44 16,48 0,48"/>'),),
                     (deadly('x="32" y="16"><polygon points="0,0 16,16 16,0 0,16"/>'),),
                     (middle, f'<tile id="1" type="Lava">{flag("collides", "false")}</tile>'),
                     (middle.replace("Props", "Spikes"), f'<tile id="1">{flag("solid", "false")}</tile>'),
                     (middle, '<tile id="1"><objectgroup><object type="kill" x="4" width="8" height="16"/>'
                              '</objectgroup></tile>')]:
            with self.subTest(case):
                self.assertEqual(verdict(*case), "fail")


class BadMaps(GridTest):
    def test_a_value_that_is_no_number_is_refused_by_name_and_place(self):
        def objects(**more):
            return tmj([{"type": "objectgroup", "name": "Things", "objects": [{"id": 7, "name": "goal", **more}]}])
        place = "layer 'Things': object 7 'goal'"
        for name, content, *words in [
                ("a.tmj", objects(x=None, y=8), place, "'x' is null"),
                ("a.tmj", objects(x=8), place, "'y' is missing"),
                ("a.tmj", objects(x=8, y=8, width=None, height=8), place, "'width' is null"),
                ("a.tmj", objects(x=8, y=8, width=8), place, "'height' is missing"),
                ("a.tmj", objects(x=8, y=8, rotation="left"), place, "'rotation' is 'left'"),
                ("a.tmj", objects(x=8, y=8, gid=None), place, "'gid' is null"),
                ("a.tmj", objects(x=8, y=8, polygon=[{"x": 0, "y": None}]), place, "'y' is null"),
                ("a.tmj", objects(x=8, y=8, properties=[{"name": "solid", "type": "bool", "value": None}]), place,
                 "'solid' is null"),
                ("a.tmj", tmj([json_layer(data=TILES[:7] + [None] + TILES[8:])]), "'Collision'", "null in cell 2,1"),
                ("a.tmj", tmj([json_layer(data=TILES, offsetx=None)]), "'Collision'", "'offsetx' is null"),
                ("a.tmj", tmj([{"type": "objectgroup", "objects": None}]), "'objects' is null"),
                ("a.tmx", tmx(layer(csv(TILES[:7] + [""] + TILES[7:]))), "'Walls'", "a blank in cell 2,1"),
                ("a.tmx", tmx('<objectgroup><object id="3" x="1,5"/></objectgroup>'), "object 3", "'x' is '1,5'"),
                ("a.tmx", tmx('<objectgroup><object id="3" y=""/></objectgroup>'), "object 3", "'y' is ''")]:
            with self.subTest(words):
                self.assert_refused(("inspect", self.write(name, content)), *words)

    def test_damage_is_named_by_the_format_of_the_file(self):
        for name, content, cause in [("a.tmj", tmj([])[1:], "JSON"), ("a.tmj", "x" + tmj([]), "JSON"),
                                     ("a.tmx", tmx("")[1:-9], "XML"), ("a.tmj", tmx("")[:-9], "XML")]:
            self.assert_refused(("inspect", self.write(name, content)), f"the {cause} is damaged")

    def test_they_are_refused_with_their_cause(self):
        def encoded(data, kind):
            return tmx(layer(f'<data encoding="base64" compression="{kind}">{base64.b64encode(data).decode()}</data>'))

        def uses(source):
            return tmx(f'<tileset firstgid="1" source="{source}"/>')
        for content, cause in [
                (tmx(layer(csv(TILES)))[:-30], "cut off"),
                (tmj([json_layer(data=TILES)])[:-30], "cut off"),
                (tmx(layer(csv(TILES[:-1]))), "14 tiles"),
                (tmx(layer(csv(["x"] * 15))), "'x'"),
                (encoded(zlib.compress(bytes(20_000_000)), "zlib"), "unpacks to more"),
                (encoded(zstd(b"", 8000), "zstd"), "unpacks to more"),
                (encoded(gzip.compress(bytes(60))[:-9], "gzip"), "cut off"),
                (encoded(b"", "lzma"), "lzma"),
                (tmx("", (100000, 100000)), "limit"),
                (tmx(layer("<data/>", size=(4000, 4000)) * 9, (4000, 4000)), "limit"),
                (tmx("<group>" * 5000 + "</group>" * 5000), "nesting"),
                ('{"layers": ' + "[" * 100000, "nesting"),
                (tmx('<objectgroup name="walls"><object x="nan" width="1" height="1"/></objectgroup>'), "finite"),
                (tmx('<objectgroup name="walls"><object x="1e300" width="1" height="1"/></objectgroup>'), "origin"),
                (tmx("", more='orientation="hexagonal" tilewidth="8" tileheight="8"'), "hexagonal"),
                (tmx("", more='tilewidth="0" tileheight="8"'), "tilewidth"),
                (tileset(), "tileset"),
                (uses("lost.tsx"), "lost.tsx"),
                (uses("bad.tmx"), "not a tileset"),
                (uses("https://example.invalid/a.tsx"), "URL"),
                (uses(self.write("a.tsx", tileset())), "absolute")]:
            with self.subTest(cause):
                self.assert_refused(("inspect", self.write("bad.tmx", content)), "bad.tmx", cause)


main()
