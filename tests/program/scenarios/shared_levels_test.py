"""Real levels and planted faults, from the folder `shared` beside the checkout."""
import csv
import json
import subprocess
import sys

from harness import CASE_GROUPS, PROGRAM, REPORTED_GROUPS, SHARED, ProgramTest, main

CORPUS = SHARED / "corpus"
# The table fans each polygon from its first corner, which covers ground outside a concave one. This is the area
# that the corpus's notes give for a true triangulation.
TRUE_AREAS = {"recast/nav_test.obj": 15000.1}


def dives_places():
    for kind, points in json.loads((CORPUS / "gltf-levels/dive/level.json").read_text()).items():
        for point in points if kind.endswith("SpawningPoints") else []:
            yield ("--spawn", point["position"]) if "position" in point else ("--goal", point)


def encloses(outline, point):
    x, _, z = point
    return sum((a[2] > z) != (b[2] > z) and x < a[0] + (b[0] - a[0]) * (z - a[2]) / (b[2] - a[2])
               for a, b in zip(outline, outline[1:] + outline[:1])) % 2


class SharedLevels(ProgramTest):
    def test_planted_faults(self):
        self.assertEqual(subprocess.call([sys.executable, SHARED / "run-cases", PROGRAM, *CASE_GROUPS]), 0)

    def test_files_as_teams_make_them(self):
        command = [sys.executable, SHARED / "run-cases", PROGRAM, *REPORTED_GROUPS, "--cases", SHARED / "reported"]
        self.assertEqual(subprocess.call(command), 0)

    def test_meshes_match_an_independent_reader(self):
        for row in csv.DictReader((CORPUS / "EXPECTED_MESHES.tsv").read_text().splitlines(), delimiter="\t"):
            with self.subTest(row["file"]):
                found = self.json_of("inspect", CORPUS / row["file"])
                self.assertEqual(found["triangles"], int(row["triangles"]))
                self.assertAlmostEqual(found["area"] / TRUE_AREAS.get(row["file"], float(row["area"])), 1, delta=1e-4)
                for corner, side in zip(found["bounds"], ("min", "max")):
                    for value, axis in zip(corner, "xyz"):
                        self.assertAlmostEqual(value, float(row[f"{side}_{axis}"]), delta=1e-3)

    def test_all_of_dives_spawns_and_pickups_are_reachable(self):
        arguments = [word for option, point in dives_places() for word in (option, ",".join(map(str, point)))]
        report = self.json_of("check", CORPUS / "gltf-levels/dive/level.glb", *arguments)
        self.assertEqual(([t["reachable"] for t in report["targets"]], report["verdict"]), ([True] * 11, "pass"))

    def test_creatures_and_camera_run_where_no_room_is_declared(self):
        for level in ("recast/dungeon.obj", "gltf-levels/dive/level.glb"):
            report = self.json_of("check", CORPUS / level, "--only", "creatures,camera")
            chases = [sortie["outcome"] for sortie in report["sorties"] if sortie["tactic"] == "chase"]
            self.assertGreaterEqual(chases.count("done"), max(50, 0.95 * len(chases)), level)
            self.assertLess(report["metrics"]["camera.hidden_percent"], 2, level)

    def test_every_spawn_and_pickup_of_dive_lies_in_an_inferred_room(self):
        found = self.json_of("inspect", CORPUS / "gltf-levels/dive/level.glb", "--out", "rooms")
        self.assertTrue(found["rooms_inferred"] and found["portals"] >= found["rooms"] >= 8)
        rooms = json.loads((self.folder / "rooms/rooms.json").read_text())["rooms"]
        for _, point in dives_places():
            self.assertEqual(sum(encloses(room["outline"], point) for room in rooms), 1, point)

    def test_a_furnished_flat_that_fails_says_where_traps_were_not_sought(self):
        report = self.json_of("check", CORPUS / "gltf-levels/apartment/dream-apartment.glb", "--only", "reach",
                              "--spawn=6,0.1,-6", "--goal=3,0.5,-3")
        self.assertEqual(({finding["code"] for finding in report["findings"]}, report["doubts"]),
                         ({"fall-out", "trap"}, []))
        self.assertIn("among very fine meshes may hold more traps", json.dumps(report["notes"]))

    def test_threads_do_not_change_the_report_or_the_picture(self):
        results = []
        for threads in (1, 2):
            report = self.json_of("check", CORPUS / "recast/dungeon.obj", "--threads", threads, "--out", threads)
            del report["timing"]
            results.append((report, (self.folder / str(threads) / "map.png").read_bytes()))
        self.assertTrue(results[0] == results[1])
        self.assertEqual(results[0][0]["verdict"], "inconclusive")


main(needs_shared=True)
