"""What the layers and objects of Tiled and LDtk mean, on a map of two rooms with one doorway between them."""
import json

from grids import GridTest
from harness import main
from made_tiled import json_layer, tmj

WIDTH, HEIGHT = 9, 5
CELLS = [(x, z) for z in range(HEIGHT) for x in range(WIDTH)]
DOORWAY, NEAR, FAR = (4, 2), (2, 0), (7, 0)
WALL = [(4, z) for z in range(HEIGHT) if z != 2]
NO_JUMP = ("--set", "body.player.jump_height=0")
WHOLE_SHAPE = {"objectgroup": {"objects": [{"x": 0, "y": 0, "width": 16, "height": 16}]}}


def properties(**values):
    kinds = {bool: "bool", str: "string", int: "int"}
    return [{"name": name, "type": kinds[type(value)], "value": value} for name, value in values.items()]


def tiles(name, *cells, tile=1):
    return json_layer(name=name, width=WIDTH, height=HEIGHT, data=[tile * (cell in cells) for cell in CELLS])


def thing(name, cell, kind="", **values):
    return {"name": name, "type": kind, "x": 16 * cell[0], "y": 16 * cell[1], "width": 16, "height": 16,
            "properties": properties(**values)}


def tile_thing(cell):
    return {"gid": 2, "x": 16 * cell[0], "y": 16 * cell[1] + 16, "width": 16, "height": 16}


def objects(*things, name="Objects"):
    return {"type": "objectgroup", "name": name, "objects": things}


class TwoRooms(GridTest):
    def tiled(self, *layers, tile=None, walls="Walls"):
        """`tile` describes the tile number 2."""
        ends = objects(thing("Player", (1, 2)), thing("Exit", (7, 3)))
        return self.write("a.tmj", tmj([tiles(walls, *WALL), *layers, ends], width=WIDTH, height=HEIGHT,
                                       tilesets=[{"firstgid": 1, "tiles": [{"id": 1, **(tile or {})}]}]))

    def ldtk(self, *layers):
        """Each layer is a name, and the cells of each of its values. The first is on top."""
        sizes = {"__cWid": WIDTH, "__cHei": HEIGHT, "__gridSize": 16}
        ends = [{"__identifier": name, "px": [16 * x, 32]} for name, x in (("Player", 1), ("Exit", 7))]
        made = [{"__identifier": "Entities", "__type": "Entities", "entityInstances": ends, **sizes}]
        definitions = []
        for uid, (name, values) in enumerate(layers):
            numbers = {cell: index + 1 for index, cells in enumerate(values.values()) for cell in cells}
            made.append({"__identifier": name, "__type": "IntGrid", "layerDefUid": uid, **sizes,
                         "intGridCsv": [numbers.get(cell, 0) for cell in CELLS]})
            definitions.append({"uid": uid, "intGridValues": [{"value": index + 1, "identifier": value}
                                                              for index, value in enumerate(values)]})
        return self.write("a.ldtk", json.dumps({"defs": {"layers": definitions}, "levels": [
            {"identifier": "A", "pxWid": 16 * WIDTH, "pxHei": 16 * HEIGHT, "layerInstances": made}]}))

    def assert_verdict(self, level, verdict, *options, saying=""):
        report = self.checked(level, *NO_JUMP, *options)
        self.assertEqual(report["verdict"], verdict, report["findings"] + report["doubts"])
        self.assertIn(saying, " ".join(doubt["message"] for doubt in report["doubts"]))
        return report

    def assert_all_reached(self, level, count, *options):
        report = self.assert_verdict(level, "pass", *options)
        self.assertEqual([target["reachable"] for target in report["targets"]], [True] * count)
        self.assertEqual(report["findings"], [])


class Markers(TwoRooms):
    def test_a_solid_chest_bars_a_doorway_and_is_touched_from_beside_it(self):
        chest = {"type": "Chest", **WHOLE_SHAPE}
        for make in (lambda cell: self.tiled(objects(thing("", cell, "Chest", solid=True))),
                     lambda cell: self.tiled(objects(thing("item_chest", cell, collides=True))),
                     lambda cell: self.tiled(objects(tile_thing(cell)), tile=chest),
                     lambda cell: self.tiled(tiles("Things", cell, tile=2), tile=chest)):
            self.assert_verdict(make(DOORWAY), "fail")
            for size in (1, 4):
                self.assert_all_reached(make(NEAR), 3, "--set", f"grid.cell_size={size}")
        self.assert_verdict(self.tiled(objects(thing("Chest", DOORWAY))), "pass")

    def test_the_shape_of_a_coin_may_only_pick_it_up(self):
        coin = {"type": "Coin", **WHOLE_SHAPE}
        self.assert_verdict(self.tiled(objects(tile_thing(DOORWAY)), tile=coin), "inconclusive", saying="Coin")
        self.assert_all_reached(self.tiled(objects(tile_thing(NEAR)), tile=coin), 3)
        for is_solid, verdict in ((True, "fail"), (False, "pass")):
            settled = {**coin, "properties": properties(solid=is_solid)}
            self.assert_verdict(self.tiled(objects(tile_thing(DOORWAY)), tile=settled), verdict)

    def test_an_enemys_spawn_is_not_the_players(self):
        for layer in (objects(thing("slime", FAR, "Spawn")), objects(thing("spawn", FAR), name="Enemies"),
                      objects(thing("spawn", FAR, enemy="bat")), objects(thing("Monster 2", FAR, "SpawnPoint"))):
            with self.subTest(layer):
                self.assert_verdict(self.tiled(tiles("Walls", DOORWAY), layer), "fail")
        level = self.tiled(objects(thing("hero", NEAR, "Spawn"), thing("ghost", WALL[0], "Spawn")))
        self.assert_verdict(level, "pass")
        self.assertIn("ghost", self.notes(level))

    def test_a_sign_is_not_what_it_says(self):
        self.assert_verdict(self.tiled(objects(thing("Exit", WALL[0], "Sign"))), "pass")
        self.assert_verdict(self.tiled(objects(thing("Exit", WALL[0]))), "fail")

    def test_a_key_opens_its_door_only_from_before_it(self):
        for door, key in [(thing("Gate", DOORWAY, locked=True), {"name": "Key"}),
                          (thing("Gate", DOORWAY), {"name": "Key"}),
                          (thing("", DOORWAY, "RedGate"), {"name": "RedKey"}),
                          (thing("IronGate", DOORWAY, key="gold", solid=True), {"name": "GoldKey"}),
                          (thing("", DOORWAY, "LockedDoor"), {"name": "GoldKey"}),
                          (thing("", DOORWAY, "LockedDoor", key="gold"), {"name": "GoldKey"}),
                          (thing("Door", DOORWAY, locked=True), {"name": "Chest", "content": "Key"}),
                          (thing("RedDoor", DOORWAY), {"name": "Crate", "loot": "Coin,RedKey", "solid": True})]:
            for cell, verdict in ((NEAR, "pass"), (FAR, "fail")):
                with self.subTest(door=door, key=key, cell=cell):
                    self.assert_verdict(self.tiled(objects(door, thing(cell=cell, **key))), verdict)

    def test_a_door_does_not_take_the_key_of_another(self):
        self.assert_verdict(self.tiled(objects(thing("LockedDoor", DOORWAY), thing("GoldKey", NEAR),
                                               thing("GoldDoor", (0, 4)))), "fail")

    def test_a_door_whose_key_is_not_known(self):
        for keys in ([thing("GoldKey", NEAR), thing("IronKey", (0, 0))],
                     [thing("Chest", NEAR, content="Key", locked=True)]):
            self.assert_verdict(self.tiled(objects(thing("LockedDoor", DOORWAY), *keys)), "inconclusive",
                                saying="LockedDoor")
            self.assert_verdict(self.tiled(objects(thing("LockedDoor", (0, 4)), *keys)), "pass")


class Layers(TwoRooms):
    def test_hazards(self):
        self.assert_verdict(self.tiled(tiles("LavaPool", DOORWAY)), "fail")
        self.assert_verdict(self.tiled(tiles("Lava Glow", DOORWAY)), "pass")
        for name in ("Lava Floor", "Holes", "Traps", "Spikes_Up"):
            with self.subTest(name):
                self.assert_verdict(self.tiled(tiles(name, (0, 4))), "pass")
                level = self.tiled(tiles(name, DOORWAY))
                self.assert_verdict(level, "inconclusive", saying=f'"{name}" = "kill" or "ignore" to [names]')
                for role, verdict in (("kill", "fail"), ("ignore", "pass")):
                    profile = self.write("p.toml", f'format = 1\n[names]\n"{name}" = "{role}"\n')
                    self.assert_verdict(level, verdict, "--profile", profile)

    def test_a_bridge_covers_only_what_is_under_it(self):
        lava, bridge = tiles("Lava", DOORWAY), tiles("Bridge", DOORWAY)
        self.assert_verdict(self.tiled(lava, bridge), "pass")
        self.assert_verdict(self.tiled(lava, tiles("Bridge", NEAR)), "fail")
        self.assert_verdict(self.tiled(lava, bridge, tiles("Spikes", DOORWAY)), "fail")
        self.assert_verdict(self.tiled(tiles("Collision", DOORWAY), bridge), "fail")
        ground = ("IntGrid", {"walls": WALL, "lava": [DOORWAY]})
        self.assert_verdict(self.ldtk(ground), "fail")
        self.assert_verdict(self.ldtk(("Bridges", {"wood": [DOORWAY]}), ground), "pass")

    def test_scenery_may_block(self):
        for name in ("Trees", "Water", "Buildings", "Fences", "Cliffs", "Furniture"):
            with self.subTest(name):
                self.assert_verdict(self.tiled(tiles(name, NEAR)), "pass")
                level = self.tiled(tiles("Rocks", (0, 4)), tiles(name, DOORWAY))
                report = self.assert_verdict(level, "inconclusive", saying=f'"{name}" = "wall" or "floor"')
                self.assertEqual([doubt["subject"] for doubt in report["doubts"]], [name])
                self.assert_verdict(level, "fail", "--set", f"grid.legend.{name}=wall")
                self.assert_verdict(level, "pass", "--set", f"grid.legend.{name}=floor")

    def test_scenery_is_no_guess_where_the_map_says_more(self):
        water = tiles("Water", DOORWAY)
        self.assert_verdict(self.tiled(water, walls="Collision"), "pass")
        self.assert_verdict(self.tiled(water), "pass", "--set", 'grid.walls=["Walls"]')
        for tile in (WHOLE_SHAPE, {"properties": properties(collides=True)}):
            self.assert_verdict(self.tiled(water, tiles("Things", NEAR, tile=2), tile=tile), "pass")
        self.assert_verdict(self.tiled(water, tiles("Ground", DOORWAY)), "pass")
        self.assert_verdict(self.tiled(tiles("Ground", DOORWAY), water), "inconclusive")
        self.assert_verdict(self.tiled(tiles("Water", *CELLS)), "pass")

    def test_a_marker_on_scenery_is_no_doubt(self):
        level = self.tiled(tiles("Buildings", (1, 2), DOORWAY, (7, 3)), tiles("Furniture", NEAR),
                           objects(thing("Key", NEAR), thing("Door", DOORWAY)))
        self.assert_verdict(level, "pass", "--set", "grid.cell_size=2")
        self.assert_verdict(self.tiled(tiles("Furniture", DOORWAY), objects(thing("Chest", DOORWAY))), "inconclusive")

    def test_layers_that_are_only_drawn(self):
        for name in ("Above Walls", "Shadow_Walls", "Tree Tops", "Above Trees"):
            self.assert_verdict(self.tiled(tiles(name, DOORWAY)), "pass")

    def test_properties_that_block(self):
        for values, verdict in (({"canWalk": False}, "fail"), ({"canWalk": True}, "pass"),
                                ({"ge_collide": True}, "fail"), ({"ge_collide_left": True}, "inconclusive"),
                                ({"damage": 5}, "inconclusive"), ({"damage": 0}, "pass")):
            with self.subTest(values):
                level = self.tiled(tiles("Things", DOORWAY, tile=2), tile={"properties": properties(**values)})
                self.assert_verdict(level, verdict)

    def test_values_of_ldtk(self):
        for layer, value, verdict in (("IntGrid", "stone", "inconclusive"), ("IntGrid", "grass", "pass"),
                                      ("IntGrid", "shallow_water", "pass"), ("Collisions", "stone", "fail"),
                                      ("Collisions", "grass", "inconclusive")):
            with self.subTest(layer=layer, value=value):
                level = self.ldtk((layer, {"walls": WALL, value: [DOORWAY]}))
                self.assert_verdict(level, verdict)
                self.assert_verdict(level, "pass", "--set", f"grid.legend.{value}=floor")

    def test_a_guess_is_named_after_what_it_is_made_of(self):
        report = self.assert_verdict(self.tiled(objects(thing("", DOORWAY, "Crate"))), "inconclusive")
        self.assertEqual([doubt["subject"] for doubt in report["doubts"]], ["Crate"])


main()
