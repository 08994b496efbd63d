"""Measures how near to each limit of the default player a verdict is still reached."""
import math
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build/levelproof"
ANGLES = (0.0, 0.4, 1.1)
BISECTIONS = 7
FACES = ((0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6))
PASS, FAIL = 0, 1

Point = tuple[float, float, float]
Boxes = list[tuple[str, Point, Point]]


def corridor(goal_height: float) -> Boxes:
    return [("shell", (0, -4, 0), (16, 6, 4)), ("floor", (0, -4, 0), (6, 0, 4)),
            ("spawn", (1, 0, 2), (1.1, 0.1, 2.1)), ("goal", (15, goal_height, 2), (15.1, goal_height + 0.1, 2.1))]


def ledge(height: float) -> Boxes:
    return corridor(height + 0.5) + [("far", (6, -4, 0), (16, height, 4))]


def door(width: float, height: float) -> Boxes:
    return ledge(0) + [("left", (6, 0, 0), (6.2, 6, 2)), ("right", (6, 0, 2 + width), (6.2, 6, 4)),
                       ("lintel", (6, height, 0), (6.2, 6, 4))]


def gap(width: float) -> Boxes:
    return corridor(0.5) + [("far", (6 + width, -4, 0), (16, 0, 4)), ("kill", (6, -4, 0), (6 + width, -2, 4))]


def as_obj(boxes: Boxes, angle: float) -> str:
    lines = []
    cosine, sine = math.cos(angle), math.sin(angle)
    for name, low, high in boxes:
        lines.append(f"o {name}")
        for corner in range(8):
            x, y, z = ((high if corner >> axis & 1 else low)[axis] for axis in range(3))
            lines.append(f"v {x * cosine + z * sine} {y} {z * cosine - x * sine}")
        for face in FACES:
            lines.append("f " + " ".join(str(index - 8) for index in (face[::-1] if name == "shell" else face)))
    return "\n".join(lines)


def last_with(code: int, exit_code_at: Callable[[float, float], int], sure: float, other: float) -> float:
    """The size nearest to `other` that still gives this exit code at every angle."""
    for _ in range(BISECTIONS):
        size = (sure + other) / 2
        if all(exit_code_at(size, angle) == code for angle in ANGLES):
            sure = size
        else:
            other = size
    return sure


def measure(name: str, build: Callable[[float], Boxes], easy: float, hard: float, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        level = Path(folder) / "level.obj"

        def exit_code_at(size: float, angle: float) -> int:
            level.write_text(as_obj(build(size), angle))
            command = [str(PROGRAM), "check", str(level), "--profile", "default", *options]
            return subprocess.call(command, stdout=subprocess.DEVNULL)

        print(f"{name}: passes at {last_with(PASS, exit_code_at, easy, hard):.3f} m, "
              f"fails at {last_with(FAIL, exit_code_at, hard, easy):.3f} m", flush=True)


if __name__ == "__main__":
    measure("door width", lambda width: door(width, 2.2), 0.7, 0.51)
    measure("door height", lambda height: door(1.2, height), 1.9, 1.71)
    measure("step", ledge, 0.21, 0.4, "--set", "body.player.jump_height=0")
    measure("ledge", ledge, 1.0, 1.2)
    measure("gap", gap, 4.5, 5.4)
