"""Names as teams really write them, each in a level whose verdict follows from how it is built."""
import json
import tomllib

from box_levels import as_gltf, as_obj, node, walled_yard
from harness import ProgramTest, main

SPAWN = node("spawn", at=(1, 0.02, 1))
NEAR, FAR = (3, 1, 3), (11, 1, 5)
GOAL = node("goal", at=FAR)
DOORWAY = ((5.9, 0, 3.25), (6.1, 4, 4.75))
OPEN, SHUT = 1.5, 0.4
OPEN_EDGES = "--set", "world.open_edges=true"


def corridor():
    """30 x 4 m, too long for any jump."""
    walls = [((-1, 0, -1), (31, 4, 0)), ((-1, 0, 4), (31, 4, 5)), ((-1, 0, 0), (0, 4, 4)), ((30, 0, 0), (31, 4, 4))]
    return [node("floor", ((-1, -1, -1), (31, 0, 5))), node("walls", *walls), SPAWN, node("goal", at=(29, 1, 2))]


class NamesTest(ProgramTest):
    def report(self, nodes, *options):
        return self.json_of("check", self.write("level.gltf", as_gltf(nodes)), "--only", "reach", *options)

    def assert_verdict(self, verdict, nodes, *options):
        report = self.report(nodes, *options)
        self.assertEqual(report["verdict"], verdict, json.dumps([report["findings"], report["doubts"]])[:900])
        return report

    def assert_doubted(self, name, line, nodes, *options):
        report = self.assert_verdict("inconclusive", nodes, *options)
        about = [doubt for doubt in report["doubts"] if doubt.get("subject")]
        self.assertEqual([doubt["subject"] for doubt in about], [name])
        self.assertIn(line, about[0]["message"])
        self.assertNotIn("error", [finding["severity"] for finding in report["findings"]])

    def assert_needs_the_doorway(self, *nodes):
        self.assert_verdict("pass", [*walled_yard(OPEN), *nodes])
        self.assert_verdict("fail", [*walled_yard(SHUT), *nodes])


class GoalsAndSpawns(NamesTest):
    def test_an_empty_is_a_goal_under_any_usual_name(self):
        for name in ("Goal1", "goal2", "Exit", "LevelGoal", "BP_LevelExit_C_1", "FinishLine", "Exit (1)", "End"):
            with self.subTest(name):
                self.assert_needs_the_doorway(SPAWN, node("item_coin", at=NEAR), node(name, at=FAR))

    def test_a_numbered_copy_is_a_second_goal_even_with_a_mesh(self):
        self.assert_needs_the_doorway(SPAWN, node("goal", at=NEAR), node("goal2", ((10, 0, 4), (10.3, 1, 4.3))))

    def test_a_mesh_called_exit_is_a_doubt(self):
        level = [*walled_yard(OPEN), SPAWN, node("Exit", ((10, 0, 4), (11, 1, 5)))]
        self.assert_doubted("Exit", '"Exit" = "goal"', level)

    def test_the_exits_of_modular_rooms_yield_to_a_goal(self):
        sockets = [node(f"Exit_{i}", at=(9, 1, i)) for i in (1, 2)]
        self.assert_verdict("pass", [*walled_yard(SHUT), SPAWN, node("goal", at=NEAR), *sockets])
        self.assert_doubted("Exit_1", "[names]", [*walled_yard(SHUT), SPAWN, node("goal", at=NEAR), sockets[0]])

    def test_a_level_with_no_goal_passes_only_if_the_profile_wants_none(self):
        level = [*walled_yard(OPEN), SPAWN, node("item_coin", at=NEAR)]
        doubts = self.assert_verdict("inconclusive", level)["doubts"]
        self.assertEqual([doubt["kind"] for doubt in doubts], ["no-target"])
        self.assert_verdict("pass", level, "--set", "require.goal=0")
        self.assert_verdict("fail", level, "--set", "require.goal=1")
        self.assert_verdict("pass", [*level, node("spawn_2", at=FAR)])

    def test_only_the_plainest_spawn_is_the_players(self):
        for player, other in (("spawn", "Player"), ("PlayerSpawn", "spawn_skeleton"), ("PlayerStart", "Start"),
                              ("spawn_player", "SpawnBoss"), ("Player", "spawn_zombie_2")):
            with self.subTest(player=player, other=other):
                self.assert_needs_the_doorway(node(other, at=(9, 0.02, 2)), node(player, at=(1, 0.02, 1)), GOAL)
                self.assert_verdict("pass", [*walled_yard(SHUT), node(other, at=(1, 0.02, 1)),
                                             node(player, at=(9, 0.02, 2)), GOAL])

    def test_a_lone_spawn_with_an_unknown_word_is_the_players(self):
        self.assert_needs_the_doorway(node("spawn_main", at=(1, 0.02, 1)), GOAL)

    def test_a_numbered_copy_of_a_teams_spawn_is_in_that_team(self):
        spawns = [node(f"spawn_team_{team}", at=(1, 0, 1 + i)) for i, team in enumerate(("red", "red2", "t1", "t02"))]
        markers = self.json_of("inspect", self.write("level.gltf", as_gltf([*walled_yard(OPEN), *spawns])))["markers"]
        self.assertEqual([marker["team"] for marker in markers], ["red", "red", "t1", "t2"])

    def test_a_group_of_spawns_is_no_spawn(self):
        for group in ("Spawn_Points", "SpawnPoints", "spawn"):
            with self.subTest(group):
                level = [*walled_yard(OPEN), GOAL, node(group, children=[node("spawn_1", at=(1, 0.02, 1))])]
                spawns = [t["name"] for t in self.assert_verdict("pass", level)["targets"] if t["kind"] == "spawn"]
                self.assertEqual(spawns, ["spawn_1"])

    def test_the_players_own_model_on_the_spawn_is_a_doubt(self):
        avatar = node("Player", ((0.6, 0, 0.6), (1.4, 1.8, 1.4)))
        self.assert_doubted("Player", "solid", [*walled_yard(OPEN), SPAWN, GOAL, avatar])

    def test_a_signpost_does_not_stand_for_its_goal(self):
        sign = node("sign", ((3, 0, 3), (3.2, 1, 3.2)))
        self.assert_needs_the_doorway(SPAWN, node("goal", at=FAR, children=[sign]))
        self.assert_needs_the_doorway(SPAWN, node("goal", ((10, 0, 4), (10.3, 1, 4.3)), children=[sign]))

    def test_a_large_goal_or_spawn_is_a_zone(self):
        for zone in (((9, -5, -20), (10, 30, 30)), ((9, 0, -20), (9, 9, 30)), ((9, 0, -40), (10, 0.2, 50))):
            with self.subTest(zone):
                self.assert_needs_the_doorway(SPAWN, node("goal", zone))
        self.assert_needs_the_doorway(node("spawn", ((0, 0, 0), (5, 3, 5))), GOAL)

    def test_a_large_flat_spawn_still_carries_the_player(self):
        self.assert_verdict("pass", [node("spawn_platform", ((0, 0, 0), (6, 0.4, 6))), node("goal", at=(5, 1, 5))],
                            *OPEN_EDGES)


class KeysAndDoors(NamesTest):
    def assert_locked_by(self, key, *doors):
        self.assert_verdict("fail", [*walled_yard(OPEN), SPAWN, GOAL, *doors, node(key, at=(10, 1, 1))])
        report = self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, *doors, node(key, at=NEAR)])
        self.assertEqual(report["findings"], [])

    def test_a_key_is_paired_however_it_is_spelt(self):
        for key, door in (("KeyRed", "door_red"), ("RedKey", "door_red"), ("key_01", "door_1"), ("Key1", "Door001"),
                          ("key_red2", "door_red"), ("KeyDarkRed", "door_dark_red"), ("KeyDarkRed", "door_DarkRed"),
                          ("KeyRed2", "door_red2"), ("Key_Card_Red", "Door_Red"), ("Key_Red", "Door_Locked_Red"),
                          ("Key_Cellar", "Door_Iron_Cellar"), ("key_red_pickup", "door_red_left")):
            with self.subTest(key=key, door=door):
                self.assert_locked_by(key, node(door, DOORWAY))

    def test_a_door_takes_only_the_key_that_fits_it_best(self):
        for other, own in (("Cell_A", "Cell_B"), ("Red_01", "Red_02"), ("dark_blue", "dark_red"), ("red", "red_inner")):
            for door in (node(f"Door_{own}", DOORWAY), node("door_x", DOORWAY, extras={"needs": f"key_{own}"})):
                with self.subTest(own=own, door=door["name"]):
                    self.assert_locked_by(f"Key_{own}", door, node(f"Key_{other}", at=(2, 1, 2)))

    def test_consumable_keys_are_only_numbered(self):
        keys = [node(f"key_small_{i}", at=at, extras={"consumable": True}) for i, at in ((1, NEAR), (2, FAR))]
        self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, node("door_small_2", DOORWAY), *keys])

    def test_the_icon_of_a_key_opens_nothing(self):
        self.assert_locked_by("key_red", node("door_red", DOORWAY), node("Key_Red_Icon", at=(2, 1, 2)))

    def test_a_frame_does_not_open_with_its_door(self):
        def door(gap):
            posts = ((5.9, 0, 3.25), (6.1, 4, 4 - gap / 2)), ((5.9, 0, 4 + gap / 2), (6.1, 4, 4.75))
            return node("Door_01", children=[node("Frame", *posts), node("Leaf", DOORWAY)])

        self.assert_verdict("fail", [*walled_yard(OPEN), SPAWN, GOAL, door(0.4)])
        self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, door(1)])

    def test_a_gate_may_be_a_door_only_if_it_has_a_key(self):
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("Gate_Red", DOORWAY)]
        self.assert_verdict("fail", level)
        self.assert_doubted("Gate_Red", '"door_red"', [*level, node("key_red", at=NEAR)])

    def test_a_numbered_door_is_a_second_leaf_unless_it_has_a_key(self):
        leaves = [node("door_red", ((5.9, 0, 3.25), (6.1, 4, 4))), node("door_red2", ((5.9, 0, 4), (6.1, 4, 4.75)))]
        self.assert_locked_by("key_red", *leaves)
        self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, *leaves, node("key_red", at=(10, 1, 1)),
                                     node("key_red2", at=NEAR)])

    def test_a_mesh_that_may_be_a_door_is_a_doubt_only_where_it_bars_the_way(self):
        for name in ("DoorWall", "BP_LockedDoor_Gold", "Wooden_Door"):
            with self.subTest(name):
                self.assert_doubted(name, "[names]", [*walled_yard(OPEN), SPAWN, GOAL, node(name, DOORWAY)])
                self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, node(name, ((3, 0, 0), (4, 3, 0.2)))])
                self.assert_verdict("fail", [*walled_yard(SHUT), SPAWN, GOAL, node(name, ((3, 0, 0), (4, 3, 0.2)))])

    def test_the_line_that_a_doubt_gives_settles_it(self):
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("DoorWall", DOORWAY)]
        self.assert_verdict("pass", level, "--set", 'names.DoorWall="door_wall"')
        self.assert_verdict("fail", level, "--set", 'names.DoorWall="geometry"')

    def test_a_guessed_door_stays_shut_if_its_key_is_behind_it(self):
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("DoorRed", DOORWAY)]
        self.assert_verdict("fail", [*level, node("key_red", at=FAR)])
        self.assert_doubted("DoorRed", '"door_red"', [*level, node("key_red", at=NEAR)])

    def test_what_may_be_a_key_behind_its_door_is_a_doubt(self):
        for key in (node("KeyRed", ((10, 1, 1), (10.2, 1.2, 1.2))), node("Pickup_Key_Red", at=(10, 1, 1))):
            with self.subTest(key["name"]):
                level = [*walled_yard(OPEN), SPAWN, GOAL, node("door_red", DOORWAY), key]
                self.assert_doubted(key["name"], '"key_red"', level)

    def test_a_key_that_opens_nothing_may_be_meant_for_the_door_that_has_none(self):
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("door_red", DOORWAY)]
        self.assert_doubted("key_rde", '"key_red"', [*level, node("key_rde", at=FAR)])
        self.assert_verdict("pass", [*level, node("key_rde", at=NEAR)])

    def test_a_door_that_is_named_as_a_wall_may_be_one(self):
        self.assert_doubted("Door_Wall", '"geometry"', [*walled_yard(OPEN), SPAWN, GOAL, node("Door_Wall", DOORWAY)])

    def test_a_switch_may_be_named_like_a_key(self):
        door = node("door_red", DOORWAY, extras={"needs": "KeyPad_01"})
        self.assert_locked_by("KeyPad_1", door)


class Hazards(NamesTest):
    def assert_kills(self, make):
        """`make` gives the hazard from x = 5 to the x that it is given."""
        self.assert_verdict("fail", [*corridor(), make(15)])
        report = self.assert_verdict("pass", [*corridor(), make(7)])
        self.assertEqual(report["doubts"], [])
        self.assert_verdict("fail", [*corridor(), make(7)], "--set", "body.player.jump_height=0")

    def test_any_mesh_or_group_kills(self):
        def pool(end):
            return (5, -0.5, 0), (end, 0.1, 4)

        for name, make in {
            "a sheet on the floor": lambda end: node("kill_lava", ((5, 0, 0), (end, 0, 4))),
            "a sheet above it": lambda end: node("kill_lava", ((5, 0.05, 0), (end, 0.05, 4))),
            "with a child": lambda end: node("kill_lava", pool(end), children=[node("Smoke", at=(6, 0, 2))]),
            "concave": lambda end: node("kill_lava", ((5, -0.5, 0), (end, 0.1, 2)), ((5, -0.5, 2), (end, 0.1, 4))),
            "a group": lambda end: node("kill_lava", children=[node("Mesh", children=[node("Cube", pool(end))])]),
            "a collider": lambda end: node("kill_lava-colonly", pool(end)),
            "numbered": lambda end: node("Kill2", pool(end)),
            "a trigger": lambda end: node("DeathZone", children=[node("shape", trigger=pool(end))]),
        }.items():
            with self.subTest(name):
                self.assert_kills(make)

    def test_a_sheet_kills_in_an_obj_too(self):
        level = self.write("level.obj", as_obj([*corridor(), node("kill_lava", ((5, 0.05, 0), (15, 0.05, 4)))]))
        self.expect(1, "check", level, "--only", "reach")

    def test_its_collider_does_not_shield_the_player(self):
        pool = ((5, -0.5, 0), (15, 0.1, 4))
        self.assert_verdict("fail", [*corridor(), node("kill_lava", pool), node("UCX_kill_lava", pool)])

    def test_a_scaled_empty_kills_and_its_size_is_doubted_only_where_it_matters(self):
        def level(length):
            gltf = json.loads(as_gltf([*corridor(), node("kill_lava", at=(15, 0, 2))]))
            gltf["nodes"][-1]["scale"] = [length, 0.2, 4]
            return self.json_of("check", self.write("level.gltf", json.dumps(gltf)), "--only", "reach")["verdict"]

        self.assertEqual([level(length) for length in (1.5, 3.5, 8)], ["pass", "inconclusive", "fail"])

    def test_one_with_no_size_is_not_dropped_in_silence(self):
        self.assert_doubted("kill_lava", '"ignore"', [*corridor(), node("kill_lava", at=(10, 0, 2))])

    def test_a_mesh_that_may_kill_is_a_doubt_only_where_it_bars_the_way(self):
        for name in ("KillZone", "Lava", "hurt_spikes", "Lava_Pool", "SpikeTrap", "DamageZone"):
            with self.subTest(name):
                self.assert_doubted(name, '"kill', [*corridor(), node(name, ((5, -0.5, 0), (15, 0.1, 4)))])
                self.assert_verdict("pass", [*corridor(), node(name, ((5, -0.5, 0), (15, 0.1, 2)))])

    def test_what_is_only_named_after_a_hazard_is_harmless(self):
        for name in ("Lava_Rock_01", "LavaLevel", "Kill_Room_Floor"):
            with self.subTest(name):
                self.assert_verdict("pass", [*corridor(), node(name, ((5, -0.5, 0), (15, 0.1, 4)))])

    def test_a_sheet_of_water_is_its_surface(self):
        def level(*water):
            pit = node("ground", ((0, -5, 0), (4, 0, 4)), ((4, -5, 0), (16, -4, 4)), ((16, -5, 0), (20, 0, 4)))
            return [pit, SPAWN, node("goal", at=(19, 1, 2)), *water]

        options = *OPEN_EDGES, "--set", "severity.trap=off"
        self.assert_verdict("fail", level(), *options)
        self.assert_verdict("pass", level(node("water_volume", ((4, -0.2, 0), (16, -0.2, 4)))), *options)

    def test_a_pad_that_does_not_say_how_it_throws_is_a_doubt_if_the_level_needs_it(self):
        pad = node("jump_pad", ((3, 0, 3), (4, 0.1, 4)))
        tower = node("tower", ((8, 0, 0), (12, 5, 6)))
        level = [node("floor", ((0, -1, 0), (12, 0, 6))), tower, SPAWN, pad]
        self.assert_doubted("jump_pad", "`launch`", [*level, node("goal", at=(10, 6, 3))], *OPEN_EDGES)
        self.assert_verdict("pass", [*level, node("goal", at=(6, 1, 5))], *OPEN_EDGES)


class Solids(NamesTest):
    def test_what_is_too_thin_to_be_a_room_is_geometry(self):
        for name, thickness in (("Room_Wall.001", 0.3), ("room_a", 0.5), ("Room_Wall", 2)):
            with self.subTest(name):
                plug = node(name, ((6, 0, 0), (6 + thickness, 4, 6)))
                self.assert_verdict("fail", [*walled_yard(OPEN), SPAWN, GOAL, plug])
        built = [dict(piece, name="Room_" + piece["name"]) for piece in walled_yard(OPEN)]
        self.assert_verdict("pass", [*built, SPAWN, GOAL])

    def test_a_wall_or_floor_that_is_named_after_a_marker_stays_solid(self):
        for name in ("Spawn_Wall", "Goal_Wall"):
            self.assert_verdict("fail", [*walled_yard(OPEN), SPAWN, GOAL, node(name, DOORWAY)])
        for name in ("Spawn_Floor", "Goal_Platform", "Door_Room_Floor"):
            self.assert_verdict("pass", [node(name, ((0, -2, 0), (12, 0, 6))), SPAWN, GOAL], *OPEN_EDGES)

    def test_the_mesh_of_a_trigger_may_not_be_solid(self):
        self.assert_doubted("TriggerBox_1", "solid", [*walled_yard(OPEN), SPAWN, GOAL, node("TriggerBox_1", DOORWAY)])

    def test_how_thin_that_is_depends_on_the_player(self):
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("room_a", ((5.75, 0, 0), (6.25, 4, 6)), children=[])]
        self.assert_doubted("room_a", "solid", level, "--set", "body.player.radius=0.15")

    def test_a_real_room_is_still_one(self):
        self.assert_needs_the_doorway(SPAWN, node("goal", at=NEAR), node("room_vault", ((7, 0, 0), (12, 4, 6))))

    def test_a_portal_with_no_rooms_or_a_secret_with_nothing_in_it_may_be_solid(self):
        for name in ("Portal_Stone", "Secret_Door"):
            with self.subTest(name):
                level = [*walled_yard(OPEN), SPAWN, GOAL]
                self.assert_doubted(name, "solid", [*level, node(name, DOORWAY)])
                self.assert_verdict("fail", [*level, node(name, DOORWAY, extras={"solid": True})])
                self.assert_verdict("pass", [*level, node(name, DOORWAY, extras={"solid": False})])

    def test_two_portals_may_be_a_teleporter(self):
        ends = node("Portal_Blue", ((3, 0, 0), (4, 2, 0.2))), node("Portal_Orange", ((9, 0, 0), (10, 2, 0.2)))
        self.assert_doubted("Portal_Blue", "link_1_a", [*walled_yard(SHUT), SPAWN, GOAL, *ends])
        self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL, *ends])

    def test_a_model_is_a_doubt_if_it_stands_on_the_floor_and_fills_the_only_way(self):
        crate = ((5.9, 0, 3.25), (6.1, 2.4, 4.75))
        level = [*walled_yard(OPEN), SPAWN, GOAL, node("item_a", ((2, 0, 1), (3, 1, 2))),
                 node("item_b", ((8, 0, 4), (9, 1, 5)))]
        self.assert_doubted("item_crate", "solid = true", [*level, node("item_crate", crate)])
        self.assert_verdict("fail", [*level, node("item_crate", crate, extras={"solid": True})])
        self.assert_verdict("pass", [*level, node("item_crate", crate, extras={"solid": False})])
        self.assert_verdict("pass", [*level, node("item_orb", ((5.9, 0.6, 3.25), (6.1, 2.4, 4.75)))])
        self.assert_verdict("pass", level)

    def test_a_markers_collider_stays_solid(self):
        crate = ((5.9, 0, 3.25), (6.1, 2.4, 4.75))
        for pieces in ([node("item_crate", crate), node("UCX_item_crate", crate)], [node("item_crate-col", crate)],
                       [node("item_crate", crate, children=[node("clip_box", crate)])]):
            with self.subTest(pieces[-1]["name"]):
                self.assert_verdict("fail", [*walled_yard(OPEN), SPAWN, GOAL, *pieces])

    def test_solid_settles_any_node_from_a_sidecar(self):
        self.write("level.levelproof.toml", '[[marker]]\nnode = "curtain"\nsolid = false\n')
        self.assert_verdict("pass", [*walled_yard(OPEN), SPAWN, GOAL,
                                     node("curtain", children=[node("cloth", DOORWAY)])])


class Init(NamesTest):
    def test_it_suggests_patterns_that_work(self):
        level = [*walled_yard(OPEN), node("PlayerStart", at=(1, 0.02, 1)), node("LevelExit", at=FAR),
                 node("BP_LockedDoor_Gold", DOORWAY), node("Pickup_Key_Gold", at=NEAR),
                 node("EnemySpawn_1", at=(9, 0, 1)), node("EnemySpawn_2", at=(9, 0, 3)),
                 node("BP_Chest_001", ((1, 0, 5), (1.5, 0.5, 5.5)))]
        self.expect(0, "init", self.write("level.gltf", as_gltf(level)), "--out", "team.toml")
        text = (self.folder / "team.toml").read_text().replace('\n# "', '\n"')
        self.assertEqual(tomllib.loads(text)["names"], {
            "PlayerStart": "spawn", "LevelExit": "goal", "BP_LockedDoor_*": "door_*", "Pickup_Key_*": "key_*",
            "EnemySpawn_*": "spawn_enemy_*", "BP_Chest_*": "item_chest_*", "Gate_*": "door_*"})
        report = self.assert_verdict("pass", level, "--profile", self.write("team.toml", text))
        self.assertEqual([step["action"] for step in report["steps"]][:2], ["take", "open"])


if __name__ == "__main__":
    main()
