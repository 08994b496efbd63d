"""Holds `reach` against the bot files of OpenArena's maps, and audits every route against the brushes."""
import argparse
import collections
import concurrent.futures
import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from measuring import BUILD, ROOT, SHARED, Target, judge

sys.path.insert(0, str(ROOT / "tests/program/support"))
from brush_audit import BrushAudit, mode_of  # noqa: E402

PROGRAM = os.environ.get("LEVELPROOF", BUILD / "levelproof")
ARCHIVES = Path("/usr/share/games/openarena/baseoa")
TABLES = SHARED / "corpus/openarena"
ON_FOOT = [word for key in ("pads", "teleporters", "movers") for word in ("--set", f"import.{key}=false")]
SYMMETRIC = ("am_lavactf", "oa_bases3cl")
WORDS = {True: "reached", False: "unreachable", None: "undecided"}

Row = dict[str, str]


def rows_of(name: str) -> list[Row]:
    with open(TABLES / name, newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def check(entry: Row, only: str, options: list[str]) -> dict[str, Any]:
    command = [PROGRAM, "check", ARCHIVES / entry["pk3"], "--set", f"import.map={entry['map']}",
               "--profile", "quake", "--only", only, "--threads", "1", "--json", *options]
    result = subprocess.run(command, capture_output=True, text=True)
    if not result.stdout:
        sys.exit(f"{entry['map']}: {result.stderr}")
    return json.loads(result.stdout)


def survey(entry: Row, rows: list[Row], column: str) -> tuple[collections.Counter[Any], list[str]]:
    """Counts the targets by the table's verdict and ours, and lists those on which they differ."""
    report = check(entry, "reach", ON_FOOT if column == "foot" else [])
    targets = {target["name"]: target for target in report["targets"]}
    findings = collections.Counter(finding["code"] for finding in report["findings"])
    lines = [f"{entry['map']}: {report['verdict']} in {report['timing']['total_s']:.1f} s, {dict(findings)}, "
             f"{len(report['doubts'])} doubts"]
    counts: collections.Counter[Any] = collections.Counter({report["verdict"]: 1})
    counts.update(("all", target["reachable"]) for target in targets.values())
    lines += [f"  error: {finding['message']}" for finding in report["findings"] if finding["severity"] == "error"]
    lines += [f"  doubt: {doubt['message']}" for doubt in report["doubts"]]
    for row in rows:
        name = f"{row['classname']}_{row['entity']}"
        # The table has the entities of all game modes, and those that the game deletes.
        if name not in targets:
            counts["not in the game"] += 1
            continue
        ours = targets[name]["reachable"]
        counts[row[column], ours] += 1
        if row[column] != "?" and (row[column] == "1") != bool(ours):
            lines.append(f"  {name}: {column} = {row[column]}, but {WORDS[ours]} ({row['notes']})")
    audit = BrushAudit(zipfile.ZipFile(ARCHIVES / entry["pk3"]).read(f"maps/{entry['map']}.bsp"), mode_of(report))
    for target in targets.values():
        fault = audit.fault_of(target) if "route" in target else None
        counts["routes"] += "route" in target
        counts["faults"] += fault is not None
        lines += [f"  {target['name']}: AUDIT: {fault}"] if fault else []
    return counts, lines


def survey_all(entries: list[Row], column: str, jobs: int) -> collections.Counter[Any]:
    rows = collections.defaultdict(list)
    for row in rows_of("reach.tsv"):
        rows[row["map"]].append(row)
    totals: collections.Counter[Any] = collections.Counter()
    with concurrent.futures.ProcessPoolExecutor(jobs) as pool:
        for counts, lines in pool.map(survey, entries, [rows[entry["map"]] for entry in entries],
                                      [column] * len(entries)):
            totals += counts
            print("\n".join(lines), flush=True)
    for verdict in ("1", "0", "?", "all"):
        print(f"{column} = {verdict}:", ", ".join(f"{totals[verdict, ours]} {WORDS[ours]}" for ours in WORDS))
    keys = "pass", "fail", "inconclusive", "routes", "faults", "not in the game"
    print(", ".join(f"{totals[key]} {key}" for key in keys))
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", help="of maps.tsv; without any, those of reach.tsv")
    parser.add_argument("--parts", default="full,foot,balance")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="maps that are checked at once")
    options = parser.parse_args()
    if not TABLES.is_dir() or not ARCHIVES.is_dir():
        print(f"Quake targets: skipped, because {TABLES} or {ARCHIVES} is absent")
        return 0
    maps = {entry["map"]: entry for entry in rows_of("maps.tsv")}
    entries = [maps[name] for name in options.maps or sorted({row["map"] for row in rows_of("reach.tsv")})]
    targets: list[Target] = []
    if "full" in options.parts:
        totals = survey_all(entries, "full", options.jobs)
        share = 100 * totals["1", True] / max(1, sum(totals["1", ours] for ours in WORDS))
        targets += [("% of the bots' targets reached", share, 98, None),
                    ("routes that fail the audit", totals["faults"], None, 0)]
    if "foot" in options.parts:
        totals = survey_all(entries, "foot", options.jobs)
        targets.append(("routes on foot that fail the audit", totals["faults"], None, 0))
    for name in SYMMETRIC if "balance" in options.parts else ():
        report = check(maps[name], "balance", [])
        print(f"{name}: balance is {report['checks']['balance']} in {report['timing']['total_s']:.1f} s")
        targets.append((f"`unfair` on {name}", sum(f["code"] == "unfair" for f in report["findings"]), None, 0))
    return judge(targets)


if __name__ == "__main__":
    sys.exit(main())
