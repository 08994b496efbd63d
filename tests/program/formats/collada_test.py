"""Collada, with its units, axes and properties. FBX is tested with what Blender writes."""
from harness import ProgramTest, main

SQUARE = """<library_geometries><geometry id="square"><mesh>
<source id="p"><float_array id="a" count="12">0 0 0 400 0 0 400 600 0 0 600 0</float_array><technique_common>
<accessor source="#a" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries>"""
YARD = f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>{SQUARE}
<library_visual_scenes><visual_scene id="s">
<node id="f" name="Floor"><instance_geometry url="#square"/></node>
<node id="n1" name="spawn"><translate>100 100 0</translate></node>
<node id="n2" name="Way out"><translate>300 500 100</translate>
<extra><technique profile="x"><param name="levelproof">goal</param></technique></extra></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""
MORPH = """<library_controllers><controller id="m"><morph source="#square" method="{}">
<source id="t"><IDREF_array count="1">wide</IDREF_array></source>
<source id="w"><float_array count="1">0.5</float_array></source>
<targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/></targets>
</morph></controller></library_controllers>"""
SINKING = """<library_animations><animation><source id="keys"><float_array count="2">{}</float_array></source>
<sampler id="sampler"><input semantic="OUTPUT" source="#keys"/></sampler><channel source="#sampler" target="f/at.Z"/>
</animation></library_animations>"""


class Collada(ProgramTest):
    def test_units_axes_and_markers_come_from_the_file(self):
        level = self.write("yard.DAE", YARD)
        found = self.json_of("inspect", level)
        self.assertEqual((found["scale"], found["up"], found["area"]), (0.01, "z", 240000))
        self.assertEqual([(marker["name"], marker["kind"], marker["position"]) for marker in found["markers"]],
                         [("spawn", "spawn", [100, 100, 0]), ("Way out", "goal", [300, 500, 100])])
        self.assertEqual(self.json_of("check", level, "--only", "reach", "--set", "world.open_edges=true")["verdict"],
                         "pass")

    def test_a_morph_controller_moves_its_mesh(self):
        target = SQUARE.replace('"square"', '"wide"').replace("400 ", "800 ")
        for name in "apv":
            target = target.replace(f'"{name}"', f'"{name}2"').replace(f'"#{name}"', f'"#{name}2"')
        for method, area in ("NORMALIZED", 600 * 600), ("RELATIVE", 800 * 900):
            level = YARD.replace("<library_visual_scenes>", target + MORPH.format(method) + "<library_visual_scenes>")
            level = level.replace('instance_geometry url="#square"', 'instance_controller url="#m"')
            self.assertEqual(self.json_of("inspect", self.write("yard.dae", level))["area"], area)

    def test_a_channel_may_animate_one_number_of_a_node(self):
        for keys, verdict in ("0 0", "pass"), ("0 -900", "inconclusive"):
            level = YARD.replace('name="Floor">', 'name="Floor"><translate sid="at">0 0 0</translate>')
            level = level.replace("<library_visual_scenes>", SINKING.format(keys) + "<library_visual_scenes>")
            report = self.json_of("check", self.write("yard.dae", level), "--only", "reach", "--set",
                                  "world.open_edges=true")
            self.assertEqual(report["verdict"], verdict)

    def test_broken_files_are_refused_with_the_cause(self):
        for text, words in ((YARD[:-200], "cut short"), (YARD.replace("0 2 3<", "0 2 9<"), "index"),
                            (YARD.replace("400 600 0 ", "400 nan 0 "), "finite"),
                            (YARD.replace("</translate></node>", '</translate><instance_node url="#n1"/></node>'),
                             "cycle")):
            with self.subTest(words):
                self.assert_refused(["inspect", self.write("yard.dae", text)], "yard.dae", words)

    def test_what_is_no_fbx_is_refused(self):
        for content in (b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\xff", b"Objects: {\n Model: 1, {"):
            self.assert_refused(["inspect", self.write("yard.fbx", content)], "yard.fbx", "cut short")


if __name__ == "__main__":
    main()
