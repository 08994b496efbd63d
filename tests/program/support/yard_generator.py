"""A team's generator in small: `yard_generator.py SEED OUT` writes a closed yard with a wall across it.

A seed that ends in 3 gets a doorway that is too narrow, and 7 gets no spawn. One that is no number crashes it.
"""
import sys
from pathlib import Path

FACES = ("-8 -4 -2 -6", "-7 -5 -1 -3", "-8 -7 -3 -4", "-6 -2 -1 -5", "-8 -6 -5 -7", "-4 -3 -1 -2")


def box(name, low, high):
    corners = [[(high if bits >> axis & 1 else low)[axis] for axis in range(3)] for bits in range(8)]
    return [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in corners), *(f"f {face}" for face in FACES)]


def yard(seed):
    length = 5 + seed / 2
    doorway = 0.4 if seed % 10 == 3 else 1.5
    lines = box("floor", (-1, -1, -1), (length + 1, 0, 4))
    lines += box("west", (-1, 0, -1), (0, 3, 4)) + box("east", (length, 0, -1), (length + 1, 3, 4))
    lines += box("north", (0, 0, -1), (length, 3, 0)) + box("south", (0, 0, 3), (length, 3, 4))
    lines += box("wall_a", (2, 0, 0), (2.3, 3, 1)) + box("wall_b", (2, 0, 1 + doorway), (2.3, 3, 3))
    lines += box("goal", (length - 1, 0, 1), (length - 0.8, 0.2, 1.2))
    return lines if seed == 7 else lines + box("spawn", (0.9, 0, 1), (1.1, 0.2, 1.2))


if __name__ == "__main__":
    if not sys.argv[1].isdigit():
        sys.exit(f"no yard for {sys.argv[1]}")
    Path(sys.argv[2]).write_text("\n".join(yard(int(sys.argv[1]))) + "\n")
