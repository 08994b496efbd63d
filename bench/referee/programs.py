"""Runs levelproof, the navmesh query and an engine for the referee."""
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

from accuracy_cases import NAVMESH_QUERY, PROGRAM, run
from measuring import FAIL, INCONCLUSIVE, PASS

Json = dict[str, Any]
# Reports round to millimetres.
SAME_POINT_M = 0.01


def levelproof(*arguments: object) -> str:
    result = run(PROGRAM, *arguments)
    if result.returncode not in (PASS, FAIL, INCONCLUSIVE):
        sys.exit(f"levelproof {' '.join(map(str, arguments))}\n{result.stderr}")
    return result.stdout


def check(level: Path | str, profile: Path, *options: object) -> Json:
    return json.loads(levelproof("check", level, "--profile", profile, "--only=reach", "--threads=1", "--json",
                                 *options))


def player_of(report: Json) -> Json:
    return report["inputs"]["profile"]["body"]["player"]


def navmesh_reaches(level: Path, profile: Path, targets: list[Json]) -> dict[str, bool]:
    lines = subprocess.check_output([NAVMESH_QUERY, level, profile], text=True).splitlines()
    unreached = [[float(word) for word in line.split()] for line in lines]
    return {target["name"]: all(math.dist(target["position"], at) > SAME_POINT_M for at in unreached)
            for target in targets}


class Engine:
    """A process of serve.mjs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.process = subprocess.Popen(["node", Path(__file__).with_name("serve.mjs"), name], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, command: str, seed: int = 1, **request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"command": command, "seed": seed, **request}, default=str), file=self.process.stdin,
              flush=True)
        return json.loads(self.process.stdout.readline() or sys.exit(f"{self.name} failed at `{command}`"))
