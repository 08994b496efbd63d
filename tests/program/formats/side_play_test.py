"""Maps that are played from the side."""
from harness import main
from side_maps import CLIFF, SHAFT, SideTest, corridor, with_symbol


class TextMaps(SideTest):
    def test_a_pit_kills_and_is_measured(self):
        self.assert_verdict(corridor("." * 4, "." * 4), "pass")
        cause = self.cause_of(corridor("." * 8, "." * 8))
        self.assertEqual(cause["kind"], "too-far")
        self.assertAlmostEqual(cause["measured"], 8, delta=0.02)
        self.assertEqual([round(value) for value in cause["position"]], [7, 0, 5])

    def test_positions_are_columns_and_rows_at_any_cell_size(self):
        level = self.text(["", "     ", "", "S    G", "######"])
        for size in 1, 2.5:
            report = self.played(level, f"grid.cell_size={size}")
            self.assertEqual({target["name"]: target["position"] for target in report["targets"]},
                             {"spawn": [0.5, 0, 3.5], "goal": [5.5, 0, 3.5]})
            self.assertEqual(self.json_of("inspect", level, f"--set=grid.cell_size={size}")["bounds"],
                             [[0, 0, 0], [6, 0, 5]])
        self.assertEqual(self.json_of("check", level, "--goal", "3.5,0,1.5")["verdict"], "pass")
        self.assertEqual(self.json_of("check", level, "--goal", "3.5,0,-0.5")["verdict"], "fail")
        self.assert_refused(["check", level, "--goal", "3.5,1.5,0", "--profile", "levelproof.toml"], "column,0,row")

    def test_the_sky_is_open_but_a_wall_goes_on_in_it(self):
        low, high = [".....", "..#..", "S.#.G", "#####"], ["..#..", "S.#.G", "#####"]
        self.assert_verdict(low, "pass")
        self.assert_verdict(high, "fail")
        pit = ["S....G", "#....#"]
        self.assert_verdict(pit, "pass")
        self.assert_verdict(pit, "fail", "grid.ceiling=true")

    def test_the_ends_are_walls_or_else_death(self):
        well = ["......", "...S.G", "..####", "..####", "..####", "..####", "######"]
        for border, severity in ("true", "error"), ("false", "warning"):
            finding, = self.played(well, f"grid.border={border}")["findings"]
            self.assertEqual((finding["code"], finding["severity"]), ("trap", severity))

    def test_a_hatch_of_one_cell_is_opened_and_dropped_through(self):
        for hatch in "DB":
            self.assert_verdict([".........", ".S.K.....", f"####{hatch}####", ".........", ".......G.", "#########"],
                                "pass", "grid.legend.B=breakable")

    def test_slopes_are_walked(self):
        def hill(up, down):
            return ["." * 14] * 3 + [f"....{up}##{down}....", f"S.{up}######{down}.G", "#" * 14]
        no_jump = "body.player.jump_height=0"
        self.assert_verdict(hill("//", "\\\\"), "pass", no_jump, "body.player.max_slope=30")
        self.assert_verdict(["." * 14] * 3 + ["..../####\\....", "S../######\\..G", "#" * 14], "pass", no_jump)
        self.assert_verdict(hill("ss", "ss"), "pass", no_jump, "grid.legend.s=slope")
        cause = self.cause_of(hill("//", "\\\\"), no_jump, "body.player.max_slope=22")
        self.assertEqual(cause["kind"], "too-steep")
        self.assertAlmostEqual(cause["measured"], 26.57, delta=0.1)

    def test_a_ladder_is_climbed(self):
        ladder = with_symbol(CLIFF, "H")
        self.assert_verdict(ladder, "pass")
        self.assertEqual(self.cause_of(ladder, "body.player.climb_speed=0")["measured"], 5)

    def test_spikes_fill_half_a_cell_and_lava_all_of_it(self):
        low_jump = "body.player.jump_height=0.8", "body.player.speed=12"
        self.assert_verdict(corridor("^"), "pass", *low_jump)
        self.assert_verdict(corridor("^"), "fail", *low_jump, 'grid.legend."^"=kill')
        self.assert_verdict(corridor("^" * 6), "fail")
        self.assert_verdict(corridor("....", "~~~~"), "pass", 'grid.legend."~"=kill')

    def test_ground_that_a_hazard_covers_has_no_rim(self):
        box = "body.player.shape=box", "grid.legend.L=kill"
        step = ["......", "....G.", "...###", "..?###", "..####", "S.####", "######"]
        self.assert_verdict(with_symbol(step, "."), "pass", *box)
        for hazard in "^L":
            self.assert_verdict(with_symbol(step, hazard), "fail", *box)
        self.assert_verdict(corridor("." * 10, "....##...."), "pass", *box)
        self.assert_verdict(corridor("....^^....", "....##...."), "fail", *box)
        self.assert_verdict(corridor("^^..^^", "##LL##"), "fail", *box)
        self.assert_verdict(corridor("^^...^^"), "pass", *box)

    def test_a_cause_names_the_hazard(self):
        for picture, name, words in ((["#######", "S..^..G", "#######"], "kill_spikes", "barred by kill_spikes"),
                                     (corridor("^" * 8), "kill_spikes", "over kill_spikes"),
                                     (corridor("." * 8, "L" * 8) + ["#" * 14], "kill", "over kill")):
            cause = self.cause_of(picture, "grid.legend.L=kill")
            self.assertEqual(cause["objects"], [name])
            self.assertIn(words, self.played(picture, "grid.legend.L=kill")["findings"][0]["message"])

    def test_a_cause_names_the_one_way_platform(self):
        down = ["S...", "oooo", "....", "....", "....", "...G", "####"]
        cause = self.cause_of(down, "grid.legend.o=oneway")
        self.assertEqual(cause["objects"], ["oneway_0_1"])
        self.assertIn("lets nobody down", self.played(down, "grid.legend.o=oneway")["findings"][0]["message"])
        cause = self.cause_of(["G...", "oooo", "....", "....", "...S", "####"], "grid.legend.o=oneway")
        self.assertEqual((cause["objects"], round(cause["measured"], 2)), (["oneway_0_1"], 4))

    def test_a_one_way_platform_is_jumped_through_from_below_only(self):
        one_way = 'grid.legend."?"=oneway'
        self.assert_verdict(SHAFT, "pass", one_way)
        self.assert_verdict(SHAFT, "fail", 'grid.legend."?"=wall')
        self.assert_verdict([row.translate(str.maketrans("SG", "GS")) for row in SHAFT], "fail", one_way)
        self.assert_refused(["check", self.text(SHAFT), "--set", one_way, "--profile", "godot"], "only a side view")

    def test_a_platform_that_may_be_one_way_is_a_doubt_only_if_that_decides(self):
        doubt, = self.assert_verdict(with_symbol(SHAFT, "="), "inconclusive")["doubts"]
        self.assertIn('"=" = "wall" or "oneway"', doubt["message"])
        self.assert_verdict(corridor("." * 9, "...===..."), "pass")

    def test_a_legend_speaks_of_a_side_view(self):
        legend = ["? = jump-through platform", "# = ground", ". = sky", ""]
        self.assert_verdict(legend + SHAFT, "pass")

    def test_only_reach_is_checked(self):
        report = self.assert_verdict(corridor("..."), "pass")
        self.assertEqual([name for name, verdict in report["checks"].items() if verdict != "not-checked"], ["reach"])

    def test_a_finding_is_replayed(self):
        level = self.text([row.replace("G", ".") for row in corridor("." * 8, "." * 8)])
        finding, = self.json_of("check", level, "--goal", "13.5,0,4.5", "--out", "out")["findings"]
        self.assertTrue(self.json_of("replay", "out", finding["fingerprint"], "--out", "replay.glb")["reproduced"])


def properties(**values):
    return [{"name": name, "type": "bool", "value": value} for name, value in values.items()]


class Editors(SideTest):
    def test_the_ways_to_say_one_way(self):
        board = {"x": 0, "y": 0, "width": 16, "height": 4}
        for name, tile in (("OneWayPlatforms", {"properties": properties(collides=True)}),
                           ("Extras", {"properties": properties(collides=True, one_way=True)}),
                           ("Extras", {"properties": properties(ge_collide_up=True)}),
                           ("Extras", {"type": "SemiSolid"}),
                           ("Extras", {"objectgroup": {"objects": [{**board, "type": "one-way"}]}})):
            with self.subTest(name=name, tile=tile):
                self.assert_verdict(self.tiled(SHAFT, name, tile), "pass")
        self.assert_verdict(self.tiled(SHAFT, tile={"objectgroup": {"objects": [board]}}), "fail")
        self.assert_verdict(self.ldtk((SHAFT, 0, 0), value="oneWayPlatform"), "pass")
        lines = [{"type": "JumpThrough", "x": 16, "y": 16 * row, "polyline": [{"x": 0, "y": 0}, {"x": 64, "y": 0}]}
                 for row in (3, 5)]
        self.assert_verdict(self.tiled(with_symbol(SHAFT, "."), things=lines), "pass")

    def test_ladders(self):
        self.assert_verdict(self.tiled(CLIFF, "Ladders"), "pass")
        self.assert_verdict(self.tiled(CLIFF, "Ladders"), "fail", "body.player.climb_speed=0")
        self.assert_verdict(self.ldtk((CLIFF, 0, 0)), "pass")
        ladder = {"type": "Ladder", "x": 64, "y": 48, "width": 16, "height": 80}
        self.assert_verdict(self.tiled(with_symbol(CLIFF, "."), things=[ladder]), "pass")

    def test_spikes_kill_even_if_they_collide(self):
        wide = corridor("?" * 7)
        self.assert_verdict(self.tiled(wide, tile={"properties": properties(collides=True)}), "pass")
        self.assert_verdict(self.tiled(wide, tile={"type": "Spike", "properties": properties(collides=True)}), "fail")
        self.assert_verdict(self.ldtk((wide, 0, 0), value="spikes"), "fail")
        self.assert_verdict(self.ldtk((corridor("??"), 0, 0), value="spikes"), "pass")

    def test_a_slope_by_its_shape_or_its_class(self):
        ramp = ["......", "......", ".....G", "S.?###", "######"]
        wedge = {"x": 0, "y": 0, "polygon": [{"x": 0, "y": 16}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]}
        no_jump = "body.player.jump_height=0"
        for tile in {"objectgroup": {"objects": [wedge]}}, {"type": "Slope"}:
            self.assert_verdict(self.tiled(ramp, tile=tile), "pass", no_jump)
        self.assert_verdict(self.tiled(ramp, "Walls"), "fail", no_jump)

    def test_a_one_way_slope_leads_onto_the_block_at_its_top(self):
        hill = ["......G", "....?##", "...?...", "S.?....", "#######"]
        wedge = {"x": 0, "y": 0, "polygon": [{"x": 0, "y": 16}, {"x": 16, "y": 0}, {"x": 16, "y": 16}]}
        level = self.tiled(hill, tile={"type": "OneWay", "objectgroup": {"objects": [wedge]}})
        for shape in "capsule", "box":
            body = "body.player.jump_height=0", "body.player.radius=0.45", f"body.player.shape={shape}"
            self.assert_verdict(level, "pass", *body, "body.player.max_slope=55")
            self.assert_verdict(level, "fail", *body, "body.player.max_slope=40")

    def test_a_narrow_footing_beside_a_hazard_is_marginal(self):
        step = ["......", "....G.", "...###", "...###", "..####", "S.####", "######"]
        for rim, codes in (0.01, ["marginal"]), (0.3, []):
            spikes = {"name": "kill", "x": 16 * (2 + rim), "y": 56, "width": 16 * (1 - rim), "height": 8}
            report = self.played(self.tiled(step, things=[spikes]), "body.player.shape=box")
            self.assertEqual((report["verdict"], [finding["code"] for finding in report["findings"]]), ("pass", codes))

    def test_the_ground_is_solid_and_the_trees_are_the_backdrop(self):
        wood = ["...?...", "...?...", "S..?..G", "#######"]
        self.assert_verdict(self.tiled(wood, "Trees", walls="Ground"), "pass")

    def test_water_is_swum_but_may_kill(self):
        lake = corridor("." * 9, "?" * 9) + ["#" * 15]
        doubt, = self.assert_verdict(self.tiled(lake, "Water"), "inconclusive")["doubts"]
        self.assertIn("may kill", doubt["message"])
        self.assert_verdict(self.tiled(lake, "Water"), "pass", "grid.legend.Water=water")
        self.assert_verdict(self.tiled(lake, "Water"), "fail", "grid.legend.Water=kill")

    def test_a_lift_that_is_not_played_undoes_an_error(self):
        lift = {"type": "MovingPlatform", "x": 64, "y": 80, "width": 32, "height": 8}
        doubt, = self.assert_verdict(self.tiled(corridor("." * 9, "." * 9), things=[lift]), "inconclusive")["doubts"]
        self.assertIn("MovingPlatform", doubt["message"])

    def test_a_tall_goal_is_touched_at_its_foot(self):
        flagpole = {"name": "Exit", "x": 80, "y": -176, "width": 8, "height": 256}
        self.assert_verdict(self.tiled([row.replace("G", ".") for row in corridor("...")], things=[flagpole]), "pass")

    def test_each_level_of_a_world_has_sky_above_and_death_below(self):
        tall = ["....", "....", "....", "....", "...G", "####", "####", "####"]
        self.assert_verdict(self.ldtk((["S.....", "#....#"], 0, 4), (tall, 6, 0)), "pass")
        self.assertEqual(self.cause_of(self.ldtk((["S" + "." * 9, "#........#"], 0, 4), (tall, 10, 0)))["kind"],
                         "too-far")


if __name__ == "__main__":
    main()
