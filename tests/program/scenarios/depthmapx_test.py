"""`sight` against the visibility graph that depthmapX publishes for its gallery, from the folder `shared`."""
import csv

from harness import SHARED, ProgramTest, main

GALLERY = SHARED / "corpus/depthmapx"


def table(text):
    rows = csv.DictReader(text.splitlines(), delimiter="\t")
    return [{key: float(value) for key, value in row.items()} for row in rows]


class Gallery(ProgramTest):
    def test_connectivity_is_as_published(self):
        lines = []
        for wall in table((GALLERY / "gallery_walls.tsv").read_text()):
            lines += [f"v {wall['x' + end]} {y} {wall['y' + end]}" for end, y in ("00", "10", "13", "03")]
            lines.append("f -4 -3 -2 -1")
        published = table((GALLERY / "gallery_graph_vga.txt").read_text())
        points = self.write("points.txt", "".join(f"{point['x']} 1.5 {point['y']}\n" for point in published))
        result = self.run_program("sight", self.write("gallery.obj", "\n".join(lines)), "--points", points)
        found = table(result.stdout)
        self.assertEqual(len(found), len(published), result.stderr)
        same = sum(ours["connectivity"] == theirs["Connectivity"] for ours, theirs in zip(found, published))
        print(f"{same} of {len(published)} points have the published connectivity")
        self.assertGreaterEqual(same, 0.99 * len(published))


main(needs_shared=True)
