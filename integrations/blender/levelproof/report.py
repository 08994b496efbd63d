"""Reads what the add-on shows from report.json, whose positions are already Blender's."""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .job import CheckError

FORMAT = 1
Point = tuple[float, float, float]
Leg = list[Point]
Json = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """A finding or a doubt."""

    kind: str  # "error", "warning" or "doubt"
    title: str
    message: str
    place: Point | None  # of the obstacle, if there is one
    target: Point | None  # what the obstacle cuts off
    objects: list[str]  # as the report names them, the likeliest culprit first
    route: list[Leg]


@dataclass(frozen=True)
class Report:
    verdict: str
    entries: list[Entry]
    route: list[Leg]
    checks: dict[str, str]
    notes: list[str]
    targets: int  # of the player, without spawns and rooms
    reached: int


class Reader:
    def __init__(self, report: Json) -> None:
        self.report = report
        self.is_side_view = (report.get("inputs") or {}).get("side_view", False)

    def point(self, position: list[float]) -> Point:
        x, y, z = position
        # A side view ignores the coordinates that were asked for, and its rows run down.
        return (x, -y, -z) if self.is_side_view else (x, y, z)

    def legs(self, holder: Json) -> list[Leg]:
        """The whole way to a target, a step or a finding, with the steps that it comes after."""
        legs: list[Leg] = []
        while True:
            legs[:0] = [[self.point(corner) for corner in leg] for leg in holder.get("route", {}).get("legs", [])]
            if "after" not in holder:
                return legs
            holder = self.report["steps"][holder["after"]]

    def finding(self, finding: Json) -> Entry:
        cause = finding.get("cause")
        position = self.point(finding["position"])
        objects = (cause or {}).get("objects") or [finding["subject"]]
        return Entry(finding["severity"], title(finding["code"], finding["subject"]), finding["message"],
                     self.point(cause["position"]) if cause else position, position if cause else None,
                     [name for name in objects if name], self.legs(finding))

    def doubt(self, doubt: Json) -> Entry:
        return Entry("doubt", title(doubt["kind"], doubt["subject"]), doubt["message"],
                     self.point(doubt["position"]) if doubt["position"] else None, None,
                     [doubt["subject"]] if doubt["subject"] else [], [])

    def route(self, targets: list[Json]) -> list[Leg]:
        """The way to the goals, or if none is reached, the ways to all else that is."""
        to_goals = [leg for target in targets if target["kind"] == "goal" for leg in self.legs(target)]
        return (self.legs(self.report["order_of_play"] or {}) or to_goals
                or [leg for target in targets for leg in self.legs(target)])

    def read(self) -> Report:
        report = self.report
        entries = [*map(self.finding, report["findings"]), *map(self.doubt, report["doubts"])]
        # Doubts decide the verdict and warnings do not, so they come before them.
        entries.sort(key=lambda entry: ("error", "doubt", "warning").index(entry.kind))
        targets = [target for target in report["targets"]
                   if target["body"] == "player" and target["kind"] not in ("spawn", "room")]
        reached = [target for target in targets if target["reachable"]]
        return Report(report["verdict"], entries, self.route(reached), report["checks"], report["notes"],
                      len(targets), len(reached))


def title(code: str, subject: str) -> str:
    return f"{code}: {subject}" if subject else code


def read_report(file: Path) -> Report:
    try:
        report = json.loads(file.read_text(encoding="utf-8"))
        if report["format"] != FORMAT:
            raise ValueError(f"its format is {report['format']}")
        return Reader(report).read()
    except (OSError, ValueError, KeyError) as error:
        raise CheckError(f"The report cannot be read ({error}). Use the add-on of the program's release.") from error
