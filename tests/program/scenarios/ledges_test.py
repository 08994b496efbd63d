"""A body gets off a ledge and over an easy gap, wherever the edge meets the grid and however low its step is."""
import itertools
import json
import math
import random

from box_levels import as_gltf, node
from harness import ProgramTest, main

RADII = (0.3, 0.5)
STEPS = (0, 0.05, 0.3)
# Over a whole square of the grid, which is at most 0.4 m wide.
EDGES = 8
EDGE_SPACING = 0.05


def room(*contents):
    """12 x 6 m, with walls that no jump clears."""
    walls = [((-1, 0, -1), (13, 18, 0)), ((-1, 0, 6), (13, 18, 7)), ((-1, 0, 0), (0, 18, 6)), ((12, 0, 0), (13, 18, 6))]
    return [node("floor", ((-1, -1, -1), (13, 0, 7))), node("walls", *walls), *contents]


def ledge(edge, drop):
    return room(node("ledge", ((0, 0, 0), (edge, drop, 6))), node("spawn", at=(1.5, drop, 2)),
                node("goal", at=(10, 0.5, 2)))


def gap(edge, width):
    """The pit is 0.6 m deep, so the body can jump out of it. The goal is out of reach from there."""
    return room(node("banks", ((0, 0, 0), (edge, 0.6, 6)), ((edge + width, 0, 0), (12, 0.6, 6))),
                node("spawn", at=(1.5, 0.6, 2)), node("goal", at=(11, 1.1, 2)))


def turned(nodes, angle):
    gltf = json.loads(as_gltf([node("level", children=nodes)]))
    gltf["nodes"][-1]["rotation"] = [0, math.sin(angle / 2), 0, math.cos(angle / 2)]
    return json.dumps(gltf)


class LedgesTest(ProgramTest):
    def sweep(self, seed, make_level, sizes, is_turned=False):
        chance = random.Random(seed)
        for radius, step, index in itertools.product(RADII, STEPS, range(EDGES)):
            edge = 3 + EDGE_SPACING * (index + chance.random())
            size = math.exp(chance.uniform(*map(math.log, sizes)))
            angle = chance.uniform(0, math.tau) if is_turned else 0
            with self.subTest(radius=radius, step=step, edge=edge, size=size, angle=angle):
                level = self.write("level.gltf", turned(make_level(edge, size), angle))
                self.expect(0, "check", level, "--only", "reach", "--threads", 1, "--set", "body.player.max_drop=inf",
                            "--set", f"body.player.radius={radius}", "--set", f"body.player.step={step}")

    def test_the_body_gets_off_a_ledge(self):
        self.sweep(1, ledge, (0.1, 14))

    def test_the_body_gets_off_a_ledge_at_an_angle_to_the_grid(self):
        self.sweep(2, ledge, (0.1, 14), is_turned=True)

    def test_the_body_crosses_an_easy_gap(self):
        self.sweep(3, gap, (0.3, 3.5))


if __name__ == "__main__":
    main()
