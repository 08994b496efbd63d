import sys

from harness import PROGRAM, ROOT, ProgramTest, main

SHORT = ("--set", "streaming.journey=100", "--set", "streaming.rings=2")
EXAMPLE = f'"{sys.executable}" -S "{ROOT / "examples/chunks/make_chunk.py"}" {{x}} {{z}} {{out}}'
# A plane that rises by 0.1 along each of the command's axes. PLACE turns its corners into the file's coordinates.
SLOPE = """
import sys
x, z = int(sys.argv[1]), int(sys.argv[2])
corners = [(u, 0.1 * (32 * x + u + 32 * z + v), v) for u in (0, 32) for v in (0, 32)]
with open(sys.argv[3], "w") as out:
    out.writelines("v {} {} {}\\n".format(*(PLACE)) for u, y, v in corners)
    out.write("f 1 2 4\\nf 1 4 3\\n")
"""

# Flat chunks with the objects that PARTS lists for (x, z), each as a name and a height.
FLAT = """
import sys
x, z = int(sys.argv[1]), int(sys.argv[2])
ring = max(abs(x), abs(z))
with open(sys.argv[3] + ".obj", "w") as out:
    for name, y in PARTS:
        out.write(f"o {name}\\n" + "".join(f"v {32 * (x + u)} {y} {32 * (z + v)}\\n" for u in (0, 1) for v in (0, 1)))
        out.write("f -4 -3 -1\\nf -4 -1 -2\\n")
"""


class Streaming(ProgramTest):
    def stream(self, command, *arguments):
        return self.json_of("check", "--chunk-cmd", command, *SHORT, *arguments)

    def script(self, text):
        return f'"{sys.executable}" -S "{self.write("chunk.py", text)}" {{x}} {{z}} {{out}}'

    def test_the_built_in_worlds_pass_at_any_thread_count(self):
        for kind in ("terrain", "endless"):
            one, two = (self.json_of("check", f"gen:{kind}:1", "--only", "streaming", "--threads", threads,
                                     "--set", "streaming.journey=400") for threads in (1, 2))
            del one["timing"], two["timing"]
            self.assertEqual(one, two)
            self.assertEqual((one["verdict"], one["findings"]), ("pass", []))
            self.assertGreater(one["metrics"]["streaming.enemy_shots"], 0)

    def test_a_chunk_that_is_written_to_a_file_is_the_one_that_is_streamed(self):
        report = self.stream(f'"{PROGRAM}" generate endless --chunk={{x}},{{z}},{{lod}} --out {{out}}')
        self.assertEqual((report["verdict"], report["findings"]), ("pass", []))
        self.assertTrue(any("48 m across" in note for note in report["notes"]))

    def test_skirts_hide_the_cracks_between_details(self):
        self.assertEqual(self.stream(EXAMPLE + " --lod {lod}")["verdict"], "pass")
        bare = EXAMPLE + " --lod {lod} --no-skirts"
        (finding,) = self.stream(bare, "--out", "report")["findings"]
        self.assertEqual(finding["code"], "chunk-seam")
        self.assertIn("at detail 1", finding["message"])
        self.assert_refused(("replay", "report", finding["fingerprint"]), "--chunk-cmd")
        self.assertTrue(self.json_of("replay", "report", finding["fingerprint"], "--chunk-cmd", bare)["reproduced"])
        mended = self.json_of("replay", "report", finding["fingerprint"], "--chunk-cmd", EXAMPLE + " --lod {lod}")
        self.assertEqual(mended["status"], "gone")

    def test_one_vertex_too_few_leaves_a_gap_of_one_cell(self):
        messages = [one["message"] for one in self.stream(EXAMPLE + " --short")["findings"]]
        self.assertTrue(any("a gap 4 m wide" in message for message in messages), messages)

    def test_chunks_may_lie_anywhere_in_their_files(self):
        for place, *arguments in [("u, y, v",), ("u - 16, y, v - 16",), ("32 * x + u, y, 32 * z + v",),
                                  ("-32 * x - u + 500, y, -32 * z - v",), ("u, v, y", "--up", "z"), ("u, y, -v",),
                                  ("100 * u, 100 * y, 100 * v", "--scale", 0.01)]:
            with self.subTest(place=place):
                report = self.stream(self.script(SLOPE.replace("PLACE", place)), *arguments)
                self.assertEqual((report["verdict"], report["findings"]), ("pass", []))

    def flat(self, parts, *arguments):
        return self.stream(self.script(FLAT.replace("PARTS", parts)), "--profile", "godot", *arguments)

    def test_what_is_solid_is_one_rule_for_the_whole_world(self):
        for name, verdict in (("'Ground-col'", "pass"), ("'Ground'", "pass"),
                              ("'Ground-col' if ring < 2 else 'Ground'", "fail"),
                              ("'Ground' if ring < 2 else 'Ground-col'", "inconclusive")):
            with self.subTest(name):
                self.assertEqual(self.flat(f"[({name}, 0)]")["verdict"], verdict)

    def test_a_chunk_without_a_collider_does_not_pass_off_the_way_either(self):
        for chunk in (0, 0), (1, 0), (-1, -1), (1, 1):
            for options in (), ("--set", "import.solid=colliders"):
                report = self.flat(f"[('Ground' if (x, z) == {chunk} else 'Ground-col', 0)]", *options)
                self.assertNotEqual(report["verdict"], "pass")
                self.assertIn(f"chunk {chunk}", " ".join(doubt["message"] for doubt in report["doubts"]))

    def test_a_crack_in_what_is_drawn_is_a_seam_though_the_colliders_meet(self):
        for height, codes in ("0.05", []), ("0.05 * (x % 2)", ["chunk-seam"]):
            report = self.flat(f"[('Ground', {height}), ('Ground-colonly', 0)]")
            self.assertEqual([finding["code"] for finding in report["findings"]], codes)

    def test_a_level_without_chunks_is_not_checked(self):
        self.assertEqual(self.json_of("check", "gen:floorplan:1")["checks"]["streaming"], "not-checked")

    def test_each_mistake_is_one_line_and_exit_2(self):
        for script, *words in [("raise SystemExit('no heights')", "chunk (0, 0)", "no heights"),
                               ("", "chunk (0, 0)", "wrote no level"),
                               (SLOPE.replace("PLACE", "u, y, 2 * v"), "32 by 64 m")]:
            self.assert_refused(("check", "--chunk-cmd", self.script(script)), *words)
        self.assert_refused(("check", "--chunk-cmd", "make {x} {out}"), "{z}")
        self.assert_refused(("check", "gen:cave:1", "--chunk-cmd", EXAMPLE), "excludes")
        self.assert_refused(("check",), "LEVEL")


main()
