"""Checks hundreds of generated dungeons, plants every kind of fault, and measures how the cost grows.

usage: dungeon_targets.py [SOUND_SEEDS [SEEDS_PER_FAULT]]
"""
import json
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("LEVELPROOF", str(Path(__file__).resolve().parents[1] / "build/levelproof"))
NEAR_M = 2.0
CHECKS = ("--only", "reach,geometry", "--threads", 1)
MOST_GROWTH = 12
GROWTH_SEEDS = 3


def result_of(*arguments: object) -> Any:
    run = subprocess.run([PROGRAM, *map(str, arguments), "--json"], capture_output=True, text=True)
    return json.loads(run.stdout) if run.stdout else {"refused": run.stderr.strip()}


def check_sound_dungeons(pool: ThreadPoolExecutor, count: int) -> bool:
    def outcome(seed: int) -> tuple[str, list[str]]:
        report = result_of("check", f"gen:dungeon:{seed}", *CHECKS)
        return report.get("verdict", "refused"), [finding["code"] for finding in report.get("findings", [])]

    outcomes = list(pool.map(outcome, range(1, count + 1)))
    for seed, (verdict, codes) in enumerate(outcomes, 1):
        if verdict != "pass" or codes:
            print(f"  seed {seed}: {verdict} {codes}")
    passed = sum(verdict == "pass" for verdict, _ in outcomes)
    print(f"sound dungeons: {passed} of {count} pass, {sum(bool(codes) for _, codes in outcomes)} have a finding")
    return passed == count


def plant_fault(kind: str, seed: int) -> tuple[float, bool] | None:
    """How far the nearest finding is from the fault, and whether any has another code. None if it has no place."""
    with tempfile.TemporaryDirectory() as folder:
        made = result_of("generate", "dungeon", "--seed", seed, "--fault", kind, "--out", f"{folder}/level.glb")
        if "refused" in made:
            return None
        findings = result_of("check", made["file"], *CHECKS)["findings"]
    fault = made["fault"]
    misses = [math.dist(part["position"], fault["position"]) for finding in findings
              if finding["code"] == fault["code"] for part in (finding, finding.get("cause", finding))]
    return min(misses, default=math.inf), any(finding["code"] != fault["code"] for finding in findings)


def check_faults(pool: ThreadPoolExecutor, count: int) -> bool:
    all_found = True
    for fault in result_of("generate", "--list")[0]["faults"]:
        seeds = range(1, count + 1)
        results = {seed: r for seed, r in zip(seeds, pool.map(plant_fault, [fault["name"]] * count, seeds)) if r}
        missed = [seed for seed, (apart, _) in results.items() if apart > NEAR_M]
        noisy = [seed for seed, (_, has_others) in results.items() if has_others]
        print(f"{fault['name']:<16} {len(results) - len(missed)} of {len(results)} found within {NEAR_M} m; "
              f"missed: {missed}; with other codes: {noisy}", flush=True)
        all_found = all_found and not missed
    return all_found


def cost_of(rooms: int, seed: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes, to generate a file and then check it."""
    seconds = megabytes = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for arguments in (["generate", "dungeon", "--seed", str(seed), "--set", f"rooms={rooms}", "--out", "a.glb"],
                          ["check", "a.glb", "--threads", "1"]):
            process = subprocess.Popen([PROGRAM, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit(f"{arguments} failed on {rooms} rooms, seed {seed}")
            seconds += usage.ru_utime + usage.ru_stime
            megabytes = max(megabytes, usage.ru_maxrss / 1024)
    return seconds, megabytes


def check_growth() -> bool:
    small, large = ([sum(column) / GROWTH_SEEDS for column in zip(*(cost_of(rooms, seed + 1)
                                                                    for seed in range(GROWTH_SEEDS)))]
                    for rooms in (20, 200))
    for name, unit, before, after in zip(("time", "memory"), ("s", "MB"), small, large):
        print(f"{name}: {before:.2f} {unit} for 20 rooms, {after:.2f} {unit} for 200: {after / before:.1f} times")
    return all(after <= MOST_GROWTH * before for before, after in zip(small, large))


def main() -> int:
    sound_seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    fault_seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [check_sound_dungeons(pool, sound_seeds), check_faults(pool, fault_seeds), check_growth()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
