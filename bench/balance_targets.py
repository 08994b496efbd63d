"""Measures how often `balance` calls a map unfair, how steady its figures are, and its speed on the default city."""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import BUILD, ROOT, Target, bake_seconds, cost_of, judge, median_of, rates

sys.path.insert(0, str(ROOT / "tests/program/support"))
from arenas import Arena  # noqa: E402

HEADLINES = ("in_sight_percent", "isovist_area_m2", "sightline_m", "mean_depth", "exposure_percent",
             "crouched_exposure_percent")


def balance_of(level: Path | str, *settings: str) -> dict[str, Any]:
    options = [word for setting in settings for word in ("--set", setting)]
    command: list[str | Path] = [BUILD / "levelproof", "check", level, "--only", "balance", "--json", *options]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def fairness(folder: Path, seeds: int) -> list[Target]:
    level, pairs = folder / "arena.obj", folder / "way.txt"
    said: dict[str, list[str]] = {"mirrored": [], "cover removed": [], "way a third longer": []}
    undecided = 0
    for seed in range(seeds):
        arena = Arena(seed)
        level.write_text(arena.obj())
        pairs.write_text(arena.blues_way())
        way_m = float(subprocess.check_output([BUILD / "levelproof", "path", level, "--pairs", pairs]))
        for kind, text in zip(said, (arena.obj(), arena.obj(blue_has_cover=False), arena.obj(True, way_m / 3))):
            level.write_text(text)
            report = balance_of(level, f"balance.seed={seed}")
            undecided += report["checks"]["balance"] != "pass"
            said[kind].append(" ".join(f["message"] for f in report["findings"] if f["code"] == "unfair"))
    for kind, messages in said.items():
        print(f"{kind}: of {seeds}, the matches alone would say unfair on {sum('bots win' in m for m in messages)}, "
              f"and blue is named on {sum(m.startswith('blue') or ' blue has the adv' in m for m in messages)}")
    shares = {kind: 100 * sum(map(bool, messages)) / seeds for kind, messages in said.items()}
    return [("mirrored, % unfair", shares["mirrored"], None, 5),
            ("cover removed, % unfair", shares["cover removed"], 90, None),
            ("way a third longer, % unfair", shares["way a third longer"], 90, None),
            ("inconclusive", undecided, None, 0)]


def steadiness(folder: Path, seeds: int) -> list[Target]:
    arenas = [folder / f"arena-{seed}.obj" for seed in range(seeds)]
    for seed, level in enumerate(arenas):
        level.write_text(Arena(seed).obj())
    targets: list[Target] = []
    for kind, levels in (("arenas", arenas), ("cities", [Path(f"gen:city:{seed}") for seed in (1, 2, 3)])):
        moves = []
        for level in levels:
            usual, doubled = (balance_of(level, "balance.matches=0", f"balance.points={points}")["metrics"]
                              for points in (4000, 8000))
            moves += [(100 * abs(doubled[f"balance.{name}"] / usual[f"balance.{name}"] - 1), name)
                      for name in HEADLINES]
        targets.append((f"twice the points on {kind}, largest move in % ({max(moves)[1]})", max(moves)[0], None, 5))
    return targets


def speed(folder: Path) -> list[Target]:
    city, solids = folder / "city.glb", folder / "city.obj"
    for file in (city, solids):
        subprocess.check_call([BUILD / "levelproof", "generate", "city", "--seed", "1", "--out", file],
                              stdout=subprocess.DEVNULL)
    rate = rates("all_pairs", city)
    ours, embree = rate["all_pairs/ours"], rate["all_pairs/embree"]
    print(f"all pairs: ours {ours:,.0f}/s, Embree {embree:,.0f}/s")
    rounds = [(bake_seconds(solids, 0.3), cost_of("check", city, "--only", "balance")) for _ in range(3)]
    bake_s, cost = statistics.median(seconds for seconds, _ in rounds), median_of([cost for _, cost in rounds])
    print(f"balance {cost}, bake {bake_s:.2f} s")
    return [("all pairs, % of Embree's rate", 100 * ours / embree, 80, None),
            ("balance on the city, times a bake's CPU time", cost.cpu_s / bake_s, None, 20),
            ("balance on the city, peak MB", cost.megabytes, None, 1000)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("fairness", "steadiness", "speed"))
    only = parser.parse_args().only
    seeds = int(os.environ.get("LEVELPROOF_SEEDS", 100))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {"fairness": lambda: fairness(folder, seeds), "steadiness": lambda: steadiness(folder, min(seeds, 20)),
                 "speed": lambda: speed(folder)}
        return max(judge(measure()) for part, measure in parts.items() if only in (None, part))


if __name__ == "__main__":
    sys.exit(main())
