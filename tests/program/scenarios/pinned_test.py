"""A few runs end in exactly the states that are on record, so that no change moves a result unnoticed.

After a change that is meant to, run `LEVELPROOF_REPIN=1 ./dev test -R pinned`, and say why in the commit.
"""
import hashlib
import json
import os
import platform
import sys
from unittest import mock

from harness import ROOT, SKIPPED, ProgramTest, main

PINS = ROOT / "tests/data/pinned_hashes.json"
RUNS = ("gen:dungeon:1 --set dungeon.rooms=6 --set dungeon.locks=1 --fault pit",
        "gen:cave:1 --set cave.size=48 --fault wasted-key --only reach",
        "gen:floorplan:1 --fault cramped-closet --set device.draw_calls=5",
        "gen:terrain:1 --set terrain.size=40 --set streaming.journey=200 --fault scorpion-gate",
        "gen:blocks:1 --set blocks.size=48 --set balance.matches=20 --fault missing-floor --only reach,balance")
# Embree and the C library choose their code by the processor, which can change a last bit.
ON_ANY_PROCESSOR = {"LEVELPROOF_RAY_ISA": "sse2", "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"}


def hashes_of(report):
    def digest(member):
        return hashlib.sha256(json.dumps(report[member]).encode()).hexdigest()[:16]

    return {"findings": [f"{finding['code']} {finding['state_hash']}" for finding in report["findings"]],
            "routes": digest("targets"), "metrics": digest("metrics")}


class Pinned(ProgramTest):
    maxDiff = None

    def test_state_hashes_on_two_threads(self):
        with mock.patch.dict(os.environ, ON_ANY_PROCESSOR):
            found = {run: hashes_of(self.json_of("check", *run.split(), "--threads", 2)) for run in RUNS}
        if os.environ.get("LEVELPROOF_REPIN"):
            PINS.write_text(json.dumps(found, indent=2) + "\n")
        self.assertTrue(all(hashes["findings"] for hashes in found.values()))
        self.assertEqual(found, json.loads(PINS.read_text()))


if (platform.machine(), platform.libc_ver()) != ("x86_64", ("glibc", "2.36")):
    print("skipped: the hashes are those of Debian 12 on x86-64")
    sys.exit(SKIPPED)
main()
