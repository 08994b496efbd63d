"""routes.json has the whole way to each target, tick by tick."""
import json
import math

from box_levels import as_obj, node, walled_yard
from harness import ProgramTest, main


def whole(routes, index):
    start = routes[index]["begins_as"]
    return (whole(routes, start["route"])[:start["ticks"]] if start else []) + routes[index]["ticks"]


class Routes(ProgramTest):
    def routes(self, *arguments):
        self.report = self.json_of("check", *arguments, "--only", "reach", "--out", "out")
        return json.loads((self.folder / "out/routes.json").read_text())["routes"]

    def test_each_is_one_unbroken_run_from_the_spawn_to_its_target(self):
        routes = self.routes("gen:dungeon:1")
        self.assertEqual({route["target"] for route in routes},
                         {target["name"] for target in self.report["targets"] if target["kind"] != "spawn"})
        self.assertEqual((routes[0]["kind"], routes[0]["begins_as"]), ("goal", None))
        self.assertTrue(any(route["begins_as"] for route in routes))
        for index, route in enumerate(routes):
            ticks = whole(routes, index)
            self.assertEqual([round(60 * tick["time"]) for tick in ticks], list(range(len(ticks))))
            self.assertEqual(ticks[0]["feet"], routes[0]["ticks"][0]["feet"])
            steps = [math.dist(a["feet"][::2], b["feet"][::2]) for a, b in zip(ticks, ticks[1:])]
            self.assertLess(max(steps, default=0), 5 / 60 + 0.001)
            if route["kind"] != "room":
                self.assertLess(math.dist(ticks[-1]["feet"][::2], route["position"][::2]), 1.5)
        opened = [step["subject"] for step in self.report["steps"] if step["action"] == "open"]
        self.assertEqual([door["door"] for door in routes[0]["opens"] if door["tick"] > 0], opened[:2])

    def test_the_inputs_explain_the_feet_in_the_coordinates_of_the_engine(self):
        level = [*walled_yard(2), node("kerb", ((8, 0, 0), (12, 0.9, 6))), node("spawn", at=(1, 0.1, 4)),
                 node("goal", at=(11, 1.2, 4))]
        self.write("yard.obj", as_obj(level))
        ticks = self.routes("yard.obj", "--profile", "unreal", "--scale", "1", "--up", "y")[0]["ticks"]
        for before, after in zip(ticks[30:50], ticks[31:51]):
            for axis in range(3):
                self.assertAlmostEqual(60 * (after["feet"][axis] - before["feet"][axis]), before["velocity"][axis],
                                       delta=0.1)
            self.assertAlmostEqual(math.hypot(*before["velocity"]), 500, delta=0.1)
        jump = next(index for index, tick in enumerate(ticks) if tick["buttons"] == ["jump"])
        self.assertEqual([tick["on_ground"] for tick in ticks[jump:jump + 2]], [True, False])

    def test_no_button_is_held_that_the_body_lacks(self):
        routes = self.routes("gen:dungeon:1", "--fault", "long-hurt:twin")
        held = {name for route in routes for tick in route["ticks"] for name in tick["buttons"]}
        self.assertLessEqual(held, {"jump"})

    def test_a_link_is_a_cut(self):
        level = [*walled_yard(0), node("spawn", at=(1, 0.1, 4)), node("goal", at=(11, 0.5, 4)),
                 node("link_up_a", at=(4, 0.1, 4)), node("link_up_b", at=(8, 0.1, 4))]
        self.write("yard.obj", as_obj(level))
        cuts = [tick["feet"][0] for tick in self.routes("yard.obj")[0]["ticks"] if tick.get("cut")]
        self.assertEqual([round(x) for x in cuts], [8])


if __name__ == "__main__":
    main()
