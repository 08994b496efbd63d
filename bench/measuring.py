"""Runs the programs for the scripts in this folder, measures what they cost, and holds figures against targets."""
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PROGRAM = BUILD / "levelproof"
SHARED = ROOT.parent / "shared"
PASS, FAIL, INCONCLUSIVE = 0, 1, 3
# A name, the value, and the least and the most that it may be.
Target = tuple[str, float, float | None, float | None]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    megabytes: float
    exit_code: int

    def __str__(self) -> str:
        return f"{self.cpu_s:.{2 if self.cpu_s < 10 else 1}f} s, {self.megabytes:,.0f} MB"


class Row(NamedTuple):
    """A line of a Markdown table of ratios."""
    work: str
    ours: str
    reference: str
    ratio: float | None
    least: float | None = None
    most: float | None = None
    fault: str = ""  # what is wrong, whatever the ratio is

    def is_missed(self) -> bool:
        return bool(self.fault) or (self.ratio is not None and not is_within(self.ratio, self.least, self.most))

    def __str__(self) -> str:
        ratio = "; ".join(filter(None, ["" if self.ratio is None else f"{self.ratio:.3g}", self.fault]))
        cells = (self.work, self.ours, self.reference, f"**{ratio}**" if self.is_missed() else ratio,
                 text_of_limits(self.least, self.most).capitalize())
        return f"| {' | '.join(cells)} |"


TABLE_HEAD = "| Work | levelproof | Reference | Ratio | Target |\n|---|---|---|---|---|"


def is_within(value: float, least: float | None, most: float | None) -> bool:
    return (least is None or value >= least) and (most is None or value <= most)


def text_of_limits(least: float | None, most: float | None) -> str:
    return f"at least {least}" if least else "" if most is None else f"at most {most}"


def judge(targets: list[Target]) -> int:
    for name, value, least, most in targets:
        print(f"{name}: {value:.2f} ({text_of_limits(least, most)}: "
              f"{'met' if is_within(value, least, most) else 'MISSED'})")
    return 0 if all(is_within(*target[1:]) for target in targets) else 1


def cost_of(*arguments: object, output: Path = Path(os.devnull)) -> Cost:
    """Of one run of the program, with its children."""
    start = time.perf_counter()
    with output.open("w") as file:
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    code = os.waitstatus_to_exitcode(status)
    if code not in (PASS, FAIL, INCONCLUSIVE):
        sys.exit(f"{arguments} did not run")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, code)


def median_of(costs: list[Cost]) -> Cost:
    wall_s, cpu_s, megabytes, codes = zip(*costs)
    return Cost(statistics.median(wall_s), statistics.median(cpu_s), statistics.median(megabytes), max(codes))


def bake_seconds(solids: Path, cell_m: float, *settings: str) -> float:
    return float(subprocess.check_output([BUILD / "levelproof_bare_bake", solids, str(cell_m), *settings]))


def rates(pattern: str, level: Path) -> dict[str, float]:
    output = subprocess.check_output(
        [BUILD / "levelproof_bench", "--benchmark_format=json", f"--benchmark_filter={pattern}",
         "--benchmark_repetitions=5", "--benchmark_enable_random_interleaving=true"],
        env={**os.environ, "LEVELPROOF_BENCH_LEVEL": str(level)})
    return {row["run_name"]: row["items_per_second"] for row in json.loads(output)["benchmarks"]
            if row.get("aggregate_name") == "median"}
