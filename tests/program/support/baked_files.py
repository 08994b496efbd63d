"""Reads what `bake` wrote, with none of the program's own code."""
import json
import math
import struct
import zlib


def linear(byte):
    share = byte / 255
    return share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


class Atlas:
    """The green channel of an 8-bit RGB PNG."""

    def __init__(self, path):
        data = path.read_bytes()
        self.width, self.height = struct.unpack(">II", data[16:24])
        packed = zlib.decompress(data[data.index(b"IDAT") + 4:])
        stride = 3 * self.width + 1
        self.rows = []
        above = [0] * self.width
        for y in range(self.height):
            kind, row, left, corner = packed[y * stride], [], 0, 0
            for byte, top in zip(packed[y * stride + 2:(y + 1) * stride:3], above):
                guess = paeth(left, top, corner) if kind == 4 else (0, left, top, (left + top) // 2)[kind]
                left, corner = (byte + guess) % 256, top
                row.append(left)
            self.rows.append(row)
            above = row

    def sample(self, u, v):
        x, y = max(u * self.width - 0.5, 0), max(v * self.height - 0.5, 0)
        left, top = min(int(x), self.width - 2), min(int(y), self.height - 2)
        return sum(linear(self.rows[top + j][left + i]) * (1 - abs(x - left - i)) * (1 - abs(y - top - j))
                   for i in (0, 1) for j in (0, 1))


def mix(points, weights):
    return [sum(value * weight for value, weight in zip(values, weights)) for values in zip(*points)]


def normal_of(corners):
    a, b = (mix((corners[0], corner), (-1, 1)) for corner in corners[1:])
    across = [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
    return [value / (math.hypot(*across) or 1) for value in across]


class Bake:
    def __init__(self, folder):
        data = (folder / "baked.glb").read_bytes()
        size, = struct.unpack("<I", data[12:16])
        self.gltf, self.binary = json.loads(data[20:20 + size]), data[28 + size:]
        self.description = self.gltf["asset"]["extras"]["levelproof_lightmaps"]
        self.atlases = [Atlas(folder / atlas["file"]) for atlas in self.description["atlases"]]

    def view(self, index):
        view = self.gltf["bufferViews"][index]
        return self.binary[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def values(self, index):
        accessor = self.gltf["accessors"][index]
        code = "I" if accessor["type"] == "SCALAR" else accessor["type"][3] + "f"
        return list(struct.iter_unpack("<" + code, self.view(accessor["bufferView"])))

    def triangles(self, prefix="batch"):
        """Of the nodes with such names: the atlas, and each attribute at the three corners."""
        for node in self.gltf["nodes"]:
            if not node.get("name", "").startswith(prefix) or "mesh" not in node:
                continue
            for primitive in self.gltf["meshes"][node["mesh"]]["primitives"]:
                atlas = self.gltf["materials"][primitive["material"]]["extras"]["lightmap"]
                columns = {name: self.values(index) for name, index in primitive["attributes"].items()}
                indices = [index for index, in self.values(primitive["indices"])]
                for at in range(0, len(indices), 3):
                    yield atlas, {name: [column[i] for i in indices[at:at + 3]] for name, column in columns.items()}

    def lx_at(self, atlas, uv):
        return self.atlases[atlas].sample(*uv) * self.description["white_lx"]

    def steps_at_seams(self):
        """At points of the edges that two charts share in one plane, how far apart they are in 8-bit shades."""
        edges = {}
        for atlas, triangle in self.triangles():
            normal = normal_of(triangle["POSITION"])
            for side in range(3):
                ends = sorted((tuple(round(value, 3) for value in triangle["POSITION"][i]), triangle["TEXCOORD_1"][i])
                              for i in (side - 1, side))
                edges.setdefault((ends[0][0], ends[1][0]), []).append((normal, atlas, (ends[0][1], ends[1][1])))
        steps = []
        for (start, end), sides in edges.items():
            if len(sides) != 2 or sides[0][1:] == sides[1][1:] or math.dist(sides[0][0], sides[1][0]) > 0.1:
                continue
            count = math.ceil(math.dist(start, end) / 0.05)
            for share in ((i + 0.5) / count for i in range(count)):
                first, second = (self.atlases[atlas].sample(*mix(uvs, (1 - share, share))) for _, atlas, uvs in sides)
                steps.append(255 * abs(first ** (1 / 2.2) - second ** (1 / 2.2)))
        return sorted(steps)
