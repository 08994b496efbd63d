"""Detour finds the player's routes with the off-mesh links of links.json, and not without them."""
import itertools
import json
import math

from box_levels import as_gltf, node
from harness import ProgramTest, main
from linked_routes import detour_answers


def hall(length, *things):
    """8 m wide and deep in a pit, with a spawn at x = 3."""
    walls = [((-1, -6, -1), (length + 1, 12, 0)), ((-1, -6, 8), (length + 1, 12, 9)), ((-1, -6, 0), (0, 12, 8)),
             ((length, -6, 0), (length + 1, 12, 8))]
    return [node("walls", *walls), node("kill_pit", ((0, -6, 0), (length, -5, 8))), node("spawn", at=(3, 0.1, 4)),
            *things]


def floor(first, last, height=0):
    return node(f"floor_{first}", ((first, -6, 0), (last, height, 8)))


class Links(ProgramTest):
    def links(self, level, *options):
        if not isinstance(level, str):
            level = self.write("level.gltf", as_gltf(level)).name
        self.report = self.json_of("check", level, "--only", "reach", "--out", "out", *options)
        self.level = self.folder / level
        return json.loads((self.folder / "out/links.json").read_text())["links"]

    def assert_detour_needs_them(self):
        answers, loose = detour_answers(self.level, self.folder / "out")
        self.assertEqual((answers["goal"], loose), (("none", "found"), 0))

    def test_a_gap_is_jumped_both_ways(self):
        (link,) = self.links(hall(19, floor(0, 8), floor(11, 19), node("goal", at=(16, 0.5, 4))))
        self.assertEqual((link["move"], link["one_way"], link["move_back"], link["via"]), ("jump", False, "jump", []))
        self.assertTrue(6 < link["start"][0] < 8 - 0.3 and 11 + 0.3 < link["end"][0] < 13, link)
        self.assert_detour_needs_them()

    def test_a_drop_is_one_way_unless_it_can_be_jumped_up(self):
        for depth, back in ((0.8, "jump"), (3, None)):
            (link,) = self.links(hall(16, floor(0, 8), floor(8, 16, -depth), node("goal", at=(13, 0.5 - depth, 4))))
            self.assertEqual((link["move"], link["one_way"], link["move_back"]), ("drop", not back, back))
            self.assertAlmostEqual(link["start"][1] - link["end"][1], depth, delta=0.15)
            self.assert_detour_needs_them()

    def test_stones_that_have_no_navmesh_are_one_link(self):
        stones = node("stones", *(((x, -6, 3.5), (x + 1, 0, 4.5)) for x in (11, 15)))
        (link,) = self.links(hall(27, floor(0, 8), stones, floor(19, 27), node("goal", at=(24, 0.5, 4))))
        self.assertEqual([round((point[0] - 11.5) / 4) for point in link["via"]], [0, 1])
        self.assert_detour_needs_them()

    def test_a_mover_a_pad_and_a_teleporter_are_rides(self):
        ferry = node("ferry", ((8.1, -0.3, 2), (11.1, 0, 6)), extras={"path": [[10.8, 0, 0]], "speed": 3})
        pad = node("jump_pad_1", ((6.5, 0, 3), (7.5, 0.2, 5)), extras={"launch": [10, 9, 0]})
        gate = [node("link_1_a", at=(6, 0.5, 4)), node("link_1_b", at=(24, 0.5, 4))]
        for things in ([ferry], [pad], gate):
            links = self.links(hall(32, floor(0, 8), floor(22, 32), *things, node("goal", at=(29, 0.5, 4))))
            self.assertEqual({link["move"] for link in links}, {"ride"}, things)
            if things is gate:
                self.assertEqual([link["move_back"] for link in links], ["ride"])
            self.assert_detour_needs_them()

    def test_a_crack_that_the_body_walks_over_is_a_link_too(self):
        (link,) = self.links(hall(17, floor(0, 8), floor(8.35, 17), node("goal", at=(14, 0.5, 4))),
                             "--set", "navmesh.cell_size=0.1")
        self.assertEqual((link["move"], link["move_back"]), ("walk", "walk"))
        self.assert_detour_needs_them()

    def test_a_jump_within_one_part_is_no_link(self):
        self.assertEqual(self.links(hall(16, floor(0, 16), node("hurdle", ((8, 0, 0), (8.3, 0.7, 5))),
                                         node("goal", at=(13, 0.5, 2)))), [])

    def test_they_are_in_the_coordinates_of_the_report(self):
        level = hall(19, floor(0, 8), floor(11, 19), node("goal", at=(16, 0.5, 4)))
        self.write("cm.gltf", as_gltf(level, lambda p: (100 * p[0], -100 * p[2], 100 * p[1])))
        (link,) = self.links("cm.gltf", "--scale", "0.01", "--up", "z")
        x, y, z = link["start"]
        self.assertTrue(600 < x < 800 and -800 < y < 0 and abs(z) < 25, link)
        self.assertEqual(json.loads((self.folder / "out/links.json").read_text())["navmesh"]["agent_height"], 180)

    def test_generated_platforms_are_the_same_on_any_threads_and_have_no_repeats(self):
        for seed in (1, 2, 3):
            self.expect(0, "generate", "platforms", "--seed", seed, "--out", "platforms.glb")
            # Coarser cells leave no navmesh on the goal's platform.
            fine = ("--set", "navmesh.cell_size=0.15")
            links = self.links("platforms.glb", *fine, "--threads", 1)
            self.assertEqual(self.links("platforms.glb", *fine, "--threads", 3), links)
            self.assert_detour_needs_them()
            for a, b in itertools.combinations(links, 2):
                self.assertGreater(max(math.dist(a["start"], b["start"]), math.dist(a["end"], b["end"])), 1)

    def test_another_file_of_that_name_is_kept(self):
        (self.folder / "out").mkdir()
        self.write("out/links.json", '{"links": ["mine"]}')
        self.assert_refused(["check", "gen:platforms:1", "--out", "out"], "links.json")


main()
