"""Writes a page with a picture of every kind of level, and some flags: gallery.py PROGRAM FOLDER [SEED]"""
import html
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

FLAGS = 12
HYBRID = "examples/recipes/warren.toml"
STYLE = """
body { margin: 2em; background: #14161a; color: #e8e8e8; font: 16px/1.4 system-ui, sans-serif }
section { display: grid; gap: 1.5em; grid-template-columns: repeat(auto-fill, minmax(min(26em, 100%), 1fr)) }
section.flags { grid-template-columns: repeat(auto-fill, minmax(11em, 1fr)) }
figure { margin: 0 } img { width: 100% } code { color: #9fc6ff }
"""


def generate(program: str, *arguments: str) -> Any:
    return json.loads(subprocess.run([program, "generate", *arguments, "--json"], check=True,
                                     stdout=subprocess.PIPE).stdout)


def figure(picture: Path, title: str, words: str) -> str:
    name, title = html.escape(picture.name), html.escape(title)
    return (f'<figure><a href="{name}"><img src="{name}" alt="{title}"></a>'
            f"<figcaption><b>{title}</b><br>{words}</figcaption></figure>")


def main(program: str, folder: Path, seed: str) -> None:
    kinds = [(kind["kind"], kind["summary"]) for kind in generate(program, "--list") if kind["kind"] != "flag"]
    levels, flags = [], []
    for kind, summary in [*kinds, (HYBRID, "a hybrid of partition, noise and automaton")]:
        picture = folder / f"{Path(kind).stem}.png"
        generate(program, kind, "--seed", seed, "--out", str(picture))
        command = html.escape(f"generate {kind} --seed {seed}")
        levels.append(figure(picture, Path(kind).stem, f"{html.escape(summary)}<br><code>{command}</code>"))
    for number in range(FLAGS):
        picture = folder / f"flag-{number}.{'svg' if number % 2 else 'png'}"
        faction = generate(program, "flag", "--seed", f"{seed}-{number}", "--out", str(picture))["faction"]
        flags.append(figure(picture, faction["name"], picture.suffix[1:].upper()))
    page = folder / "index.html"
    page.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>levelproof gallery</title><style>{STYLE}</style><h1>Levels</h1>"
        "<p>Ceilings are taken off. A light blue dot is a spawn, a pink one a goal, and a yellow one an item or a key. "
        f"Teams have their own colours.</p><section>{''.join(levels)}</section>"
        f"<h1>Flags</h1><section class=\"flags\">{''.join(flags)}</section></html>\n", encoding="utf-8")
    print(f"wrote {page}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3] if len(sys.argv) > 3 else "1")
