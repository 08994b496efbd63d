#!/usr/bin/env python3
"""A small level generator: a row of rooms, with pillars. Usage: make_level.py SEED FILE

It has a fault of the kind that real generators have. Nothing keeps a pillar away from a doorway, so about one level in
fifty cannot be finished.
"""
import random
import sys

PILLARS = 1  # in each hall

TILE = 0.5  # m
HEIGHT = 2.5  # m
# In tiles.
WIDTH = 20
LOBBY = 4
DOORWAY = 3
PILLAR = 2

OUTWARD_FACES = [(1, 5, 7, 3), (2, 4, 8, 6), (1, 2, 6, 5), (3, 7, 8, 4), (1, 3, 4, 2), (5, 6, 8, 7)]


def box(name, x, z, length, width, bottom=0.0, top=HEIGHT):
    """An OBJ object that covers so many tiles from the tile (x, z)."""
    lines = [f"o {name}"]
    lines += [f"v {a * TILE} {y} {b * TILE}" for b in (z, z + width) for y in (bottom, top) for a in (x, x + length)]
    lines += ["f " + " ".join(str(corner - 9) for corner in face) for face in OUTWARD_FACES]
    return "\n".join(lines) + "\n"


def wall_with_doorway(name, x, dice):
    start = dice.randrange(1, WIDTH - DOORWAY)
    end = start + DOORWAY
    return box(f"{name}_left", x, 0, 1, start) + box(f"{name}_right", x, end, 1, WIDTH - end)


def pillars(name, x, length, seed):
    dice = random.Random(f"{seed} {name}")
    return "".join(box(f"{name}_pillar_{number}", x + dice.randrange(length - PILLAR + 1),
                       dice.randrange(WIDTH - PILLAR + 1), PILLAR, PILLAR) for number in range(PILLARS))


def level(seed):
    dice = random.Random(seed)
    text = box("spawn", 1, WIDTH // 2, 1, 1, top=0.2) + wall_with_doorway("lobby", LOBBY, dice)
    x = LOBBY + 1
    for hall in range(dice.randint(1, 2)):
        length = dice.randint(12, 20)
        text += pillars(f"hall_{hall}", x, length, seed) + wall_with_doorway(f"hall_{hall}", x + length, dice)
        x += length + 1
    end = x + LOBBY
    return "".join([
        text, box("goal", end - 1, WIDTH // 2, 1, 1, top=0.5),
        box("floor", -1, -1, end + 2, WIDTH + 2, bottom=-0.5, top=0.0),
        box("ceiling", -1, -1, end + 2, WIDTH + 2, bottom=HEIGHT, top=HEIGHT + 0.5),
        box("west", -1, 0, 1, WIDTH), box("east", end, 0, 1, WIDTH),
        box("north", -1, -1, end + 2, 1), box("south", -1, WIDTH, end + 2, 1)])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with open(sys.argv[2], "w") as file:
        file.write(level(sys.argv[1]))
