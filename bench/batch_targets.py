"""Measures a batch of dungeons: its memory, its rate with two workers, and whether it survives being cut up."""
import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import BUILD, Target, judge

RATE_SEEDS = 40
SPLIT_SEEDS = 30


def command(seeds: int, out: Path, *more: str) -> list[str]:
    return [str(BUILD / "levelproof"), "run", "--gen", "dungeon", "--seeds", f"1..{seeds}", "--out", str(out), *more]


def start(arguments: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def done_in(out: Path) -> int:
    return len(list(out.glob("results/*.json")))


def summary_of(out: Path) -> dict[str, Any]:
    return {key: value for key, value in json.loads((out / "summary.json").read_text()).items() if key != "timing"}


def peak_mb(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


def memory(folder: Path, options: list[str], seeds: int) -> list[Target]:
    out, early, peak = folder / "long", 0.0, 0.0
    with start(command(seeds, out, *options)) as process:
        while process.poll() is None:
            peak = max(peak, peak_mb(process.pid))
            is_early = not early or done_in(out) <= seeds // 10
            early = peak if is_early else early
            time.sleep(0.02 if (out / f"results/{seeds - 3}.json").exists() else 0.5)
    summary = summary_of(out)
    print({key: summary[key] for key in ("levels", "passed", "failed", "inconclusive", "crashed", "missing")})
    print(f"the batch's own process: {early:.1f} MB after a tenth of the seeds, and {peak:.1f} MB at the end")
    return [("growth of its memory in %", 100 * (peak / early - 1), None, 25)]


def rate(folder: Path, options: list[str]) -> list[Target]:
    seconds = []
    for workers in (1, 2):
        began = time.monotonic()
        start(command(RATE_SEEDS, folder / f"rate-{workers}", *options, "--workers", str(workers))).wait()
        seconds.append(time.monotonic() - began)
    print(f"{RATE_SEEDS} seeds: {seconds[0]:.1f} s with one worker, {seconds[1]:.1f} s with two")
    return [("two workers, % of the rate of one", 100 * seconds[0] / seconds[1], 180, None)]


def splitting(folder: Path, options: list[str]) -> list[Target]:
    start(command(SPLIT_SEEDS, folder / "plain", *options)).wait()
    shards = [folder / f"shard-{i}" for i in range(3)]
    for i, shard in enumerate(shards):
        start(command(SPLIT_SEEDS, shard, *options, "--shard", f"{i}/3")).wait()
    start([str(BUILD / "levelproof"), "merge", *map(str, shards), "--out", str(folder / "merged")]).wait()
    for share in (0.3, 0.6, 2):
        with start(command(SPLIT_SEEDS, folder / "killed", *options, "--resume")) as process:
            while process.poll() is None and done_in(folder / "killed") < share * SPLIT_SEEDS:
                time.sleep(0.05)
            process.kill()
    differing = sum(summary_of(folder / name) != summary_of(folder / "plain") for name in ("merged", "killed"))
    return [("merged and resumed summaries that differ from the plain one", differing, None, 0)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `run`.")
    parser.add_argument("--part", choices=("memory", "rate", "splitting"))
    parser.add_argument("--folder", type=Path, help="keep the batches here")
    arguments, options = parser.parse_known_args()
    seeds = int(os.environ.get("LEVELPROOF_SEEDS", 1000))
    with tempfile.TemporaryDirectory() as name:
        folder = arguments.folder or Path(name)
        parts = {"memory": lambda: memory(folder, options, seeds), "rate": lambda: rate(folder, options),
                 "splitting": lambda: splitting(folder, options)}
        return max(judge(measure()) for part, measure in parts.items() if arguments.part in (None, part))


if __name__ == "__main__":
    sys.exit(main())
