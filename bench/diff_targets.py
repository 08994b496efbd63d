"""Measures how often diff raises a false alarm, and how often it notices more draw calls, on real dungeons."""
import argparse
import json
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import BUILD, Target, judge

PAIRS = 100
RISE = 1.05
TRIALS = 20  # of each size, for the share of rises that are noticed
CRATED_LEVELS = 20
CHECKS = ("--only", "reach,budget", "--keep", "0", "--profile", "default")
CRATE_M = 0.4
CRATE_TRIANGLES = (0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                   2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6)

Result = dict[str, Any]


def results_in(batch: Path) -> list[Result]:
    return [json.loads(file.read_text()) for file in sorted((batch / "results").glob("*.json"))]


class Pool:
    """Makes batches of any levels of one real batch, so that none has to be checked twice."""

    def __init__(self, batch: Path, scratch: Path):
        self.plan = json.loads((batch / "batch.json").read_text())
        self.results = results_in(batch)
        self.scratch = scratch
        self.random = random.Random(1)

    def halves(self, size: int) -> tuple[list[Result], list[Result]]:
        drawn = self.random.sample(self.results, 2 * size)
        return drawn[:size], drawn[size:]

    def write(self, name: str, results: list[Result]) -> Path:
        folder = self.scratch / name
        (folder / "results").mkdir(parents=True, exist_ok=True)
        plan = {**self.plan, "shard": 0, "shards": 1, "names": [result["name"] for result in results], "digests": []}
        (folder / "batch.json").write_text(json.dumps(plan))
        for index, result in enumerate(results):
            (folder / f"results/{index}.json").write_text(json.dumps(result))
        return folder

    def diff(self, old: list[Result], new: list[Result]) -> Result:
        words: list[str | Path] = [BUILD / "levelproof", "diff", self.write("old", old), self.write("new", new)]
        return json.loads(subprocess.run([*words, "--profile=default", "--json"], stdout=subprocess.PIPE).stdout)

    def fails(self, old: list[Result], new: list[Result]) -> bool:
        return bool(self.diff(old, new)["verdict"] == "fail")

    def notices(self, old: list[Result], new: list[Result]) -> bool:
        return any("draw_calls" in regression for regression in self.diff(old, new)["regressions"])


def heavier(results: list[Result], factor: float = RISE) -> list[Result]:
    """Draw calls stay whole numbers."""
    return [{**result, "metrics": {name: round(value * factor) if "draw_calls" in name else value
                                   for name, value in result["metrics"].items()}} for result in results]


def dealt_anew(old: list[Result], new: list[Result]) -> tuple[list[Result], list[Result]]:
    """As after a harmless change in how a generator draws its random numbers."""
    return old, [{**result, "name": partner["name"]} for partner, result in zip(old, new)]


def with_crate(glb: bytes) -> bytes:
    """The crate stands a metre from the spawn, in the open."""
    size = struct.unpack_from("<I", glb, 12)[0]
    gltf, data = json.loads(glb[20:20 + size]), glb[28 + size:]
    corners = [CRATE_M * (corner >> axis & 1) for corner in range(8) for axis in range(3)]
    for packed, component, kind, count in ((struct.pack("<24f", *corners), 5126, "VEC3", 8),
                                           (struct.pack("<36I", *CRATE_TRIANGLES), 5125, "SCALAR", 36)):
        gltf["accessors"].append({"bufferView": len(gltf["bufferViews"]), "componentType": component, "type": kind,
                                  "count": count})
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data += packed
    indices = len(gltf["accessors"]) - 1
    x, y, z = next(node for node in gltf["nodes"] if node["name"] == "spawn").get("translation", (0, 0, 0))
    gltf["scenes"][0]["nodes"].append(len(gltf["nodes"]))
    gltf["nodes"].append({"name": "crate", "mesh": len(gltf["meshes"]), "translation": [x + 1, y, z]})
    gltf["meshes"].append({"primitives": [{"attributes": {"POSITION": indices - 1}, "indices": indices}]})
    gltf["buffers"][0]["byteLength"] = len(data)
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text +
            struct.pack("<I4s", len(data), b"BIN") + data)


def run(*words: str | Path) -> None:
    subprocess.run([BUILD / "levelproof", *words], stdout=subprocess.DEVNULL)


def crate_targets(pool: Pool) -> list[Target]:
    bare, crated = pool.scratch / "bare", pool.scratch / "crated"
    crated.mkdir()
    for seed in range(1, CRATED_LEVELS + 1):
        run("generate", "dungeon", "--seed", str(seed), "--out", bare / f"{seed}.glb")
        (crated / f"{seed}.glb").write_bytes(with_crate((bare / f"{seed}.glb").read_bytes()))
    for folder in bare, crated:
        run("run", "--levels", *sorted(folder.glob("*.glb")), *CHECKS, "--out", folder / "batch")
    old, new = results_in(bare / "batch"), results_in(crated / "batch")
    changes = {"one level": [([old[i]], [new[i]]) for i in range(len(old))],
               f"one of {len(old)} levels": [(old, [*old[:i], new[i], *old[i + 1:]]) for i in range(len(old))],
               f"all of {len(old)} levels": [(old, new)]}
    return [(f"a crate added to or taken from {where}: failures, of {2 * len(pairs)}",
             sum(pool.fails(a, b) + pool.fails(b, a) for a, b in pairs), None, 0) for where, pairs in changes.items()]


def false_alarm_targets(pool: Pool, size: int) -> list[Target]:
    verdicts = [pool.diff(*pool.halves(size))["verdict"] for _ in range(PAIRS)]
    return [(f"{size} other seeds: failures, of {PAIRS}", verdicts.count("fail"), None, 2),
            (f"{size} other seeds: inconclusive, of {PAIRS}", verdicts.count("inconclusive"), None, 2),
            (f"{size} levels dealt anew: failures, of {PAIRS}",
             sum(pool.fails(*dealt_anew(*pool.halves(size))) for _ in range(PAIRS)), None, 2)]


def rise_targets(pool: Pool, sizes: list[int]) -> list[Target]:
    trials: dict[str, list[tuple[list[Result], list[Result]]]] = {}
    for size in (1, 3, *sizes):
        samples = [pool.halves(size) for _ in range(TRIALS)]
        trials[f"5% more draw calls on the same {size} seeds"] = [(old, heavier(old)) for old, _ in samples]
        if size not in sizes:
            continue
        trials[f"5% more draw calls on {size} other seeds"] = [(old, heavier(new)) for old, new in samples]
        trials[f"5% more draw calls on {size} levels dealt anew"] = [
            dealt_anew(old, heavier(new)) for old, new in samples]
        trials[f"twice the draw calls in one of {size} levels"] = [
            (old, heavier(old[:1], 2) + old[1:]) for old, _ in samples]
    return [(f"{change}: noticed, of {TRIALS}", sum(pool.notices(*pair) for pair in pairs), TRIALS - 1, None)
            for change, pairs in trials.items()]


def measure(pool: Pool) -> list[Target]:
    half = len(pool.results) // 2
    sizes = sorted({min(50, half), half})
    return [*(target for size in sizes for target in false_alarm_targets(pool, size)), *rise_targets(pool, sizes),
            *crate_targets(pool)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", nargs="?", type=Path, help="a finished batch of dungeons; without it, one is made")
    parser.add_argument("--seeds", type=int, default=1000, help="of the batch that is made")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        batch = arguments.batch or Path(folder, "batch")
        if not arguments.batch:
            run("run", "--gen", "dungeon", "--seeds", f"1..{arguments.seeds}", *CHECKS, "--out", batch)
        return judge(measure(Pool(batch, Path(folder))))


if __name__ == "__main__":
    sys.exit(main())
