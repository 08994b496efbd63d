"""Writes maps of Tiled, from its description of the formats."""
import json

SIDEWAYS, UPSIDE_DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def csv(tiles):
    return f'<data encoding="csv">{",".join(map(str, tiles))}</data>'


def layer(data, name="Walls", size=(5, 3), more=""):
    return f'<layer name="{name}" width="{size[0]}" height="{size[1]}" {more}>{data}</layer>'


def tileset(tiles="", first=1, size=16):
    return f'<tileset firstgid="{first}" name="t" tilewidth="{size}" tileheight="{size}">{tiles}</tileset>'


def flag(name, value="true"):
    return f'<properties><property name="{name}" type="bool" value="{value}"/></properties>'


def tmx(body, size=(5, 3), more='orientation="orthogonal" tilewidth="16" tileheight="16"'):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map width="{size[0]}" height="{size[1]}" {more}>{body}</map>\n'


def tmj(layers, **more):
    return json.dumps({"type": "map", "orientation": "orthogonal", "width": 5, "height": 3, "tilewidth": 16,
                       "tileheight": 16, "tilesets": [], "layers": layers, **more})


def json_layer(**more):
    return {"type": "tilelayer", "name": "Collision", "width": 5, "height": 3, "x": 0, "y": 0, **more}
