"""Devices, images and `calibrate`, as a user meets them."""
import base64
import json
import math
import random
import struct
import tomllib
import zlib

from harness import CELLAR, ProgramTest, main

SPOTS = ("--spawn", "0,0,0", "--goal", "2,0.5,2")


def png_of(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((width + 1) * height))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def yard(images, posts=()):
    """A floor with a material that uses the images, and a small upright triangle at each post."""
    corners = [-30, 0, -30, -30, 0, 30, 30, 0, 30, -30, 0, -30, 30, 0, 30, 30, 0, -30, 0, 1, 0, 0.01, 1, 0, 0, 1.01, 0]
    data = struct.pack("<27f", *corners)
    slots = dict(zip(("normalTexture", "emissiveTexture"), ({"index": i} for i in range(len(images)))))
    nodes = [{"name": "floor", "mesh": 0}] + [{"name": name, "mesh": 1, "translation": at} for name, at in posts]
    return json.dumps({
        "asset": {"version": "2.0"}, "nodes": nodes, "materials": [slots], "images": [{"uri": uri} for uri in images],
        "textures": [{"source": i} for i in range(len(images))],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "material": 0}]} for i in (0, 1)],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count, "byteOffset": offset}
                      for count, offset in ((6, 0), (3, 72))],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})


class Budget(ProgramTest):
    def budget_of(self, level, *arguments):
        return self.json_of("check", level, "--only", "budget", *SPOTS, *arguments)

    def test_images_are_measured_in_files_and_in_data_and_missed_by_name(self):
        self.write("a wall.png", png_of(512, 384))
        inline = "data:image/png;base64," + base64.b64encode(png_of(1024, 384)).decode()
        whole = self.budget_of(self.write("whole.gltf", yard(["a%20wall.png", inline])))
        self.assertEqual(whole["metrics"]["budget.texture_memory_mb"], 3)
        partial = self.budget_of(self.write("partial.gltf", yard([inline, "gone.png"])))
        self.assertEqual(partial["checks"]["budget.texture_memory"], "not-checked")
        self.assertIn("gone.png", " ".join(partial["notes"]))

    def test_copies_are_instanced_and_one_level_of_detail_is_drawn(self):
        posts = [(f"nocol_post_{i}_LOD{lod}", [20, 0, i]) for i in range(4) for lod in (0, 1)]
        metrics = self.budget_of(self.write("yard.gltf", yard([], posts)))["metrics"]
        self.assertEqual((metrics["budget.worst_draw_calls"], metrics["budget.worst_draw_calls_instanced"]), (5, 2))

    def test_a_device_file_sets_the_limit_and_a_finding_has_its_picture(self):
        self.write("tiny.toml", "[device]\ntriangles = 10\n")
        report = self.json_of("check", CELLAR, "--only", "budget", "--device", "tiny.toml", "--device", "pc-vr",
                              "--out", "out")
        self.assertEqual([finding["subject"] for finding in report["findings"]], ["tiny: triangles"])
        self.assertTrue((self.folder / "out" / report["findings"][0]["view"]["picture"]).read_bytes()[1:4] == b"PNG")
        self.write("bad.toml", "[device]\ntriangels = 10\n")
        self.assert_refused(("check", CELLAR, "--device", "bad.toml"), "bad.toml:2", "device.triangles")

    def test_calibrate_recovers_a_model_whose_counts_are_known(self):
        """A camera of 60 by 91.5 degrees sees a post if it is within 45.75 degrees of its heading."""
        chance = random.Random(1)
        posts = [(f"nocol_{i}", [chance.uniform(8, 28), 0, chance.uniform(-20, 20)]) for i in range(300)]
        level = self.write("yard.gltf", yard([], posts))
        rows = ["Frame;X;Y;Z;dx;dy;dz;frame_ms"]
        for frame in range(400):
            heading = chance.uniform(-1.7, 1.7)
            seen = sum(abs(math.atan2(z, x) - heading) < math.radians(45.75) for _, (x, _, z) in posts)
            time = 5 + 0.08 * (seen + 1) + chance.gauss(0, 0.5)
            rows.append(f"{frame};0;1;0;{math.cos(heading)};0;{math.sin(heading)};{time}".replace(".", ","))
        self.write("frames.csv", "\ufeff" + "\r\n".join(rows))
        fit = self.json_of("calibrate", level, "--captures", "frames.csv", "--set", "device.target_fps=40",
                           "--out", "phone.toml")["model"]
        self.assertAlmostEqual(fit["draw_call_ms"] + fit["million_triangles_ms"] / 1e6, 0.08, delta=0.002)
        self.assertAlmostEqual(fit["base_ms"], 5, delta=0.25)
        self.assertAlmostEqual(fit["error_ms"], 0.5, delta=0.07)
        self.assertEqual(tomllib.loads((self.folder / "phone.toml").read_text())["format"], 1)
        report = self.budget_of(level, "--device", "phone.toml")
        self.assertAlmostEqual(report["metrics"]["budget.worst_frame_ms"], 5 + 0.08 * 301, delta=0.5)
        self.assertEqual([finding["subject"] for finding in report["findings"]], ["phone: target_fps"])

        self.write("few.csv", "\n".join(rows[:20]))
        self.assert_refused(("calibrate", level, "--captures", "few.csv", "--out", "x.toml"), "few.csv", "19 rows")
        self.write("odd.csv", rows[0] + "\n1;0;1;0;1;0;0;fast")
        self.assert_refused(("calibrate", level, "--captures", "odd.csv", "--out", "x.toml"), "line 2", "'fast'")
        self.assertFalse((self.folder / "x.toml").exists())


main()
