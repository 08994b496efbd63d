"""Bodies and collision filters of OMI physics and of KHR_physics_rigid_bodies, and the shapes of the latter."""
import math

from harness import main
from made_gltf import CUBE, CUBE_INDICES, Gltf
from made_hall import ACROSS, OUTSIDE, Hall, HallTest, corners_of

KHR = "KHR_physics_rigid_bodies"
OMI = "OMI_physics_body"
PERSON = ((1.5, 1, 0), (1, 2, 1))


def omi_box(file, name, box, use="collider", motion=None, rule=None):
    holder = {"shape": file.listed("OMI_physics_shape", "shapes", {"type": "box", "box": {"size": box[1]}})}
    return add_body(file, OMI, name, box[0], use, holder, motion and {"type": motion}, rule)


def khr_box(file, name, box, use="collider", motion=None, rule=None):
    shape = file.listed("KHR_implicit_shapes", "shapes", {"type": "box", "box": {"size": box[1]}})
    motions = {None: None, "static": None, "kinematic": {"isKinematic": True}, "dynamic": {}}
    return add_body(file, KHR, name, box[0], use, {"geometry": {"shape": shape}}, motions[motion], rule)


def add_body(file, extension, name, centre, use, holder, motion, rule):
    if rule:
        holder["collisionFilter"] = file.listed(extension, "collisionFilters", rule)
    body = {use: holder} if motion is None else {use: holder, "motion": motion}
    return file.add("nodes", {"name": name, "translation": centre, "extensions": {extension: body}})


class Bodies(HallTest):
    def each_family(self, name, box, verdict, *words, **members):
        for add in omi_box, khr_box:
            with self.subTest(family=add.__name__, name=name, **members):
                file = Hall(add)
                add(file, name, box, **members)
                self.assert_verdict(file, verdict, *words)

    def test_a_collider_stops_the_player_and_a_trigger_does_not(self):
        self.each_family("Pane", ACROSS, "fail")
        self.each_family("Pane", ACROSS, "fail", motion="static")
        self.each_family("Pane", OUTSIDE, "pass")
        self.each_family("Music", ACROSS, "pass", use="trigger")
        self.each_family("kill_fire", ACROSS, "fail", use="trigger")

    def test_the_body_on_the_spawn_is_no_wall(self):
        for motion in "kinematic", "dynamic":
            self.each_family("Hero", PERSON, "pass", motion=motion)
        self.each_family("Statue", PERSON, "fail")

    def test_the_first_drafts_have_the_type_on_the_body(self):
        for kind, verdict in ("character", "pass"), ("rigid", "pass"), ("static", "fail"):
            file = Hall(omi_box)
            shape = file.listed("OMI_physics_shape", "shapes", {"type": "capsule"})
            child = file.add("nodes", {"extensions": {"OMI_physics_shape": {"shape": shape}}})
            file.add("nodes", {"translation": PERSON[0], "children": [child], "extensions": {OMI: {"type": kind}}})
            self.assert_verdict(file, verdict)

    def test_the_players_body_alone_does_not_take_the_floor_away(self):
        file = Hall()
        body = omi_box(file, "Hero", PERSON, motion="kinematic")
        file.json["nodes"][body]["children"] = [file.box("Model", ((0, 0, 0), PERSON[1]))]
        self.assert_verdict(file, "pass")

    def test_a_spawn_may_stand_on_a_kinematic_platform(self):
        file = Hall(lambda hall, name, box: omi_box(hall, name, box, motion="kinematic" if name == "hall0" else None))
        self.assert_verdict(file, "pass")

    def test_a_body_that_may_move_away_decides_nothing(self):
        for motion in "dynamic", "kinematic":
            self.each_family("Crate", ACROSS, "inconclusive", "Crate", motion=motion)
            self.each_family("Crate", OUTSIDE, "pass", motion=motion)

    def test_a_filter_is_followed_where_it_names_the_player(self):
        for rule, verdict in (({"notCollideWithSystems": ["Player"]}, "pass"),
                              ({"collideWithSystems": ["player", "enemy"]}, "fail"),
                              ({"notCollideWithSystems": ["camera"]}, "fail"), ({"collisionSystems": ["x"]}, "fail")):
            self.each_family("Barrier", ACROSS, verdict, rule=rule)
        self.each_family("kill_fire", ACROSS, "pass", use="trigger", rule={"notCollideWithSystems": ["player"]})

    def test_any_other_filter_decides_nothing(self):
        for rule in {"collideWithSystems": ["enemy"]}, {"notCollideWithSystems": ["layer 2"]}:
            self.each_family("Barrier", ACROSS, "inconclusive", "Barrier", "filter", rule=rule)
            self.each_family("Barrier", OUTSIDE, "pass", rule=rule)

    def test_a_filter_that_the_whole_level_has_stops_the_player(self):
        rule = {"collisionSystems": ["System_0"], "collideWithSystems": ["System_0"]}
        file = Hall(lambda *arguments: khr_box(*arguments, rule=rule))
        self.assert_verdict(file, "pass")
        khr_box(file, "Pane", ACROSS, rule=rule)
        self.assert_verdict(file, "fail")

    def test_the_players_own_model_does_not_hem_the_camera_in(self):
        file = Hall(omi_box)
        body = omi_box(file, "Player", PERSON, motion="kinematic")
        file.json["nodes"][body]["children"] = [file.box("Model", ((0, 0, 0), PERSON[1]))]
        self.assertEqual(self.report(file, "--only", "camera")["findings"], [])

    def test_the_players_own_mask_counts(self):
        for systems, verdict in (["world"], "fail"), (["fence"], "pass"):
            file = Hall(omi_box)
            omi_box(file, "Player", PERSON, motion="kinematic",
                    rule={"collisionSystems": ["one"], "collideWithSystems": ["world"]})
            omi_box(file, "Barrier", ACROSS, rule={"collisionSystems": systems})
            self.assert_verdict(file, verdict)

    def test_physics_that_is_not_read_decides_nothing(self):
        file = Hall()
        file.add("nodes", {"extensions": {"MSFT_rigid_bodies": {"collider": 0}}})
        self.assert_verdict(file, "inconclusive", "MSFT_rigid_bodies")
        self.assert_verdict(file, "pass", options=("--set", "import.solid=all"))


class Shapes(HallTest):
    def assert_size(self, file, bounds, area):
        found = self.json_of("inspect", self.write("shape.glb", file.glb()))
        for value, wanted in zip(sum(found["bounds"], []), bounds, strict=True):
            self.assertAlmostEqual(value, wanted, delta=0.01)
        self.assertAlmostEqual(found["area"] / area, 1, delta=0.03)

    def test_each_shape_has_its_size(self):
        pi = math.pi
        for shape, half, area in (({"type": "box", "box": {}}, (0.5, 0.5, 0.5), 6),
                                  ({"type": "sphere", "sphere": {}}, (0.5, 0.5, 0.5), pi),
                                  ({"type": "capsule", "capsule": {}}, (0.25, 0.5, 0.25), pi / 2),
                                  ({"type": "cylinder", "cylinder": {"height": 4}}, (0.25, 2, 0.25), 2.125 * pi),
                                  ({"type": "plane", "plane": {"sizeX": 2, "sizeZ": 6}}, (1, 0, 3), 12),
                                  ({"type": "mesh", "mesh": {"mesh": 1}}, (0.5, 0.5, 0.5), 2),
                                  ({"type": "mesh", "mesh": {"mesh": 1, "convexHull": True}}, (0.5, 0.5, 0.5), 6)):
            with self.subTest(shape):
                listed = {"shapes": [shape]}
                is_old = shape["type"] == "mesh"
                collider = {"shape": 0} if is_old else {"geometry": {"shape": 0}}
                file = Gltf({"extensions": {KHR: {"collider": collider}}}, extensionsRequired=[KHR],
                            extensions={"KHR_collision_shapes" if is_old else "KHR_implicit_shapes": listed})
                file.mesh(CUBE, CUBE_INDICES[:12])
                self.assert_size(file, (*(-side for side in half), *half), area)

    def test_a_node_outside_the_scene_gives_its_meshes(self):
        for is_hull, area in (False, 12), (True, 18):
            collider = {"geometry": {"node": 1, "convexHull": is_hull}}
            file = Gltf({"translation": [10, 0, 0], "extensions": {KHR: {"collider": collider}}},
                        {"mesh": 0, "children": [2]}, {"mesh": 0, "translation": [3, 0, 0]}, scenes=[{"nodes": [0]}])
            self.assert_size(file, (9.5, -0.5, -0.5, 13.5, 0.5, 0.5), area)

    def test_a_node_may_collide_with_its_own_mesh(self):
        for key in "node", "mesh":
            file = Hall(khr_box)
            node = file.box("Pane", ((0, 0, 0), ACROSS[1]), translation=ACROSS[0])
            index = node if key == "node" else file.json["nodes"][node]["mesh"]
            self.assert_verdict(file, "pass")
            file.json["nodes"][node]["extensions"] = {KHR: {"collider": {"geometry": {key: index}}}}
            self.assert_verdict(file, "fail")

    def test_an_endless_plane_carries_the_player(self):
        file = Hall(lambda *_: None)
        shape = file.listed("KHR_implicit_shapes", "shapes", {"type": "plane"})
        file.add("nodes", {"extensions": {KHR: {"collider": {"geometry": {"shape": shape}}}}})
        self.assert_verdict(file, "pass")

    def test_a_height_of_nan_is_a_hole(self):
        points = [(x, math.nan if (x, z) == (0, 0) else 0, z) for z in range(3) for x in range(3)]
        indices = [corner + step for corner in (0, 1, 3, 4) for step in (0, 3, 1, 1, 3, 4)]
        file = Gltf({"extensions": {OMI: {"collider": {"shape": 0}}}},
                    extensions={"OMI_physics_shape": {"shapes": [{"type": "trimesh", "trimesh": {"mesh": 1}}]}})
        file.mesh(points, indices)
        self.assert_size(file, (0, 0, 0, 2, 0, 2), 3.5)

    def test_a_bake_keeps_the_meshes_of_colliders(self):
        for key in "node", "mesh":
            file = Hall(khr_box)
            file.box("Floor", ((6, -0.5, 0), (14, 1, 6)))
            node = file.box("Pane", ACROSS)
            index = node if key == "node" else file.mesh(corners_of(*ACROSS), CUBE_INDICES)
            file.json["nodes"][node]["extensions"] = {KHR: {"collider": {"geometry": {key: index}}}}
            file.json["scenes"] = [{"nodes": list(range(len(file.json["nodes"])))}]
            self.json_of("bake", self.write("hall.glb", file.glb()), "--light", "3,3,0,100", "--out", key)
            self.assertEqual(self.json_of("check", f"{key}/baked.glb", "--only", "reach")["verdict"], "fail")


if __name__ == "__main__":
    main()
