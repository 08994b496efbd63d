"""One cause is one error, which measures the obstacle that was built and names its object."""
from box_levels import as_gltf, node
from halls import floor, hall, partition, shell
from harness import ProgramTest, main

ITEMS = [node(f"item_{i}", at=(13 + i, 0.5, 1)) for i in range(3)]


def door(x, low, high, name="door_red"):
    return node(name, ((x, 0, low), (x + 0.3, 4, high)), extras={"locked": True})


class Causes(ProgramTest):
    def findings_of(self, level, *arguments, name="level.gltf"):
        report = self.json_of("check", self.write(name, level), "--only", "reach", *arguments)
        self.assertEqual(report["doubts"], [])
        return report["findings"]

    def errors_of(self, level, *arguments, **named):
        return [finding for finding in self.findings_of(level, *arguments, **named) if finding["severity"] == "error"]

    def assert_cause(self, level, kind, culprit, x, measured=None, arguments=(), **named):
        errors = self.errors_of(level, *arguments, **named)
        self.assertEqual(len(errors), 1, [error["message"] for error in errors])
        cause, message = errors[0]["cause"], errors[0]["message"]
        self.assertEqual((cause["kind"], cause["objects"][0]), (kind, culprit), message)
        self.assertIn(culprit, message)
        self.assertAlmostEqual(cause["position"][0], x, delta=0.8, msg=message)
        if measured is not None:
            self.assertAlmostEqual(cause["measured"], measured, delta=0.05, msg=message)
        return errors[0]

    def test_each_kind_of_obstacle_is_named(self):
        up = [floor(0, 9), floor(9, 18, 1.5, "terrace")]
        chasm = [floor(0, 5), floor(11, 18, 0, "far_bank"), node("kill_pit", ((5, -3, 0), (11, -2, 6)))]
        for level, *cause in [
                (hall(partition(6, (2, 3.5)), node("SM_Pillar", ((5.7, 0, 2.45), (6.6, 4, 3.4)))),
                 "too-narrow", "SM_Pillar", 6, 0.45),
                (hall(node("beam", ((6, 1.3, 0), (6.4, 4, 6)))), "too-low", "beam", 6, 1.3),
                (hall(node("crate", ((6, 0, 0), (7, 1.5, 6))), node("roof_beam", ((5, 3, 0), (8, 4, 6)))),
                 "too-low", "crate", 6.3, 1.5),
                (hall(*up, goal=(17, 2, 5)), "too-high", "terrace", 9, 1.5),
                (hall(*chasm, low=-3), "too-far", "far_bank", 8, 6),
                (hall(partition(6, (2, 3.2)), node("wardrobe", ((5.5, 0, 1.9), (6, 4, 3.3)))), "sealed", "wardrobe", 6),
                (hall(partition(6, name="bulkhead")), "sealed", "bulkhead", 6),
                (hall(partition(6, (2, 4)), door(6, 2, 4)), "locked", "door_red", 6),
                (hall(node("boulder", ((15, 0, 2), (18, 4, 6))), goal=(17, 0.5, 4)), "sealed", "boulder", 17)]:
            with self.subTest(cause[1]):
                self.assert_cause(level, *cause)

    def test_a_gate_before_a_key_is_the_cause_of_all_that_its_door_cuts_off(self):
        closet = [node("closet", ((3, 0, 4), (3.2, 4, 4.7)), ((3, 0, 5.2), (3.2, 4, 6)), ((0, 0, 3.8), (3.2, 4, 4))),
                  node("key_red", at=(0.5, 0.5, 5))]
        level = hall(*ITEMS, *closet, partition(9, (2, 4)), door(9, 2, 4))
        error = self.assert_cause(level, "too-narrow", "closet", 3, 0.5)
        self.assertEqual((error["subject"], sorted(error["consequences"])),
                         ("goal", ["item_0", "item_1", "item_2", "key_red"]))
        self.assertIn("door_red without key_red", error["message"])

    def test_every_output_has_one_error_and_what_follows_from_it(self):
        printed = self.expect(1, "check", "gen:dungeon:3", "--fault", "narrow-gate", "--only", "reach", "--out", "out")
        self.assertEqual(printed.stdout.count(": error: "), 1)
        for name in ("report.json", "summary.md", "junit.xml", "report.html"):
            text = (self.folder / "out" / name).read_text()
            self.assertIn("it also cuts off key", text, name)
            self.assertNotIn("is locked, and", text, name)

    def test_an_obstacle_is_named_before_a_lock_that_is_only_the_other_way_in(self):
        rooms = [partition(9, (1, 2.5), (4, 5.5)), door(9, 4, 5.5)]
        pillar = node("pillar", ((8.7, 0, 1.4), (9.6, 4, 2.4)))
        for keys in ([node("key_red", at=(12, 0.5, 3))], []):
            with self.subTest(keys=len(keys)):
                self.assert_cause(hall(*rooms, pillar, *keys), "too-narrow", "pillar", 9, 0.4)

    def test_the_bars_of_a_locked_gate_are_no_way_in(self):
        bars = node("door_red", *(((9, 0, z), (9.1, 4, z + 0.1)) for z in (2.4, 2.9, 3.4)), extras={"locked": True})
        self.assert_cause(hall(partition(9, (2, 4)), bars, node("key_red", at=(12, 0.5, 3))), "locked", "door_red", 9)

    def test_a_piece_of_a_wall_is_no_prop_whatever_it_is_called(self):
        for thickness in (0.2, 1):
            pieces = [node(f"Cube{i}", ((9, 0, z), (9 + thickness, 4, z + 2))) for i, z in enumerate((0, 4))]
            self.assert_cause(hall(*pieces, door(9, 2, 4)), "locked", "door_red", 9)

    def test_a_crate_against_a_locked_hut_is_not_in_the_way(self):
        hut = node("hut", ((9, 0, 1), (12, 2.5, 1.1)), ((9, 0, 2.9), (12, 2.5, 3)), ((11.9, 0, 1), (12, 2.5, 3)),
                   ((9, 2.5, 1), (12, 2.6, 3)))
        leaf = node("door_red", ((9, 0, 1.1), (9.1, 2.5, 2.9)), extras={"locked": True})
        crate = node("crate", ((10, 0, 3), (11, 1.5, 4)))
        self.assert_cause(hall(hut, leaf, crate, goal=(11.3, 0.5, 2)), "locked", "door_red", 9)

    def test_doors_that_lack_one_key_and_a_lever_that_is_missing_are_one_error(self):
        cells = [partition(9, (1, 2.5), (4, 5.5)), node("wall_between", ((9.3, 0, 3), (18, 4, 3.3))), *ITEMS]
        (error,) = self.errors_of(hall(*cells, door(9, 1, 2.5), door(9, 4, 5.5, "door_red_2")))
        self.assertEqual(len(error["consequences"]), 3)
        waiting = node("door_a", ((9, 0, 2), (9.3, 4, 4)), extras={"needs": ["lever_a"]})
        (error,) = self.errors_of(hall(partition(9, (2, 4)), waiting))
        self.assertIn("there is no lever_a", error["message"])

    def test_two_causes_are_two_errors(self):
        cells = [partition(9, (1, 1.5), (4, 4.4)), node("wall_between", ((9.3, 0, 3), (18, 4, 3.3))), *ITEMS]
        errors = self.errors_of(hall(*cells))
        self.assertEqual([(error["subject"], error["consequences"], round(error["cause"]["measured"], 2))
                          for error in errors], [("goal", [], 0.4), ("item_0", ["item_1", "item_2"], 0.5)])

    def test_a_long_ledge_is_one_obstacle_wherever_it_is_met(self):
        things = [floor(0, 9, across=(0, 30)), floor(9, 18, 1.5, "terrace", (0, 30)), node("item_a", at=(11, 2, 29)),
                  node("crate", ((9, 1.5, 15), (10, 2.1, 16))), node("item_b", at=(9.9, 4.2, 15.5))]
        error = self.assert_cause(hall(*things, width=30, high=6, goal=(17, 2, 1)), "too-high", "terrace", 9, 1.5)
        self.assertEqual(error["consequences"], ["item_a", "item_b"])

    def test_a_prop_in_a_corridor_is_named_before_the_walls_that_could_be_climbed(self):
        walls = [node("wall_north", ((4, 0, 0), (12, 2, 2.4))), node("wall_south", ((4, 0, 3.6), (12, 2, 6)))]
        self.assert_cause(hall(*walls, node("cart", ((7, 0, 2.4), (8, 3, 3.6))), high=9), "sealed", "cart", 7.5)

    def test_a_blocked_corridor_in_a_text_map_is_found_where_the_wall_is_thinnest(self):
        rows = ["###############", "#S...#####....#", "#....#####....#", "#......#......#", "#....#####...G#", "#" * 15]
        self.assert_cause("\n".join(rows), "sealed", "walls", 7, name="level.txt")

    def test_a_rim_is_measured_from_the_water(self):
        pool = [floor(0, 6), floor(6, 10, -5, "floor_of_pool", (0, 4)), floor(6, 10, 0, "floor_side", (4, 6)),
                floor(10, 18, 0, "floor_east"), node("water_volume_pool", ((6, -5, 0), (10, -1.4, 4)))]
        (trap,) = self.errors_of(hall(*pool, low=-5))
        self.assertEqual((trap["code"], trap["cause"]["objects"][0]), ("trap", "water_volume_pool"))
        self.assertAlmostEqual(trap["cause"]["measured"], 1.4, delta=0.03)

    def test_a_ladder_is_named_if_it_is_short_at_either_end(self):
        for low, high, measured in ((0, 5.5, 2.5), (2.6, 8, 2.6)):
            with self.subTest(low=low):
                things = [floor(0, 9), floor(9, 18, 8, "cliff"), node("ladder_volume", ((8.6, low, 2), (9, high, 3)))]
                self.assert_cause(hall(*things, high=12, goal=(17, 8.5, 5)), "too-high", "ladder_volume", 8.8, measured)

    def test_a_gap_is_not_the_ledge_up_from_its_floor(self):
        for width, depth in ((5.5, 1.3), (7, 1.5), (12, 2)):
            with self.subTest(width=width):
                things = [floor(0, 3), floor(3, 3 + width, -depth, "floor_of_ditch"), floor(3 + width, 18, 0, "bank"),
                          node("step", ((3, -depth, 5), (3.6, -1, 6)))]
                (error,) = self.errors_of(hall(*things, low=-3))
                self.assertEqual(error["cause"]["kind"], "too-far", error["message"])
                self.assertAlmostEqual(error["cause"]["measured"], width, delta=0.1)

    def test_each_lane_of_the_gym_has_the_cause_that_its_goal_is_named_after(self):
        kinds = {"door": "too-narrow", "headroom": "too-low", "ledge": "too-high", "step": "too-high",
                 "slope": "too-steep", "gap": "too-far"}
        for profile in ("default", "godot"):
            report = self.json_of("check", "gen:gym:1", "--only", "reach", "--profile", profile)
            errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
            self.assertGreater(len(errors), 12)
            for error in errors:
                _, lane, size = error["subject"].split("_")
                built = int(size[:-2]) / 100 if size.endswith("cm") else int(size[:-3])
                self.assertEqual(error["cause"]["kind"], kinds[lane], error["message"])
                self.assertAlmostEqual(error["cause"]["measured"] / built, 1, delta=0.02, msg=error["message"])

    def test_of_obstacles_in_a_row_the_first_is_named(self):
        lava = node("kill_lava", ((0, -3, 0), (150, -2, 6)))
        islands = [floor(0, 4), floor(10, 14, 0, "second"), floor(22, 26, 0, "third"), floor(26, 60, 4, "cliff"),
                   floor(80, 150, 4, "last"), lava]
        far = {"length": 150, "goal": (149, 4.5, 3), "low": -3, "high": 9}
        self.assert_cause(hall(*islands, **far), "too-far", "second", 7, 6)
        gates = [partition(5, (2, 2.5), name="gate"), partition(12, name="bulkhead")]
        self.assert_cause(hall(*gates), "too-narrow", "gate", 5, 0.5)
        self.assert_cause(hall(partition(5, (2, 2.5), name="first"), partition(12, (2, 2.25), name="second")),
                          "too-narrow", "first", 5, 0.5)

    def test_a_jump_or_a_climb_is_named_before_a_pillar_behind_it(self):
        doorway = [partition(14, (2.4, 3.6)), node("pillar", ((13.9, 0, 2.75), (14.4, 4, 3.25)))]
        chasm = [floor(0, 4), floor(10, 18, 0, "bank"), node("kill_pit", ((4, -3, 0), (10, -2, 6)))]
        self.assert_cause(hall(*chasm, *doorway, low=-3), "too-far", "bank", 7, 6)
        for height in (1.5, 2.5):
            dais = node("dais", ((4, 0, 0), (8, height, 6)))
            self.assert_cause(hall(dais, *doorway, high=6), "too-high", "dais", 4, height)

    def test_props_in_two_doorways_side_by_side_are_two_errors(self):
        props = [node(name, ((8.9, 0, z), (9.4, 4, z + 0.5))) for name, z in (("pillar", 2), ("statue", 3.5))]
        cells = [partition(9, (1.7, 2.85), (3.15, 4.3)), node("wall_between", ((9.3, 0, 2.9), (18, 4, 3.1))), ITEMS[0]]
        self.assertEqual([error["cause"]["objects"][0] for error in self.errors_of(hall(*props, *cells))],
                         ["statue", "pillar"])

    def test_a_sound_doorway_is_not_blamed_for_what_lies_behind_it(self):
        things = [partition(9, (2.4, 3.6)), door(9, 2.4, 3.6), partition(13, (2, 2.4), name="gate")]
        self.assert_cause(hall(*things), "too-narrow", "gate", 13, 0.4)

    def test_a_prefab_is_named_and_not_its_part(self):
        prefab = node("PF_Bookcase", children=[node("Mesh", ((5.5, 0, 1.9), (6, 3, 3.3)))])
        self.assert_cause(hall(partition(6, (2, 3.2)), prefab), "sealed", "PF_Bookcase/Mesh", 6)
        printed = self.expect(1, "run", "--levels", "level.gltf", "--only", "reach", "--out", "out").stdout
        self.assertIn("asset: PF_Bookcase blocks the way", printed)

    def test_spawns_behind_one_obstacle_are_one_error(self):
        spawns = [node("spawn_2", at=(2, 0.1, 4)), node("spawn_3", at=(15, 0.1, 4))]
        error = self.assert_cause(hall(partition(6, (2, 2.5)), *spawns), "too-narrow", "wall", 6, 0.5)
        self.assertEqual({error["subject"], *error["consequences"]}, {"spawn", "spawn_2"})

    def test_an_obstacle_that_also_stops_a_creature_is_one_error(self):
        mummy = [node("spawn_mummy", at=(3, 0.1, 4)), node("goal_mummy", at=(15, 0.5, 2))]
        report = self.json_of("check", self.write("level.gltf", hall(partition(6, (2, 2.5)), *mummy)),
                              "--only", "reach,creatures")
        (error,) = (finding for finding in report["findings"] if finding["severity"] == "error")
        self.assertEqual((error["subject"], error["consequences"]), ("goal", ["goal_mummy"]))

    def test_traps_are_sought_whatever_cuts_off_the_goal(self):
        pit = [floor(0, 7), floor(7, 8.8, -2.5, "floor_of_pit", (0, 2)), floor(7, 8.8, 0, "floor_side", (2, 6)),
               floor(8.8, 18, 0, "floor_east")]
        for name, obstacle in (("gate", [partition(9, (2.2, 2.7))]), ("wall", [partition(9)]),
                               ("door", [partition(9, (2.2, 4)), door(9, 2.2, 4)])):
            with self.subTest(name):
                self.assertEqual([error["code"] for error in self.errors_of(hall(*obstacle, *pit, low=-3))],
                                 ["unreachable", "trap"])

    def test_a_drop_on_the_way_to_the_obstacle_is_no_trap(self):
        ground = [floor(0, 4), floor(4, 18, -2.5, "floor_below")]
        for wall in (node("wall", ((9, -3, 0), (9.3, 4, 6))), node("wall", ((9, -3, 0.5), (9.3, 4, 6)))):
            errors = self.errors_of(hall(*ground, wall, low=-3, goal=(17, -2, 5)))
            self.assertEqual([error["code"] for error in errors], ["unreachable"])

    def test_without_a_spawn_a_hole_is_a_warning_unless_the_edge_is_open_too(self):
        ground = [floor(0, 18, across=(0, 8)), floor(0, 18, 0, "floor_2", (10, 18)), floor(0, 8, 0, "floor_3", (8, 10)),
                  floor(10, 18, 0, "floor_4", (8, 10))]
        walled = self.write("walled.gltf", as_gltf([*ground, *shell(18, 18, roof=False)]))
        (hole,) = self.json_of("check", walled, "--only", "reach")["findings"]
        self.assertEqual((hole["code"], hole["severity"]), ("fall-out", "warning"))
        self.assertLess(max(abs(hole["position"][0] - 9), abs(hole["position"][2] - 9)), 2)
        report = self.json_of("check", self.write("level.gltf", as_gltf(ground)), "--only", "reach")
        self.assertEqual(report["findings"], [])
        self.assertIn("the level's edge is open", report["notes"][-1])

    def test_without_a_spawn_a_pit_is_a_note(self):
        pit = [floor(0, 14), floor(14, 18, -3, "floor_of_pit")]
        report = self.json_of("check", self.write("level.gltf", as_gltf([*shell(18, low=-3), *pit])), "--only", "reach")
        self.assertEqual(report["findings"], [])
        self.assertRegex(report["notes"][-1], r"no way leads back to the guessed spawn from \(1[4-8]\.?\d*, -3,")

    def test_a_navmesh_matters_in_a_level_of_jumps_only_if_a_creature_spawns(self):
        things = [partition(4, (2, 2.7)), node("item_a", at=(6, 0.5, 1)), floor(0, 9), floor(9, 18, 0.9, "terrace")]
        for npcs, codes in (([], []), ([node("spawn_enemy_1", at=(7, 0, 4))], ["navmesh-mismatch"])):
            findings = self.findings_of(hall(*things, *npcs, goal=(17, 1.4, 5)))
            self.assertEqual([finding["code"] for finding in findings], codes)

    def test_a_navmesh_that_stops_at_stairs_is_blamed_there(self):
        # Stairs that begin at x = 2 leave the spawn a landing that is too small for a navmesh.
        for foot, rise, tread in ((9, 0.29, 0.3), (9, 0.2, 0.18), (2, 0.25, 0.15), (2, 0.17, 0.25)):
            with self.subTest(foot=foot, rise=rise):
                steps = [node(f"step_{i}", ((foot + i * tread, 0, 0), (18, (i + 1) * rise, 6))) for i in range(8)]
                findings = self.findings_of(hall(*steps, high=6, goal=(17, 8 * rise + 0.5, 5)),
                                            "--set", "body.player.jump_height=0", "--set", "navmesh.cell_size=0.3")
                (finding,) = (finding for finding in findings if finding["code"] == "navmesh-mismatch")
                self.assertAlmostEqual(finding["position"][0], foot, delta=0.7, msg=finding["message"])
                self.assertIn("step_", finding["message"])

    def test_a_batch_counts_its_causes_by_asset(self):
        for i, name in enumerate(["SM_Pillar_3", "SM_Pillar.001", "SM_Pillar (2)", "Barrel_7"]):
            self.write(f"{i}.gltf", hall(partition(6, (2, 3.5)), node(name, ((5.7, 0, 2.45), (6.6, 4, 3.4)))))
        printed = self.expect(1, "run", "--levels", *self.folder.glob("*.gltf"), "--only", "reach",
                              "--out", "out").stdout
        (cause,) = self.summary()["causes"]
        self.assertEqual([(asset["asset"], asset["count"]) for asset in cause["assets"]],
                         [("SM_Pillar", 3), ("Barrel", 1)])
        for text in (printed, (self.folder / "out/summary.md").read_text()):
            self.assertRegex(text, r"SM\\?_Pillar narrows an opening in 3 levels")


main()
