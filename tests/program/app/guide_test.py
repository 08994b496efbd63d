"""Follows docs/nightly.md: writes its settings, runs its commands, and compares what they print with the page."""
import os
import re
import shutil
import subprocess

from harness import PROGRAM, ROOT, ProgramTest, main

BLOCK = re.compile(r"^```(console|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
EXIT_CODE = re.compile(r"# exit (\d)$")


def pattern_of(shown):
    """The page may leave out any text as `...`, and may wrap lines."""
    return "(?s)" + ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))


class GuideTest(ProgramTest):
    def follow(self, command, shown):
        result = subprocess.run(["sh", "-c", command], cwd=self.folder, capture_output=True, text=True,
                                env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
        story = f"$ {command}\n{result.stdout}{result.stderr}"
        stated = EXIT_CODE.search(command)
        self.assertEqual(result.returncode, int(stated[1]) if stated else 0, story)
        self.assertTrue(re.search(pattern_of(shown), " ".join(result.stdout.split())), f"{story}\nnot:\n{shown}")

    def test_the_guide_is_true(self):
        shutil.copy(ROOT / "examples/nightly/make_level.py", self.folder)
        followed = 0
        page = (ROOT / "docs/nightly.md").read_text()
        for kind, text in BLOCK.findall(page):
            if kind == "toml":
                with open(self.folder / "levelproof.toml", "a") as settings:
                    settings.write(text)
            for command, shown in COMMAND.findall(text):
                self.follow(command, shown)
                followed += 1
        self.assertEqual(followed, page.count("\n$ "))
        self.assertGreater(followed, 0)


if __name__ == "__main__":
    main()
