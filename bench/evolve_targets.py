"""Measures what the taste agent saves a scripted designer, and `evolve --auto` against random search.

usage: evolve_targets.py [SEEDS_PER_TASTE [SEARCH_SEEDS]]
"""
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/program/support"))
import scripted_designer as designer  # noqa: E402
from harness import PROGRAM  # noqa: E402

LEAST_CUT = 1 / 3
KNOWN_MISS = "middling"  # the agent hinders this taste, as docs/evolve.md says
SEARCH = ("--mix", "playability=max:2,exposure=min,first_contact=15", "--set", "city.size=150", "--generations", "12")


def check_taste_agent(pool: ThreadPoolExecutor, count: int) -> bool:
    def row(name: str, alone: list[int], aided: list[int]) -> float:
        cut = 1 - mean(aided) / mean(alone)
        print(f"{name:<13} {mean(alone):5.1f} picks alone, {mean(aided):5.1f} with the taste agent: cut by {cut:.0%}; "
              f"{alone.count(designer.MOST_ROUNDS)} and {aided.count(designer.MOST_ROUNDS)} gave up", flush=True)
        return cut

    all_alone, all_aided, cuts = [], [], {}
    for name, taste in designer.TASTES.items():
        alone, aided = (list(pool.map(designer.rounds_needed, [taste] * count, range(1, count + 1), [help_out] * count))
                        for help_out in (designer.alone, designer.with_taste_agent))
        cuts[name] = row(name, alone, aided)
        all_alone += alone
        all_aided += aided
    row("all", all_alone, all_aided)
    return all(cut >= LEAST_CUT for name, cut in cuts.items() if name != KNOWN_MISS)


def search(seed: int, flags: list[str]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAM, "evolve", "--auto", "--json", "--threads", "1", "--seed", str(seed), "--out", folder]
        return json.loads(subprocess.run([*command, *SEARCH, *flags], capture_output=True, check=True).stdout)


def check_search(pool: ThreadPoolExecutor, count: int) -> bool:
    bred, drawn = (list(pool.map(search, range(1, count + 1), [flags] * count)) for flags in ([], ["--random"]))
    print(f"evaluations: {bred[0]['evaluations']} bred, {drawn[0]['evaluations']} random")
    is_better = bred[0]["evaluations"] == drawn[0]["evaluations"]
    for part, name in ("best", "in the search"), ("retest", "in new matches"):
        ours, theirs = ([result[part]["score"] for result in results] for results in (bred, drawn))
        wins = sum(a > b for a, b in zip(ours, theirs))
        print(f"score {name}: {mean(ours):.3f} bred, {mean(theirs):.3f} random; bred is better on {wins} of {count}")
        is_better = is_better and mean(ours) > mean(theirs)
    return is_better


def main() -> int:
    designer_seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    search_seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 10
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [designer_seeds == 0 or check_taste_agent(pool, designer_seeds),
                   search_seeds == 0 or check_search(pool, search_seeds)]
    return 0 if all(results) else 1


sys.exit(main())
