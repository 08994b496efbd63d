"""Holds a reported route against a Quake 3 map's own planes. It shares no code or method with the program.

The program sweeps triangles. This clips lines against planes that are moved out by the player's box, as the game does.
"""
import collections
import math
import re
import struct

SOLID, LAVA, SLIME, WATER, PLAYER_CLIP = 0x1, 0x8, 0x10, 0x20, 0x10000
HALF_WIDTH, CROUCHED, STEP, SPEED, GRAVITY, JUMP_SPEED = 15, 40, 18, 320, 800, 272
# A route's corners are exact, but it is thinned to them: the body strays this far from the lines between.
ROUNDING, THINNING = 0.1, 3.3
PITCH = 8
BUCKET = 256
MOVERS = ("func_plat", "func_bobbing", "func_train", "func_door", "func_button", "func_rotating", "func_pendulum")


def lerp(a, b, share):
    return [p + (q - p) * share for p, q in zip(a, b)]


def triple(text):
    return [float(word) for word in (text.split() + ["0"] * 3)[:3]]


def is_in_mode(entity, mode):
    bans = ["notq3a", "notteam" if mode in ("team", "ctf", "oneflag") else "notfree"]
    bans += ["notsingle"] if mode == "single" else []
    return (mode in entity.get("gametype", mode) and mode not in entity.get("!gametype", "") and
            all(entity.get(ban, "0") == "0" for ban in bans))


def mode_of(report):
    """The mode that a report's notes name. A map that is the same in all has no such note."""
    found = re.search(r"the game mode is (\w+)", str(report["notes"]))
    return found[1] if found else "ffa"


class Solid:
    def __init__(self, name, planes, offset=(0, 0, 0)):
        self.name = name
        self.planes = [(x, y, z, d + x * offset[0] + y * offset[1] + z * offset[2]) for x, y, z, d in planes]
        # The compiler writes the six planes of the bounds first.
        self.low = [-self.planes[2 * axis][3] for axis in range(3)]
        self.high = [self.planes[2 * axis + 1][3] for axis in range(3)]

    @staticmethod
    def box(name, low, high):
        return Solid(name, [(*[sign * (i == axis) for i in range(3)], high[axis] if sign > 0 else -low[axis])
                            for axis in range(3) for sign in (-1, 1)])

    def is_met(self, start, end, shrink):
        """Whether a crouched player, smaller by `shrink` all round, meets it with its feet on that line."""
        enters, leaves = 0, 1
        for x, y, z, d in self.planes:
            d += (HALF_WIDTH - shrink) * (abs(x) + abs(y)) + (CROUCHED / 2 - shrink) * abs(z) - z * CROUCHED / 2
            first = x * start[0] + y * start[1] + z * start[2] - d
            last = x * end[0] + y * end[1] + z * end[2] - d
            if first >= 0 and last >= 0:
                return False
            if first >= 0:
                enters = max(enters, first / (first - last))
            elif last >= 0:
                leaves = min(leaves, first / (first - last))
        return enters < leaves


class Solids:
    def __init__(self):
        self.buckets = collections.defaultdict(list)

    @staticmethod
    def keys(low, high):
        x, y = ([int(max(-1e5, min(1e5, end)) // BUCKET) for end in (low[i] - 80, high[i] + 80)] for i in (0, 1))
        return [(i, k) for i in range(x[0], x[1] + 1) for k in range(y[0], y[1] + 1)]

    def add(self, solid):
        for key in self.keys(solid.low, solid.high):
            self.buckets[key].append(solid)

    def met(self, start, end, shrink):
        """The line is short."""
        return next((solid for solid in self.buckets[start[0] // BUCKET, start[1] // BUCKET]
                     if solid.is_met(start, end, shrink)), None)


class BrushAudit:
    def __init__(self, data, mode="ffa"):
        def lump(index):
            offset, size = struct.unpack_from("<ii", data, 8 + 8 * index)
            return data[offset:offset + size]

        def records(index, form):
            return list(struct.iter_unpack("<" + form, lump(index)))

        self.entities = [{key.lower(): value for key, value in re.findall(r'"([^"]*)" "([^"]*)"', block)}
                         for block in re.findall(r"^\{(.*?)^\}", lump(0).decode("latin1"), re.S | re.M)]
        self.contents = [shader[2] for shader in records(1, "64sII")]
        self.planes, self.models = records(2, "4f"), records(7, "6f4i")
        self.brushes, self.sides = records(8, "3i"), records(9, "2i")
        self.walls, self.floors, self.deaths, self.water, self.pads, self.movers, self.gates = (
            Solids() for _ in range(7))
        self.add_brushes(0, (0, 0, 0))
        self.add_patches(records(13, "7i68x2i"), records(10, "3f32x"))
        for entity in self.entities:
            if entity.get("model", "").startswith("*") and is_in_mode(entity, mode):
                self.add_entity(entity, int(entity["model"][1:]), triple(entity.get("origin", "")))
        self.verdicts = {}

    def solids_of(self, model, offset):
        first, count = self.models[model][8:10]
        for index in range(first, first + count):
            side, sides, shader = self.brushes[index]
            planes = [self.planes[plane] for plane, _ in self.sides[side:side + sides]]
            yield Solid(f"brush {index}", planes, offset), self.contents[shader]

    def add_brushes(self, model, offset):
        for solid, contents in self.solids_of(model, offset):
            for mask, group in ((SOLID | PLAYER_CLIP, self.walls), (SOLID | PLAYER_CLIP, self.floors),
                                (LAVA | SLIME | WATER, self.water)):
                if contents & mask:
                    group.add(solid)

    def add_patches(self, faces, vertices):
        """A curve lies within the bounds of its control points. Anywhere in them counts as a floor."""
        for shader, _, kind, first, count, *_ in faces:
            if kind == 2 and self.contents[shader] & (SOLID | PLAYER_CLIP):
                axes = list(zip(*vertices[first:first + count]))
                self.floors.add(Solid.box("patch", [min(axis) for axis in axes], [max(axis) for axis in axes]))

    def targets_of(self, entity):
        name = entity.get("target", "").lower()
        return [other for other in self.entities if name and other.get("targetname", "").lower() == name]

    def fired_by(self, entity):
        fired = [entity]
        for each in fired:
            if each is entity or each["classname"] in ("target_relay", "target_delay"):
                fired += [other for other in self.targets_of(each) if other not in fired]
        return fired[1:]

    def add_entity(self, entity, model, origin):
        kind = entity["classname"]
        low, high = ([a + b for a, b in zip(self.models[model][at:at + 3], origin)] for at in (0, 3))
        acts = [(kind, entity, lerp(low, high, 0.5))]
        acts += [(other["classname"], other, triple(other.get("origin", "")))
                 for other in self.fired_by(entity) if kind in ("trigger_multiple", "func_button")]
        if kind in ("func_static", "func_button"):
            self.add_brushes(model, origin)
        if kind in MOVERS:
            travel = self.travel_of(entity, low, high)
            swept = Solid.box(kind, [a - b for a, b in zip(low, travel)], [a + b for a, b in zip(high, travel)])
            self.floors.add(swept)
            self.movers.add(swept)
        for solid, _ in self.solids_of(model, origin):
            for act, actor, place in acts:
                aims = [triple(aim.get("origin", "")) for aim in self.targets_of(actor)]
                is_on = not int(actor.get("spawnflags", 0)) & 1 and "targetname" not in actor
                if act == "trigger_hurt" and is_on and float(actor.get("dmg", 5)) >= 100:
                    self.deaths.add(solid)
                elif act in ("trigger_teleport", "target_teleporter") and aims:
                    solid.exits = aims
                    self.gates.add(solid)
                elif act in ("trigger_push", "target_push"):
                    solid.throw = self.throw_of(actor, place, aims)
                    self.pads.add(solid)

    @staticmethod
    def travel_of(entity, low, high):
        if entity["classname"] == "func_train":
            return [4096] * 3
        if entity["classname"] in ("func_rotating", "func_pendulum"):
            return [math.dist(low, high)] * 3
        if entity["classname"] == "func_bobbing":
            axis = {1: 0, 2: 1}.get(int(entity.get("spawnflags", 0)) & 3, 2)
            return [abs(float(entity.get("height", 32))) * (i == axis) for i in range(3)]
        if entity["classname"] in ("func_door", "func_button") and float(entity.get("angle", 0)) not in (-1, -2):
            yaw = math.radians(float(entity.get("angle", 0)))
            return [abs(math.cos(yaw)) * (high[0] - low[0]), abs(math.sin(yaw)) * (high[1] - low[1]), 0]
        return [0, 0, abs(float(entity.get("height", high[2] - low[2] - float(entity.get("lip", 8)))))]

    @staticmethod
    def throw_of(actor, place, aims):
        """Its upward and its level speed."""
        if not aims:
            return (float(actor.get("speed", 1000)),) * 2
        time = math.sqrt(2 * max(1e-3, aims[0][2] - place[2]) / GRAVITY)
        return GRAVITY * time, max(SPEED, math.dist(aims[0][:2], place[:2]) / time)

    def samples(self, start, end):
        count = int(math.dist(start, end) / PITCH) + 1
        return [lerp(start, end, i / count) for i in range(count + 1)]

    def obstacle(self, start, end):
        points = self.samples(start, end)
        for a, b in zip(points, points[1:]):
            if solid := self.walls.met(a, b, THINNING) or self.deaths.met(a, b, THINNING):
                return solid
        return None

    def fault_of_line(self, start, end):
        if solid := self.walls.met(end, end, ROUNDING):
            return f"{end} is inside {solid.name}"
        solid = self.obstacle(start, end)
        # On a stair, one tick goes up and then along, or along and then down. Two such ticks can be in line.
        lower, upper = sorted((start, end), key=lambda point: point[2])
        knee = [*lower[:2], upper[2]]
        middle = lerp(lower, upper, 0.5)
        steps = 2 if self.floors.met(middle, middle, -THINNING) and math.dist(start[:2], end[:2]) > SPEED / 60 else 1
        if solid and upper[2] - lower[2] <= steps * STEP + THINNING:
            solid = self.obstacle(lower, knee) or self.obstacle(knee, upper)
        return solid and f"the line from {start} to {end} meets {solid.name}"

    def holds_along(self, start, end):
        """Each point of the line, with the speeds at which the player can leave it, if anything holds it there."""
        for point in self.samples(start, end):
            pad = self.pads.met(point, point, -PITCH)
            is_held = (self.floors.met(point, [*point[:2], point[2] - STEP], -THINNING) or
                       self.water.met(point, point, 0))
            yield point, pad.throw if pad else (JUMP_SPEED, SPEED) if is_held else None

    def fault_of_leg(self, leg):
        # A teleporter lets the player go at 400 units a second.
        throws = [(leg[0], JUMP_SPEED, 400)]
        for start, end in zip(leg, leg[1:]):
            key = (*start, *end)
            if key not in self.verdicts:
                self.verdicts[key] = self.fault_of_line(start, end), list(self.holds_along(start, end))
            fault, holds = self.verdicts[key]
            if fault:
                return fault
            for point, hold in holds:
                if not any(self.is_under(throw, point) for throw in reversed(throws)):
                    return f"no jump or pad gets to {point}"
                if hold:
                    throws.append((point, *hold))
        return None

    @staticmethod
    def is_under(throw, point):
        start, rise_speed, speed = throw
        time = max(rise_speed / GRAVITY, (math.dist(start[:2], point[:2]) - 2 * PITCH) / speed)
        return point[2] <= start[2] + (rise_speed - GRAVITY * time / 2) * time + PITCH + rise_speed / 60

    def is_joined(self, leg, start):
        """A leg ends a tick before its teleporter, or within reach of a mover."""
        before, end = leg[-min(2, len(leg))], leg[-1]
        fastest = max((pad.throw[1] for pads in self.pads.buckets.values() for pad in pads), default=SPEED)
        ahead = lerp(before, end, 1 + fastest / 60 / max(1, math.dist(before, end)))
        gates = [gate for gates in self.gates.buckets.values() for gate in gates if gate.is_met(end, ahead, -48)]
        return (any(math.dist(origin, start) < 32 for gate in gates for origin in gate.exits) or
                self.movers.met(end, end, -32) and self.movers.met(start, start, -32))

    def fault_of(self, target):
        """What is wrong with the route to a target of the report, or None."""
        legs = target["route"]["legs"]
        for before, after in zip(legs, legs[1:]):
            if before[-1] != after[0] and not self.is_joined(before, after[0]):
                return f"nothing leads from {before[-1]} to {after[0]}"
        if target["kind"] in ("item", "goal"):
            end, origin = legs[-1][-1], triple(self.entities[int(target["name"].rsplit("_", 1)[1])]["origin"])
            x, y, z = (a - b for a, b in zip(end, origin))
            if max(x - 44, -50 - x, abs(y) - 36, z + 24 - 36) > ROUNDING:
                return f"it ends at {end}, out of reach of {origin}"
        return next(filter(None, map(self.fault_of_leg, legs)), None)
