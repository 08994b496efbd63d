"""Ghost walls, gaps to the void and the grouping of warnings, in levels that are turned and moved at random."""
import math
import random
import re

from box_levels import FACES, node
from harness import ProgramTest, main
from made_gltf import Gltf

HALL = ((0, 0, 0), (12, 3, 8))
ENDS = [node("spawn", at=(1.5, 0.05, 1.5)), node("goal", at=(1.5, 0.5, 6))]


def without(box, hole):
    """What is left of the box, as boxes."""
    if any(hole[0][axis] >= box[1][axis] or hole[1][axis] <= box[0][axis] for axis in range(3)):
        return [box]
    parts, (low, high) = [], map(list, box)
    for axis in range(3):
        if hole[0][axis] > low[axis]:
            parts.append((tuple(low), (*high[:axis], hole[0][axis], *high[axis + 1:])))
            low[axis] = hole[0][axis]
        if hole[1][axis] < high[axis]:
            parts.append(((*low[:axis], hole[1][axis], *low[axis + 1:]), tuple(high)))
            high[axis] = hole[1][axis]
    return parts


def shell(*holes, inside=HALL, thickness=0.3, name="hall"):
    boxes = [(tuple(x - thickness for x in inside[0]), tuple(x + thickness for x in inside[1]))]
    for hole in (inside, *holes):
        boxes = [part for box in boxes for part in without(box, hole)]
    return node(name, *boxes)


class GeometryTest(ProgramTest):
    def findings(self, nodes, code, *options):
        """Each gets its position before the level was turned as `at`."""
        dice = random.Random(repr(nodes))
        angle, shift = dice.uniform(0, math.tau), [dice.uniform(-50, 50) for _ in range(3)]

        def turn(point, by):
            x, y, z = point
            return [x * math.cos(by) - z * math.sin(by), y, x * math.sin(by) + z * math.cos(by)]

        def place(point):
            return [a + b for a, b in zip(turn(point, angle), shift)]

        file = Gltf()
        for item in ENDS + nodes:
            written = {"name": item["name"], "extras": item.get("extras", {})}
            corners = [place([box[corner >> axis & 1][axis] for axis in range(3)])
                       for box in item["boxes"] for corner in range(8)]
            indices = [8 * box + corner for box in range(len(item["boxes"])) for face in FACES for corner in face]
            written |= {"mesh": file.mesh(corners, indices)} if corners else {"translation": place(item["at"])}
            if "material" in item:
                file.json["meshes"][-1]["primitives"][0]["material"] = file.add("materials", item["material"])
            file.add("nodes", written)
        only = "reach" if code == "door-without-key" else "geometry"
        report = self.json_of("check", self.write("level.glb", file.glb()), "--only", only, "--threads", 1, *options)
        return [finding | {"at": turn([a - b for a, b in zip(finding["position"], shift)], -angle)}
                for finding in report["findings"] if finding["code"] == code]

    def assert_one(self, findings, subject, box):
        self.assertEqual([finding["subject"] for finding in findings], [subject], findings)
        for low, at, high in zip(box[0], findings[0]["at"], box[1]):
            self.assertTrue(low - 0.35 <= at <= high + 0.35, findings[0])
        return findings[0]["message"]


class VoidVisible(GeometryTest):
    def gaps(self, *nodes):
        return self.findings(list(nodes), "void-visible")

    def test_a_gap_is_found_and_measured(self):
        for what, hole, width, length in [
                ("a slit", ((6, 0.5, -1), (6.1, 2.5, 0)), 0.1, 2),
                ("a hairline", ((12, 0, 3), (13, 3, 3.01)), 0.01, 3),
                ("under the ceiling", ((3, 2.75, 8), (8, 3, 9)), 0.25, 5),
                ("along the floor", ((3, 0, 8), (7, 0.04, 9)), 0.04, 4),
                ("in a corner", ((12, 0, 0), (13, 3, 0.05)), 0.05, 3),
                ("in the floor", ((5, -1, 3), (5.03, 0, 5)), 0.03, 2),
                ("in the ceiling", ((5, 3, 3), (8, 4, 3.2)), 0.2, 3),
                ("a small hole", ((5, 1.5, -1), (5.2, 1.7, 0)), 0.2, 0.2),
                ("a missing tile", ((6, -1, 3), (8, 0, 5)), 2, 2),
                ("a missing panel", ((6, 0, 8), (8, 3, 9)), 2, 3)]:
            for thickness in (0.02, 0.3):
                with self.subTest(what, thickness=thickness):
                    message = self.assert_one(self.gaps(shell(hole, thickness=thickness)), "hall", hole)
                    sizes = re.search(r"of ([\d.]+) by ([\d.]+) m", message)
                    self.assertAlmostEqual(float(sizes[1]) / width, 1, delta=0.15, msg=message)
                    self.assertAlmostEqual(float(sizes[2]) / length, 1, delta=0.25, msg=message)

    def test_two_modules_that_do_not_meet(self):
        gap = ((6, -1, -1), (6.03, 4, 9))
        self.assert_one(self.gaps(shell(gap)), "hall", gap)

    def test_a_panel_that_stands_off_its_wall(self):
        hole = ((5, 0, -1), (7, 3, 0))
        panel = node("panel", ((4.95, -0.1, -0.2), (7.3, 3.1, -0.15)))
        self.assertEqual(len(self.gaps(shell(hole, thickness=0.02), panel)), 1)

    def test_a_crack_in_a_wing_of_a_courtyard(self):
        crack = ((2, 0.5, -1), (2.05, 2.5, 0))
        self.assert_one(self.gaps(shell(crack, ((7, 3, 1), (11, 4, 7)))), "hall", crack)

    def test_what_is_meant_to_be_open(self):
        window, second = ((5, 1, -1), (6.2, 2.2, 0)), ((9, 1, -1), (10.2, 2.2, 0))
        slit = ((6, 1, -1), (6.1, 2, 0))
        pit = ((6, -1, 3), (8, 0, 5))
        glass = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}}
        bars = [((5.1 + 0.2 * i, 1, -0.2), (5.15 + 0.2 * i, 2.2, -0.15)) for i in range(6)]
        for what, nodes in {
                "closed": [shell()],
                "no roof": [shell(((-1, 3, -1), (13, 4, 9)), slit)],
                "a courtyard": [shell(((4, 3, 2), (8, 4, 6)))],
                "a courtyard and a window": [shell(((4, 3, 2), (8, 4, 6)), window)],
                "a porch": [shell(((12, 0, 0), (13, 3, 8)))],
                "a row of windows": [shell(window, second)],
                "a window to a sky box": [shell(window), shell(inside=((-30,) * 3, (40,) * 3), name="nocol_sky")],
                "a pane": [shell(window), node("pane", ((5, 1, -0.2), (6.2, 2.2, -0.19)), material=glass)],
                "bars": [shell(window), node("bars", *bars)],
                "a wall that is named for it": [shell(window, name="Wall_Window")],
                "a loophole in a hut": [shell(slit, ((12, 0, 3), (13, 2.2, 4.2)), ((3, 3, 3), (3.05, 4, 5))),
                                        node("ground", ((-15, -1, -15), (27, -0.05, 23)))],
                "a deadly pit": [shell(pit), node("kill_pit", ((5, -6, 2), (9, -5, 6)))],
                "a crack behind a cupboard": [shell(slit), node("cupboard", ((5, 0, 0), (7, 2.5, 0.6)))],
                "pillars before an open side": [shell(((12, 0, 0), (13, 3, 8))),
                                                node("pillars", ((8, 0, 3), (9, 3, 4)), ((8, 0, 4.1), (9, 3, 5)))],
        }.items():
            with self.subTest(what):
                self.assertEqual([gap["message"] for gap in self.gaps(*nodes)], [])


class GhostWall(GeometryTest):
    ACROSS = ((7, 0, 0), (7.3, 3, 8))

    def walls(self, *nodes, room=shell(name="hall-col")):
        return self.findings([room, *nodes], "ghost-wall", "--profile", "godot")

    def test_a_wall_without_a_collider_is_found_and_measured(self):
        for name, box, width in [("Partition", self.ACROSS, 8), ("Cube.004", ((5, 0, 3), (7, 2.5, 3.02)), 2),
                                 ("Block", ((5, 0, 2), (9, 3, 6)), 4), ("Ivy_Wall", ((6, 0, 0), (6.2, 3, 1.6)), 1.6),
                                 ("Garden_Fence_2", ((6, 0, 2), (6.1, 1.1, 6)), 4)]:
            with self.subTest(name):
                message = self.assert_one(self.walls(node(name, box)), name, box)
                self.assertAlmostEqual(float(re.search(r"along ([\d.]+) m", message)[1]), width, delta=0.35)
                self.assertEqual(self.walls(node(name + "-col", box)), [])

    def test_the_part_that_a_collider_misses(self):
        doorway = ((12, 0, 3), (13, 2.5, 5))
        self.assert_one(self.walls(shell(name="level"), room=shell(doorway, name="level-colonly")), "level", doorway)
        self.assertEqual(self.walls(shell(name="level"), room=shell(name="level-colonly")), [])
        short = [shell(), node("SM_Wall", self.ACROSS), node("UCX_SM_Wall_00", ((7, 0, 0), (7.3, 3, 6)))]
        self.assert_one(self.findings(short, "ghost-wall"), "SM_Wall", ((7, 0, 6), (7.3, 3, 8)))

    def test_in_the_middle_of_a_wide_floor(self):
        box = ((83, 0, 90), (83.2, 3, 94))
        ground = node("ground-col", ((-5, -1, -5), (200, 0, 200)))
        self.assert_one(self.walls(node("Cube", box), room=ground), "Cube", box)

    def test_what_is_meant_to_be_passable(self):
        for what, nodes in {
                "by its name": [node("nocol_wall", self.ACROSS)],
                "by its extras": [node("Wall", self.ACROSS, extras={"solid": False})],
                "a curtain": [node("SM_Curtain_01", self.ACROSS)],
                "foliage": [node("BushRow", self.ACROSS)],
                "by its material": [node("Plane", self.ACROSS, material={"name": "M_Leaves"})],
                "cut out": [node("Plane", self.ACROSS, material={
                    "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}})],
                "a secret": [node("Wall", self.ACROSS), node("secret_room", ((7.3, 0, 0), (12, 3, 8)))],
                "props": [node("Table", ((4, 0, 2), (8, 0.8, 3))), node("Statue", ((9, 0, 4), (10.2, 2.4, 5.2))),
                          node("Post", ((5, 0, 5), (5.4, 3, 5.05)))],
                "overhead": [node("Wall", ((7, 2.1, 0), (7.3, 4.5, 8)))],
                "a trim": [node("Wall", ((11.6, 0, 0), (11.7, 3, 8)))],
                "beyond a collider": [node("clip_edge", ((6.9, 0, 0), (6.95, 3, 8))),
                                      node("Wall", ((8.1, 0, 0), (8.2, 3, 8)))],
        }.items():
            with self.subTest(what):
                self.assertEqual([wall["message"] for wall in self.walls(*nodes)], [])


class Noise(GeometryTest):
    def test_the_copies_of_an_asset_are_one_warning_with_one_fingerprint(self):
        crates = [node(name, ((x, 0.3, 3), (x + side, 0.3 + side, 3 + side)))
                  for name, x, side in [("SM_Crate_1", 4, 0.5), ("SM_Crate.002", 6, 0.9), ("SM_Crate (3)", 8, 0.5)]]
        three, one = (self.findings([shell(), *some], "floating-prop") for some in (crates, crates[:1]))
        message = self.assert_one(three, "SM_Crate.002", crates[1]["boxes"][0])
        self.assertIn("3 places on 3 copies of SM_Crate", message)
        self.assertEqual([finding["fingerprint"] for finding in one], [three[0]["fingerprint"]])

    def test_only_a_door_that_is_named_for_a_key_lacks_one(self):
        def subjects(*nodes):
            return [finding["subject"] for finding in self.findings([shell(), *nodes], "door-without-key")]

        leaf, other = ((6, 0, 1), (6.1, 2.2, 2)), ((6, 0, 5), (6.1, 2.2, 6.2))
        self.assertEqual(subjects(node("DOOR_F_CUT", at=(6, 0, 4)), node("door_red", at=(8, 0, 4))), [])
        self.assertEqual(subjects(node("Door", leaf), node("Door_02", other)), [])
        key = node("key_1", at=(3, 0.5, 3))
        self.assertEqual(subjects(node("door_1", leaf), node("door_2", other), key), ["door_2"])
        self.assertEqual(subjects(node("door_red", leaf), node("door_red.001", other)), ["door_red.001"])

    def test_a_bar_is_no_door_to_nowhere(self):
        for width, count in ((0.2, 0), (1, 1)):
            door = node("door", ((11.9, 0, 4), (12, 2.4, 4 + width)))
            self.assertEqual(len(self.findings([shell(), door], "door-to-nowhere")), count)

    def test_decals_and_seams_do_not_fight(self):
        for name, width, count in (("Rug", 1, 1), ("Rug", 0.02, 0), ("Blood_Decal", 1, 0)):
            inlay = node(name, ((4, -0.1, 3), (7, 0, 3 + width)), material={"name": "red"})
            self.assertEqual(len(self.findings([shell(), inlay], "z-fighting")), count, name)

    def test_a_cloud_is_no_floor(self):
        for name, count in (("nocol_planks", 1), ("nocol_cloud", 0)):
            nodes = [shell(((6, -1, 3), (8, 0, 5))), node(name, ((6, -0.1, 3), (8, 0, 5)))]
            self.assertEqual(len(self.findings(nodes, "ghost-floor")), count, name)

    def test_a_copy_of_a_platform_may_float(self):
        low, high = node("Ledge_1", ((4, 0.6, 3), (6, 0.8, 5))), node("Ledge_2", ((9, 2.4, 3), (11, 2.6, 5)))
        for ledges, count in (([high], 1), ([low, high], 0)):
            self.assertEqual(len(self.findings([shell(), *ledges], "floating-prop")), count)


main()
