"""Follows a page of the manual: writes its settings, runs its commands, and compares what they print with the page."""
import os
import re
import subprocess

from harness import PROGRAM, ROOT

BLOCK = re.compile(r"^```(console|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
EXIT_CODE = re.compile(r"# exit (\d)$")


def pattern_of(shown):
    """The page may leave out any text as `...`, and may wrap lines."""
    return "(?s)" + ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))


def follow_page(test, name, folder, **variables):
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", **variables}
    followed = 0
    page = (ROOT / "docs" / name).read_text()
    for kind, text in BLOCK.findall(page):
        if kind == "toml":
            with open(folder / "levelproof.toml", "a") as settings:
                settings.write(text)
        for command, shown in COMMAND.findall(text):
            result = subprocess.run(["sh", "-c", command], cwd=folder, capture_output=True, text=True, env=environment)
            story = f"$ {command}\n{result.stdout}{result.stderr}"
            stated = EXIT_CODE.search(command)
            test.assertEqual(result.returncode, int(stated[1]) if stated else 0, story)
            test.assertTrue(re.search(pattern_of(shown), " ".join(result.stdout.split())), f"{story}\nnot:\n{shown}")
            followed += 1
    test.assertEqual(followed, page.count("\n$ "))
    test.assertGreater(followed, 0)
