"""Checks hundreds of generated dungeons.

usage: dungeon_targets.py [SEEDS]
"""
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("LEVELPROOF", str(Path(__file__).resolve().parents[1] / "build/levelproof"))
CHECKS = ("--only", "reach,geometry", "--threads", 1)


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


def main() -> int:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if check_sound_dungeons(pool, int(sys.argv[1]) if len(sys.argv) > 1 else 500) else 1


if __name__ == "__main__":
    sys.exit(main())
