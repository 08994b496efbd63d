"""A hall of 12 x 4 m as glTF, with a spawn at x = 1.5 and a goal at x = 10.5. Tests put things between them."""
from harness import ProgramTest
from made_gltf import CUBE, CUBE_INDICES, Gltf

# Each is a centre and a size.
WALLS = [((6, -0.5, 0), (14, 1, 6)), ((-0.5, 3, 0), (1, 6, 6)), ((12.5, 3, 0), (1, 6, 6)),
         ((6, 3, -2.5), (12, 6, 1)), ((6, 3, 2.5), (12, 6, 1))]
ACROSS = ((6, 3, 0), (0.4, 6, 4))
OUTSIDE = ((6, 3, 10), (0.4, 6, 4))
ENDS = [{"name": "spawn", "translation": [1.5, 0.1, 0]}, {"name": "goal", "translation": [10.5, 0.5, 0]}]


def corners_of(centre, size):
    return [[middle + side * part for middle, side, part in zip(centre, size, corner)] for corner in CUBE]


class Hall(Gltf):
    """`wall` adds one of the hall's boxes to the file. The default draws it."""

    def __init__(self, wall=None):
        super().__init__(*map(dict, ENDS))
        for index, box in enumerate(WALLS):
            (wall or Hall.box)(self, f"hall{index}", box)

    def box(self, name, box, **members):
        return self.add("nodes", {"name": name, "mesh": self.mesh(corners_of(*box), CUBE_INDICES), **members})

    def listed(self, extension, key, item):
        items = self.json.setdefault("extensions", {}).setdefault(extension, {}).setdefault(key, [])
        items.append(item)
        return len(items) - 1

    def animate(self, node, path, values, interpolation="LINEAR"):
        keys = len(values) // (3 if interpolation == "CUBICSPLINE" else 1)
        sampler = {"input": self.floats([[key] for key in range(keys)]), "output": self.floats(values),
                   "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", {"samplers": [sampler], "channels": [channel]})
        return channel


class HallTest(ProgramTest):
    def report(self, file, *options):
        return self.json_of("check", self.write("hall.glb", file.glb()), "--only", "reach", "--threads", 1, *options)

    def assert_verdict(self, file, verdict, *words, options=()):
        report = self.report(file, *options)
        self.assertEqual(report["verdict"], verdict, report["notes"] + report["doubts"])
        for word in words:
            self.assertIn(word, " ".join(doubt["message"] for doubt in report["doubts"]))
