"""Plants every kind of fault in every kind of level that can hold it, and prints how often the checks are right."""
import argparse
import itertools
import math
import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from accuracy_cases import CHECK_OF_FAULT, KINDS, Case, Outcome, fault_list, try_case

LEAST_RECALL = 0.995
LEAST_ONE_ERROR = 0.99
MOST_FALSE_ERRORS = 0.001
MOST_INCONCLUSIVE = 0.01
Z_95 = 1.96
MARGINS = (0.01, 0.003, 0.001)
# These have room for every obstacle, and are quick.
MARGIN_KINDS = ("blocks", "cave", "city", "endless")


def wilson(count: int, total: int) -> tuple[float, float]:
    middle = (count + Z_95 ** 2 / 2) / (total + Z_95 ** 2)
    half = Z_95 * math.sqrt(count * (total - count) / total + Z_95 ** 2 / 4) / (total + Z_95 ** 2)
    return max(0.0, middle - half), min(1.0, middle + half)


def share(answers: Iterable[bool | None], has_interval: bool = True) -> str:
    known = [answer for answer in answers if answer is not None]
    if not known:
        return ""
    low, high = wilson(sum(known), len(known))
    return f"{sum(known)}/{len(known)}" + (f" ({100 * low:.1f}–{100 * high:.1f}%)" if has_interval else "")


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |")


def row_of(label: str, outcomes: list[Outcome]) -> list[str]:
    faults = [o for o in outcomes if not o.is_sound]
    twins = [o for o in outcomes if o.is_sound]
    return [label, share(o.is_raised for o in faults), share(o.is_raised for o in twins),
            share(o.is_inconclusive for o in outcomes), share((o.is_cause_right for o in faults), False),
            share((o.is_one_error for o in faults), False),
            share((o.navmesh_is_raised for o in faults), False), share((o.navmesh_fails for o in twins), False)]


def print_rows_by(title: str, key: Callable[[Outcome], str], outcomes: list[Outcome]) -> None:
    labels = dict.fromkeys(map(key, outcomes))
    columns = ["Found", "False alarms", "Inconclusive", "Cause right", "One error", "Navmesh: found",
               "Navmesh: twins fail"]
    print_table([title, *columns],
                [*(row_of(f"`{label}`", [o for o in outcomes if key(o) == label]) for label in labels),
                 row_of("All", outcomes)])


def tell_if_wrong(outcome: Outcome) -> None:
    if outcome.remarks:
        print("\n    ".join([outcome.case.command(), *outcome.remarks]), file=sys.stderr, flush=True)


def plant_pairs(pool: ThreadPoolExecutor, faults: list[str], options: argparse.Namespace) -> list[Outcome]:
    """In whole rounds, each of every fault in every kind of level."""
    def pair_of(case: Case) -> list[Outcome]:
        fault = try_case(case, options.all_checks)
        twin = fault and try_case(Case(case.kind, case.seed, f"{case.fault}:twin"), options.all_checks)
        if fault and not twin:
            sys.exit(f"the twin has no place: {case.command()}")
        return [fault, twin] if fault and twin else []

    outcomes: list[Outcome] = []
    for number in itertools.count(options.first_seed):
        before = len(outcomes)
        cases = [Case(kind, f"{number}-{kind}-{fault}", fault) for fault in faults for kind in options.kinds]
        for outcome in itertools.chain.from_iterable(pool.map(pair_of, cases)):
            tell_if_wrong(outcome)
            outcomes.append(outcome)
        print(f"round {number}: {(len(outcomes) - before) // 2} of {len(cases)} have a place", file=sys.stderr)
        if len(outcomes) >= 2 * options.faults or len(outcomes) == before:
            break
    return outcomes


def margin_row(pool: ThreadPoolExecutor, fault: dict[str, Any], options: argparse.Namespace) -> list[str]:
    row = [f"`{fault['name']}`", f"{fault['limit']:.4g}"]
    kinds = ("endless", "terrain") if fault["name"] in CHECK_OF_FAULT["streaming"] else MARGIN_KINDS
    for margin in MARGINS:
        cases = [Case(kinds[i % len(kinds)], f"{options.first_seed + i}-{margin}",
                      f"{fault['name']}:{fault['limit'] * (1 + side * margin):.6g}")
                 for i in range(options.near) for side in (-1, 1)]
        outcomes = [outcome for outcome in pool.map(try_case, cases) if outcome]
        undecided = sum(o.is_inconclusive for o in outcomes)
        wrong = [o for o in outcomes if not o.is_right and not o.is_inconclusive]
        for outcome in wrong:
            tell_if_wrong(outcome)
        row.append(f"{len(outcomes) - undecided - len(wrong)} / {undecided} / {len(wrong)}")
    return row


def meets_targets(outcomes: list[Outcome]) -> bool:
    found = [o.is_raised for o in outcomes if not o.is_sound]
    false = [bool(o.false_errors) for o in outcomes if o.is_sound]
    stray = [bool(o.false_errors) for o in outcomes if not o.is_sound]
    undecided = [o.is_inconclusive for o in outcomes]
    single = [o.is_one_error for o in outcomes if o.is_one_error is not None]
    targets = [("Faults found", found, LEAST_RECALL, 1.0), ("Twins with an error", false, 0.0, MOST_FALSE_ERRORS),
               ("Faults with an error of another code", stray, 0.0, MOST_FALSE_ERRORS),
               ("Inconclusive", undecided, 0.0, MOST_INCONCLUSIVE),
               ("Faults of `reach` that give one error, with their object", single, LEAST_ONE_ERROR, 1.0)]
    targets = [target for target in targets if target[1]]
    met = [least <= sum(answers) / len(answers) <= most for _, answers, least, most in targets]
    print_table(["", "Result", "Target", "Met"],
                ([name, share(answers), f"At least {least:.1%}" if least else f"At most {most:.1%}",
                  "Yes" if is_met else "No"] for (name, answers, least, most), is_met in zip(targets, met)))
    return all(met)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev accuracy", description=__doc__)
    parser.add_argument("--faults", type=int, default=2000, help="plant at least so many, and as many twins")
    parser.add_argument("--near", type=int, default=4, help="levels on each side of each limit, at each margin")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="FAULT")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS), metavar="KIND")
    parser.add_argument("--all-checks", action="store_true", help="run more than `reach` and the fault's own check")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    faults = [fault for fault in fault_list() if not options.only or fault["name"] in options.only]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = plant_pairs(pool, [fault["name"] for fault in faults], options)
        if not outcomes:
            sys.exit("no fault has a place")
        print_rows_by("Code", lambda outcome: outcome.code, outcomes)
        print_rows_by("Fault", lambda outcome: outcome.case.name, outcomes)
        print_rows_by("Kind of level", lambda outcome: outcome.case.kind, outcomes)
        are_met = meets_targets(outcomes)
        if options.near:
            print("\nRight / inconclusive / wrong, on both sides of a limit:", flush=True)
            print_table(["Fault", "Limit", *(f"{margin:.1%} from it" for margin in MARGINS)],
                        (margin_row(pool, fault, options) for fault in faults if "limit" in fault))
    return 0 if are_met else 1


if __name__ == "__main__":
    sys.exit(main())
