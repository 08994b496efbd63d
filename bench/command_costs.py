"""Runs every command on one thread, at a small size and at ten times that."""
import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

from measuring import Cost, Row, cost_of

SMALL, LARGE = 1, 10
MOST_GROWTH = 12


def feet_on_routes(report: Path) -> list[list[float]]:
    targets = json.loads(report.read_text())["targets"]
    return [feet for target in targets if target.get("route") for leg in target["route"]["legs"] for feet in leg]


def write_rows(file: Path, rows: list[list[float]], head: str = "", separator: str = " ") -> Path:
    file.write_text(head + "".join(separator.join(map(str, row)) + "\n" for row in rows))
    return file


def captures_at(places: list[list[float]], chance: random.Random) -> list[list[float]]:
    """Every other frame shows only the sky, and is fast, so that a model fits."""
    rows = []
    for x, y, z in places:
        turn = chance.uniform(0, math.tau)
        rows += [[x, y + 1.6, z, math.cos(turn), 0, math.sin(turn), 12], [x, y + 500, z, 0.1, 1, 0, 4]]
    return rows


def costs_at(size: int, folder: Path, seed: str) -> Iterator[tuple[str, Cost]]:
    """Later commands read what earlier ones wrote."""
    def run(*arguments: object) -> Cost:
        return cost_of(*arguments, "--threads=1")

    chance = random.Random(seed)
    level, rooms = folder / "level.glb", "20 and 200 rooms"
    yield f"`generate`, {rooms}", cost_of("generate", "dungeon", "--seed", seed, f"--set=rooms={20 * size}",
                                          "--fault=pit", "--out", level)
    yield f"`inspect --out`, {rooms}", run("inspect", level, "--out", folder / "rooms")
    yield f"`init`, {rooms}", cost_of("init", level, "--out", folder / "init.toml")
    yield f"`check --out`, {rooms}", run("check", level, "--out", folder / "report")
    report = folder / "report/report.json"
    yield f"`replay`, {rooms}", run("replay", report, json.loads(report.read_text())["findings"][0]["fingerprint"],
                                    "--out", folder / "replay.glb")
    yield f"`bake`, {rooms}", run("bake", level, "--out", folder / "baked")

    feet = feet_on_routes(report)
    pairs = write_rows(folder / "pairs.txt", [chance.choice(feet) + chance.choice(feet) for _ in range(100)])
    yield f"`path`, 100 pairs in {rooms}", run("path", level, "--pairs", pairs)
    points = write_rows(folder / "points.txt", chance.choices(feet, k=round(500 * math.sqrt(size))))
    yield f"`sight`, 500 and 1,581 points in {rooms}", run("sight", level, "--points", points, "--eye=1.6")
    captures = write_rows(folder / "frames.csv", captures_at(chance.choices(feet, k=500), chance),
                          "x,y,z,dx,dy,dz,frame_ms\n", ",")
    yield f"`calibrate`, 1,000 frames in {rooms}", run("calibrate", level, "--captures", captures,
                                                       "--out", folder / "device.toml")

    batch = ("run", "--gen=floorplan", f"--seeds=1..{20 * size}", "--only=reach")
    yield "`run`, 20 and 200 floor plans", run(*batch, "--shard=0/1", "--out", folder / "shard")
    yield "`merge`, of those", cost_of("merge", folder / "shard", "--out", folder / "merged")
    yield "`diff`, of those", cost_of("diff", folder / "shard", folder / "merged", "--out", folder / "changes")
    yield "`evolve --auto`, 1 and 10 generations", run("evolve", "--auto", f"--generations={size}", "--seed", seed,
                                                       "--set=city.size=100", "--out", folder / "cities")
    yield "`explain`, which has no size", cost_of("explain")


def command_rows(folder: Path, seed: str) -> Iterator[Row]:
    folders = {size: folder / f"commands-{size}" for size in (SMALL, LARGE)}
    for own in folders.values():
        own.mkdir()
    for (work, small), (_, large) in zip(*(costs_at(size, own, seed) for size, own in folders.items())):
        yield Row(work, str(large), f"The small size: {small}", large.cpu_s / small.cpu_s, most=MOST_GROWTH)
