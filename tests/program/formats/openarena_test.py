"""A few of OpenArena's shipped maps against their bot files. bench/quake_targets.py takes them all."""
import csv
import re
import sys
import zipfile
from pathlib import Path

from brush_audit import BrushAudit, mode_of
from harness import SHARED, SKIPPED, ProgramTest, main

ARCHIVE = Path("/usr/share/games/openarena/baseoa/pak1-maps.pk3")


class OpenArenaTest(ProgramTest):
    def test_what_the_bots_reach_is_reached_by_a_route_that_passes_the_audit(self):
        with open(SHARED / "corpus/openarena/reach.tsv", newline="") as table:
            rows = [row for row in csv.DictReader(table, delimiter="\t") if row["full"] == "1"]
        # Between them they have pads, teleporters, doors, water and lava.
        for name in ("q3dm6ish", "dm6ish", "oa_dm1"):
            report = self.json_of("check", ARCHIVE, "--set", f"import.map={name}", "--profile", "quake", "--only",
                                  "reach")
            targets = {target["name"]: target for target in report["targets"]}
            audit = BrushAudit(zipfile.ZipFile(ARCHIVE).read(f"maps/{name}.bsp"), mode_of(report))
            wanted = [f"{row['classname']}_{row['entity']}" for row in rows if row["map"] == name]
            self.assertGreater(len(wanted), 20)
            self.assertEqual([target for target in wanted if not targets[target]["reachable"]], [], name)
            self.assertEqual({audit.fault_of(target) for target in targets.values() if "route" in target}, {None})

    def test_the_items_that_the_game_deletes_are_named(self):
        # OpenArena's server prints "startsolid" for these two as it loads the map.
        notes = str(self.json_of("inspect", ARCHIVE, "--set", "import.map=oa_dm7")["notes"])
        self.assertEqual(re.findall(r"at \(([^)]*)\) is deleted", notes), ["624, -328, 320", "624, -864, 320"])

    def test_walls_hide_patches_and_neither_decals_nor_bars_nor_clips_are_flaws(self):
        # Only oa_dm1 has faces of two plain textures in one plane and in view. One of those is in two places.
        for name, codes in (("oa_dm3", set()), ("oa_dm1", {"z-fighting"})):
            findings = self.json_of("check", ARCHIVE, "--set", f"import.map={name}", "--profile", "quake", "--only",
                                    "geometry")["findings"]
            self.assertEqual({finding["code"] for finding in findings}, codes, findings)
            self.assertEqual(len({finding["subject"] for finding in findings}), len(findings))


if __name__ == "__main__":
    if not ARCHIVE.exists():
        print(f"skipped: {ARCHIVE} is absent")
        sys.exit(SKIPPED)
    main(needs_shared=True)
