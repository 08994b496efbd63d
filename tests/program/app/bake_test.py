"""The `bake` command, judged by the files that it writes."""
import base64
import json
import math
import struct

from baked_files import Bake, mix, normal_of
from harness import CELLAR, ProgramTest, main

PICTURE = b"\x89PNG\r\n\x1a\nstands for a picture"
HALF_TURN = math.sqrt(0.5)


def square_level(nodes):
    """A glTF whose mesh is a square of 8 m in the xy plane, with two UV sets. It has a lamp at (0, 3, 0)."""
    corners = [(-4, -4, 0), (4, -4, 0), (4, 4, 0), (-4, -4, 0), (4, 4, 0), (-4, 4, 0)]
    columns = {"POSITION": corners, "NORMAL": [(0, 0, 1)] * 6, "TEXCOORD_0": [corner[:2] for corner in corners],
               "TEXCOORD_1": [(0.25, 0.75)] * 6}
    binary, views, accessors = b"", [], []
    for column in columns.values():
        data = b"".join(struct.pack(f"<{len(item)}f", *item) for item in column)
        accessors.append({"bufferView": len(views), "componentType": 5126, "count": 6, "type": f"VEC{len(column[0])}"})
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
        binary += data
    nodes = nodes + [{"name": "lamp", "translation": [0, 3, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}]
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(nodes)))}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {name: i for i, name in enumerate(columns)}, "material": 0}]}],
            "materials": [{"name": "tiles", "occlusionTexture": {"index": 0, "texCoord": 1}}],
            "textures": [{"source": 0}], "images": [{"uri": "my%20tiles.png"}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 50}]}},
            "accessors": accessors, "bufferViews": views,
            "buffers": [{"byteLength": len(binary),
                         "uri": "data:application/octet-stream;base64," + base64.b64encode(binary).decode()}]}


FLOOR = {"name": "floor", "mesh": 0, "rotation": [-HALF_TURN, 0, 0, HALF_TURN]}


class BakeTest(ProgramTest):
    def write_level(self, *nodes):
        return self.write("level.gltf", json.dumps(square_level(list(nodes))))

    def bake(self, *arguments, out="out"):
        record = self.json_of("bake", *arguments, "--out", out)
        self.assertEqual(record, json.loads((self.folder / out / "lightmaps.json").read_text()))
        return record, Bake(self.folder / out)

    def test_a_point_light_over_a_plane_is_within_two_percent_in_the_files(self):
        _, bake = self.bake(self.write_level(FLOOR))
        errors = []
        for atlas, triangle in bake.triangles():
            for weights in ((i / 50, j / 50, 1 - (i + j) / 50) for i in range(51) for j in range(51 - i)):
                truth = 50 * 3 / math.dist(mix(triangle["POSITION"], weights), (0, 3, 0)) ** 3
                errors.append(abs(bake.lx_at(atlas, mix(triangle["TEXCOORD_1"], weights)) / truth - 1))
        self.assertGreater(len(errors), 2000)
        self.assertLess(max(errors), 0.02)

    def test_textures_normals_and_uv_sets_are_carried_over(self):
        self.write("my tiles.png", PICTURE)
        mirrored = {"name": "wall", "mesh": 0, "translation": [0, 4, -4], "scale": [-1, 1, 1]}
        door = dict(mirrored, name="door_red", translation=[0, 4, 4])
        record, bake = self.bake(self.write_level(FLOOR, mirrored, door))
        self.assertEqual((record["notes"], record["format"], bake.description["format"]), ([], 1, 1))
        self.assertEqual(bake.view(bake.gltf["images"][0]["bufferView"]), PICTURE)
        self.assertEqual((len(list(bake.triangles())), len(list(bake.triangles("door_red")))), (4, 2))
        _, again = self.bake("out/baked.glb", out="again")
        for result in bake, again:
            self.assertEqual(result.gltf["materials"][0]["occlusionTexture"]["texCoord"], 2)
            for _, triangle in result.triangles(""):
                self.assertLess(math.dist(triangle["NORMAL"][0], normal_of(triangle["POSITION"])), 1e-5)
                self.assertEqual(triangle["TEXCOORD_2"], [(0.25, 0.75)] * 3)
                self.assertEqual({abs(value) for uv in triangle["TEXCOORD_0"] for value in uv}, {4})

    def test_what_is_not_carried_over_is_said(self):
        record, _ = self.bake(self.write_level(FLOOR), "--spawn", "0,0,0")
        self.assertIn("my%20tiles.png cannot be read", " ".join(record["notes"]))
        self.assertIn("--spawn and --goal are not stored", " ".join(record["notes"]))

    def assert_same_verdict(self, level, *options):
        before = self.json_of("check", level, *options)
        after = self.json_of("check", "out/baked.glb")
        self.assertEqual(before["verdict"], after["verdict"])
        self.assertEqual(*([(target["name"], target["position"], target["reachable"]) for target in report["targets"]]
                           for report in (before, after)))
        self.assertEqual(*(sorted(finding["code"] for finding in report["findings"]
                                  if finding["code"] != "dark-route") for report in (before, after)))
        return after

    def test_a_baked_dungeon_has_no_seams_and_passes(self):
        options = ("--set", "dungeon.rooms=6", "--set", "lighting.atlas_size=400")
        record, bake = self.bake("gen:dungeon:1", *options)
        self.assertGreater(len(bake.atlases), 1)
        self.assertGreaterEqual(record["metrics"]["lighting.atlas_fill_percent"], 75)
        self.assertLess(record["metrics"]["lighting.batches"], record["metrics"]["lighting.batched_meshes"])
        steps = bake.steps_at_seams()
        self.assertGreater(len(steps), 500)
        self.assertLess(steps[len(steps) * 99 // 100], 1.5)
        self.assertLess(steps[-1], 4)
        self.assertEqual(self.assert_same_verdict("gen:dungeon:1", *options)["verdict"], "pass")
        self.assertEqual(*({key: self.json_of("inspect", *level)[key] for key in ("triangles", "rooms", "portals")}
                           for level in (("gen:dungeon:1", *options), ("out/baked.glb",))))

    def test_a_baked_fault_still_fails(self):
        options = ("--set", "lighting.texel_density=1", "--fault", "narrow-gate")
        self.bake("gen:dungeon:1", *options)
        self.assertEqual(self.assert_same_verdict("gen:dungeon:1", *options)["verdict"], "fail")

    def test_batches_neither_open_a_solid_nor_close_sheets(self):
        corners = "".join(f"v {x} {y} {z}\n" for x in (0, 4) for y in (0, 4) for z in (0, 4))
        faces = ["f 1 2 4 3\n", "f 5 7 8 6\n", "f 1 5 6 2\n", "f 3 4 8 7\n", "f 1 3 7 5\n", "f 2 6 8 4\n"]
        solid = "o block\n" + "".join(faces) + "o apron\nv 6 0 0\nv 6 0 4\nf 5 6 10 9\n"
        sheets = "".join(f"o sheet{i}\n{face}" for i, face in enumerate(faces))
        markers = ("--spawn", "1,0.1,1", "--goal", "3,0.5,3")
        for meshes, verdict in (solid, "fail"), (sheets, "pass"):
            level = self.write("level.obj", corners + meshes)
            self.bake(level, "--light", "2,3,2,10")
            for checked in level, "out/baked.glb":
                self.assertEqual(self.json_of("check", checked, "--only", "reach", *markers)["verdict"], verdict)

    def test_an_obj_needs_lights_to_be_given(self):
        self.assert_refused(("bake", CELLAR, "--out", "out"), "cellar.obj", "no lights", "--light")
        self.assert_refused(("bake", CELLAR, "--out", "out", "--light", "1,2,3"), "--light 1,2,3")
        self.assertFalse((self.folder / "out").exists())
        record, bake = self.bake(CELLAR, "--light", "2,2,2,30")
        self.assertIn("OBJ's textures", " ".join(record["notes"]))
        self.assertGreater(max(map(max, bake.atlases[0].rows)), 200)
        self.assertEqual(self.assert_same_verdict(CELLAR)["checks"]["lighting"], "pass")

    def test_only_an_earlier_bake_is_replaced(self):
        level = self.write_level(FLOOR, dict(FLOOR, translation=[20, 0, 0]))
        mine = self.write("lightmap_0.png", "mine")
        self.assert_refused(("bake", level, "--out", "."), "lightmap_0.png", "not replaced")
        self.assertEqual(mine.read_text(), "mine")
        self.assertEqual(len(self.bake(level, "--set", "lighting.atlas_size=70")[1].atlases), 2)
        self.bake(level)
        self.assertEqual(sorted(path.name for path in (self.folder / "out").iterdir()),
                         ["baked.glb", "lightmap_0.png", "lightmaps.json"])
        self.assert_refused(("bake", "out/baked.glb", "--out", "out"), "its own input")


if __name__ == "__main__":
    main()
