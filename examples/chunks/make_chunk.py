"""Writes one chunk of rolling hills as an OBJ, for the streaming check:

    levelproof check --chunk-cmd 'python3 make_chunk.py {x} {z} {out} --lod {lod}'

Try --no-skirts for cracks between levels of detail, and --short for the gap that one vertex too few leaves.
"""
import argparse
import itertools
import math
from pathlib import Path

SIZE_M = 64
CELLS = 16
SKIRT_M = 3

Point = tuple[float, float, float]


def height(x: float, z: float) -> float:
    return 3 * math.sin(x / 23) * math.cos(z / 31) + math.sin((x + z) / 11)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("x", type=int)
    parser.add_argument("z", type=int)
    parser.add_argument("out", type=Path)
    parser.add_argument("--lod", type=int, default=0)
    parser.add_argument("--no-skirts", action="store_true")
    parser.add_argument("--short", action="store_true")
    options = parser.parse_args()
    step = SIZE_M / (CELLS >> options.lod)
    cells = (CELLS >> options.lod) - options.short

    def point(column: int, row: int) -> Point:
        x, z = options.x * SIZE_M + column * step, options.z * SIZE_M + row * step
        return x, height(x, z), z

    def lowered(top: Point) -> Point:
        return top[0], top[1] - SKIRT_M, top[2]

    quads = [(point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j))
             for i, j in itertools.product(range(cells), repeat=2)]
    if not options.no_skirts:
        for i in range(cells):
            for a, b in ((point(0, i), point(0, i + 1)), (point(i, cells), point(i + 1, cells)),
                         (point(cells, i + 1), point(cells, i)), (point(i + 1, 0), point(i, 0))):
                quads.append((lowered(a), lowered(b), b, a))
    lines = ["o ground"]
    for quad in quads:
        lines += ["v {} {} {}".format(*corner) for corner in quad] + ["f -4 -3 -2", "f -4 -2 -1"]
    options.out.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
