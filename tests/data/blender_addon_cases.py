"""Run in a Blender with the add-on, beside the yard of blender_yard.py. Its doorway, at (6, 4), is too narrow."""
import os
import shutil
import tempfile
import time
import unittest
from pathlib import Path

import bmesh
import bpy
from levelproof import session, settings
from mathutils import Matrix, Vector

YARD = Path("yard.blend").resolve()
ROOT = Path(__file__).resolve().parents[2]


def named(name):
    return bpy.data.objects[name]


def selection():
    return {one.name for one in bpy.context.view_layer.objects.selected}


class Addon(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="-a b'ü", dir=YARD.parent))
        self.file = shutil.copy(YARD, self.folder / "-my yard.blend")
        bpy.ops.wm.open_mainfile(filepath=str(self.file))
        self.scene = bpy.context.scene
        self.scene.levelproof_only_reach = True
        settings.preferences(bpy.context).program = os.environ["LEVELPROOF"]

    def check(self):
        """Blender runs no timers in the background."""
        bpy.ops.levelproof.check()
        while session.state.is_running:
            time.sleep(0.02)
            session.poll()
        return session.state.report

    def verdict(self):
        self.assertIsNotNone(self.check(), session.state.error)
        return session.state.report.verdict

    def widen(self):
        named("Cutter").scale.y = 1.5

    def fake_program(self, script):
        program = self.folder / "program"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        settings.preferences(bpy.context).program = str(program)

    def assert_near(self, point, expected, within):
        self.assertLess((Vector(point) - Vector(expected)).length, within, point)

    def assert_click_selects(self, *names):
        self.assertEqual(self.verdict(), "fail")
        bpy.context.window_manager.levelproof_row = 0
        self.assertEqual(selection(), set(names), session.state.report.entries[0])

    def test_unsaved_changes_count_and_nothing_is_changed(self):
        def everything():
            return (self.file.read_bytes(), sorted(self.folder.iterdir()), bpy.data.filepath, selection(),
                    self.scene.frame_current, bpy.data.objects.keys(), bpy.data.meshes.keys(), image.filepath)

        self.scene["picture"] = image = bpy.data.images.new("Bricks", 1, 1)
        image.source, image.filepath = "FILE", "//bricks.png"
        self.widen()
        self.scene.frame_current = 17
        before = everything()
        self.assertEqual(self.verdict(), "pass")
        self.assertEqual(everything(), before)
        route = session.state.report.route
        self.assert_near(route[0][0], (2, 3, 0), 0.1)
        self.assert_near(route[-1][-1], (10, 2, 0), 1)

    def test_edit_mode_counts_and_goes_on(self):
        bpy.context.view_layer.objects.active = named("Cutter")
        bpy.ops.object.mode_set(mode="EDIT")
        self.assert_click_selects(*selection())
        mesh = bmesh.from_edit_mesh(named("Cutter").data)
        mesh.transform(Matrix.Diagonal((1, 3, 1, 1)))
        self.assertEqual((self.verdict(), bpy.context.mode), ("pass", "EDIT_MESH"))
        self.assertFalse(session.is_outdated(self.scene))

    def test_places_are_blenders_under_any_profile_and_unit(self):
        profile = self.folder / "levelproof.toml"
        profile.write_text('format = 1\nengine = "unreal"\n[import]\nscale = 3\nup = "z"\n')
        for units, choice in ((1, "unity"), (1, "PROJECT"), (100, "default"), (100, "unreal")):
            with self.subTest(units=units, profile=choice):
                bpy.ops.wm.open_mainfile(filepath=str(self.file))
                for one in bpy.data.objects:
                    one.matrix_world = Matrix.Scale(units, 4) @ one.matrix_world
                bpy.context.scene.unit_settings.scale_length = 1 / units
                bpy.context.scene.levelproof_profile = choice
                bpy.context.scene.levelproof_only_reach = True
                self.assert_click_selects("Divider")
                entry = session.state.report.entries[0]
                self.assertIn("0.50 m wide", entry.message)
                self.assert_near(entry.place, Vector((6, 4, 0)) * units, 0.3 * units)
                self.assert_near(entry.target, Vector((10, 2, 1)) * units, 0.01 * units)

    def test_a_profile_and_a_sidecar_beside_the_file_count(self):
        (self.folder / "slim.toml").write_text("format = 1\n[body.player]\nradius = 0.15\n")
        self.scene.levelproof_profile, self.scene.levelproof_profile_file = "FILE", "//slim.toml"
        self.assertEqual(self.verdict(), "pass")
        (self.folder / "-my yard.levelproof.toml").write_text(
            'format = 1\n[[marker]]\nname = "kill_gas"\nposition = [6, 4, 1]\nsize = [1, 2, 6]\n')
        self.assertEqual(self.verdict(), "fail")

    def test_each_built_in_profile_is_offered(self):
        self.assertEqual({name for name, *_ in settings.PROFILES} - {"PROJECT", "FILE", "default"},
                         {file.stem for file in (ROOT / "profiles").glob("*.toml")})

    def test_only_the_shown_scene_is_checked(self):
        self.scene.name = "Yard"
        other = bpy.data.scenes.new("Another")
        self.scene["refers to"] = other
        self.assert_click_selects("Divider")
        self.assertIsNone(session.state_of(other).report)

    def test_a_new_file_without_markers_has_a_doubt(self):
        bpy.ops.wm.read_homefile()
        bpy.data.objects["Cube"].scale = (5, 5, 1)
        self.assertEqual(self.verdict(), "inconclusive")
        self.assertEqual(session.state.report.entries[0].kind, "doubt")
        bpy.context.window_manager.levelproof_row = 0

    def plug(self):
        """Opens the doorway, and returns a block that would narrow it from (6, 4.5, 0). It is in no collection."""
        self.widen()
        block = bpy.data.objects.new("Block/of #2", named("Floor").data.copy())
        block.data.transform(Matrix.Translation((0, 0, 2)) @ Matrix.Diagonal((0.6, 1.5, 4, 1)))
        return block

    def test_an_instance_of_a_collection_selects_its_empty(self):
        kit = bpy.data.collections.new("Kit")
        kit.objects.link(self.plug())
        for name, at in (("Far", (6, 40, 0)), ("Near", (6, 4.5, 0))):
            bpy.ops.object.collection_instance_add(collection="Kit", location=at)
            bpy.context.object.name = name
        self.assert_click_selects("Near", "Divider")
        bpy.data.objects.remove(named("Far"))
        self.assert_click_selects("Near", "Divider")

    def test_an_instance_of_geometry_nodes_is_solid_and_selects_its_owner(self):
        tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
        tree.inputs.new("NodeSocketGeometry", "Points")
        tree.outputs.new("NodeSocketGeometry", "Instances")
        points, source, scatter, output = map(tree.nodes.new, (
            "NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"))
        source.inputs["Object"].default_value = block = self.plug()
        tree.links.new(points.outputs[0], scatter.inputs["Points"])
        tree.links.new(source.outputs["Geometry"], scatter.inputs["Instance"])
        tree.links.new(scatter.outputs[0], output.inputs[0])
        fence = bpy.data.objects.new("Fence", bpy.data.meshes.new("Posts"))
        fence.data.from_pydata([(5, 3.5, 0)], [], [])
        fence.location = (1, 1, 0)
        fence.modifiers.new("Scatter", "NODES").node_group = tree
        self.scene.collection.objects.link(fence)
        self.assert_click_selects("Fence", "Divider")
        source.inputs["As Instance"].default_value = True
        block["levelproof"] = "ignore"
        self.assert_click_selects("Fence", "Divider")
        block["solid"] = False
        self.assertEqual(self.verdict(), "pass")

    def excluded(self, name, *objects):
        """Moves them into a new collection, inside one that is excluded."""
        outer, inner = bpy.data.collections.new("Assets"), bpy.data.collections.new(name)
        self.scene.collection.children.link(outer)
        outer.children.link(inner)
        for one in objects:
            for collection in one.users_collection:
                collection.objects.unlink(one)
            inner.objects.link(one)
        bpy.context.view_layer.layer_collection.children[outer.name].exclude = True

    def test_an_excluded_kit_counts_only_where_its_instances_are(self):
        block = self.plug()
        block.parent, block.location = named("spawn"), (4, 1.5, 0)
        self.excluded("Kit", block)
        bpy.ops.object.collection_instance_add(collection="Kit", location=(0, 40, 0))
        self.assertEqual(self.verdict(), "pass")
        bpy.context.object.location = (0, 0, 0)
        self.assert_click_selects("Kit", "Divider")

    def test_a_disabled_object_counts_with_its_modifiers(self):
        named("Divider").hide_viewport = True
        self.excluded("Colliders", named("Divider"))
        self.assertEqual(self.verdict(), "fail")
        self.widen()
        self.assertEqual(self.verdict(), "pass")

    def test_a_verdict_says_when_it_is_outdated(self):
        edits = (self.widen, lambda: bpy.data.objects.remove(named("key_red")),
                 lambda: setattr(named("spawn"), "name", "no start"),
                 lambda: setattr(self.scene, "levelproof_profile", "godot"))
        self.check()
        for number, edit in enumerate(edits):
            session.state.is_edited = False
            bpy.context.window_manager.levelproof_row = 0
            bpy.ops.object.select_all(action="INVERT")
            bpy.context.view_layer.update()
            self.assertFalse(session.is_outdated(self.scene), number)
            edit()
            bpy.context.view_layer.update()
            self.assertTrue(session.is_outdated(self.scene), number)

    def test_each_failure_is_explained_and_leaves_no_verdict(self):
        (self.folder / "levelproof.toml").write_text("format = 1\n[body.player]\nradios = 1\n")
        self.assertIsNone(self.check())
        self.assertRegex(session.state.error, "refused(.|\n)*radios")
        for script, words in (("exit 0", "Is it the levelproof program?"), ("echo lost; exit 4", "lost"),
                              ("mkdir report; echo { > report/report.json", "cannot be read")):
            self.fake_program(script)
            self.assertIsNone(self.check())
            self.assertIn(words, session.state.error)
        settings.preferences(bpy.context).program = "no-such-program"
        self.assertIsNone(self.check())
        self.assertIn('"no-such-program" was not found', session.state.error)
        self.assertEqual(list(Path(bpy.app.tempdir).glob("levelproof-*")), [])

    def test_cancelling_or_opening_a_file_ends_the_program(self):
        for end in (bpy.ops.levelproof.clear, bpy.ops.wm.read_homefile):
            noted = self.folder / "pid"
            noted.write_text("")
            self.fake_program(f'echo $$ > "{noted}"; exec sleep 600')
            bpy.ops.levelproof.check()
            while session.poll() and not noted.read_text():
                time.sleep(0.02)
            end()
            self.assertRaises(ProcessLookupError, os.kill, int(noted.read_text()), 0)
            self.assertEqual((session.state.job, list(Path(bpy.app.tempdir).glob("levelproof-*"))), (None, []))


if not unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Addon)).wasSuccessful():
    raise AssertionError("a test failed")
