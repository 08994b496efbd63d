"""Runs the export script in a real Godot 4."""
import json
import shutil
import struct

from godot4 import GodotTest, main
from harness import ROOT


def read_glb(path):
    data = path.read_bytes()
    length = struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:20 + length])

    def triples(index, code):
        view = document["bufferViews"][document["accessors"][index]["bufferView"]]
        start = 28 + length + view["byteOffset"]
        return list(struct.iter_unpack("<3" + code, data[start:start + view["byteLength"]]))
    return document, triples


def height_in(triangle, x, z):
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = triangle
    area = (bx - ax) * (cz - az) - (cx - ax) * (bz - az)
    u = ((x - ax) * (cz - az) - (cx - ax) * (z - az)) / area
    v = ((bx - ax) * (z - az) - (x - ax) * (bz - az)) / area
    return ay + u * (by - ay) + v * (cy - ay) if min(u, v, 1 - u - v) >= 0 else None


class Godot4Export(GodotTest):
    def setUp(self):
        super().setUp()
        self.level = self.project / "level.glb"

    def export(self, part, *options, code=0):
        return self.command(code, "levelproof_export", "--scene=res://parts.tscn", "--out=level.glb",
                            f"--set=part={part}", *options)

    def verdict(self):
        return self.json_of("check", self.level, "--profile", "godot", "--only", "reach")["verdict"]

    def test_the_one_file_works_by_itself_and_repeats_its_movers_in_real_time(self):
        shutil.rmtree(self.project / "addons")
        shutil.copy(ROOT / "examples/engines/levelproof_export.gd", self.project)
        files = []
        for _ in range(2):
            result = self.godot("-s", "levelproof_export.gd", "--scene=res://parts.tscn", "--seed=7", "--out=level.glb",
                                "--set=part=animated_ferry", "--set=gap=16")
            self.assertEqual(result.returncode, 0, result.stderr)
            files.append(self.level.read_bytes())
        self.assertEqual(files[0], files[1])
        self.assertEqual(self.verdict(), "pass")

    def test_a_body_becomes_a_mover_whatever_moves_it(self):
        self.export("ferry", "--set=gap=16")
        self.assertEqual(self.verdict(), "fail")
        for part in ("animated_ferry", "ferry_on_path", "tweened_ferry", "scripted_ferry", "declared_ferry"):
            with self.subTest(part):
                self.export(part, "--set=gap=16")
                self.assertIn("Ferry: moves every 8 s, within (6.1, -0.5, -1.5) to (21.9, 0, 1.5)",
                              self.expect(0, "inspect", self.level).stdout)
                self.assertEqual(self.verdict(), "pass")

    def test_a_motion_that_does_not_repeat_decides_nothing(self):
        for part, *options in (("ferry_that_goes_once",), ("scripted_ferry", "--watch=6")):
            with self.subTest(part):
                self.export(part, "--set=gap=16", *options)
                self.assertEqual(self.verdict(), "inconclusive")

    def test_the_visible_instances_of_a_multimesh_are_placed(self):
        self.export("pillars")
        self.assertIn("to (230.5, 40, 100)", self.expect(0, "inspect", self.level).stdout)
        self.assertIn("the MultiMesh Pillars is left out", self.export("pillars_one_by_one").stderr)

    def test_overrides_replace_the_materials_of_a_shared_mesh(self):
        self.export("panes")
        document, _ = read_glb(self.level)
        materials = {node["name"]: document["materials"][document["meshes"][node["mesh"]]["primitives"][0]["material"]]
                     for node in document["nodes"] if "mesh" in node}
        self.assertEqual({name: (one["name"], one["alphaMode"], one["pbrMetallicRoughness"]["baseColorFactor"][3])
                          for name, one in materials.items()},
                         {"own": ("own", "OPAQUE", 1), "surface": ("surface", "OPAQUE", 1),
                          "override": ("override", "BLEND", 0.25)})

    def test_a_height_map_is_where_both_physics_engines_have_it(self):
        settings = (self.project / "project.godot").read_text()
        for engine in ("GodotPhysics3D", "Jolt Physics"):
            with self.subTest(engine):
                (self.project / "project.godot").write_text(f'{settings}\n[physics]\n3d/physics_engine="{engine}"\n')
                printed = self.export("hill", "--seed=1").stdout.splitlines()
                rays = [json.loads(line[4:]) for line in printed if line.startswith("ray ")]
                document, triples = read_glb(self.level)
                primitive = document["meshes"][0]["primitives"][0]
                points = triples(primitive["attributes"]["POSITION"], "f")
                triangles = [[points[i] for i in corners] for corners in triples(primitive["indices"], "I")]
                self.assertGreater(sum(hit is None for _, _, hit in rays), 20)
                for x, z, hit in rays:
                    heights = [y for one in triangles if (y := height_in(one, x, z)) is not None]
                    self.assertEqual(len(heights), hit is not None, (x, z))
                    if heights:
                        self.assertAlmostEqual(heights[0], hit, delta=0.01)

    def test_a_scene_that_does_not_load_or_run_exits_with_2_and_the_cause(self):
        scene = (self.project / "parts.tscn").read_text()
        (self.project / "cut.tscn").write_text(scene[:-12])
        (self.project / "lost.tscn").write_text(scene.replace("parts.gd", "lost.gd"))
        (self.project / "typo.tscn").write_text(scene.replace("parts.gd", "typo.gd"))
        (self.project / "typo.gd").write_text("extends Node3D\n\nfunc _ready():\n\tmispelt()\n")
        for options, words in ((["--scene=res://cut.tscn"], "cut.tscn cannot be loaded"),
                               (["--scene=res://lost.tscn"], "lost.gd, which is missing"),
                               (["--scene=res://typo.tscn"], "typo.gd does not compile"),
                               (["--scene=res://parts.gd"], "is not a scene"),
                               (["--set=part=crash"], "parts.gd:"),
                               (["--set=part=leave"], "quit before it was exported")):
            with self.subTest(options):
                stderr = self.export("", *options, code=2).stderr
                self.assertIn(words, stderr[stderr.index("levelproof_export: "):])
                self.assertFalse(self.level.exists())
        self.export("crash", "--script-errors=ignore")


if __name__ == "__main__":
    main()
