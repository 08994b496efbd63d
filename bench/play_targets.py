"""Holds the full cast and the search for the worst view against their targets. Exits 1 if one is missed."""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent.parent / "build" / "levelproof_bench"
LEAST_TIMES_REAL_TIME = 300
LEAST_SHARE_OF_SWEEP = 0.98
LEAST_SPEED_UP = 20


def run(pattern: str) -> list[dict[str, Any]]:
    command = [str(BENCH), f"--benchmark_filter={pattern}", "--benchmark_format=json", "--benchmark_min_time=0.3"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["benchmarks"]


def cast_is_fast() -> bool:
    rates = [row["times_real_time"] for row in run("^cast/")]
    print("full cast, times real time:", " ".join(f"{rate:.0f}" for rate in rates))
    return min(rates) >= LEAST_TIMES_REAL_TIME


def search_is_good() -> bool:
    rows = {row["name"]: row for row in run("^views/")}
    is_good = True
    for name, search in rows.items():
        if name.endswith("sweep:1"):
            continue
        sweep = rows[name[:-1] + "1"]
        shares = [search[count] / sweep[count] for count in ("draw_calls", "triangles")]
        speed_up = sweep["cpu_time"] / search["cpu_time"]
        print(f"{name}: {shares[0]:.3f} of the sweep's draw calls, {shares[1]:.3f} of its triangles, "
              f"{speed_up:.1f} times as fast ({search['cpu_time']:.0f} ms)")
        is_good = is_good and min(shares) >= LEAST_SHARE_OF_SWEEP and speed_up >= LEAST_SPEED_UP
    return is_good


if __name__ == "__main__":
    sys.exit(0 if all([cast_is_fast(), search_is_good()]) else 1)
