"""The objects, entities and tiles of a map have the names and the extras of a glTF's nodes."""
from harness import main
from side_maps import CLIFF, SideTest, corridor, with_symbol

GAP = corridor("." * 9, "." * 9)
RIVER = corridor("." * 20, "." * 20)
WALL = with_symbol(CLIFF, ".")
TYPES = {str: "string", bool: "bool", int: "int", float: "float", dict: "class"}


def properties(**values):
    """A tuple holds the ID of an object."""
    return [{"name": name, "type": "object", "value": value[0]} if isinstance(value, tuple)
            else {"name": name, "type": TYPES[type(value)], "value": value} for name, value in values.items()]


def thing(name, column, row, columns=1, rows=1, id=0, **values):
    return {"id": id, "name": name, "x": 16 * column, "y": 16 * row, "width": 16 * columns, "height": 16 * rows,
            "properties": properties(**values)}


def entity(name, column, row, columns=1, rows=1, **values):
    return {"__identifier": name, "iid": name, "px": [8 * column, 8 * row], "width": 8 * columns, "height": 8 * rows,
            "fieldInstances": [{"__identifier": key, "__value": value} for key, value in values.items()]}


def tunnel(middle):
    return ["#" * (len(middle) + 6), f"S..{middle}..G", "#" * (len(middle) + 6)]


class TileExtras(SideTest):
    def assert_codes(self, level, *codes):
        report = self.assert_verdict(level, "fail")
        self.assertEqual([finding["code"] for finding in report["findings"]], list(codes))

    def assert_doubt(self, level, words):
        doubts = self.assert_verdict(level, "inconclusive")["doubts"]
        self.assertIn(words, " ".join(doubt["message"] for doubt in doubts))

    def assert_invalid(self, level, *words):
        self.assert_refused(["check", level, "--profile", "levelproof.toml"], *words)

    def test_after(self):
        hall = ["#########", "..S......", "#########"]
        for after in "key_boots", (7,):
            goal = thing("goal", 8, 1, after=after)
            self.assert_codes(self.tiled(hall, things=[goal, thing("key_boots", 0, 1, id=7)]), "sequence-break")
            self.assert_verdict(self.tiled(hall, things=[goal, thing("key_boots", 5, 1, id=7)]), "pass")
        for after in "key_boots", ["key_boots"], {"entityIid": "key_boots"}:
            things = [entity("goal", 8, 1, after=after), entity("key_boots", 0, 1)]
            self.assert_codes(self.ldtk((hall, 0, 0), things=things), "sequence-break")

    def test_grants(self):
        self.assert_verdict(self.tiled(GAP, things=[thing("key_boots", 1, 4, grants="")]), "fail")
        for grants in "air_jumps=2", {"air_jumps": 2}:
            self.assert_verdict(self.tiled(GAP, things=[thing("key_boots", 1, 4, grants=grants)]), "pass")
        self.assert_verdict(self.ldtk((GAP, 0, 0), things=[entity("key_boots", 1, 4, grants="air_jumps=2")]), "pass")
        boots = {"type": "key_boots", "properties": properties(grants="air_jumps=2")}
        self.assert_verdict(self.tiled([row.replace("S.", "S?") for row in GAP], tile=boots), "pass")
        self.assert_invalid(self.tiled(GAP, things=[thing("key_boots", 1, 4, grants="wings")]), "`grants`")

    def test_forbidden(self):
        hall = corridor("...")
        self.assert_codes(self.tiled(hall, things=[thing("Forbidden_Sky", 0, 0, 9, 3.5)]), "out-of-bounds")
        self.assert_verdict(self.tiled(hall, things=[thing("Forbidden_Sky", 0, 0, 9, 2)]), "pass")
        self.assert_codes(self.ldtk((hall, 0, 0), things=[entity("forbidden", 4, 3)]), "out-of-bounds")
        self.assert_codes(self.tiled(corridor("?"), "forbidden_cells"), "out-of-bounds")

    def test_damage(self):
        """Health lasts 2 s, which is 12 cells."""
        gas = properties(damage=50)
        for length, verdict in (10, "pass"), (13, "fail"):
            empty, tiles = tunnel("." * length), tunnel("?" * length)
            self.assert_verdict(self.tiled(empty, things=[thing("hurt_gas", 3, 1, length, damage=50)]), verdict)
            self.assert_verdict(self.ldtk((empty, 0, 0), things=[entity("hurt_gas", 3, 1, length, damage=50)]), verdict)
            self.assert_verdict(self.tiled(tiles, tile={"type": "hurt", "properties": gas}), verdict)
            self.assert_verdict(self.tiled(tiles, "hurt_gas", properties=gas, offsetx=4), verdict)

    def test_a_damage_that_may_be_that_of_a_touch(self):
        trap = {"type": "Trap", "properties": properties(damage=50)}
        self.assert_doubt(self.tiled(tunnel("??"), tile=trap), '"Trap" = "hurt" or "kill"')
        self.assert_verdict(self.tiled(tunnel("??"), tile=trap), "pass", "names.Trap=hurt")
        self.assert_verdict(self.tiled(tunnel("?" * 13), tile=trap), "fail")

    def test_a_path_in_pixels(self):
        for path, verdict in ("256,0", "pass"), ("128 0 0; 256 0 0", "pass"), ("64,0", "fail"):
            ferry = thing("ferry", 3, 5, 3, 0.5, solid=True, path=path, speed=3)
            self.assert_verdict(self.tiled(RIVER, things=[ferry]), verdict)
        for path, verdict in ("0,-64", "pass"), ("0,-16", "fail"):
            self.assert_verdict(self.tiled(WALL, things=[thing("Elevator", 3, 7.5, 2, 0.5, path=path)]), verdict)
        lift = self.tiled(WALL, things=[thing("Elevator", 3, 7.5, 2, 0.5, path="0 64 0")])
        self.assert_invalid(lift, "Elevator", "y down")

    def test_a_path_by_a_polyline_or_by_points(self):
        def with_track(start, *xs):
            track = {"id": 9, "x": 16 * start, "y": 80, "polyline": [{"x": 16 * x, "y": 0} for x in xs]}
            return self.tiled(RIVER, things=[thing("MovingPlatform", 3, 5, 3, 0.5, path=(9,), speed=3), track])
        self.assert_verdict(with_track(4, 0, 16), "pass")
        self.assert_verdict(with_track(4, 16, 0), "pass")
        self.assert_verdict(with_track(4, 0, 4), "fail")
        self.assert_doubt(with_track(10, 0, 10), "no polyline that begins or ends on it")
        for column, verdict in (19, "pass"), (7, "fail"):
            ferry = entity("MovingPlatform", 3, 5, 3, path=[{"cx": column, "cy": 5}], speed=3)
            self.assert_verdict(self.ldtk((RIVER, 0, 0), things=[ferry]), verdict)

    def test_a_sidecar_names_any_object(self):
        self.write("a.levelproof.toml", '[[marker]]\nnode = "ferry"\npath = [[16, 0, 0]]\nspeed = 3\n')
        for values in {"solid": True}, {}:
            self.assert_verdict(self.tiled(RIVER, things=[thing("ferry", 3, 5, 3, 0.5, **values)]), "pass")
        self.write("a.levelproof.toml", '[[marker]]\nnode = "fog"\nrole = "hurt_fog"\ndamage = 500\n')
        self.assert_verdict(self.tiled(tunnel("..."), things=[thing("fog", 3, 1, 3)]), "fail")

    def test_what_is_not_played_is_a_doubt(self):
        self.assert_doubt(self.tiled(RIVER, things=[thing("raft", 3, 5, 3, 0.5, path="256,0")]), "raft")
        self.assert_verdict(self.tiled(RIVER, things=[thing("enemy_bat", 3, 3, path="256,0", speed=400)]), "fail")
        self.assert_doubt(self.tiled(RIVER, things=[thing("Elevator", 3, 5, 0, 0, path="256,0")]), "needs a shape")
        report = self.played(self.tiled(tunnel("..."), things=[thing("oneway_1", 4, 1)]), "grid.view=top")
        self.assertEqual([doubt["subject"] for doubt in report["doubts"]], ["oneway_1"])
        block = {"properties": properties(solid=True, path="0,32")}
        self.assert_doubt(self.tiled(corridor("?"), tile=block), "only an object")

    def test_a_jump_pad(self):
        for name, launch, verdict in ("jump_pad_1", "0,-320", "pass"), ("Spring", "0,-320", "pass"), \
                ("Spring", "0,-100", "fail"):
            self.assert_verdict(self.tiled(WALL, things=[thing(name, 3, 7.7, 1, 0.3, launch=launch)]), verdict)

    def test_a_trigger_shuts_a_door(self):
        door = thing("door_1", 9, 1, id=4)
        self.assert_verdict(self.tiled(tunnel("." * 8), things=[door]), "pass")
        for shuts in "door_1", (4,):
            self.assert_verdict(self.tiled(tunnel("." * 8), things=[door, thing("", 5, 1, shuts=shuts)]), "fail")

    def test_a_crate_is_pushed(self):
        ledge = ["." * 13] * 3 + ["............G", ".........####", ".........####", "S........####", "#" * 13]
        self.assert_verdict(self.tiled(ledge), "fail")
        report = self.played(self.tiled(ledge, things=[thing("pushable_crate", 2, 6, solid=True)]))
        self.assertEqual([target["reachable"] for target in report["targets"]], [True, True])
        self.assertIn("pushable_crate", " ".join(report["notes"]))

    def test_clip_nocol_and_water(self):
        self.assert_verdict(self.tiled(tunnel("..."), things=[thing("clip_1", 4, 1)]), "fail")
        self.assert_verdict(self.tiled(tunnel("..."), things=[thing("nocol_wall", 4, 1)]), "pass")
        self.assert_verdict(self.tiled(WALL, things=[thing("water_volume_1", 3, 3, 2, 5)]), "pass")


if __name__ == "__main__":
    main()
