"""Random arenas for two teams, as OBJ text: the same on both sides, or with one side wronged."""
import math
import random

WALL_M = 4
CRATE_M = 1.2
TUNNEL_HALF_M = 3
FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


class Arena:
    """Red's half lies towards -x. Blue's is its mirror image. The whole is turned by any angle, and moved."""

    def __init__(self, seed):
        draw = random.Random(seed)
        self.half_length, self.half_width = draw.uniform(20, 40), draw.uniform(12, 24)
        self.angle, self.offset = draw.uniform(0, 2 * math.pi), (draw.uniform(-200, 200), draw.uniform(-200, 200))
        self.has_flags = draw.random() < 0.5
        self.cover = []
        for _ in range(round(self.half_length * self.half_width / draw.uniform(25, 45))):
            self.add_cover(draw)
        self.items = [self.free_place(draw, 1) for _ in range(draw.randrange(3))]

    def free_place(self, draw, room):
        while True:
            x = draw.uniform(2 + room, self.half_length - 6 - room)
            z = draw.uniform(-1, 1) * (self.half_width - 1 - room)
            if all(abs(x - a) > room + length + 1 or abs(z - b) > room + width + 1
                   for a, b, length, width, _ in self.cover):
                return x, z
            room *= 0.99

    def add_cover(self, draw):
        length, width = draw.uniform(0.3, 1), draw.uniform(0.5, 2)
        self.cover.append((*self.free_place(draw, width), length, width, draw.choice((CRATE_M, CRATE_M, 3))))

    def place(self, x, y, z):
        cosine, sine = math.cos(self.angle), math.sin(self.angle)
        return self.offset[0] + x * cosine - z * sine, y, self.offset[1] + x * sine + z * cosine

    def spawn(self, sign, further_m=0):
        return sign * (self.half_length + 3 + further_m), 0.1, 0

    def goal_for(self, sign):
        return (-sign * (self.half_length - 1.5), 0.5, 0) if self.has_flags else (0, 0.5, 0)

    def half(self, team, sign, has_cover, further_m):
        """Boxes, each as its name and its ranges of x, y and z. A team starts in a tunnel, behind a screen."""
        end, side, wall = self.half_length, self.half_width, (0, WALL_M)
        back = end + 6 + further_m
        boxes = [("wall", (back, back + 1), wall, (-TUNNEL_HALF_M, TUNNEL_HALF_M)),
                 ("screen", (end - 4, end - 3.5), wall, (-TUNNEL_HALF_M - 1, TUNNEL_HALF_M + 1)),
                 ("floor", (0, back + 1), (-1, 0), (-side - 1, side + 1))]
        for flank in (-1, 1):
            boxes += [("wall", (0, end), wall, (flank * side, flank * (side + 1))),
                      ("wall", (end, back + 1), wall, (flank * TUNNEL_HALF_M, flank * (side + 1)))]
        if has_cover:
            boxes += [("cover", (x - length, x + length), (0, height), (z - width, z + width))
                      for x, z, length, width, height in self.cover]
        points = [(f"spawn_team_{team}_{i}", self.spawn(1, further_m)[0], 0.1, z) for i, z in enumerate((0, -2, 2))]
        points += [(f"item_health_{team}_{i}", x, 0.5, z) for i, (x, z) in enumerate(self.items)]
        if self.has_flags:
            points.append((f"goal_team_{team}", *self.goal_for(-1)))
        return [(name, (sign * xs[0], sign * xs[1]), ys, zs) for name, xs, ys, zs in boxes + [*map(speck, points)]]

    def obj(self, blue_has_cover=True, blue_further_m=0):
        boxes = self.half("red", -1, True, 0) + self.half("blue", 1, blue_has_cover, blue_further_m)
        if not self.has_flags:
            boxes.append(speck(("goal", *self.goal_for(1))))
        lines = []
        for index, (name, *ranges) in enumerate(boxes):
            xs, ys, zs = map(sorted, ranges)
            lines.append(f"o {name}")
            lines += ["v {:.5f} {:.5f} {:.5f}".format(*self.place(x, y, z)) for x in xs for y in ys for z in zs]
            lines += ["f " + " ".join(str(8 * index + 1 + corner) for corner in face) for face in FACES]
        return "\n".join(lines) + "\n"

    def blues_way(self):
        """A line for `levelproof path`, which shares no search with `balance`."""
        return " ".join(map(str, self.place(*self.spawn(1)) + self.place(*self.goal_for(1)))) + "\n"


def speck(point):
    name, *centre = point
    return (name, *((at - 0.05, at + 0.05) for at in centre))
