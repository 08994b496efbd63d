"""Makes simple maps of both views, as lists of rows with `#` for a solid cell."""


def filled(width, height, letter):
    return [[letter] * width for _ in range(height)]


def fill(cells, left, top, width, height, letter):
    for row in cells[top:top + height]:
        row[left:left + width] = letter * len(row[left:left + width])


def walled(width, height):
    cells = filled(width, height, "#")
    fill(cells, 1, 1, width - 2, height - 2, ".")
    return cells


def maze(dice):
    width, height = (2 * dice.randint(3, 14) + 1 for _ in range(2))
    cells, trail = filled(width, height, "#"), [(1, 1)]
    cells[1][1] = "."
    while trail:
        x, z = trail[-1]
        ways = [(a, b) for a, b in ((x + 2, z), (x - 2, z), (x, z + 2), (x, z - 2))
                if 0 < a < width and 0 < b < height and cells[b][a] == "#"]
        if not ways:
            trail.pop()
            continue
        a, b = dice.choice(ways)
        cells[b][a] = cells[(b + z) // 2][(a + x) // 2] = "."
        trail.append((a, b))
    return cells


def wide_maze(dice):
    def widened(line):
        return [item for at, item in enumerate(line) for _ in range(1 + 2 * (at % 2))]
    return [widened(row) for row in widened(maze(dice))]


def dungeon(dice):
    width, height = dice.randint(20, 60), dice.randint(15, 40)
    cells, last = filled(width, height, "#"), None
    for _ in range(dice.randint(2, 10)):
        across, down = dice.randint(3, 10), dice.randint(3, 8)
        left, top = dice.randint(1, width - across - 1), dice.randint(1, height - down - 1)
        fill(cells, left, top, across, down, ".")
        x, z = left + across // 2, top + down // 2
        if last:
            fill(cells, min(x, last[0]), z, abs(x - last[0]) + 1, 1, ".")
            fill(cells, last[0], min(z, last[1]), 1, abs(z - last[1]) + 1, ".")
        last = x, z
    return cells


def scatter(dice, share=None):
    width, height, share = dice.randint(10, 45), dice.randint(8, 30), share or dice.uniform(0.05, 0.35)
    cells = walled(width, height) if dice.random() < 0.6 else filled(width, height, ".")
    return [["#" if dice.random() < share else letter for letter in row] for row in cells]


def cave(dice):
    cells = scatter(dice, 0.42)
    for _ in range(3):
        cells = [["#" if sum(near[max(x - 1, 0):x + 2].count(".") for near in cells[max(z - 1, 0):z + 2]) < 5 else "."
                  for x in range(len(row))] for z, row in enumerate(cells)]
    return cells


def yard(dice):
    """Straight walls and huts, anywhere."""
    width, height = dice.randint(10, 40), dice.randint(8, 30)
    cells = walled(width, height) if dice.random() < 0.7 else filled(width, height, ".")
    for _ in range(dice.randint(1, 10)):
        length = dice.randint(2, 8)
        size = dice.choice([(length, 1), (1, length), (dice.randint(2, 4), dice.randint(2, 4))])
        fill(cells, dice.randrange(width - 1), dice.randrange(height - 1), *size, "#")
    return cells


def switchback(dice):
    """Walls across a room, each with a gap."""
    width, pitch, lanes = dice.randint(8, 24), dice.randint(2, 5), dice.randint(2, 5)
    cells = walled(width, pitch * lanes + 1)
    for lane in range(1, lanes):
        fill(cells, 0, lane * pitch, width, 1, "#")
        fill(cells, dice.choice([1, width - 3, dice.randint(1, width - 3)]), lane * pitch, dice.randint(1, 2), 1, ".")
    return cells if dice.random() < 0.5 else [list(column) for column in zip(*cells)]


def from_above(dice, kind, placing):
    """`placing` puts the spawn and the goal in "corners", against "walls", or "anywhere"."""
    free = []
    while len(free) < 12:
        cells = kind(dice)
        free = [(x, z) for z, row in enumerate(cells) for x, letter in enumerate(row) if letter == "."]
    beside = [(x, z) for x, z in free
              if "#" in cells[z][max(x - 1, 0):x + 2] + [row[x] for row in cells[max(z - 1, 0):z + 2]]]
    for letter, (across, down) in zip("SG", dice.sample([(1, 1), (1, -1), (-1, 1), (-1, -1)], 2)):
        x, z = (max(free, key=lambda cell: cell[0] * across + cell[1] * down) if placing == "corners"
                else dice.choice(beside if placing == "walls" and beside else free))
        cells[z][x] = letter
    return ["".join(row) for row in cells]


def run(dice):
    """Ground with steps and pits, under an open sky or in a closed box."""
    width, height = dice.randint(24, 80), dice.randint(10, 16)
    cells = walled(width, height) if dice.random() < 0.4 else filled(width, height, ".")
    left, tops = 0, []
    while left < width:
        length, depth = dice.randint(4, 10), dice.randint(1, 4)
        fill(cells, left, height - depth, length, depth, "#")
        tops.append((left + 1, height - depth - 1))
        if dice.random() < 0.4:
            fill(cells, left + 2, height - depth - 4, 3, 1, "#")
        left += length + dice.choice([0, 0, 2, 3])
    return cells, tops[0], [top for top in tops if top[0] < width - 1][-1]


def tower(dice):
    width, pitch, floors = dice.randint(14, 24), dice.randint(3, 6), dice.randint(2, 6)
    height = pitch * floors + 4
    cells = walled(width, height)
    for floor in range(1, floors + 1):
        left = dice.randint(1, width - 7)
        fill(cells, left, height - 1 - floor * pitch, dice.randint(3, 6), 1, "#")
    return cells, (2, height - 2), (left + 1, 2)


def from_the_side(dice, kind):
    cells, *ends = kind(dice)
    for letter, (x, z) in zip("SG", ends):
        cells[z][x] = letter
    return ["".join(row) for row in cells]


TOP_KINDS = (maze, wide_maze, dungeon, scatter, cave, yard, switchback)
SIDE_KINDS = (run, tower)
PLACINGS = ("corners", "walls", "anywhere")
