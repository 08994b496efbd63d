"""Which of the camera's troubles become warnings, and what they name."""
import json

from box_levels import as_gltf, node
from harness import ProgramTest, main

SPRING_ARM = ("--only", "camera", "--set", "camera.rig=spring-arm")
DEFAULT = ("--skip", "reach,geometry,creatures,portals,lighting,budget,balance,streaming")


def corridor(length, *more):
    """2 m wide and 4 m high."""
    shell = node("shell", ((-1, -1, -1), (length + 1, 0, 3)), ((-1, 4, -1), (length + 1, 5, 3)),
                 ((-1, 0, -1), (length + 1, 4, 0)), ((-1, 0, 2), (length + 1, 4, 3)), ((-1, 0, 0), (0, 4, 2)),
                 ((length, 0, 0), (length + 1, 4, 2)))
    return [shell, node("spawn", at=(1, 0, 1)), node("goal", at=(length - 1, 0.5, 1)), *more]


def beams(name, first, count, pitch=2):
    return [node(f"{name}_{first + i}", ((first + i * pitch, 1.9, 0), (first + i * pitch + 0.1, 4, 2)))
            for i in range(count)]


class CameraWarnings(ProgramTest):
    def findings(self, gltf, *options):
        return self.json_of("check", self.write("level.gltf", gltf), *options)["findings"]

    def test_a_spring_arm_that_snaps_in_behind_door_frames_does_not_jitter(self):
        self.assertEqual(self.findings(as_gltf(corridor(40, *beams("SM_Frame", 6, 6, pitch=5))), *SPRING_ARM), [])
        for seed in (1, 2):
            self.assertEqual(self.json_of("check", f"gen:modular:{seed}", *SPRING_ARM)["findings"], [], seed)

    def test_rows_of_one_asset_are_one_warning_that_names_it(self):
        level = corridor(100, *beams("SM_Beam", 6, 7), *beams("SM_Pipe", 40, 7), *beams("SM_Beam", 74, 7))
        found = {f["subject"]: f for f in self.findings(as_gltf(level), *SPRING_ARM)}
        self.assertEqual({name: f["code"] for name, f in found.items()},
                         {"SM_Beam": "camera-jitter", "SM_Pipe": "camera-jitter"})
        self.assertIn("SM_Beam does so at 1 other place", found["SM_Beam"]["message"])

    def test_a_curtain_blinds_the_camera_unless_it_is_sheer(self):
        gltf = json.loads(as_gltf(corridor(30, node("nocol_curtain", ((15, 0, 0), (15.05, 4, 2))))))
        gltf["meshes"][-1]["primitives"][0]["material"] = 0
        for alpha, subjects in ((1, ["nocol_curtain"]), (0.3, [])):
            gltf["materials"] = [{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, alpha]}}]
            self.assertEqual([f["subject"] for f in self.findings(json.dumps(gltf), *SPRING_ARM)], subjects)

    def test_a_bush_cramps_the_camera_only_where_the_player_must_stop(self):
        bush = node("nocol_bush", ((14, 0, -0.5), (16, 3, 2.5)))
        self.assertEqual(self.findings(as_gltf(corridor(30, bush)), *DEFAULT), [])
        found, = self.findings(as_gltf(corridor(30, bush, node("item_berry", at=(15, 0.5, 1)))), *DEFAULT)
        self.assertEqual((found["code"], found["subject"]), ("camera-cramped", "nocol_bush"))

    def test_a_tile_map_hears_of_a_camera_only_if_it_asks(self):
        cell = self.write("cell.txt", "#########\n#S.#...##\n##.#.#.##\n##...#.G#\n#########\n")
        small = ("--set", "grid.cell_size=0.65", "--set", "grid.wall_height=20")
        report = self.json_of("check", cell, *small, *DEFAULT)
        self.assertEqual(report["findings"], [])
        self.assertIn("set camera.rig", " ".join(report["notes"]))
        for options in ((*DEFAULT, "--set", "camera.rig=planned"), ("--only", "camera")):
            found = self.json_of("check", cell, *small, *options)["findings"]
            self.assertIn("camera-cramped", [f["code"] for f in found])


main()
