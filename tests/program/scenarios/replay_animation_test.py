"""The GLB that `replay --out` writes, against the sizes that the level was built with."""
import math

from arenas import Arena
from harness import main
from replays import (DOOR_X, GEM, KEY, PIT, SPAWN, Animation, ReplayTest, beamed_hall, faults_in, finding_in, hall,
                     obj_of)

SPEED = 5
RADIUS = 0.3


def forward_of(rotation):
    """Where a quaternion turns +z."""
    x, y, z, w = rotation
    return 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)


def in_plan(point):
    return point[0], point[2]


class Animations(ReplayTest):
    def animation_of(self, finding):
        file = self.folder / "films/finding.glb"
        self.replay(finding, "--out", file)
        self.assertEqual(faults_in(file), [])
        return Animation(file)

    def test_the_player_fetches_the_key_opens_the_door_and_falls_into_the_pit(self):
        trap = finding_in(self.hall_report(), "trap")
        film = self.animation_of(trap)
        keys, points = film.keys("player"), film.points("player")
        self.assertLess(math.dist(points[0], SPAWN), 0.01)
        self.assertLess(min(math.dist(in_plan(point), in_plan(KEY)) for point in points), 1)
        x, y, z = points[-1]
        self.assertTrue(PIT[0][0] < x < PIT[0][1] and PIT[1][0] < z < PIT[1][1] and abs(y + 2.5) < 0.01, points[-1])
        for corner in (corner for leg in trap["route"]["legs"] for corner in leg):
            self.assertLess(min(math.dist(corner, point) for point in points), 0.2)

        speeds = [math.dist(in_plan(a), in_plan(b)) / (end - start) for (start, a), (end, b) in zip(keys, keys[1:])]
        self.assertAlmostEqual(max(speeds), SPEED, delta=0.05)
        for a, b, (_, rotation), speed in zip(points, points[1:], film.keys("player", "rotation")[1:], speeds):
            if speed > 1:
                self.assertAlmostEqual(math.dist(in_plan(forward_of(rotation)), [(b[i] - a[i]) / math.dist(
                    in_plan(a), in_plan(b)) for i in (0, 2)]), 0, delta=0.01)

        door = film.keys("door_red", "scale")
        self.assertEqual((door[0][1], door[-1][1]), ((1, 1, 1), (0, 0, 0)))
        at_key = min(keys, key=lambda key: math.dist(key[1], KEY))[0]
        in_doorway = next(time for time, point in keys if point[0] > DOOR_X - RADIUS + 0.01)
        self.assertTrue(at_key < door[-1][0] <= in_doorway, (at_key, door, in_doorway))

    def test_the_player_walks_up_to_what_stops_it_in_the_files_own_coordinates(self):
        def place(x, y, z):
            return 100 * x, -100 * z, 100 * y
        self.write("hall.obj", obj_of(hall(), place))
        film = self.animation_of(finding_in(self.report_of("hall.obj", "--scale", 0.01, "--up", "z", "--only", "reach"),
                                            "unreachable"))
        gap = place(19, 0, 4.25)
        self.assertLess(math.dist(film.points("player")[0], place(*SPAWN)), 1)
        self.assertLess(math.dist(film.points("player")[-1], gap), 100)
        self.assertLess(math.dist(film.node("cause too-narrow")["translation"], gap), 40)
        self.assertLess(math.dist(film.node("finding unreachable")["translation"], place(*GEM)), 1)
        self.assertLess(math.dist(film.node("ceiling")["translation"], place(12, 4.5, 4)), 1)

    def test_names_stay_as_they_were_typed(self):
        name = 'item_</script><b>x "é"'
        self.write("hall.obj", obj_of(hall()).replace("item_gem", name).encode().replace(b"ceiling", b"vo\xfbte"))
        finding = finding_in(self.report_of("hall.obj", "--only", "reach"), "unreachable")
        self.assert_confirmed(finding)
        self.assertIn(finding["subject"], self.animation_of(finding).names)
        self.assertIn("</script><b>x", finding["subject"])

    def test_a_camera_finding_has_the_rig_as_a_camera_that_looks_at_the_player(self):
        finding = finding_in(self.camera_report(beamed_hall()), "camera-jitter")
        film = self.animation_of(finding)
        lens = film.gltf["cameras"][film.node("camera")["camera"]]["perspective"]
        self.assertAlmostEqual(math.degrees(lens["yfov"]), 50)
        self.assertLess(min(math.dist(point, finding["position"]) for point in film.points("player")), 0.2)
        player, eye = film.points("player")[-1], film.points("camera")[-1]
        backward = forward_of(film.keys("camera", "rotation")[-1][1])
        self.assertLess(sum(backward[i] * (player[i] - eye[i]) for i in (0, 2)), 0)

    def test_a_serpent_is_a_chain_of_its_own_length(self):
        burrow = [("bank_north", (13.5, 24), (0, 4), (0, 3.5)), ("bank_south", (13.5, 24), (0, 4), (4.6, 8)),
                  ("spawn_serpent", (8, 8.1), (0, 0.1), (6, 6.1))]
        boxes = [box for box in hall(pit_m=0) if box[0] not in ("goal", "store_north", "store_south")]
        self.write("hall.obj", obj_of(boxes + burrow))
        report = self.report_of("hall.obj", "--only", "creatures", "--spawn", "23,0,4", "--goal", "2,0.5,2")
        finding = finding_in(report, "no-room-to-turn")
        film = self.animation_of(finding)
        joints = [film.points(name) for name in film.names if name.startswith("spawn_serpent joint")]
        self.assertLess(min(math.dist(in_plan(head), in_plan(finding["position"])) for head in joints[0]), 0.5)
        for chain in zip(*joints):
            self.assertAlmostEqual(sum(map(math.dist, chain, chain[1:])), 6 - 2 * 0.4, delta=0.3)

    def test_an_unfair_level_shows_a_match(self):
        self.write("arena.obj", Arena(1).obj(blue_further_m=40))
        report = self.report_of("arena.obj", "--only", "balance", "--set", "balance.matches=4", "--set",
                                "balance.points=300", "--set", "bots.team_size=2")
        film = self.animation_of(finding_in(report, "unfair"))
        self.assertLessEqual({"team red", "team blue"}, {material["name"] for material in film.gltf["materials"]})


main()
