"""Prints the referee's results as Markdown, and holds them against the targets."""
from collections import Counter

from accuracy import print_table, share
from sources import SOURCES
from trial import Outcome

LEAST_COMPLETED = 0.99
MOST_PASSED = 0.005
# Below this, an obstacle that held says too little.
LEAST_TWINS_PASSED = 0.95
COLUMNS = ["Levels", "Our routes completed", "At the first try", "Our obstacles got past", "Levels undecided",
           "Twins got past", "Navmesh: no path, but the engine got there",
           "Navmesh: a path, but the obstacle held"]


def percent(answers: list[bool]) -> str:
    return f"{share(answers, False)} ({sum(answers) / len(answers):.1%})" if answers else ""


def verdicts_of(outcomes: list[Outcome]) -> tuple[list[bool], list[bool], list[bool]]:
    """Whether each route was completed, each obstacle got past, and each twin got past."""
    return ([route.is_completed for outcome in outcomes for route in outcome.routes],
            [obstacle.is_past for outcome in outcomes for obstacle in outcome.obstacles],
            [outcome.is_twin_passed for outcome in outcomes if outcome.is_twin_passed is not None])


def cells_of(outcomes: list[Outcome]) -> list[str]:
    routes = [route for outcome in outcomes for route in outcome.routes]
    obstacles = [obstacle for outcome in outcomes for obstacle in outcome.obstacles]
    completed, passed, twins = verdicts_of(outcomes)
    columns = [completed, [route.is_completed and not route.retries for route in routes], passed,
               [outcome.is_undecided for outcome in outcomes], twins,
               [not route.navmesh_reaches for route in routes if route.is_completed],
               [obstacle.navmesh_reaches for obstacle in obstacles if not obstacle.is_past]]
    return [str(len(outcomes)), *map(percent, columns)]


def misses_of(outcomes: list[Outcome]) -> list[str]:
    completed, passed, twins = verdicts_of(outcomes)
    targets = {f"at least {LEAST_COMPLETED:.0%} of routes": sum(completed) >= LEAST_COMPLETED * len(completed),
               f"at most {MOST_PASSED:.1%} of obstacles got past": sum(passed) <= MOST_PASSED * len(passed),
               f"at least {LEAST_TWINS_PASSED:.0%} of twins got past": sum(twins) >= LEAST_TWINS_PASSED * len(twins)}
    return [target for target, is_met in targets.items() if not is_met]


def print_results(results: dict[str, list[Outcome]]) -> bool:
    """Returns whether every target is met."""
    print_table(["Engine", *COLUMNS], ([name, *cells_of(outcomes)] for name, outcomes in results.items()))
    print_table(["Engine", "Source", *COLUMNS],
                ([name, source, *cells_of(some)] for name, outcomes in results.items() for source in SOURCES
                 if (some := [outcome for outcome in outcomes if outcome.level.source == source])))
    obstacles = {name: [obstacle for outcome in outcomes for obstacle in outcome.obstacles]
                 for name, outcomes in results.items()}
    print_table(["Got past, by cause", *results],
                ([f"`{kind}`", *(share((o.is_past for o in some if o.kind == kind), False)
                                 for some in obstacles.values())]
                 for kind in sorted({obstacle.kind for some in obstacles.values() for obstacle in some})))
    left_out = [sum((outcome.left_out for outcome in outcomes), Counter[str]()) for outcomes in results.values()]
    print_table(["Left out", *results], ([what.capitalize(), *(str(counts[what]) for counts in left_out)]
                                         for what in sorted(set().union(*left_out))))
    misses = [f"{name} MISSED: {miss}" for name, outcomes in results.items() for miss in misses_of(outcomes)]
    print("", *misses or ["Every target is met."], sep="\n")
    return not misses
