"""Measures the speed targets, as ratios within one run, and prints them as a Markdown table. Exits 1 if one is missed.

Times are CPU time on one thread, unless a row says otherwise. What needs the shared levels is skipped without them.
"""
import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from command_costs import MOST_GROWTH, command_rows
from measuring import FAIL, INCONCLUSIVE, PASS, TABLE_HEAD, Cost, Row, bake_seconds, cost_of, median_of, rates
from speed_levels import RECAST_DUNGEON, Absent, Levels, shared_file

CHECKS = {"`reach`": ("--only=reach",), "All checks": ()}
VERDICTS = {PASS: "pass", FAIL: "fail", INCONCLUSIVE: "inconclusive"}
# The cell of the bake that each is held against, in metres.
PASSING = {"dungeon": 0.1, "dungeon.obj": 0.1, "city": 0.3, "terrain:513": 0.3, "props:2000": 0.1, "dense:500000": 0.1}
TENFOLD = (("dungeon:20", "dungeon:200"), ("terrain:161", "terrain:513"), ("props:200", "props:2000"),
           ("dense:50000", "dense:500000"), ("tower:5", "tower:50"))
HUGE = (("terrain:649", "terrain:2049"), ("props:2000", "props:20000"), ("dense:500000", "dense:5000000"))
LARGE = ("dungeon:200", "city", "terrain:513", "props:2000", "dense:500000")
MOST_MEGABYTES = 2000
TIMEOUT_S = 900
# A measurement is not repeated once it has taken this long in all.
ENOUGH_S = 20
PATH_PAIRS = 500
# Of the default player, at full speed.
STEPS_PER_M = 60 / 5


def unless_absent(work: str, measure: Callable[[], list[Row]]) -> list[Row]:
    try:
        return measure()
    except Absent as reason:
        return [Row(work, f"Skipped: {reason}", "", None)]


def fault_of(cost: Cost, *wanted: int) -> str:
    return "" if cost.exit_code in wanted else VERDICTS[cost.exit_code]


class Bench:
    def __init__(self, levels: Levels, runs: int):
        self.levels = levels
        self.runs = runs

    def check(self, name: str, *options: str, threads: int = 1) -> Cost:
        return cost_of("check", *self.levels[name].arguments, *options, f"--threads={threads}",
                       f"--timeout={TIMEOUT_S}")

    def bake(self, name: str) -> Cost:
        seconds = bake_seconds(self.levels[name].solids, PASSING[name], *self.levels[name].settings)
        return Cost(seconds, seconds, 0, PASS)

    def in_turns(self, *measures: Callable[[], Cost]) -> list[Cost]:
        """The median of each. They take turns, so that a busy machine slows all alike."""
        rounds: list[list[Cost]] = []
        while len(rounds) < self.runs and sum(cost.cpu_s for costs in rounds for cost in costs) < ENOUGH_S:
            rounds.append([measure() for measure in measures])
        return [median_of(list(costs)) for costs in zip(*rounds)]

    def in_bakes(self, checks: str, name: str, most: float, *options: str, baked: str = "",
                 wanted: tuple[int, ...] = (PASS,)) -> list[Row]:
        work = f"{checks} on `{' '.join((name, *options))}`"

        def measure() -> list[Row]:
            cost, bake = self.in_turns(partial(self.check, name, *options, *CHECKS[checks]),
                                       partial(self.bake, baked or name))
            reference = f"A bake{baked and f' of `{baked}`'} at {PASSING[baked or name]} m: {bake.cpu_s:.3g} s"
            return [Row(work, str(cost), reference, cost.cpu_s / bake.cpu_s, most=most, fault=fault_of(cost, *wanted))]
        return unless_absent(work, measure)

    def rates(self) -> Iterator[Row]:
        def measure() -> list[Row]:
            rate = rates("controller|rays|fans", shared_file(RECAST_DUNGEON))
            return [Row(work, f"{rate[f'{kind}/ours']:,.0f}/s", f"{name}: {rate[f'{kind}/{other}']:,.0f}/s",
                        rate[f"{kind}/ours"] / rate[f"{kind}/{other}"], least)
                    for work, kind, other, name, least in (
                        ("Character controller steps", "controller", "bullet", "`btKinematicCharacterController`", 35),
                        ("Sight rays", "rays", "bullet", "Bullet's `rayTest`", 9),
                        ("Sight rays", "rays", "embree", "Bare Embree", 0.9),
                        ("Fans of rays, in packets of 8", "fans", "embree", "Bare Embree's packets", 0.9))]
        yield from unless_absent("Steps and rays", measure)

    def reach(self) -> Iterator[Row]:
        ratios = []
        for name in PASSING:
            for row in self.in_bakes("`reach`", name, 2):
                ratios += [row.ratio] if row.ratio else []
                yield row
        yield Row(f"The geometric mean of those {len(ratios)}", "", "", statistics.geometric_mean(ratios),
                  most=1 if len(ratios) == len(PASSING) else None)
        yield from self.in_bakes("`reach`", "dungeon", 3, "--fault=narrow-gate", wanted=(FAIL,))
        yield from self.in_bakes("`reach`", "apartment", 5, baked="dense:500000", wanted=(INCONCLUSIVE,))
        yield from self.in_bakes("`reach`", "apartment", 5, "--spawn=6,0.1,-6", "--goal=3,0.5,-3", baked="dense:500000",
                                 wanted=(PASS, FAIL))

    def checks(self) -> Iterator[Row]:
        yield from self.in_bakes("All checks", "dungeon", 6)

    def tenfold(self, checks: str, small: str, large: str, most_megabytes: float | None = None) -> list[Row]:
        work = f"{checks} on `{large}`"

        def measure() -> list[Row]:
            less, more = self.in_turns(*(partial(self.check, name, *CHECKS[checks]) for name in (small, large)))
            rows = [Row(work, str(more), f"`{small}`: {less}", more.cpu_s / less.cpu_s, most=MOST_GROWTH,
                        fault=fault_of(more, PASS, FAIL))]
            if most_megabytes:
                rows.append(Row("Its memory", f"{more.megabytes:,.0f} MB", f"{most_megabytes:,} MB",
                                more.megabytes / most_megabytes, most=1))
            return rows
        return unless_absent(work, measure)

    def growth(self) -> Iterator[Row]:
        for checks in CHECKS:
            for small, large in TENFOLD:
                yield from self.tenfold(checks, small, large)

    def huge(self) -> Iterator[Row]:
        for small, large in HUGE:
            yield from self.tenfold("`reach`", small, large, MOST_MEGABYTES)

    def threads(self) -> Iterator[Row]:
        def measure(work: str, name: str, options: tuple[str, ...]) -> list[Row]:
            one, two = self.in_turns(*(partial(self.check, name, *options, threads=threads) for threads in (1, 2)))
            return [Row(work, f"{two.wall_s:.3g} s on the clock", f"One thread: {one.wall_s:.3g} s",
                        one.wall_s / two.wall_s, least=1.8)]

        for checks, options in CHECKS.items():
            for name in LARGE:
                work = f"{checks} on `{name}`, on two threads"
                yield from unless_absent(work, partial(measure, work, name, options))

    def path(self) -> Iterator[Row]:
        maze, points = self.levels.maze()
        chance, pairs, lengths = random.Random(self.levels.seed), maze.with_name("pairs"), maze.with_name("lengths")
        pairs.write_text("".join("{} 0 {} {} 0 {}\n".format(*chance.choice(points), *chance.choice(points))
                                 for _ in range(PATH_PAIRS)))
        cost, = self.in_turns(partial(cost_of, "path", maze, "--pairs", pairs, "--threads=1", output=lengths))
        steps = STEPS_PER_M * sum(float(word) for word in lengths.read_text().split() if word[0].isdigit())
        steps_s = steps / rates("controller/ours", maze)["controller/ours"]
        yield Row(f"`path`, {PATH_PAIRS} routes through a maze", str(cost),
                  f"Their {steps:,.0f} steps, at the controller's rate there: {steps_s:.3g} s", cost.cpu_s / steps_s,
                  most=3, fault=fault_of(cost, PASS))

    def commands(self) -> Iterator[Row]:
        return command_rows(self.levels.folder, self.levels.seed)


PARTS = {part.__name__: part for part in (Bench.rates, Bench.reach, Bench.checks, Bench.growth, Bench.huge,
                                          Bench.threads, Bench.path, Bench.commands)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", default="1", help="of every level that is made (1)")
    parser.add_argument("--runs", type=int, default=7, help="the most that a median is taken of (7)")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS) or arguments.runs < 1:
        parser.error(f"the parts are {', '.join(PARTS)}, and --runs is at least 1")
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Levels(Path(folder), arguments.seed), arguments.runs)
        print(TABLE_HEAD)
        for part in dict.fromkeys(arguments.parts or PARTS):
            for row in PARTS[part](bench):
                print(row, flush=True)
                missed += row.is_missed()
    if missed:
        print(f"\n{missed} missed, in bold")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
