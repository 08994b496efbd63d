"""Says which markers of a level can be reached, by flood fills and a jump formula over its OBJ alone.

Each predictor takes the objects and the markers, and gives True, False or None by marker. None is for a gap so near to
the default player's limit that these plain methods cannot tell.
"""
import itertools
import math
from collections import defaultdict

SPEED, GRAVITY, JUMP, MAX_DROP, RADIUS = 5, 9.8, 1, 8, 0.3
DROWNS_BELOW = -0.5


def objects_in(obj):
    vertices, objects = [], defaultdict(list)
    for line in obj.read_text().splitlines():
        kind, *words = line.split()
        if kind == "o":
            name = words[0]
        elif kind == "v":
            vertices.append(tuple(map(float, words)))
        elif kind == "f":
            objects[name].append([vertices[int(word) - 1] for word in words])
    return objects


def flood(start, next_to):
    seen, pending = {start}, [start]
    while pending:
        for other in next_to(pending.pop()):
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return seen


def beside(square):
    x, z = square
    return (x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)


def jump_range(rise):
    return SPEED * (math.sqrt(2 * JUMP / GRAVITY) + math.sqrt(2 * (JUMP - rise) / GRAVITY))


def between(surely, perhaps, places):
    return {name: True if place in surely else None if place in perhaps else False for name, place in places.items()}


def by_walls(objects, markers, pitch=0.25):
    """On a level floor, where whatever stands at waist height is a wall."""
    walls = set()
    for triangle in itertools.chain(*objects.values()):
        if min(y for _, y, _ in triangle) < 1 < max(y for _, y, _ in triangle):
            for a, b in itertools.combinations(triangle, 2):
                steps = int(2 * math.hypot(b[0] - a[0], b[2] - a[2]) / pitch) + 1
                walls.update(tuple(math.floor((a[k] + (b[k] - a[k]) * i / steps) / pitch) for k in (0, 2))
                             for i in range(steps + 1))
    places = {name: (math.floor(x / pitch), math.floor(z / pitch)) for name, (x, _, z) in markers.items()}
    reached = flood(places["spawn"], lambda square: (other for other in beside(square) if other not in walls))
    return between(reached, reached, places)


def dry_squares(triangles, pitch):
    dry = set()
    for a, b, c in triangles:
        if max(a[1], b[1], c[1]) < DROWNS_BELOW:
            continue
        area = (b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])
        spans = [range(math.ceil(min(p[k] for p in (a, b, c)) / pitch), int(max(p[k] for p in (a, b, c)) / pitch) + 1)
                 for k in (0, 2)]
        for column, row in itertools.product(*spans):
            x, z = column * pitch - a[0], row * pitch - a[2]
            u, v = (x * (c[2] - a[2]) - z * (c[0] - a[0])) / area, (z * (b[0] - a[0]) - x * (b[2] - a[2])) / area
            if min(u, v, 1 - u - v) > -1e-9 and a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]) > DROWNS_BELOW:
                dry.add((column, row))
    return dry


def by_shores(objects, markers, pitch=0.5):
    """Land is what does not drown. A level jump leads from one shore to the next."""
    dry = dry_squares(objects["ground_1"], pitch)
    island_of, shores = {}, defaultdict(list)
    for square in sorted(dry):
        if square not in island_of:
            island_of.update(dict.fromkeys(flood(square, lambda one: dry.intersection(beside(one))), square))
        if not dry.issuperset(beside(square)):
            shores[island_of[square]].append(square)
    gaps = {}
    for one, other in itertools.combinations(shores, 2):
        gaps[one, other] = gaps[other, one] = pitch * min(
            itertools.starmap(math.dist, itertools.product(shores[one], shores[other])))
    places = {name: island_of[round(x / pitch), round(z / pitch)] for name, (x, _, z) in markers.items()}

    def within(widest):
        return flood(places["spawn"], lambda one: (other for other in shores if gaps.get((one, other), 99) <= widest))

    # The squares may make a gap look wider, and the body's base may hang over both edges.
    return between(within(jump_range(0) - 2 * RADIUS), within(jump_range(0) + 2 * RADIUS + 2 * pitch), places)


def by_jumps(objects, markers):
    """Each object is a box, and the body jumps from top to top."""
    boxes = [[(min(axis), max(axis)) for axis in zip(*itertools.chain(*triangles))] for triangles in objects.values()]

    def leads(one, other, slack):
        rise = other[1][1] - one[1][1]
        gap = math.hypot(*(max(0, other[k][0] - one[k][1], one[k][0] - other[k][1]) for k in (0, 2)))
        return -MAX_DROP - slack / 3 <= rise <= JUMP + slack / 3 and gap <= jump_range(min(rise, JUMP)) + 2 * slack

    places = {name: next(i for i, box in enumerate(boxes) if box[0][0] <= x <= box[0][1])
              for name, (x, _, _) in markers.items()}

    def within(slack):
        return flood(places["spawn"], lambda i: (j for j, box in enumerate(boxes) if leads(boxes[i], box, slack)))

    return between(within(0), within(RADIUS + 0.05), places)


# By kind: the rule that leaves its faults in, and what predicts them.
UNREPAIRED = {
    "cave": ("tunnels=off", by_walls),
    "islands": ("bridges=off", by_shores),
    "voronoi": ("bridges=off", by_shores),
    "interior": ("doors.missing=0.1", by_walls),
    "floorplan": ("doors.missing=0.3", by_walls),
    "platforms": ("hold_to_jump=off", by_jumps),
}


def compare(json_of, folder, kind, seed):
    """The report, and for each target what was predicted and what was found. `json_of` runs the program."""
    rule, predictor = UNREPAIRED[kind]
    obj, setting = folder / f"{kind}-{seed}.obj", ("--set", f"{kind}.{rule}")
    json_of("generate", kind, "--seed", seed, *setting, "--out", obj)
    report = json_of("check", f"gen:{kind}:{seed}", *setting, "--only", "reach", "--threads", 1)
    targets = [target for target in report["targets"] if target["kind"] != "room"]
    predicted = predictor(objects_in(obj), {target["name"]: target["position"] for target in targets})
    return report, [(predicted[target["name"]], target["reachable"]) for target in targets if target["name"] != "spawn"]
