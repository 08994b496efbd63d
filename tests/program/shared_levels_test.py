"""Real levels and planted faults, from the folder `shared` beside the checkout."""
import csv
import json
import subprocess
import sys

from harness import PROGRAM, SHARED, ProgramTest, main

CORPUS = SHARED / "corpus"
# The table fans each polygon from its first corner, which covers ground outside a concave one. This is the area
# that the corpus's notes give for a true triangulation.
TRUE_AREAS = {"recast/nav_test.obj": 15000.1}


class SharedLevels(ProgramTest):
    def test_planted_faults(self):
        self.assertEqual(subprocess.call([sys.executable, SHARED / "run-cases", PROGRAM, "reach"]), 0)

    def test_meshes_match_an_independent_reader(self):
        for row in csv.DictReader((CORPUS / "EXPECTED_MESHES.tsv").read_text().splitlines(), delimiter="\t"):
            with self.subTest(row["file"]):
                if "draco" in row["file"] or "meshopt" in row["file"].lower():
                    self.assert_refused(("inspect", CORPUS / row["file"]), "_compression")
                    continue
                found = self.json_of("inspect", CORPUS / row["file"])
                self.assertEqual(found["triangles"], int(row["triangles"]))
                self.assertAlmostEqual(found["area"] / TRUE_AREAS.get(row["file"], float(row["area"])), 1, delta=1e-4)
                for corner, side in zip(found["bounds"], ("min", "max")):
                    for value, axis in zip(corner, "xyz"):
                        self.assertAlmostEqual(value, float(row[f"{side}_{axis}"]), delta=1e-3)

    def test_all_of_dives_spawns_and_pickups_are_reachable(self):
        places = json.loads((CORPUS / "gltf-levels/dive/level.json").read_text())
        arguments = []
        for kind, points in places.items():
            for point in points if kind.endswith("SpawningPoints") else []:
                option, position = ("--spawn", point["position"]) if "position" in point else ("--goal", point)
                arguments += [option, ",".join(map(str, position))]
        report = self.json_of("check", CORPUS / "gltf-levels/dive/level.glb", *arguments)
        self.assertEqual(([t["reachable"] for t in report["targets"]], report["verdict"]), ([True] * 11, "pass"))

    def test_threads_do_not_change_the_report_or_the_picture(self):
        results = []
        for threads in (1, 2):
            report = self.json_of("check", CORPUS / "recast/dungeon.obj", "--threads", threads, "--out", threads)
            del report["timing"]
            results.append((report, (self.folder / str(threads) / "map.png").read_bytes()))
        self.assertTrue(results[0] == results[1])
        self.assertEqual(results[0][0]["verdict"], "inconclusive")


main(needs_shared=True)
