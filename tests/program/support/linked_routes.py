"""Asks Detour for the routes that `check --out` wrote, on a plain navmesh with and without links.json."""
import json
import subprocess

from harness import PROGRAM


def detour_answers(level, folder, *profile):
    """By target, the answers without and with the links; and how many links Detour could not attach."""
    ends = []
    routes = json.loads((folder / "routes.json").read_text())["routes"]
    for route in routes:
        first = ends[route["begins_as"]["route"]][0] if route["begins_as"] else route["ticks"][0]["feet"]
        ends.append((first, route["ticks"][-1]["feet"]))
    pairs = "".join("{} {} {} {} {} {}\n".format(*first, *last) for first, last in ends)
    *answers, loose = subprocess.check_output([PROGRAM.with_name("levelproof_linked_query"), level,
                                               folder / "links.json", *profile],
                                              input=pairs, text=True).splitlines()
    return {route["target"]: tuple(answer.split()) for route, answer in zip(routes, answers)}, int(loose)
