"""Checks a hundred seeds of each recipe, holds the unrepaired ones against predictions, and makes the long journeys.

usage: generator_targets.py [SEEDS [sound|unrepaired|journey...]]
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from dungeon_targets import PROGRAM, result_of

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/program/support"))
import predictions  # noqa: E402

REACH = ("--only", "reach", "--threads", 1)
LEAST_PASS_SHARE = 0.99
MOST_MEMORY_GROWTH = 1.1
MOST_FOOT_ERROR_M = 0.001


def check_sound(pool: ThreadPoolExecutor, seeds: range) -> bool:
    is_met = True
    for kind in (one["kind"] for one in result_of("generate", "--list") if one["is_recipe"]):
        reports = list(pool.map(lambda seed: result_of("check", f"gen:{kind}:{seed}", *REACH), seeds))
        others = [seed for seed, report in zip(seeds, reports) if report.get("verdict") != "pass"]
        seconds = sorted(report["timing"]["total_s"] for report in reports if "timing" in report)
        print(f"{kind}: {len(seeds) - len(others)} of {len(seeds)} pass, in {seconds[len(seconds) // 2]:.1f} s each "
              f"at the median; not {others}", flush=True)
        is_met &= 1 - len(others) / len(seeds) >= LEAST_PASS_SHARE
    return is_met


def check_unrepaired(pool: ThreadPoolExecutor, seeds: range) -> bool:
    is_met = True
    with tempfile.TemporaryDirectory() as folder:
        for kind in predictions.UNREPAIRED:
            results = list(pool.map(lambda seed: predictions.compare(result_of, Path(folder), kind, seed)[1], seeds))
            counts = Counter(pair for pairs in results for pair in pairs)
            wrong = [seed for seed, pairs in zip(seeds, results) if any(a is not None and a != b for a, b in pairs)]
            print(f"{kind}: targets by (predicted, found): {dict(counts)}; they differ in {wrong}", flush=True)
            is_met &= not wrong
    return is_met


def check_journey(_pool: ThreadPoolExecutor, _seeds: range) -> bool:
    is_met = True
    for kind in ("terrain", "endless"):
        peaks = []
        for metres in (10_000, 100_000):
            start = time.monotonic()
            process = subprocess.Popen([PROGRAM, "check", f"gen:{kind}:1", "--only", "streaming", "--json", "--set",
                                        f"streaming.journey={metres}", "--set", "streaming.seam_tolerance=0.001"],
                                       stdout=subprocess.PIPE)
            report = json.loads(process.stdout.read()) if process.stdout else {}
            peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss / 1024)
            print(f"{kind}, {metres} m: {report['verdict']}, {peaks[-1]:.0f} MB, {time.monotonic() - start:.0f} s, "
                  f"{[finding['message'] for finding in report['findings']]} {report['metrics']}", flush=True)
            errors = [value for name, value in report["metrics"].items() if name.startswith("streaming.feet")]
            is_met &= report["verdict"] == "pass" and max(errors) <= MOST_FOOT_ERROR_M
        is_met &= peaks[1] <= MOST_MEMORY_GROWTH * peaks[0]
    return is_met


def main() -> int:
    parts = {"sound": check_sound, "unrepaired": check_unrepaired, "journey": check_journey}
    seeds = range(1, 1 + (int(sys.argv[1]) if len(sys.argv) > 1 else 100))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [parts[name](pool, seeds) for name in sys.argv[2:] or parts]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
