"""Replays every finding of many levels, and measures how many fingerprints survive a change far away."""
import argparse
import collections
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

from measuring import BUILD, ROOT, SHARED, Target, judge

sys.path.insert(0, str(ROOT / "tests/program/support"))
from harness import CASE_GROUPS  # noqa: E402
from replays import faults_in  # noqa: E402

FAULTS = ("narrow-gate", "wasted-key", "missing-floor", "pit", "z-fighting", "invisible-wall", "ghost-floor",
          "module-overlap", "floating-prop", "back-face", "door-to-nowhere")
# With these, a sound dungeon has findings of the camera, the lighting and the budget too.
HARSH = [word for setting in ("camera.min_distance=3.5", "camera.rig=spring-arm", "device.draw_calls=10",
                              "lighting.dark=1", "lighting.texel_density=1") for word in ("--set", setting)]
# No round numbers, so that the level's bounds shift every grid and every sample.
FAR_OFF = [-301.37, -3.3, -207.11]


def run(*words: Any) -> dict[str, Any]:
    output = subprocess.run([BUILD / "levelproof", *words, "--json"], capture_output=True).stdout
    return json.loads(output or "{}")


def levels(folder: Path, seeds: int) -> Iterator[tuple[Path, list[str]]]:
    """Each shared case, with its settings and every check; then dungeons with each fault that has a place in them."""
    listing = SHARED / "cases/cases.json"
    if not listing.exists():
        print(f"the shared cases are skipped, because {listing} is absent")
    for case in json.loads(listing.read_text()) if listing.exists() else []:
        if case["group"] in CASE_GROUPS:
            yield listing.parent / case["file"], case["args"][2:]
    for seed in range(1, seeds + 1):
        for fault in FAULTS:
            level = folder / f"{fault}.{seed}.glb"
            if run("generate", "dungeon", "--seed", f"{fault} {seed}", "--set", "rooms=8", "--fault", fault, "--out",
                   level):
                yield level, HARSH


def with_a_far_prop(level: Path, changed: Path) -> Path:
    data = level.read_bytes()
    size, = struct.unpack("<I", data[12:16])
    gltf, rest = json.loads(data[20:20 + size]), data[20 + size:]
    gltf["scenes"][0]["nodes"].append(len(gltf["nodes"]))
    gltf["nodes"].append({"name": "far_prop", "mesh": 0, "translation": FAR_OFF})
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    changed.write_bytes(data[:8] + struct.pack("<II", 20 + len(text) + len(rest), len(text)) + b"JSON" + text + rest)
    return changed


def measure(folder: Path, seeds: int) -> list[Target]:
    counts: dict[str, collections.Counter] = collections.defaultdict(collections.Counter)
    written = folder / "written"
    written.mkdir()
    for index, (level, settings) in enumerate(levels(folder, seeds)):
        report, file = run("check", level, *settings), written / f"{index}.json"
        file.write_text(json.dumps(report))
        if not report["findings"]:
            continue
        changed = with_a_far_prop(level, folder / "changed.glb")
        later = run("check", changed, *settings)["findings"]
        for finding in report["findings"]:
            fingerprint = finding["fingerprint"]
            outcome = run("replay", file, fingerprint, "--out", written / f"{finding['code']}.{index}.glb")
            is_kept = any(other["fingerprint"] == fingerprint for other in later)
            is_gone = not is_kept and run("replay", file, fingerprint, "--level", changed)["status"] == "gone"
            marks = {"findings": True, "confirmed": outcome["same_state"], "kept": is_kept, "gone": is_gone}
            counts[finding["code"]].update(column for column, holds in marks.items() if holds)
            if is_gone or not outcome["same_state"]:
                print(f"{level.name}: {'called gone' if is_gone else outcome['message']}: {finding['message']}")
    total: collections.Counter = sum(counts.values(), collections.Counter())
    print("code: findings, confirmed; after the change, fingerprints kept, wrongly called gone")
    for code, count in [*sorted(counts.items()), ("all", total)]:
        print(f"{code}:", *(count[column] for column in ("findings", "confirmed", "kept", "gone")))
    faults = faults_in(*written.iterdir())
    print(*faults[:20], sep="\n")
    return [("findings that are not confirmed", total["findings"] - total["confirmed"], None, 0),
            ("faults in reports and animations", len(faults), None, 0),
            ("findings that are wrongly called gone", total["gone"], None, 0),
            ("fingerprints kept, %", 100 * total["kept"] / total["findings"], 75, None)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="dungeons for each fault")
    with tempfile.TemporaryDirectory() as folder:
        return judge(measure(Path(folder), parser.parse_args().seeds))


if __name__ == "__main__":
    sys.exit(main())
