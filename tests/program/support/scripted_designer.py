"""A designer of fixed taste, who picks at a running `evolve` until a map has all that they want."""
import math
import tempfile
from typing import NamedTuple

from evolve_server import Server

MOST_ROUNDS = 60
AGENT_GENERATIONS = 3  # as the page offers


class Wish(NamedTuple):
    figure: str
    least: float
    most: float
    spread: float  # between the quartiles of random cities


# About one random city in twenty meets a wish with an open end. The last taste wants the middle of each range.
TASTES = {
    "downtown": [Wish("buildings", 65, math.inf, 12), Wish("height", 23.5, math.inf, 4),
                 Wish("low_cover", 38, math.inf, 12)],
    "garden": [Wish("parks", 15, math.inf, 6), Wish("trees", 14, math.inf, 5), Wish("industry", 0, 7, 33)],
    "works": [Wish("industry", 68, math.inf, 33), Wish("walls", 7, math.inf, 3), Wish("high_cover", 28, math.inf, 9)],
    "low and open": [Wish("squares", 18, math.inf, 8), Wish("height", 0, 14, 4),
                     Wish("goal_distance", 97, math.inf, 16)],
    "middling": [Wish("buildings", 54, 58, 12), Wish("industry", 47, 53, 33), Wish("low_cover", 15, 17, 12),
                 Wish("height", 19.5, 20.5, 4)],
}


def shortfall(taste, city):
    figures = city["figures"]
    return sum(max(wish.least - figures[wish.figure], figures[wish.figure] - wish.most, 0) / wish.spread
               for wish in taste)


def alone(server):
    pass


def with_taste_agent(server):
    if server.view["taste"]["ready"]:
        for _ in range(AGENT_GENERATIONS):
            server.change("/taste")


def rounds_needed(taste, seed, help_out):
    """How often the designer picks, up to MOST_ROUNDS. They do not see the generations that an agent picks from."""
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--seed", seed, "--without", "player",
                                                         "--threads", 1) as server:
        for rounds in range(MOST_ROUNDS):
            ranked = sorted((shortfall(taste, city), number) for number, city in enumerate(server.view["maps"], 1))
            if ranked[0][0] == 0:
                return rounds
            server.change("/breed", picks=[number for _, number in ranked[:2]])
            help_out(server)
    return MOST_ROUNDS
