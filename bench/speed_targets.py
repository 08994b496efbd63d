"""Measures the speed targets, as ratios within one run, and fails if one is missed."""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PROGRAM = BUILD / "levelproof"
SHARED = ROOT.parent / "shared"
LEVEL = SHARED / "corpus/recast/dungeon.obj"
ARENA_MAPS = Path("/usr/share/games/openarena/baseoa/pak1-maps.pk3")
RUNS = 7
GROWTH_SEEDS = (1, 2)
CUTS = 10
# A name, the value, and the least and the most that it may be.
Target = tuple[str, float, float | None, float | None]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall_s:.2f} s, {self.cpu_s:.2f} s of CPU, {self.megabytes:.0f} MB"


def rates(pattern: str, level: Path) -> dict[str, float]:
    output = subprocess.check_output(
        [BUILD / "levelproof_bench", "--benchmark_format=json", f"--benchmark_filter={pattern}",
         "--benchmark_repetitions=5", "--benchmark_enable_random_interleaving=true"],
        env={**os.environ, "LEVELPROOF_BENCH_LEVEL": str(level)})
    return {row["run_name"]: row["items_per_second"] for row in json.loads(output)["benchmarks"]
            if row.get("aggregate_name") == "median"}


def bake_program() -> Path:
    bake = BUILD / "recast-bake"
    subprocess.check_call(["c++", "-O2", "-std=c++20", SHARED / "recast-bake.cpp", "-I/usr/include/recastnavigation",
                           "-lRecast", "-ltinyobjloader", "-o", bake])
    return bake


def judge(targets: list[Target]) -> int:
    missed = 0
    for name, value, least, most in targets:
        is_met = (least is None or value >= least) and (most is None or value <= most)
        missed += not is_met
        target = f"at least {least}" if least else f"at most {most}"
        print(f"{name}: {value:.2f} ({target}: {'met' if is_met else 'MISSED'})")
    return 1 if missed else 0


def cost_of(*arguments: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        sys.exit(f"{arguments} did not run")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median_of(costs: list[Cost]) -> Cost:
    return Cost(*(statistics.median(column) for column in zip(*costs)))


def bakes_for(bake: Path, solids: Path, *arguments: object) -> float:
    """The check's CPU time on all cores, over that of a bare bake. They take turns."""
    pairs = [(cost_of("check", *arguments),
              float(subprocess.check_output([bake, solids, "0.1"], stderr=subprocess.DEVNULL))) for _ in range(RUNS)]
    check, bake_s = median_of([cost for cost, _ in pairs]), statistics.median(seconds for _, seconds in pairs)
    print(f"{solids.name}: {check}; bake {bake_s:.3f} s", flush=True)
    return check.cpu_s / bake_s


def gain_of_two_threads(*level: str) -> float:
    one, two = (cost_of("check", *level, "--threads", threads) for threads in (1, 2))
    print(f"{' '.join(level)}: one thread {one}; two {two}", flush=True)
    return one.wall_s / two.wall_s


def growth(folder: Path) -> list[Target]:
    def mean_cost(rooms: int) -> Cost:
        costs = []
        for seed in GROWTH_SEEDS:
            cost_of("generate", "dungeon", "--seed", seed, "--set", f"rooms={rooms}", "--out", folder / "level.glb")
            costs.append(cost_of("check", folder / "level.glb", "--threads", 1))
        return Cost(*map(statistics.fmean, zip(*costs)))

    small, large = mean_cost(20), mean_cost(200)
    print(f"20 rooms: {small}; 200 rooms: {large}", flush=True)
    return [("ten times the rooms, time", large.cpu_s / small.cpu_s, None, 12),
            ("ten times the rooms, memory", large.megabytes / small.megabytes, None, 12)]


def rate_targets() -> list[Target]:
    rate = rates("controller|rays|fans", LEVEL)
    print(", ".join(f"{name} {value:,.0f}/s" for name, value in sorted(rate.items())), flush=True)
    return [("controller, times Bullet's", rate["controller/ours"] / rate["controller/bullet"], 35, None),
            ("rays, times Bullet's", rate["rays/ours"] / rate["rays/bullet"], 9, None),
            ("rays, percent of Embree's", 100 * rate["rays/ours"] / rate["rays/embree"], 90, None),
            ("fans, percent of Embree's packets", 100 * rate["fans/ours"] / rate["fans/embree"], 90, None)]


def write_subdivided(source: Path, target: Path) -> None:
    """Cuts each triangle into a hundred."""
    rows = [line.split() for line in source.read_text().splitlines()]
    vertices = [[float(word) for word in row[1:4]] for row in rows if row[:1] == ["v"]]
    faces = [[vertices[int(word.split("/")[0]) - 1] for word in row[1:]] for row in rows if row[:1] == ["f"]]
    points = [(i, j) for i in range(CUTS + 1) for j in range(CUTS + 1 - i)]
    back = {point: index - len(points) for index, point in enumerate(points)}
    pieces = [[(i, j), (i + 1, j), (i, j + 1)] for i, j in points] + [[(i + 1, j), (i + 1, j + 1), (i, j + 1)]
                                                                      for i, j in points]
    face_lines = ["f " + " ".join(str(back[p]) for p in piece) for piece in pieces if set(piece) <= back.keys()]
    with target.open("w") as file:
        for corners in ((face[0], *face[k:k + 2]) for face in faces for k in range(1, len(face) - 1)):
            for i, j in points:
                print("v", *(f"{(a * (CUTS - i - j) + b * i + c * j) / CUTS:.5f}" for a, b, c in zip(*corners)),
                      file=file)
            print(*face_lines, sep="\n", file=file)


def print_other_costs(folder: Path) -> None:
    write_subdivided(LEVEL, folder / "million.obj")
    print(f"a million triangles: {cost_of('check', folder / 'million.obj')}", flush=True)
    if ARENA_MAPS.exists():
        print(f"oa_dm3: {cost_of('check', ARENA_MAPS, '--set', 'import.map=oa_dm3')}", flush=True)


def main() -> int:
    if not LEVEL.exists():
        print(f"speed targets: skipped, because {LEVEL} is absent")
        return 0
    bake = bake_program()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost_of("generate", "dungeon", "--out", folder / "generated.obj")
        targets = [*rate_targets(),
                   ("reach, in bakes", bakes_for(bake, LEVEL, LEVEL, "--only", "reach"), None, 3),
                   ("all checks of a dungeon, in bakes", bakes_for(bake, folder / "generated.obj", "gen:dungeon:1"),
                    None, 20),
                   ("two threads on the city", gain_of_two_threads("gen:city:1"), 1.7, None),
                   ("two threads on 200 rooms", gain_of_two_threads("gen:dungeon:1", "--set=dungeon.rooms=200"),
                    1.7, None),
                   *growth(folder)]
        print_other_costs(folder)
    return judge(targets)


if __name__ == "__main__":
    sys.exit(main())
