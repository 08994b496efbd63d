"""A level to plant faults in, and readers of what `check` and `replay` write, with none of the program's own code."""
import base64
import json
import struct
import subprocess
from pathlib import Path

from arenas import FACES, speck
from harness import ProgramTest

VALIDATE = Path(__file__).with_name("validate.mjs")
SPAWN = (2, 0, 2)
KEY = (2, 0.5, 6.5)
DOOR_X = 6
PIT = ((10, 13), (0, 3))
GEM = (22, 0.5, 4)


def hall(pit_m=2.5, gap_m=0.5, pit_x=PIT[0]):
    """Boxes. Along x come the spawn and a key, its door, a pit, the goal, and a gem behind a gap in a wall."""
    high, deep = (0, 4), (-5, 0)
    return [("floor_west", (0, pit_x[0]), deep, (0, 8)), ("floor_east", (pit_x[1], 24), deep, (0, 8)),
            ("floor_south", pit_x, deep, (PIT[1][1], 8)), ("pit_bottom", pit_x, (-5, -pit_m), PIT[1]),
            ("ceiling", (0, 24), (4, 5), (0, 8)),
            ("wall_west", (-1, 0), (-5, 5), (0, 8)), ("wall_east", (24, 25), (-5, 5), (0, 8)),
            ("wall_north", (-1, 25), (-5, 5), (-1, 0)), ("wall_south", (-1, 25), (-5, 5), (8, 9)),
            ("jamb_north", (DOOR_X, 6.3), high, (0, 3)), ("jamb_south", (DOOR_X, 6.3), high, (5, 8)),
            ("door_red", (DOOR_X, 6.3), high, (3, 5)),
            ("store_north", (19, 19.3), high, (0, 4)), ("store_south", (19, 19.3), high, (4 + gap_m, 8)),
            *map(speck, [("spawn", SPAWN[0], 0.1, SPAWN[2]), ("key_red", *KEY), ("goal", 17, 0.5, 6),
                         ("item_gem", *GEM)])]


def beamed_hall():
    return hall(pit_m=0, gap_m=1) + [(f"beam_{x}", (x, x + 0.1), (1.9, 2.3), (0, 8)) for x in range(1, 24)]


def obj_of(boxes, place=lambda *point: point):
    lines = []
    for index, (name, xs, ys, zs) in enumerate(boxes):
        lines.append(f"o {name}")
        lines += ["v {:g} {:g} {:g}".format(*place(x, y, z)) for x in xs for y in ys for z in zs]
        lines += ["f " + " ".join(str(8 * index + 1 + corner) for corner in face) for face in FACES]
    return "\n".join(lines) + "\n"


def gltf_of(boxes, extras):
    """Unlike OBJ, it can give a node extras: these are by name."""
    corners = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
    data = b"".join(struct.pack("<3f", *corners[face[i]]) for face in FACES for i in (0, 1, 2, 0, 2, 3))
    nodes = [{"name": name, "mesh": 0, "translation": [(low + high) / 2 for low, high in ranges],
              "scale": [high - low for low, high in ranges], "extras": extras.get(name, {})} for name, *ranges in boxes]
    return json.dumps({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})


def hall_with_boots():
    """The pit lies beyond a wall that the player gets over only with a key that raises its jump."""
    boxes = hall(pit_m=4) + [("hurdle", (7.5, 8), (0, 1.6), (0, 8)), speck(("key_boots", 4, 0.5, 6.5))]
    return gltf_of(boxes, {"key_boots": {"grants": {"jump_height": 2}}})


def faults_in(*files):
    """What the schema has against each report, and Khronos's validator against each GLB."""
    result = subprocess.run(["node", VALIDATE, *files], capture_output=True, text=True)
    if result.returncode != 0 and not result.stdout:
        raise RuntimeError(f"the validators did not run; `./dev test` installs them\n{result.stderr}")
    return result.stdout.splitlines()


def finding_in(report, code):
    return next(finding for finding in report["findings"] if finding["code"] == code)


class Animation:
    def __init__(self, path):
        data = path.read_bytes()
        size, = struct.unpack("<I", data[12:16])
        self.gltf, self.binary = json.loads(data[20:20 + size]), data[28 + size:]
        self.names = [node["name"] for node in self.gltf["nodes"]]

    def node(self, name):
        return self.gltf["nodes"][self.names.index(name)]

    def floats(self, index):
        accessor = self.gltf["accessors"][index]
        view = self.gltf["bufferViews"][accessor["bufferView"]]
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][3])
        return list(struct.iter_unpack(f"<{width}f", self.binary[view["byteOffset"]:][:view["byteLength"]]))

    def keys(self, name, path="translation"):
        """Pairs of a time and a value."""
        clip, = self.gltf["animations"]
        target = {"node": self.names.index(name), "path": path}
        sampler, = (clip["samplers"][channel["sampler"]] for channel in clip["channels"] if channel["target"] == target)
        return [(time, value) for (time,), value in zip(self.floats(sampler["input"]), self.floats(sampler["output"]))]

    def points(self, name):
        return [point for _, point in self.keys(name)]


class ReplayTest(ProgramTest):
    def report_of(self, level, *arguments, name="report.json"):
        result = self.run_program("check", level, *arguments, "--json")
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        self.write(name, result.stdout)
        return json.loads(result.stdout)

    def hall_report(self, boxes=None, *arguments):
        self.write("hall.obj", obj_of(boxes or hall()))
        return self.report_of("hall.obj", "--only", "reach", *arguments)

    def camera_report(self, boxes):
        """With a spring arm, which jitters in `beamed_hall()`."""
        self.write("hall.obj", obj_of(boxes))
        return self.report_of("hall.obj", "--only", "camera", "--set", "camera.rig=spring-arm", "--set",
                              "camera.field_of_view=50")

    def replay(self, finding, *arguments, report="report.json"):
        result = self.run_program("replay", report, finding["fingerprint"], *arguments, "--json")
        self.assertIn(result.returncode, (0, 1, 3), result.stderr)
        return {**json.loads(result.stdout), "exit": result.returncode}

    def assert_has(self, outcome, **members):
        self.assertEqual({name: outcome[name] for name in members}, members, outcome)

    def assert_confirmed(self, finding, *arguments, report="report.json"):
        outcome = self.replay(finding, *arguments, report=report)
        self.assert_has(outcome, reproduced=True, same_state=True, level_changed=False, status="still-there",
                        exit=int(finding["severity"] == "error"))
        for member in ("fingerprint", "state_hash", "message", "position"):
            self.assertEqual(outcome["now"][member], finding[member])
        return outcome
