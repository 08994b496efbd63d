"""The levels that speed is measured on. Each is made when it is first asked for."""
import random
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import SHARED, cost_of

RECAST_DUNGEON = "corpus/recast/dungeon.obj"
OF_THE_CORPUS = {
    "dungeon.obj": (RECAST_DUNGEON, "--spawn=22.6,10.2,-45.9", "--goal=6.46,10.7,-18.33", "--goal=45,10.5,-1",
                    "--set=world.open_edges=true"),
    "apartment": ("corpus/gltf-levels/apartment/dream-apartment.glb",)}
MAZE_ROOMS = 16
MAZE_PITCH = 17


class Absent(Exception):
    """A level needs a file that is not here."""


class Level(NamedTuple):
    arguments: tuple[str, ...]  # for a command
    solids: Path  # for a bake
    settings: tuple[str, ...] = ()  # that the solids are read with


def shared_file(name: str) -> Path:
    if not (SHARED / name).exists():
        raise Absent(f"{SHARED / name} is absent")
    return SHARED / name


class Levels:
    def __init__(self, folder: Path, seed: str):
        self.folder = folder
        self.seed = seed
        self.made: dict[str, Level] = {}

    def __getitem__(self, name: str) -> Level:
        """A name is of the corpus, `city`, `dungeon`, `dungeon:ROOMS`, or a KIND:SIZE of make-big-levels."""
        if name not in self.made:
            kind, _, size = name.partition(":")
            if name in OF_THE_CORPUS:
                file, *options = OF_THE_CORPUS[name]
                self.made[name] = Level((str(shared_file(file)), *options), shared_file(file))
            elif kind in ("dungeon", "city"):
                self.made[name] = self.generated(kind, size)
            else:
                self.made[name] = self.big(kind, size)
        return self.made[name]

    def generated(self, kind: str, rooms: str) -> Level:
        solids = self.folder / f"{kind}{rooms}.obj"
        cost_of("generate", kind, "--seed", self.seed, "--out", solids, *[f"--set=rooms={rooms}"] * bool(rooms))
        return Level((f"gen:{kind}:{self.seed}", *[f"--set={kind}.rooms={rooms}"] * bool(rooms)), solids)

    def big(self, kind: str, size: str) -> Level:
        subprocess.check_call([sys.executable, shared_file("make-big-levels"), self.folder, f"{kind}:{size}",
                               "--seed", self.seed])
        file = self.folder / f"{kind}{size}.{'r16' if kind == 'terrain' else 'glb'}"
        settings = ("heightmap.height=100",) if kind == "terrain" else ()
        return Level((str(file), *(f"--set={setting}" for setting in settings)), file, settings)

    def maze(self) -> tuple[Path, list[tuple[float, float]]]:
        """A Moving AI map with wide corridors and no loop, and a point in each of its rooms."""
        chance, side = random.Random(self.seed), MAZE_ROOMS * MAZE_PITCH + 1
        rows = [["@"] * side for _ in range(side)]
        seen, trail = {(0, 0)}, [(0, 0)]
        while trail:
            x, z = trail[-1]
            new = [room for room in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1))
                   if room not in seen and 0 <= min(room) and max(room) < MAZE_ROOMS]
            if not new:
                trail.pop()
                continue
            trail.append(chance.choice(new))
            seen.add(trail[-1])
            (west, east), (north, south) = sorted((x, trail[-1][0])), sorted((z, trail[-1][1]))
            for row in rows[north * MAZE_PITCH + 1:(south + 1) * MAZE_PITCH]:
                row[west * MAZE_PITCH + 1:(east + 1) * MAZE_PITCH] = "." * ((east + 1 - west) * MAZE_PITCH - 1)
        file = self.folder / "maze.map"
        file.write_text("\n".join(["type octile", f"height {side}", f"width {side}", "map", *map("".join, rows), ""]))
        within = partial(chance.uniform, 2, MAZE_PITCH - 1)
        return file, [(x * MAZE_PITCH + within(), z * MAZE_PITCH + within()) for x, z in sorted(seen)]
