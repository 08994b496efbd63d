"""Closed halls made of boxes, with obstacles whose sizes and names are known."""
from box_levels import as_gltf, node


def shell(length, width=6, low=0, high=4, roof=True):
    """The walls, and the roof, round x from 0 to `length` and z from 0 to `width`."""
    boxes = [((-1, low - 1, -1), (0, high, width + 1)), ((length, low - 1, -1), (length + 1, high, width + 1)),
             ((0, low - 1, -1), (length, high, 0)), ((0, low - 1, width), (length, high, width + 1))]
    return [node("outer_walls", *boxes), *([node("roof", ((-1, high, -1), (length + 1, high + 1, width + 1)))] * roof)]


def floor(start, end, top=0, name="floor", across=(0, 6)):
    return node(name, ((start, -9, across[0]), (end, top, across[1])))


def partition(x, *openings, name="wall", width=6, high=4):
    """A wall across the hall, with an opening for each pair of z."""
    edges = [0, *(z for opening in openings for z in opening), width]
    return node(name, *(((x, 0, a), (x + 0.3, high, b)) for a, b in zip(edges[::2], edges[1::2]) if b > a))


def hall(*things, length=18, goal=(17, 0.5, 5), **shape):
    """With a level floor, unless `things` has one."""
    has_floor = any(thing["name"].startswith("floor") for thing in things)
    return as_gltf([*shell(length, **shape), *([] if has_floor else [floor(0, length)]), node("spawn", at=(1, 0.1, 1)),
                    *([node("goal", at=goal)] if goal else []), *things])
