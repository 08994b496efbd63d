"""A generator for the tests of batches: two floors with a gap between them. Its seed says how it misbehaves.

usage: batch_generator.py SEED OUT, or batch_generator.py FIRST LAST DIR
Each start adds its seeds to `starts.log` in the working folder.
"""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

FAULTY_SEEDS = ("7", "12")


def floor(name, x0, x1, first):
    corners = "".join(f"v {x} 0 {z}\n" for x, z in ((x0, 0), (x0, 3), (x1, 3), (x1, 0)))
    return f"o {name}\n{corners}f {first} {first + 1} {first + 2} {first + 3}\n"


def level(seed):
    """Seed 12 has fewer triangles than seed 7. Both have a gap that is too far."""
    number = sum(seed.encode())
    gap = 6 if seed in FAULTY_SEEDS else 0
    end = 12 + number % 7 + (os.getpid() / 1e6 if seed == "unsteady" else 0)
    text = floor("near", 0, 3, 1) + floor("far", 3 + gap, end, 5)
    return text + ("" if seed == "12" else floor("porch", -1, 0, 9))


def misbehave(seed, out):
    if seed in ("crash", "103"):
        print(f"no room for the boss in {out}", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGSEGV)
    if seed == "error":
        sys.exit("x" * 100_000 + "File too large for the atlas: the last words")
    if seed == "logger":
        print("script error in line 9")
        sys.exit(1)
    if seed == "hang":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path("child.pid").write_text(str(child.pid))
        child.wait()
    if seed == "greedy":
        hoard = b"x" * 400_000_000
        time.sleep(len(hoard))
    if Path(f"full-at-{seed}").exists():
        sys.exit("[Errno 28] No space left on device")
    while Path(f"wait-at-{seed}").exists():
        Path("waiting").touch()
        time.sleep(0.02)


def write(seed, out):
    misbehave(seed, out)
    if seed != "silent":
        Path(out).write_text("not a level" if seed == "junk" else level(seed))


if __name__ == "__main__":
    with open("starts.log", "a") as log:
        print(*sys.argv[1:-1], file=log)
    if len(sys.argv) == 3:
        write(*sys.argv[1:])
    else:
        for one in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
            write(str(one), Path(sys.argv[3], f"{one}.obj"))
        sys.exit(int(sys.argv[1]) <= 202 <= int(sys.argv[2]))
