"""Fuzzes each format for a time, and exits 1 if an input breaks the reader. Such inputs are left in build/fuzz/found.

usage: run.py [SECONDS_EACH] [EXTENSION...]
"""
import concurrent.futures
import hashlib
import os
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build/fuzz"
FORMATS = "gltf glb obj bsp pk3 tmx tmj ldtk txt map csv 3dmap png raw dae fbx levelproof.toml".split()
SEED_TESTS = "bad_levels collada colliders gltf heightmaps ldtk quake sidecar text_maps tiled".split()
LARGEST_SEED_BYTES = 30_000

sys.path.insert(0, str(ROOT / "tests/program/support"))
import harness  # noqa: E402


def gather_seeds():
    """The first inputs are the files that the tests hand to the program."""
    run_program = harness.ProgramTest.run_program

    def keep_and_run(test, *arguments):
        for file in test.folder.iterdir():
            extension = next((word for word in FORMATS if file.name.lower().endswith("." + word)), None)
            if extension and file.is_file() and file.stat().st_size < LARGEST_SEED_BYTES:
                content = file.read_bytes()
                (WORK / "corpus" / extension / hashlib.sha1(content).hexdigest()).write_bytes(content)
        return run_program(test, *arguments)

    for extension in FORMATS:
        (WORK / "corpus" / extension).mkdir(parents=True)
    harness.ProgramTest.run_program = keep_and_run
    harness.main = lambda: None
    unittest.defaultTestLoader.loadTestsFromNames(f"{name}_test" for name in SEED_TESTS).run(unittest.TestResult())


def fuzz(extension, seconds):
    # A level within the limits may take much memory and time. Only a small file that does so is of interest.
    command = [WORK / "tests/levelproof_fuzz", WORK / "corpus" / extension, f"-max_total_time={seconds}", "-timeout=60",
               "-rss_limit_mb=8000", "-print_final_stats=1", f"-artifact_prefix={WORK}/found/{extension}-"]
    # Assimp leaks when it gives up on a file.
    settings = {**os.environ, "LEVELPROOF_FUZZ_FORMAT": extension,
                "ASAN_OPTIONS": f"detect_leaks={int(extension not in ('dae', 'fbx'))}"}
    log = WORK / f"{extension}.log"
    with open(log, "w") as output:
        code = subprocess.run(command, stderr=output, env=settings).returncode
    runs = [line.split()[-1] for line in log.read_text(errors="replace").splitlines() if "executed_units" in line]
    print(f"{extension}: {''.join(runs)} inputs, {f'a fault; see {log}' if code else 'no fault'}", flush=True)
    return code


def main():
    seconds, *extensions = sys.argv[1:] or ["60"]
    if not (WORK / "corpus").is_dir():
        gather_seeds()
    (WORK / "found").mkdir(exist_ok=True)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return int(any(list(pool.map(lambda extension: fuzz(extension, int(seconds)), extensions or FORMATS))))


if __name__ == "__main__":
    sys.exit(main())
