"""Each documented way of installing works outside the checkout. tools/try-fresh-root tries a bare system."""
import json
import os
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from harness import ROOT, ProgramTest, main

CMAKE = Path(os.environ.get("LEVELPROOF_CMAKE", shutil.which("cmake")))
BUILD = ROOT / "build"


class Packages(ProgramTest):
    @classmethod
    def setUpClass(cls):
        # In a new clone the folder is fresh. In another, what an earlier build left must not pass for this one's work.
        for product in (BUILD / "levelproof", *BUILD.glob("liblevelproof.*")):
            product.unlink(missing_ok=True)
        subprocess.check_call([ROOT / "dev", "build"])

    def pack(self, generator, pattern):
        subprocess.check_call([CMAKE.with_name("cpack"), "-G", generator, "-B", self.folder], cwd=BUILD)
        (package,) = self.folder.glob(pattern)
        return package

    def assert_it_checks_a_level(self, prefix):
        level = prefix / "share/doc/levelproof/examples/cellar.obj"
        command = [prefix / "bin/levelproof", "check", level, "--device", "quest-2", "--out", "report"]
        self.assertEqual(subprocess.call(command, cwd=self.folder), 1)
        report = json.loads((self.folder / "report/report.json").read_text())
        self.assertIn("unreachable", [finding["code"] for finding in report["findings"]])
        self.assertIn("THREE", (self.folder / "report/report.html").read_text())

    def test_the_program_and_the_library_work_from_the_tarball(self):
        with tarfile.open(self.pack("TGZ", "*.tar.gz")) as archive:
            archive.extractall(self.folder / "unpacked")
        (prefix,) = (self.folder / "unpacked").iterdir()
        self.assert_it_checks_a_level(prefix)
        self.assert_the_example_builds(prefix)

    def test_the_program_and_the_library_are_installed_from_a_clone(self):
        subprocess.check_call([CMAKE, "--install", BUILD, "--prefix", self.folder / "prefix"])
        self.assert_it_checks_a_level(self.folder / "prefix")
        self.assert_the_example_builds(self.folder / "prefix")

    def assert_the_example_builds(self, prefix):
        source, build = prefix / "share/doc/levelproof/examples/library", self.folder / "build"
        subprocess.check_call([CMAKE, "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"])
        subprocess.check_call([CMAKE, "--build", build])
        report = json.loads(subprocess.check_output([build / "example"]))
        self.assertEqual({name for name, verdict in report["checks"].items() if verdict == "pass"},
                         {"reach", "geometry", "camera", "budget", "loot"})
        self.assertEqual([finding["code"] for finding in report["findings"]], ["no-loot"])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "dpkg-dev is not installed")
    def test_the_deb_depends_on_the_libraries_that_it_runs_with(self):
        package = self.pack("DEB", "*.deb")
        depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
        for name in ("libbullet", "libembree", "librecast", "libgomp", "libcairo", "fonts-dejavu-core"):
            self.assertIn(name, depends)
        self.assertNotIn("-dev", depends)
        subprocess.check_call(["dpkg-deb", "--extract", package, self.folder / "root"])
        self.assert_it_checks_a_level(self.folder / "root/usr")


main()
