"""Which meshes are solid, by the rules of each engine."""
import json

from box_levels import as_gltf, as_obj, node, walled_yard
from harness import ProgramTest, main

ENDS = [node("spawn", at=(2, 0, 3)), node("goal", at=(10, 1, 3))]
ACROSS = ((8, 0, 0), (8.2, 4, 6))
DOORWAY = ((5.9, 0, 3), (6.1, 4, 5))
# Two posts, whose hull closes the yard.
POSTS = ((8, 0, 0), (8.2, 4, 1)), ((8, 0, 5), (8.2, 4, 6))


def omi_yard():
    return [{**part, "collider": part["boxes"][0]} for part in walled_yard(2)]


class Colliders(ProgramTest):
    def level(self, *nodes):
        return self.write("level.gltf", as_gltf([*nodes, *ENDS]))

    def passes(self, level, *options):
        verdict = self.json_of("check", level, "--only", "reach", *options)["verdict"]
        self.assertIn(verdict, ("pass", "fail"))
        return verdict == "pass"

    def test_under_an_engine_only_colliders_are_solid(self):
        level = self.level(*walled_yard(2, "-col"), node("Grass", ACROSS))
        self.assertTrue(self.passes(level, "--profile", "godot"))
        self.assertFalse(self.passes(level))
        self.assertFalse(self.passes(level, "--profile", "godot", "--set", "import.solid=all"))
        self.assertTrue(self.passes(level, "--set", "import.solid=colliders"))
        self.assertIn("7 colliders, and only colliders are solid, because the profile is godot",
                      self.run_program("inspect", level, "--profile", "godot").stdout)

    def test_without_colliders_everything_is_solid(self):
        level = self.level(*walled_yard(2), node("Grass", ACROSS))
        self.assertFalse(self.passes(level, "--profile", "godot"))
        self.assert_refused(["check", level, "--set", "import.solid=colliders"], "level.gltf", "declares none")

    def test_one_collider_under_the_default_profile_changes_nothing_else(self):
        found = self.json_of("inspect", self.level(*walled_yard(2), node("Pane-colonly", ACROSS)))
        self.assertEqual([(mesh["name"], mesh["drawn"], mesh["solid"]) for mesh in found["special_meshes"]],
                         [("Pane-colonly", False, True)])

    def test_each_of_godots_suffixes(self):
        for name, blocks in (("Posts-col", False), ("Posts-colonly", False), ("Posts-convcol", True),
                             ("Posts-convcolonly", True), ("Posts-CONVCOL.001", True), ("Posts_convcol2", True),
                             ("Posts$convcol_old", True)):
            with self.subTest(name):
                level = self.level(*walled_yard(2, "-col"), node(name, *POSTS))
                self.assertEqual(self.passes(level, "--profile", "godot"), not blocks)

    def test_only_godot_reads_an_underscore(self):
        level = self.level(*walled_yard(2), node("Pillar_noimp", ACROSS))
        self.assertEqual([self.passes(level), self.passes(level, "--profile", "godot")], [False, True])

    def test_noimp_takes_its_children_with_it(self):
        level = self.level(*walled_yard(2), node("Old-noimp", children=[node("Wall", ACROSS),
                                                                        node("goal_2", at=(50, 0, 0))]))
        self.assertTrue(self.passes(level))

    def test_col_is_not_handed_down(self):
        level = self.level(*walled_yard(2, "-col"),
                           node("Pot-col", ((1, 0, 1), (1.5, 1, 1.5)), children=[node("Leaves", ACROSS)]))
        self.assertTrue(self.passes(level, "--profile", "godot"))

    def test_a_suffix_is_no_part_of_a_markers_id(self):
        found = self.json_of("inspect", self.level(node("door-col", DOORWAY), node("link_up_a-col", at=(1, 0, 1)),
                                                   node("link_up_b", at=(1, 0, 2))))
        self.assertEqual([(marker["kind"], marker.get("id")) for marker in found["markers"][:2]],
                         [("door", None), ("link", "up")])

    def test_unreal_makes_a_hull_of_each_piece(self):
        colliders = [node(f"UBX_{part['name']}_00", *part["boxes"]) for part in walled_yard(2)]
        for boxes, is_open in ((POSTS, True), ((ACROSS,), False)):
            nodes = [*walled_yard(2), *colliders, node("Arch", ACROSS), node("UCX_Arch_01", *boxes), *ENDS]
            for level in (self.write("a.gltf", as_gltf(nodes)), self.write("a.obj", as_obj(nodes))):
                self.assertEqual(self.passes(level, "--profile", "unreal", "--scale", "1", "--up", "y"), is_open)

    def test_unreal_decides_mesh_by_mesh(self):
        rock = [node("SM_Rock", ((1, 0, 1), (1.5, 1, 1.5))), node("UCX_SM_Rock", ((1, 0, 1), (1.5, 1, 1.5)))]
        arch = node("SM_Arch", ACROSS)
        for more, is_open in (([arch], False), ([arch, node("UCX_SM_Arch", POSTS[0])], True),
                              ([arch, node("UBX_SM_Arch_left", POSTS[0])], True),
                              ([arch, node("UCX_SM_Arch_01", POSTS[0]), node("SM_Arch_01", POSTS[0])], False),
                              ([arch, node("UCX_SM_Arch", POSTS[0]), node("SM_Arch.001", POSTS[0])], False),
                              ([node("SM_Arch_LOD0", ACROSS), node("SM_Arch_LOD1", ACROSS),
                                node("UCX_SM_Arch_LOD0_00", POSTS[0])], True)):
            nodes = [*walled_yard(2), *rock, *more, *ENDS]
            for level in self.write("a.gltf", as_gltf(nodes)), self.write("a.obj", as_obj(nodes)):
                for options in ("--profile", "unreal", "--scale", "1", "--up", "y"), ():
                    with self.subTest(names=[one["name"] for one in more], level=level.name, options=options):
                        self.assertEqual(self.passes(level, *options), is_open)

    def godot_level(self, *nodes, edit):
        document = json.loads(as_gltf([*walled_yard(2, "-col"), *nodes, *ENDS]))
        edit(document, {item["name"]: item for item in document["nodes"]})
        return self.write("level.gltf", json.dumps(document))

    def test_godot_reads_the_name_of_a_mesh(self):
        for name, mesh, boxes, blocks in (("Wall", "Wall-col", [ACROSS], True),
                                          ("Wall", "Wall_col.001", [ACROSS], True),
                                          ("Wall", "Wall-convcol", POSTS, True), ("Wall", "Wall-col", POSTS, False),
                                          ("Wall", "Wall-colonly", [ACROSS], False),
                                          ("Wall-occ", "Wall-col", [ACROSS], False)):
            with self.subTest(name=name, mesh=mesh):
                level = self.godot_level(node(name, *boxes), edit=lambda file, _: file["meshes"][-1].update(name=mesh))
                self.assertEqual(self.passes(level, "--profile", "godot"), not blocks)

    def test_godot_gives_a_meshs_collider_to_its_later_copies(self):
        pair = [node("Wall-col", ((8, 0, 10), (8.2, 4, 16))), node("Copy", at=(0, 0, -10))]
        for nodes, blocks in (pair, True), (pair[::-1], False):
            level = self.godot_level(*nodes, edit=lambda _, named: named["Copy"].update(mesh=named["Wall-col"]["mesh"]))
            self.assertEqual(self.passes(level, "--profile", "godot"), not blocks)

    def test_godots_suffixes_on_an_empty_do_not_reach_its_children(self):
        for group, child, blocks in (("Walls-colonly", "Wall", False), ("Walls-convcolonly", "Wall", False),
                                     ("Walls-colonly", "Wall-col", True), ("Walls-occonly", "Wall-col", True)):
            with self.subTest(group=group, child=child):
                level = self.level(*walled_yard(2, "-col"), node(group, children=[node(child, ACROSS)]))
                self.assertEqual(self.passes(level, "--profile", "godot"), not blocks)
        report = self.json_of("check", self.level(node("Yard-colonly", children=walled_yard(2))), "--only", "reach",
                              "--profile", "godot")
        self.assertNotEqual(report["verdict"], "pass")
        self.assertIn("Yard-colonly has no mesh", " ".join(report["notes"]))

    def test_a_rigid_body_in_the_way_decides_nothing(self):
        level = self.level(*walled_yard(2, "-col"), node("Crate-rigid", *POSTS))
        report = self.json_of("check", level, "--only", "reach", "--profile", "godot")
        self.assertEqual(report["verdict"], "inconclusive")

    def test_a_doors_collider_opens_with_it(self):
        yard = [*walled_yard(2, "-col"), node("UCX_door_red_01", DOORWAY),
                node("door_red", DOORWAY, extras={"locked": True})]
        options = "--set", "import.solid=colliders"
        self.assertFalse(self.passes(self.level(*yard), *options))
        self.assertTrue(self.passes(self.level(*yard, node("key_red", at=(3, 1, 1))), *options))

    def test_a_door_with_no_collider_still_shuts(self):
        self.assertFalse(self.passes(self.level(*omi_yard(), node("door_red", DOORWAY, extras={"locked": True}))))

    def test_with_omi_physics_decoration_and_triggers_are_not_solid(self):
        self.assertTrue(self.passes(self.level(*omi_yard(), node("Grass", ACROSS), node("Music", trigger=ACROSS))))
        self.assertFalse(self.passes(self.level(*omi_yard(), node("Pane", collider=ACROSS))))
        self.assertFalse(self.passes(self.level(*omi_yard(), node("clip_pane", ACROSS))))

    def test_triggers_alone_leave_the_meshes_solid(self):
        self.assertTrue(self.passes(self.level(*walled_yard(2), node("Music", trigger=ACROSS))))

    def test_the_triggers_of_a_volume_are_that_volume(self):
        fire = node("kill_fire", children=[node("Shape", trigger=ACROSS)])
        room = node("Room_04", ((1, 0, 1), (2, 1, 2)), children=[node("Music", trigger=DOORWAY)])
        level = self.level(*omi_yard(), fire, room)
        self.assertEqual([volume["name"] for volume in self.json_of("inspect", level)["volumes"]], ["kill_fire"])
        self.assertFalse(self.passes(level))

    def test_a_collider_that_is_called_deadly_kills(self):
        strip = (4, -0.5, 0), (11, 0.01, 6)
        for lava in (node("kill_lava-col", strip), node("kill_lava", collider=strip),
                     node("kill_lava", strip, children=[node("Shape", collider=strip)])):
            self.assertFalse(self.passes(self.level(*omi_yard(), lava)), lava)
        self.assertFalse(self.passes(self.level(*walled_yard(2), node("kill_lava-col", strip))))

    def test_godots_other_signs_are_no_part_of_a_markers_name(self):
        level = self.level(node("door_red$col", DOORWAY), node("item_crate_colonly", ACROSS))
        markers = self.json_of("inspect", level, "--profile", "godot")["markers"]
        self.assertEqual([(marker["kind"], marker.get("id")) for marker in markers[:-2]], [("door", "red")])

    def test_a_collider_shares_what_its_mesh_is(self):
        self.assertTrue(self.passes(self.level(*walled_yard(2), node("nocol_a", children=[node("b-col", ACROSS)]))))
        grass = self.level(*walled_yard(2), node("Grass", ACROSS), node("UCX_Grass", ACROSS))
        for role in ("nocol", "ignore"):
            self.assertTrue(self.passes(grass, "--set", f'names."*Grass"={role}'), role)
        door = node("door_red", children=[node("Leaf", DOORWAY)])
        self.assertTrue(self.passes(self.level(*walled_yard(2), door, node("UCX_Leaf", DOORWAY))))

    def test_the_inside_of_a_goals_trigger_counts(self):
        for west, is_reached in ((5, True), (9, False)):
            goal = node("goal", trigger=((west, -10, -10), (30, 20, 16)))
            level = self.write("level.gltf", as_gltf([*walled_yard(2), node("Wall", ACROSS), ENDS[0], goal]))
            self.assertEqual(self.passes(level), is_reached)

    def test_a_hidden_node_is_solid_but_not_drawn(self):
        level = self.level(*walled_yard(2), node("Pane", ACROSS, hidden=True))
        self.assertEqual(self.json_of("inspect", level)["special_meshes"],
                         [{"name": "Pane", "drawn": False, "solid": True, "rule": "hidden"}])

    def test_all_checks_and_a_bake_take_a_level_with_colliders(self):
        level = self.level(*omi_yard(), node("Rock-convcol", ((1, 0, 1), (1.5, 1, 1.5)), ((2, 0, 1), (2.5, 1, 1.5))))
        self.assertEqual(self.json_of("check", level, "--out", "report")["verdict"], "pass")
        self.json_of("bake", level, "--light", "3,3,3,100", "--out", "baked")
        before, after = (self.json_of("inspect", file) for file in (level, "baked/baked.glb"))
        self.assertEqual(after["solid_triangles"], before["solid_triangles"])


if __name__ == "__main__":
    main()
