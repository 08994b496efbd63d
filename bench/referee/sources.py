"""Makes the referee's levels: ours with a fault or its twin, levels raised from others' maps, and the corpus."""
import itertools
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from accuracy_cases import KINDS, PROGRAM, Case, run
from fitting import HIGHEST_LEDGE_M, OBSTACLES
from measuring import SHARED
from programs import Engine

SOURCES = OURS, RAISED, CORPUS = "ours", "raised", "corpus"
GENERATORS = ("digger", "dungeoneer", "uniform", "dungeoneer", "maze")
MARGINS = (0.01, 0.08)
# Each has its metres a unit, and a spawn on its largest floor.
CORPUS_LEVELS = {
    "gltf-levels/dive/level.glb": (1, (-33.5, -4.9, 42)),
    "gltf-levels/enari/collision-world.glb": (1, (-10.025, 3.048, -4.356)),
    "gltf-levels/godot/zdm2.glb": (1, (2.5, -3.6, -0.8)),
    "gltf-levels/navcat/bridges.glb": (1, (-0.106, 1, 0.939)),
    "gltf-levels/navcat/dungeon.gltf": (1, (10.359, 9.995, -21.486)),
    "gltf-levels/three-pathfinding/level.glb": (5, (-0.165, 0.267, 0.709)),
    "obj-levels/dutility.obj": (0.05, (-4.526, 32, -4.618)),
    "obj-levels/fdm6.obj": (0.05, (9.874, 6.55, 9.782)),
    "obj-levels/ot.obj": (0.05, (-6.926, 671.416, -93.418)),
    "recast/undulating.obj": (1, (5050.367, 0.325, 5048.824)),
}


@dataclass(frozen=True)
class Level:
    source: str
    path: Path
    about: str
    twin_of: str | None = None  # the fault, if its obstacle is just passable


@dataclass(frozen=True)
class Maker:
    engine: Engine
    limits: dict[str, float]
    scale: float  # of our levels
    folder: Path
    seed: int

    def dice(self, source: str, number: int) -> random.Random:
        return random.Random(f"{self.seed}-{source}-{number}")

    def path(self, source: str, number: int) -> Path:
        folder = self.folder / f"{source}-{number}"
        folder.mkdir()
        return folder / "level.glb"

    def ours(self, number: int) -> Level:
        """An even number is a fault, and the next its twin."""
        dice = self.dice(OURS, number // 2)
        fault = list(OBSTACLES)[number // 2 % len(OBSTACLES)]
        is_twin = number % 2 == 1
        size = self.limits[fault] * (1 + OBSTACLES[fault][1] * dice.uniform(*MARGINS) * (-1 if is_twin else 1))
        # Within the leeway we call no ledge impassable, and there would be nothing to attack.
        size += self.limits["leeway"] if fault == "high-ledge" and not is_twin else 0
        scale = max(self.scale, size / HIGHEST_LEDGE_M if fault == "high-ledge" else 0)
        size /= 1 if fault == "steep-ramp" else scale
        path = self.path(OURS, number)
        while True:
            case = Case(dice.choice(list(KINDS)), str(dice.getrandbits(30)), f"{fault}:{size:.4f}")
            made = run(PROGRAM, "generate", case.kind, "--seed", case.seed, *case.rules(), "--out", path)
            if made.returncode == 0:
                break
            if "this fault needs" not in made.stderr:
                sys.exit(made.stderr)
        self.engine.ask("enlarge", path=path, scale=scale)
        return Level(OURS, path, f"gen:{case.kind}:{case.seed} {case.fault}", fault if is_twin else None)

    def raised(self, number: int) -> Level:
        path, generator = self.path(RAISED, number), GENERATORS[number % len(GENERATORS)]
        self.engine.ask("raise", self.dice(RAISED, number).getrandbits(30), generator=generator, limits=self.limits,
                        path=path)
        return Level(RAISED, path, generator)

    def corpus(self, number: int) -> Level:
        name, (scale, spawn) = next(itertools.islice(itertools.cycle(CORPUS_LEVELS.items()), number, None))
        path = self.path(CORPUS, number)
        self.engine.ask("stage", self.dice(CORPUS, number).getrandbits(30), source=SHARED / "corpus" / name,
                        scale=scale, spawn=spawn, path=path)
        return Level(CORPUS, path, name)

    def levels(self, numbers: dict[str, range]) -> Iterator[Level]:
        for source, make in zip(SOURCES, (self.ours, self.raised, self.corpus)):
            yield from map(make, numbers[source])
