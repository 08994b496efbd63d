"""Checks one level, and has the engine follow its routes and attack its obstacles."""
import json
import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from sources import Level
from programs import Engine, Json, check, navmesh_reaches, player_of

MOST_ROUTES = 5
MOST_OBSTACLES = 3
PROBE = "item_probe_"
TOUCHED_KINDS = ("goal", "item", "key")
# To test the attacker: the setting that makes us wrongly call a twin impassable, and its factor.
TIMID = {"narrow-gate": ("radius", 1.12), "low-gate": ("height", 1.11), "high-ledge": ("jump_height", 0.85),
         "steep-ramp": ("max_slope", 0.88), "wide-gap": ("speed", 0.85)}


@dataclass(frozen=True)
class Followed:
    is_completed: bool
    retries: int
    navmesh_reaches: bool


@dataclass(frozen=True)
class Attacked:
    kind: str
    is_past: bool
    navmesh_reaches: bool


@dataclass
class Outcome:
    level: Level
    routes: list[Followed] = field(default_factory=list)
    obstacles: list[Attacked] = field(default_factory=list)
    is_undecided: bool = False  # some target is
    is_twin_passed: bool | None = None  # by the attacker
    left_out: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)


def obstacles_in(report: Json) -> list[Json]:
    return [finding for finding in report["findings"]
            if finding["code"] == "unreachable" and finding["body"] == "player" and "cause" in finding]


def names_behind(finding: Json) -> list[str]:
    return [finding["subject"], *finding["consequences"]]


def touched_targets(report: Json) -> list[Json]:
    return [target for target in report["targets"] if target["body"] == "player" and target["kind"] in TOUCHED_KINDS]


def place_of(finding: Json) -> Json:
    cause = finding["cause"]
    return {"position": cause["position"], "extent": (cause["measured"] or 0) / 2 if cause["kind"] == "too-far" else 0}


class Trial:
    def __init__(self, engine: Engine, profile: Path, level: Level, seed: int) -> None:
        self.engine, self.profile, self.level = engine, profile, level
        self.folder = level.path.parent
        self.dice = random.Random(f"{seed}-{self.folder.name}")
        self.outcome = Outcome(level)
        self.report = check(level.path, profile, "--out", self.folder / "report")
        self.navmesh_reaches = navmesh_reaches(level.path, profile, self.report["targets"])

    def play(self) -> Outcome:
        self.engine.ask("load", path=self.level.path)
        completed = self.follow_routes()
        self.attack_obstacles()
        if self.level.twin_of and "item_planted" in completed:
            self.attack_twin(self.level.twin_of)
        return self.outcome

    def some_of(self, items: list[Json], most: int, name: str, what: str) -> list[Json]:
        """A seeded choice, which always has what was planted."""
        self.outcome.left_out[f"{what} over the cap"] += max(0, len(items) - most)
        return sorted(items, key=lambda item: (item[name] != "item_planted", self.dice.random()))[:most]

    def follow_routes(self) -> list[str]:
        targets = touched_targets(self.report)
        self.outcome.is_undecided = any(target["reachable"] is None for target in targets)
        self.outcome.left_out["routes to rooms"] += sum(target["kind"] == "room" and bool(target["reachable"])
                                                        for target in self.report["targets"])
        chosen = self.some_of([target for target in targets if target["reachable"]], MOST_ROUTES, "name", "routes")
        results = self.engine.ask("follow", routes=self.folder / "report/routes.json",
                                  targets=[target["name"] for target in chosen])
        assert len(results) == len(chosen), f"routes.json lacks a route in {self.folder}"
        for result in results:
            self.outcome.routes.append(Followed(result["is_completed"], result["retries"],
                                                self.navmesh_reaches[result["target"]]))
            if not result["is_completed"]:
                self.outcome.remarks.append(f"the route to {result['target']} {result['remark']}")
        return [result["target"] for result in results if result["is_completed"]]

    def attack_obstacles(self) -> None:
        chosen = self.some_of(obstacles_in(self.report), MOST_OBSTACLES, "subject", "obstacles")
        for finding, result in zip(chosen, self.attack(chosen, "probed")):
            if result is None:
                self.outcome.left_out["obstacles with no start near them, or no point behind them"] += 1
                continue
            self.outcome.obstacles.append(Attacked(finding["cause"]["kind"], result["is_past"],
                                                   self.navmesh_reaches[finding["subject"]]))
            if result["is_past"]:
                self.outcome.remarks.append(f"got past, and {result['remark']}: {finding['message']}")

    def attack_twin(self, fault: str) -> None:
        key, factor = TIMID[fault]
        settings = {key: player_of(self.report)[key] * factor, "leeway": 0, "slope_leeway": 0}
        timid = [f"--set=body.player.{name}={value}" for name, value in settings.items()]
        findings = [finding for finding in obstacles_in(check(self.level.path, self.profile, *timid))
                    if "item_planted" in names_behind(finding)]
        for finding, result in zip(findings, self.attack(findings, "timid", *timid)):
            self.outcome.is_twin_passed = bool(result and result["is_past"])
            if not self.outcome.is_twin_passed:
                self.outcome.remarks.append(f"the attacker failed at a twin: {finding['message']}")

    def attack(self, findings: list[Json], name: str, *options: str) -> list[Json | None]:
        """Checks the level again with probes on the floor round each obstacle. The routes to those that are reachable
        give the starts, and those that the obstacle cuts off mark the ground behind it."""
        if not findings:
            return []
        probes = [self.engine.ask("probes", self.dice.getrandbits(30), obstacle=place_of(finding))
                  for finding in findings]
        level = self.folder / f"{name}.glb"
        level.symlink_to(self.level.path.name)
        level.with_suffix(".levelproof.toml").write_text("format = 1\n" + "".join(
            f'[[marker]]\nname = "{PROBE}{i}_{j}"\nposition = {json.dumps(point)}\n'
            for i, points in enumerate(probes) for j, point in enumerate(points)))
        report = check(level, self.profile, "--out", self.folder / name, *options)
        targets = touched_targets(report)
        results = []
        for i, finding in enumerate(findings):
            behind = {*names_behind(finding), *(name for again in obstacles_in(report)
                                                if finding["subject"] in names_behind(again)
                                                for name in names_behind(again))}
            prizes = [target for target in targets if target["name"] in behind]
            obstacle = {**place_of(finding),
                        "targets": [prize["position"] for prize in prizes if not prize["name"].startswith(PROBE)],
                        "cut_off": [prize["position"] for prize in prizes if prize["name"].startswith(PROBE)],
                        "open": [target["position"] for target in targets
                                 if target["reachable"] and target["name"].startswith(f"{PROBE}{i}_")]}
            results.append(self.engine.ask("attack", self.dice.getrandbits(30), obstacle=obstacle,
                                           routes=self.folder / name / "routes.json") if prizes else None)
        return results
