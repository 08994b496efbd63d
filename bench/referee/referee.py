"""Has the character controllers of real engines follow our routes and attack the obstacles that we call impassable."""
import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fitting import fit_profile, limits_of
from measuring import SHARED
from sources import CORPUS, OURS, RAISED, SOURCES, Maker
from tables import print_results
from programs import Engine
from trial import Outcome, Trial

# With the scale of our levels, whose huts are built for the default player.
ENGINES = {"jolt": 1.0, "rapier": 1.0, "godot": 1.3}
LEVELS = {OURS: 60, RAISED: 140, CORPUS: 10}


def one_level(text: str) -> tuple[str, int]:
    source, _, number = text.partition("-")
    if source not in SOURCES or not number.isdigit():
        raise argparse.ArgumentTypeError(f"give one of {', '.join(SOURCES)} and a number, such as {OURS}-7")
    return source, int(number)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev referee", description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--seed", type=int, default=1)
    for source, count in LEVELS.items():
        parser.add_argument(f"--{source}", type=int, default=count, metavar="LEVELS", help=f"{count} by default")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="levels at a time; one a core by default")
    parser.add_argument("--only", type=one_level, metavar="LEVEL", help="one level, named as in a disagreement")
    parser.add_argument("--profile", type=Path, metavar="FILE", help="in place of the fitted one")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for the levels and their reports")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")
    return options


def level_numbers(options: argparse.Namespace) -> dict[str, range]:
    numbers = {source: range(0 if options.only else getattr(options, source)) for source in SOURCES}
    if options.only:
        source, number = options.only
        numbers[source] = range(number, number + 1)
    if numbers[CORPUS] and not SHARED.is_dir():
        print(f"skipped: the corpus, since {SHARED} is absent", flush=True)
        numbers[CORPUS] = range(0)
    return numbers


def referee(name: str, numbers: dict[str, range], folder: Path, options: argparse.Namespace) -> list[Outcome]:
    folder.mkdir(parents=True)
    with Engine(name) as engine:
        profile = options.profile or fit_profile(engine, folder)
        limits = limits_of(engine, profile, ENGINES[name], folder)
    print(f"{name}'s limits:", ", ".join(f"{fault} {limit:.4g}" for fault, limit in limits.items()), flush=True)

    def play_share(job: int) -> list[Outcome]:
        outcomes = []
        with Engine(name) as engine:
            maker = Maker(engine, limits, ENGINES[name], folder, options.seed)
            for level in maker.levels({source: some[job::options.jobs] for source, some in numbers.items()}):
                outcomes.append(Trial(engine, profile, level, options.seed).play())
                for remark in outcomes[-1].remarks:
                    print(f"{name} {level.path.parent.name} ({level.about}): {remark}", file=sys.stderr, flush=True)
        return outcomes

    with ThreadPoolExecutor(options.jobs) as pool:
        return [outcome for outcomes in pool.map(play_share, range(options.jobs)) for outcome in outcomes]


def main() -> int:
    options = parse_options()
    numbers = level_numbers(options)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        results = {name: referee(name, numbers, folder / name, options) for name in options.engines}
    return 0 if print_results(results) else 1


if __name__ == "__main__":
    sys.exit(main())
