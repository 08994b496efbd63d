"""Measures how often diff raises a false alarm, and how often it notices 5% more draw calls, on real dungeons."""
import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from speed_targets import BUILD, Target, judge

PAIRS = 100
RISE = 1.05
TRIALS = 20  # of each size, for the share of rises that are noticed

Result = dict[str, Any]


class Pool:
    """Makes batches of any levels of one real batch, so that none has to be checked twice."""

    def __init__(self, batch: Path, scratch: Path):
        self.plan = json.loads((batch / "batch.json").read_text())
        self.results = [json.loads(file.read_text()) for file in sorted((batch / "results").glob("*.json"))]
        self.scratch = scratch
        self.random = random.Random(1)

    def halves(self, size: int) -> tuple[list[Result], list[Result]]:
        drawn = self.random.sample(self.results, 2 * size)
        return drawn[:size], drawn[size:]

    def write(self, name: str, results: list[Result]) -> Path:
        folder = self.scratch / name
        (folder / "results").mkdir(parents=True, exist_ok=True)
        plan = {**self.plan, "shard": 0, "shards": 1, "names": [result["name"] for result in results], "digests": []}
        (folder / "batch.json").write_text(json.dumps(plan))
        for index, result in enumerate(results):
            (folder / f"results/{index}.json").write_text(json.dumps(result))
        return folder

    def diff(self, old: list[Result], new: list[Result]) -> Result:
        words: list[str | Path] = [BUILD / "levelproof", "diff", self.write("old", old), self.write("new", new)]
        return json.loads(subprocess.run([*words, "--profile=default", "--json"], stdout=subprocess.PIPE).stdout)


def heavier(results: list[Result]) -> list[Result]:
    """Draw calls stay whole numbers."""
    return [{**result, "metrics": {name: round(value * RISE) if "draw_calls" in name else value
                                   for name, value in result["metrics"].items()}} for result in results]


def dealt_anew(old: list[Result], new: list[Result]) -> tuple[list[Result], list[Result]]:
    """As after a harmless change in how a generator draws its random numbers."""
    return old, [{**result, "name": partner["name"]} for partner, result in zip(old, new)]


def notices_rise(pool: Pool, old: list[Result], new: list[Result]) -> bool:
    return any("draw_calls" in regression for regression in pool.diff(old, heavier(new))["regressions"])


def measure(pool: Pool) -> list[Target]:
    half = len(pool.results) // 2
    targets: list[Target] = []
    for size in sorted({min(50, half), half}):
        verdicts = [pool.diff(*pool.halves(size))["verdict"] for _ in range(PAIRS)]
        print(f"{PAIRS} pairs of {size} other seeds each: {verdicts.count('inconclusive')} inconclusive")
        targets.append((f"pairs of {size} other seeds each that fail, of {PAIRS}", verdicts.count("fail"), None, 5))
        failed = sum(pool.diff(*dealt_anew(*pool.halves(size)))["verdict"] == "fail" for _ in range(TRIALS))
        print(f"the same {size} seeds, with every level dealt anew: {failed} of {TRIALS} fail")
    for size in sorted({min(size, half) for size in (50, 100, 200, 300, half)}):
        noticed = sum(notices_rise(pool, *pool.halves(size)) for _ in range(TRIALS))
        print(f"5% more draw calls on {size} other seeds: noticed in {noticed} of {TRIALS}")
    for size in (1, min(20, half)):
        samples = [pool.halves(size)[0] for _ in range(TRIALS)]
        noticed = sum(notices_rise(pool, levels, levels) for levels in samples)
        targets.append((f"5% more draw calls noticed on the same {size} seeds, %", 100 * noticed / TRIALS, 100, None))
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", nargs="?", type=Path, help="a finished batch of dungeons; without it, one is made")
    parser.add_argument("--seeds", type=int, default=1000, help="of the batch that is made")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        batch = arguments.batch or Path(folder, "batch")
        if not arguments.batch:
            subprocess.run([BUILD / "levelproof", "run", "--gen", "dungeon", "--seeds", f"1..{arguments.seeds}",
                            "--only", "reach,budget", "--keep", "0", "--profile", "default", "--out", batch],
                           stdout=subprocess.DEVNULL)
        return judge(measure(Pool(batch, Path(folder))))


if __name__ == "__main__":
    sys.exit(main())
