"""Holds `path` against the routes that Moving AI publishes for its grid maps. Exits 1 if one is missed.

usage: moving_ai_targets.py [--every N] [MAP...]
"""
import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAPS = ROOT.parent / "shared/corpus/movingai"
LEAST_COMPARED_CELLS = 20
LEAST_RATIO = 0.88
MOST_RATIO = 1.05


def published_routes(level: Path) -> list[tuple[float, ...]]:
    rows = [line.split() for line in Path(f"{level}.scen").read_text().splitlines()[1:] if line.strip()]
    return [(*map(int, row[4:8]), float(row[8])) for row in rows]


def misses_on(program: Path, level: Path, every: int) -> list[str]:
    """Walks each `every`th route, counting back from the longest, and prints the figures."""
    routes = published_routes(level)[::-every]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        pairs = Path(folder) / "pairs.txt"
        pairs.write_text("".join(f"{x + 0.5} 0 {z + 0.5} {to_x + 0.5} 0 {to_z + 0.5}\n" for x, z, to_x, to_z,
                                 _ in routes))
        result = subprocess.run([program, "path", level, "--pairs", pairs], stdout=subprocess.PIPE, text=True)
    answers = result.stdout.split()
    if len(answers) != len(routes):
        return [f"{level.name}: {len(answers)} answers for {len(routes)} routes"]
    found = [(route, float(answer)) for route, answer in zip(routes, answers) if answer[0].isdigit()]
    ratios = {route: length / route[4] for route, length in found if route[4] >= LEAST_COMPARED_CELLS}
    print(f"{level.name}: {len(found)} of {len(routes)} found; {len(ratios)} long ones are "
          f"{min(ratios.values(), default=0):.3f} to {max(ratios.values(), default=0):.3f} of the published length; "
          f"{time.monotonic() - start:.1f} s", flush=True)
    return ([f"{level.name}: {route}: {answer}" for route, answer in zip(routes, answers) if not answer[0].isdigit()]
            + [f"{level.name}: {route}: {ratio:.3f}" for route, ratio in ratios.items()
               if not LEAST_RATIO <= ratio <= MOST_RATIO])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--program", type=Path, default=ROOT / "build/levelproof")
    parser.add_argument("maps", nargs="*", type=Path, default=sorted(MAPS.glob("*.map")))
    arguments = parser.parse_args()
    if not arguments.maps:
        print(f"skipped: {MAPS} is absent")
    misses = [miss for level in arguments.maps for miss in misses_on(arguments.program, level, arguments.every)]
    for miss in misses:
        print("missed:", miss)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
