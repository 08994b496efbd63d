"""Fits a profile to an engine's controller in the gym, as a team would."""
import json
from pathlib import Path

from accuracy_cases import PROGRAM
from programs import Engine, check, levelproof, player_of

# For each obstacle: a size that no body here gets past, and 1 if a greater size is harder, or else -1.
OBSTACLES = {"narrow-gate": (0.45, -1), "low-gate": (1.2, -1), "high-ledge": (1.5, 1), "steep-ramp": (52, 1),
             "wide-gap": (6, 1)}
# The generators plant no higher ledge, so a level that needs one is enlarged.
HIGHEST_LEDGE_M = 1.5
PAST_LEEWAY = 1.15


def play_gyms(engine: Engine, profile: Path) -> str:
    """Returns what the last `fit` printed."""
    gym, results = profile.with_name("gym.glb"), profile.with_name("results.json")
    levelproof("generate", "gym", "--profile", engine.name, "--out", gym)
    lanes: dict[str, bool] = {}
    while gym.exists():
        engine.ask("load", path=gym)
        played = engine.ask("gym", path=gym)
        lanes |= played["lanes"]
        results.write_text(json.dumps({"format": 1, "controller": engine.name, **played, "lanes": lanes}))
        said = levelproof("fit", results, "--profile", engine.name, "--out", profile, "--next-gym", gym)
    return said


def fit_profile(engine: Engine, folder: Path) -> Path:
    """An engine's add-on plays the gyms itself."""
    profile = folder / "fitted.toml"
    print(engine.ask("fit", program=PROGRAM.resolve(), profile=profile) or play_gyms(engine, profile), flush=True)
    return profile


def limits_of(engine: Engine, profile: Path, scale: float, folder: Path) -> dict[str, float]:
    """What the reports say that the body needs at each kind of obstacle, and its `leeway` above a ledge's limit."""
    level = folder / "limit.glb"
    limits = {}
    for fault, (size, _) in OBSTACLES.items():
        levelproof("generate", "blocks", "--set=size=60", "--fault", f"{fault}:{size}", "--out", level)
        engine.ask("enlarge", path=level, scale=scale * PAST_LEEWAY)
        report = check(level, profile)
        causes = [finding["cause"] for finding in report["findings"]
                  if finding["code"] == "unreachable" and finding["subject"] == "item_planted"]
        # A ramp may be named as a ledge, or be jumped.
        limits[fault] = player_of(report)["max_slope"] if fault == "steep-ramp" else causes[0]["needed"]
        level.unlink()
    return {**limits, "leeway": player_of(report).get("leeway", 0)}
