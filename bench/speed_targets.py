"""Measures the speed targets on Recast's dungeon, as ratios within one run, and fails if one is missed."""
import json
import os
import resource
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SHARED = ROOT.parent / "shared"
LEVEL = SHARED / "corpus/recast/dungeon.obj"
RUNS = 7
# A name, the value, and the least and the most that it may be.
Target = tuple[str, float, float | None, float | None]


def rates(pattern: str, level: Path) -> dict[str, float]:
    output = subprocess.check_output(
        [BUILD / "levelproof_bench", "--benchmark_format=json", f"--benchmark_filter={pattern}",
         "--benchmark_repetitions=5", "--benchmark_enable_random_interleaving=true"],
        env={**os.environ, "LEVELPROOF_BENCH_LEVEL": str(level)})
    return {row["run_name"]: row["items_per_second"] for row in json.loads(output)["benchmarks"]
            if row.get("aggregate_name") == "median"}


def cost_of_check(level: Path, check: str) -> resource.struct_rusage:
    process = subprocess.Popen([str(BUILD / "levelproof"), "check", str(level), "--only", check],
                               stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        sys.exit("the check did not run")
    return usage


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
        print(f"{name}: {value:.1f} ({target}: {'met' if is_met else 'MISSED'})")
    return 1 if missed else 0


def main() -> int:
    if not LEVEL.exists():
        print(f"speed targets: skipped, because {LEVEL} is absent")
        return 0
    bake = bake_program()
    pairs = [(cost_of_check(LEVEL, "reach"),
              float(subprocess.check_output([bake, LEVEL, "0.1"], stderr=subprocess.DEVNULL)))
             for _ in range(RUNS)]
    check_s = statistics.median(usage.ru_utime + usage.ru_stime for usage, _ in pairs)
    bake_s = statistics.median(seconds for _, seconds in pairs)
    rate = rates("walker|rays", LEVEL)
    print(f"check {check_s:.3f} s, bake {bake_s:.3f} s")
    print(", ".join(f"{k} {v:,.0f}/s" for k, v in sorted(rate.items())))
    return judge([("walker, times Bullet's", rate["walker/ours"] / rate["walker/bullet"], 20, None),
                  ("rays, times Bullet's", rate["rays/ours"] / rate["rays/bullet"], 9, None),
                  ("check, times a bake's CPU time", check_s / bake_s, None, 8),
                  ("check, peak memory in MB", max(usage.ru_maxrss for usage, _ in pairs) / 1024, None, 200)])


if __name__ == "__main__":
    sys.exit(main())
