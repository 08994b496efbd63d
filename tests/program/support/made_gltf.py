"""Writes glTF files for the tests, with none of the program's own code."""
import base64
import json
import struct
import zlib

from harness import ROOT

LEVELS = ROOT / "tests/data/levels"
CUBE = [(x - 0.5, y - 0.5, z - 0.5) for z in (0, 1) for y in (0, 1) for x in (0, 1)]
CUBE_INDICES = [0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6]
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4"}


class Gltf:
    """Mesh 0 is a cube of 1 m round the origin."""

    def __init__(self, *nodes, **members):
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes), **members}
        self.binary = b""
        self.mesh(CUBE, CUBE_INDICES)

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data):
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        return view

    def floats(self, rows):
        view = self.view(b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows))
        return self.add("accessors", {"bufferView": view, "componentType": 5126, "count": len(rows),
                                      "type": TYPES[len(rows[0])]})

    def indices(self, values):
        view = self.view(struct.pack(f"<{len(values)}I", *values))
        return self.add("accessors", {"bufferView": view, "componentType": 5125, "count": len(values),
                                      "type": "SCALAR"})

    def mesh(self, points, indices):
        primitive = {"attributes": {"POSITION": self.floats(points)}, "indices": self.indices(indices)}
        return self.add("meshes", {"primitives": [primitive]})

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps({**self.json, "buffers": [{"byteLength": len(self.binary), "uri": uri}]})

    def glb(self):
        return glb_of({**self.json, "buffers": [{"byteLength": len(self.binary)}]}, self.binary)


def glb_of(document, binary):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON") + text
            + struct.pack("<I4s", len(binary), b"BIN\0") + binary)


def png_of_alphas(alphas):
    """One row of white pixels."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    row = b"\0" + b"".join(bytes([255, 255, 255, alpha]) for alpha in alphas)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(alphas), 1, 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(row)) + chunk(b"IEND", b""))


def parts_of(glb):
    size, = struct.unpack("<I", glb[12:16])
    return json.loads(glb[20:20 + size]), glb[28 + size:]


def hill():
    """The points and indices of the ground in tests/data/levels/hill*: 20 by 20 squares of 0.5 m."""
    points = [(x / 2, (x * (20 - x) + z * (20 - z)) / 256 + (x * z % 3) / 64, z / 2)
              for z in range(21) for x in range(21)]
    corners = (21 * z + x for z in range(20) for x in range(20))
    return points, [corner + step for corner in corners for step in (0, 21, 22, 0, 22, 1)]


def draco_hill(stream, *nodes):
    file = Gltf(*nodes or [{"mesh": 1}], extensionsUsed=["KHR_draco_mesh_compression"],
                extensionsRequired=["KHR_draco_mesh_compression"])
    points, indices = hill()
    positions = file.add("accessors", {"componentType": 5126, "count": len(points), "type": "VEC3"})
    packed = {"bufferView": file.view(stream), "attributes": {"POSITION": 0}}
    file.add("meshes", {"primitives": [{
        "attributes": {"POSITION": positions},
        "indices": file.add("accessors", {"componentType": 5123, "count": len(indices), "type": "SCALAR"}),
        "extensions": {"KHR_draco_mesh_compression": packed}}]})
    return file
