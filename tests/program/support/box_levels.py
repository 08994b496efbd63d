"""Writes levels made of boxes, as glTF and OBJ."""
import base64
import json
import struct

FACES = [(0, 4, 6), (0, 6, 2), (1, 3, 7), (1, 7, 5), (0, 1, 5), (0, 5, 4),
         (2, 6, 7), (2, 7, 3), (0, 2, 3), (0, 3, 1), (4, 5, 7), (4, 7, 6)]


def node(name, *boxes, at=None, **members):
    """Each box is a pair of corners in the world. `collider` and `trigger` are such boxes too, for OMI physics."""
    return {"name": name, "boxes": boxes, "at": at, **members}


def walled_yard(gap, suffix=""):
    """12 x 6 m, with a doorway `gap` wide in a wall across x = 6, round z = 4."""
    walls = [((-1, 0, -1), (13, 4, 0)), ((-1, 0, 6), (13, 4, 7)), ((-1, 0, 0), (0, 4, 6)), ((12, 0, 0), (13, 4, 6)),
             ((5.9, 0, 0), (6.1, 4, 4 - gap / 2)), ((5.9, 0, 4 + gap / 2), (6.1, 4, 6))]
    return [node("floor" + suffix, ((-1, -1, -1), (13, 0, 7))),
            *(node(f"wall{i}{suffix}", box) for i, box in enumerate(walls))]


def _mesh_of(boxes, turn):
    points, faces = [], []
    for box in boxes:
        low, high = zip(*map(sorted, zip(*map(turn, box))))
        faces += [[len(points) + corner for corner in face] for face in FACES]
        points += [[(high if corner >> axis & 1 else low)[axis] for axis in range(3)] for corner in range(8)]
    return points, faces


def as_obj(nodes, turn=tuple):
    """`turn` takes a point to the file's units and axes. A node without boxes gets a small one."""
    lines, count = [], 1
    for item in nodes:
        points, faces = _mesh_of(item["boxes"] or [[[x + d for x in item["at"]] for d in (-0.1, 0.1)]], turn)
        lines += [f"o {item['name']}", *("v {} {} {}".format(*point) for point in points)]
        lines += ["f {} {} {}".format(*(count + corner for corner in face)) for face in faces]
        count += len(points)
    return "\n".join(lines) + "\n"


def as_gltf(nodes, turn=tuple):
    gltf = {"asset": {"version": "2.0"}, "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}
    shapes, data = [], bytearray()

    def add_accessor(form, component, kind, rows):
        packed = b"".join(struct.pack(form, *row) for row in rows)
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        gltf["accessors"].append({"bufferView": len(gltf["accessors"]), "componentType": component, "type": kind,
                                  "count": len(rows) * (3 if kind == "SCALAR" else 1)})
        return len(gltf["accessors"]) - 1

    def add(item, above):
        use = next((key for key in ("collider", "trigger") if key in item), None)
        at = item["at"] or (use and [(a + b) / 2 for a, b in zip(*item[use])])
        origin = turn(at) if at else above
        written = {"name": item["name"], "translation": [a - b for a, b in zip(origin, above)], "extensions": {}}
        if item["boxes"]:
            points, faces = _mesh_of(item["boxes"], turn)
            points = [[a - b for a, b in zip(point, origin)] for point in points]
            written["mesh"] = len(gltf["meshes"])
            gltf["meshes"].append({"primitives": [{
                "attributes": {"POSITION": add_accessor("<3f", 5126, "VEC3", points)},
                "indices": add_accessor("<3I", 5125, "SCALAR", faces)}]})
        if use:
            written["extensions"]["OMI_physics_body"] = {use: {"shape": len(shapes)}}
            shapes.append({"type": "box", "box": {"size": [abs(a - b) for a, b in zip(*map(turn, item[use]))]}})
        if item.get("hidden"):
            written["extensions"]["KHR_node_visibility"] = {"visible": False}
        if "extras" in item:
            written["extras"] = item["extras"]
        if "children" in item:
            written["children"] = [add(child, origin) for child in item["children"]]
        gltf["nodes"].append(written)
        return len(gltf["nodes"]) - 1

    gltf["scenes"] = [{"nodes": [add(item, (0, 0, 0)) for item in nodes]}]
    gltf["buffers"] = [{"byteLength": len(data),
                        "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]
    if shapes:
        gltf["extensionsUsed"] = ["OMI_physics_body", "OMI_physics_shape"]
        gltf["extensions"] = {"OMI_physics_shape": {"shapes": shapes}}
    return json.dumps(gltf)


def origins_in(glb):
    """By name, the translation of each node of a GLB."""
    data = glb.read_bytes()
    document = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
    return {item.get("name"): item.get("translation") for item in document["nodes"]}
