"""Compressed glTF, its extensions, and OMI physics."""
import json
import math
import struct

from harness import ProgramTest, main
from made_gltf import CUBE, CUBE_INDICES, LEVELS, Gltf, draco_hill, glb_of, hill, parts_of

PACKED = ("hill_ext.glb", "hill_khr.glb", "hill_khr_floats.glb")
STREAMS = ("hill_edgebreaker.drc", "hill_sequential.drc")
LIGHT = ("--light", "5,6,5,50", "--threads", 1, "--set", "lighting.texel_density=1")


def hill_area():
    points, indices = hill()
    area = 0
    for a, b, c in zip(*[iter(points[index] for index in indices)] * 3):
        sides = (math.dist(a, b), math.dist(b, c), math.dist(c, a))
        half = sum(sides) / 2
        area += math.sqrt(half * math.prod(half - side for side in sides))
    return area


class GltfTest(ProgramTest):
    def assert_near(self, found, expected, delta):
        for value, wanted in zip(found, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=delta, msg=found)

    def inspect(self, file):
        return self.json_of("inspect", self.write("level.glb", file.glb()))


class Compression(GltfTest):
    def assert_hill(self, level, crates):
        found = self.json_of("inspect", level)
        self.assertEqual(found["triangles"], 800 + 12 * crates)
        self.assertAlmostEqual(found["area"], hill_area() + 6 * crates, delta=0.02)
        top = 2.5 if crates else max(y for _, y, _ in hill()[0])
        self.assert_near(sum(found["bounds"], []), (0, 0, 0, 10, top, 10), 0.001)

    def test_meshopt_with_each_codec_and_filter(self):
        for name in PACKED:
            with self.subTest(name):
                self.assert_hill(LEVELS / name, 5)

    def test_draco_with_each_method(self):
        for name in STREAMS:
            with self.subTest(name):
                self.assert_hill(self.write("hill.gltf", draco_hill((LEVELS / name).read_bytes()).text()), 0)

    def test_a_baked_level_is_plain_and_keeps_its_shape(self):
        draco = self.write("draco.glb", draco_hill((LEVELS / STREAMS[0]).read_bytes()).glb())
        for level, crates in ((LEVELS / "hill_ext.glb", 5), (draco, 0)):
            with self.subTest(level.name):
                self.json_of("bake", level, "--out", level.stem, *LIGHT)
                baked = self.folder / level.stem / "baked.glb"
                self.assertNotIn("compression", json.dumps(parts_of(baked.read_bytes())[0]))
                self.assert_hill(baked, crates)

    def test_packed_colours_and_normals_reach_the_baked_level(self):
        self.json_of("bake", LEVELS / "hill_khr.glb", "--out", "baked", *LIGHT)
        document, binary = parts_of((self.folder / "baked/baked.glb").read_bytes())

        def rows(index):
            accessor = document["accessors"][index]
            view = document["bufferViews"][accessor["bufferView"]]
            return struct.iter_unpack(f"<{accessor['type'][3]}f", binary[view["byteOffset"]:][:view["byteLength"]])

        painted, = (primitive["attributes"] for mesh in document["meshes"] for primitive in mesh["primitives"]
                    if "COLOR_0" in primitive["attributes"])
        for (x, _, z), colour, normal in zip(*(rows(painted[name]) for name in ("POSITION", "COLOR_0", "NORMAL"))):
            self.assert_near(colour[:3] + normal, (x / 10, z / 10, 0.25, 0.6, 0.8, 0), 0.015)

    def test_damaged_streams_are_refused(self):
        for name in STREAMS:
            stream = (LEVELS / name).read_bytes()
            for size in (3, 12, len(stream) // 2):
                self.assert_refused(("inspect", self.write("cut.glb", draco_hill(stream[:size]).glb())), "Draco")
        for name in PACKED:
            for key, value, cause in (("byteLength", 40, "cut short"), ("byteStride", 3, "do not go with"),
                                      ("count", 9_000_000, "cannot hold"), ("count", 2_000_000_000, "limit"),
                                      ("byteOffset", 1 << 30, "past the end"), ("mode", "ZIP", "ZIP")):
                document, binary = parts_of((LEVELS / name).read_bytes())
                next(iter(document["bufferViews"][0]["extensions"].values()))[key] = value
                self.assert_refused(("inspect", self.write("bad.glb", glb_of(document, binary))), cause)

    def test_a_draco_stream_may_not_claim_more_than_its_accessors(self):
        stream = b"DRACO\2\2\1\1\0\0\0" + b"\x80\x80\x80\x08" * 2 + bytes(40)
        self.assert_refused(("inspect", self.write("bomb.glb", draco_hill(stream).glb())), "16777216 triangles")


class Extensions(GltfTest):
    def test_one_with_no_bearing_on_geometry_is_ignored(self):
        names = ["KHR_materials_sheen", "KHR_texture_basisu", "KHR_audio_emitter", "GODOT_single_root", "ACME_glitter"]
        file = Gltf({"mesh": 0}, extensionsRequired=names, materials=[{"extensions": {"ACME_glitter": {}}}])
        self.assertEqual(self.inspect(file)["triangles"], 12)
        file.json["meshes"][0]["primitives"][0]["extensions"] = {"ACME_glitter": {}}
        self.assert_refused(("inspect", self.write("level.glb", file.glb())), "ACME_glitter")

    def test_a_hidden_node_hides_the_lights_below_it(self):
        lamp = {"KHR_lights_punctual": {"light": 0}}
        file = Gltf({"children": [1], "extensions": {"KHR_node_visibility": {"visible": False}}},
                    {"extensions": {"KHR_node_visibility": {"visible": True}, **lamp}}, {"mesh": 0, "extensions": lamp},
                    extensions={"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
                    extensionsRequired=["KHR_node_visibility"])
        self.assertEqual(self.inspect(file)["lights"], 1)

    def test_indices_may_be_sparse_alone(self):
        file = Gltf({"mesh": 0})
        file.json["accessors"][1] = {"componentType": 5125, "count": 3, "type": "SCALAR", "sparse": {
            "count": 2, "indices": {"bufferView": file.view(bytes([1, 2])), "componentType": 5121},
            "values": {"bufferView": file.view(struct.pack("<2I", 1, 2))}}}
        self.assertEqual(self.inspect(file)["area"], 0.5)


def body(**members):
    return {"extensions": {"OMI_physics_body": members}}


class Physics(GltfTest):
    def test_each_shape_has_its_size_in_each_draft(self):
        pi = math.pi
        shapes = [({"type": "box", "box": {"size": [1, 2, 3]}}, (0.5, 1, 1.5), 22),
                  ({"type": "box"}, (0.5, 0.5, 0.5), 6),
                  ({"type": "sphere", "sphere": {"radius": 2}}, (2, 2, 2), 16 * pi),
                  ({"type": "capsule", "capsule": {"radius": 1, "height": 5}}, (1, 2.5, 1), 10 * pi),
                  ({"type": "capsule", "height": 3}, (0.5, 1.5, 0.5), 3 * pi),
                  ({"type": "capsule", "capsule": {"height": 3}}, (0.5, 2, 0.5), 4 * pi),
                  ({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 3}},
                   (1, 2.5, 1), 10 * pi),
                  ({"type": "cylinder", "cylinder": {"radius": 1, "height": 5}}, (1, 2.5, 1), 12 * pi),
                  ({"type": "cylinder", "cylinder": {"radiusTop": 0, "radiusBottom": 3, "height": 4}},
                   (3, 2, 3), 24 * pi),
                  ({"type": "convex", "convex": {"mesh": 1}}, (0.5, 0.5, 0.5), 6),
                  ({"type": "hull", "mesh": 1}, (0.5, 0.5, 0.5), 6),
                  ({"type": "trimesh", "trimesh": {"mesh": 1}}, (0.5, 0.5, 0.5), 2)]
        for shape, half, area in shapes:
            with self.subTest(shape):
                file = Gltf({"translation": [10, 0, 0], **body(collider={"shape": 0})},
                            extensions={"OMI_physics_shape": {"shapes": [shape]}})
                file.mesh(CUBE, CUBE_INDICES[:12])
                found = self.inspect(file)
                x, y, z = half
                self.assert_near(sum(found["bounds"], []), (10 - x, -y, -z, 10 + x, y, z), 0.01)
                self.assertAlmostEqual(found["area"] / area, 1, delta=0.02)

    def test_shapes_are_not_counted_among_the_files_meshes(self):
        file = Gltf({"mesh": 0, **body(collider={"shape": 0})},
                    extensions={"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [9, 9, 9]}}]}})
        found = self.inspect(file)
        self.assertEqual((found["triangles"], found["area"], found["bounds"][1]), (12, 6, [0.5] * 3))

    def test_a_broken_shape_is_refused(self):
        for shape, index, cause in (({"type": "torus"}, 0, "torus"), ({"type": "box"}, 3, "shape 3"),
                                    ({"type": "box", "box": {"size": [1, 2]}}, 0, "3 numbers"),
                                    ({"type": "sphere", "sphere": {"radius": -1}}, 0, "radius"),
                                    ({"type": "trimesh", "trimesh": {"mesh": 7}}, 0, "mesh 7")):
            file = Gltf({"name": "Rock", **body(collider={"shape": index})},
                        extensions={"OMI_physics_shape": {"shapes": [shape]}})
            self.assert_refused(("inspect", self.write("level.glb", file.glb())), "Rock", cause)


if __name__ == "__main__":
    main()
