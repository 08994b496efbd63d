"""Follows docs/nightly.md."""
import shutil

from guide import follow_page
from harness import ROOT, ProgramTest, main


class GuideTest(ProgramTest):
    def test_the_guide_is_true(self):
        shutil.copy(ROOT / "examples/nightly/make_level.py", self.folder)
        follow_page(self, "nightly.md", self.folder)


if __name__ == "__main__":
    main()
