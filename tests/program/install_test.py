import json
import os
import subprocess

from harness import CELLAR, PROGRAM, ROOT, ProgramTest, main

CMAKE = os.environ.get("LEVELPROOF_CMAKE", "cmake")


class Install(ProgramTest):
    def test_the_program_and_the_library_work_from_a_prefix(self):
        prefix, build = self.folder / "prefix", self.folder / "build"
        for arguments in [("--install", PROGRAM.parent, "--prefix", prefix),
                          ("-S", ROOT / "examples/library", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"),
                          ("--build", build)]:
            subprocess.check_call([CMAKE, *arguments])
        report = json.loads(subprocess.check_output([build / "example"]))
        self.assertEqual({name for name, verdict in report["checks"].items() if verdict == "pass"},
                         {"reach", "geometry", "creatures", "camera", "budget", "loot"})
        self.assertEqual([finding["code"] for finding in report["findings"]], ["no-loot"])
        self.assertEqual(subprocess.call([prefix / "bin/levelproof", "check", CELLAR]), 1)


main()
