"""Broken meshes, the limits, and the files that a level may refer to."""
import math
import os
import select
import socket
import struct
import unittest

from harness import CELLAR, ProgramTest, main
from made_gltf import CUBE, CUBE_INDICES, Gltf

ALLOW = ("--set", "import.allow_absolute_paths=true")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n"


def instanced(file, mesh, copies):
    """The copies' places take no room in the file."""
    places = file.add("accessors", {"componentType": 5126, "count": copies, "type": "VEC3"})
    file.add("nodes", {"mesh": mesh,
                       "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}}})
    return file


class BrokenMeshes(ProgramTest):
    def assert_refused_gltf(self, file, *words):
        self.assert_refused(("inspect", self.write("level.glb", file.glb())), "level.glb", *words)

    def test_a_vertex_that_is_no_number(self):
        for value in (math.nan, math.inf):
            file = Gltf({"name": "Wall", "mesh": 1})
            file.mesh([(value, 0, 0)] + CUBE[1:], CUBE_INDICES)
            self.assert_refused_gltf(file, "Wall", "not a finite number")

    def test_an_index_out_of_range(self):
        file = Gltf({"mesh": 1})
        file.mesh(CUBE, [0, 1, 8])
        self.assert_refused_gltf(file, "out of range", "vertex 8")

    def test_a_cycle_wherever_it_lies(self):
        ring = ({"mesh": 0}, {"children": [2]}, {"children": [1]})
        for members in ({}, {"scenes": [{"nodes": [0]}]}, {"scenes": [{"nodes": [1]}]}):
            self.assert_refused_gltf(Gltf(*ring, **members), "cycle")
        self.assert_refused_gltf(Gltf({"children": [1, 1]}, {"mesh": 0}), "two parents")

    def test_a_buffer_that_is_cut_short_or_missing(self):
        file = Gltf({"mesh": 0})
        level = self.write("level.gltf", file.text("data.bin"))
        self.assert_refused(("inspect", level), "data.bin", "no such file")
        self.write("data.bin", file.binary[:-1])
        self.assert_refused(("inspect", level), "data.bin", "cut short")

    def test_the_limit_on_instances(self):
        self.assert_refused_gltf(instanced(Gltf(), 0, 2_000_001), "instances", "limit is 2000000")

    def test_the_limits_on_triangles_and_vertices_count_each_copy(self):
        for points, indices, cause in ((CUBE, CUBE_INDICES * 100, "triangles"), (CUBE * 400, [0, 1, 2], "vertices")):
            file = Gltf()
            self.assert_refused_gltf(instanced(file, file.mesh(points, indices), 50_000), cause, "limit")

    def test_the_limit_on_triangles_counts_physics_shapes(self):
        ball = {"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}}
        shapes = {"OMI_physics_shape": {"shapes": [{"type": "sphere", "sphere": {"radius": 9}}]}}
        self.assert_refused_gltf(Gltf(*[ball] * 12_000, extensions=shapes), "triangles", "limit")

    def test_the_limit_on_nesting(self):
        def chain(depth):
            return Gltf(*({"children": [i]} for i in range(1, depth)), {"mesh": 0})
        self.assertEqual(self.json_of("inspect", self.write("deep.glb", chain(1000).glb()))["triangles"], 12)
        self.assert_refused_gltf(chain(1001), "nesting", "limit is 1000")
        self.assert_refused(("inspect", self.write("deep.gltf", '{"extras":' + "[" * 100_000)), "levels of nested JSON")

    def test_the_limit_on_size(self):
        with open(self.folder / "huge.obj", "wb") as sparse:
            sparse.truncate(2_000_000_001)
        self.assert_refused(("inspect", "huge.obj"), "bytes", "limit is 2000000000")
        claim = '{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 9000000000, "uri": "huge.obj"}]}'
        self.assert_refused(("inspect", self.write("level.gltf", claim)), "limit is 2000000000")


class References(ProgramTest):
    def setUp(self):
        super().setUp()
        self.file = Gltf({"mesh": 0})
        (self.folder / "maps").mkdir()

    def level_with(self, uri):
        return self.write("maps/level.gltf", self.file.text(uri))

    def test_a_sibling_folder_with_any_spelling(self):
        (self.folder / "données 1").mkdir()
        self.write("données 1/a+b.bin", self.file.binary)
        for uri in ("../données 1/a+b.bin", "../donn%C3%A9es%201/a%2Bb.bin", "..\\données 1\\a+b.bin"):
            self.assertEqual(self.json_of("inspect", self.level_with(uri))["triangles"], 12, uri)

    def test_a_buffer_is_not_looked_for_in_the_working_folder(self):
        self.write("data.bin", self.file.binary)
        self.assert_refused(("inspect", self.level_with("data.bin")), "no such file")

    def test_an_absolute_path_must_be_allowed(self):
        data = self.write("my data.bin", self.file.binary)
        for uri in (str(data), data.as_uri(), str(data).replace("/", "%2F"), "../" * 30 + str(data)[1:]):
            self.assert_refused(("inspect", self.level_with(uri)), "absolute path", "allow_absolute_paths")
            self.assertEqual(self.json_of("inspect", self.level_with(uri), *ALLOW)["triangles"], 12, uri)

    def test_a_url_is_never_followed(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            url = f"http://127.0.0.1:{server.getsockname()[1]}/data.bin"
            self.assert_refused(("inspect", self.level_with(url), *ALLOW), "URL")
            self.assertEqual(select.select([server], [], [], 0)[0], [])

    @unittest.skipUnless(hasattr(os, "mkfifo"), "no pipes in folders here")
    def test_a_device_is_refused_whatever_names_it(self):
        os.mkfifo(self.folder / "maps/pipe")
        (self.folder / "maps/link.bin").symlink_to("pipe")
        for name in ("pipe", "link.bin", str(self.folder / "maps/pipe"), "NUL", "sub/com1.bin"):
            self.assert_refused(("inspect", self.level_with(name), *ALLOW), "device")
            self.assert_refused(("inspect", self.write("maps/level.obj", f"mtllib {name}\n{TRIANGLE}")), "device")
            textured = Gltf({"mesh": 0}, images=[{"uri": name}], materials=[{"normalTexture": {"index": 0}}])
            self.assert_refused(("inspect", self.write("maps/level.glb", textured.glb())), "device")

    def test_a_material_file_with_an_absolute_path_is_passed_over(self):
        library = self.write("stone.mtl", "newmtl stone\nKd 1 0 0\n")
        level = self.write("maps/level.obj", f"mtllib {library}\nusemtl stone\n{TRIANGLE}")
        self.assertEqual([self.json_of("inspect", level, *more)["materials"] for more in ((), ALLOW)], [0, 1])

    def test_materials_without_their_file_are_still_drawn_apart(self):
        level = self.write("level.obj", f"mtllib gone.mtl\nusemtl stone\n{TRIANGLE}\nusemtl wood\nf 3 2 1\n")
        self.assertEqual(self.json_of("inspect", level)["meshes"], 2)

    def test_bake_takes_in_no_image_with_an_absolute_path(self):
        image = self.write("private.png", b"\x89PNG\r\n\x1a\n" + struct.pack(">I", 13) + b"not for others")
        level = self.write("maps/level.glb", Gltf({"mesh": 0}, images=[{"uri": str(image)}]).glb())
        for more, is_taken in (((), False), (ALLOW, True)):
            self.json_of("bake", level, "--out", "baked", "--light", "0,3,0,9", "--threads", 1, *more)
            self.assertEqual(b"not for others" in (self.folder / "baked/baked.glb").read_bytes(), is_taken)


class OrdinaryFiles(ProgramTest):
    def test_names_with_capitals_spaces_and_accents(self):
        file = Gltf({"mesh": 0})
        for name, content in (("Cave é.GLB", file.glb()), ("Cave é.GLTF", "\ufeff" + file.text() + "\r\n\r\n")):
            self.assertEqual(self.json_of("inspect", self.write(name, content))["triangles"], 12)
        self.assertEqual(self.json_of("inspect", self.write("Cave é.OBJ", CELLAR.read_bytes()))["area"],
                         self.json_of("inspect", CELLAR)["area"])

    def test_material_files_and_materials_with_spaces(self):
        self.write("old cave é.mtl", "\ufeffnewmtl wet stone\r\nKd 1 0 0\r\nnewmtl wet moss\r\nKd 0 1 0\r\n")
        self.write("a.mtl", "newmtl a\n")
        self.write("b.mtl", "newmtl b\n")
        level = f"mtllib old cave é.mtl\nmtllib a.mtl b.mtl\nusemtl wet stone\n{TRIANGLE}usemtl wet moss\nf 1 2 3\n"
        found = self.json_of("inspect", self.write("level.obj", level))
        self.assertEqual((found["materials"], found["meshes"]), (4, 2))


if __name__ == "__main__":
    main()
