import json
import math
import struct

from harness import CELLAR, ProgramTest, main

SMALL = ("--set", "dungeon.rooms=6")


def document_of(path):
    data = path.read_bytes()
    size = struct.unpack("<I", data[12:16])[0]
    return json.loads(data[20:20 + size]), data[20 + size:]


def glb_of(document, rest):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    return b"glTF" + struct.pack("<III", 2, 20 + len(text) + len(rest), len(text)) + b"JSON" + text + rest


class Generate(ProgramTest):
    def generate(self, name, *arguments):
        self.json_of("generate", "dungeon", "--out", name, *SMALL, *arguments)
        return self.folder / name

    def edited(self, edit):
        document, rest = document_of(self.generate("level.glb", "--set", "locks=1"))
        edit({node["name"]: node for node in document["nodes"]}, document)
        return self.write("edited.glb", glb_of(document, rest))

    def test_a_seed_is_text_and_gives_the_same_bytes(self):
        first, again, other = (self.generate(f"{i}.glb", "--seed", seed).read_bytes()
                               for i, seed in enumerate(["a: ü", "a: ü", "a: u"]))
        self.assertTrue(first == again and first != other)

    def test_a_generated_level_is_the_same_as_its_file_at_any_thread_count(self):
        reports = [self.json_of("check", self.generate("level.glb", "--seed", "x:y"), "--threads", 1),
                   self.json_of("check", "gen:dungeon:x:y", *SMALL, "--threads", 2)]
        for report in reports:
            del report["timing"], report["level"], report["inputs"]
        self.assertTrue(reports[0] == reports[1])
        self.assertEqual(reports[0]["verdict"], "pass")
        self.assertEqual(reports[0]["order_of_play"]["actions"][-1]["action"], "open")

    def test_an_obj_holds_the_solids_and_its_rooms_are_inferred(self):
        declared = self.json_of("inspect", self.generate("level.glb"))
        inferred = self.json_of("inspect", self.generate("level.obj"), "--out", "rooms")
        self.assertEqual(inferred["triangles"], declared["solid_triangles"])
        self.assertEqual([(one["rooms"], one["portals"], one["rooms_inferred"]) for one in (declared, inferred)],
                         [(6, 2 * declared["passages"], False), (6, 2 * declared["passages"], True)])
        self.assertEqual((self.folder / "rooms/rooms.png").read_bytes()[1:4], b"PNG")

    def test_inferred_rooms_can_be_stored_in_the_level(self):
        def replace_rooms(_, document):
            self.json_of("inspect", self.generate("level.obj"), "--out", "rooms")
            document["scenes"][0]["extras"]["levelproof_rooms"] = (self.folder / "rooms/rooms.json").read_text()

        self.assertEqual(self.json_of("check", self.edited(replace_rooms))["verdict"], "pass")

    def test_a_fault_is_recorded_and_found_without_its_record(self):
        document, rest = document_of(self.generate("level.glb", "--fault", "pit"))
        fault = document["asset"].pop("extras")["levelproof"]["fault"]
        del document["scenes"][0]["extras"]
        (finding,) = self.json_of("check", self.write("bare.glb", glb_of(document, rest)))["findings"]
        self.assertEqual(finding["code"], fault["code"])
        self.assertLess(math.dist(finding["position"], fault["position"]), 1)

    def test_extras_may_be_text(self):
        def add_lever(nodes, _):
            nodes["door_red"]["extras"]["needs"] = "Lever, key_red"
            nodes["key_red"]["name"] = "key_red.001"
            nodes["key_red"]["extras"]["grants"] = "speed = 6"
            nodes["nocol_torch_1"]["name"] = "lever"

        markers = {marker["name"]: marker for marker in self.json_of("inspect", self.edited(add_lever))["markers"]}
        self.assertEqual((markers["lever"]["kind"], markers["key_red.001"]["grants"], markers["door_red"]["needs"]),
                         ("switch", {"speed": 6}, ["Lever", "key_red"]))

    def test_each_mistake_is_one_line_and_exit_2(self):
        out = ("--out", "level.glb")
        for arguments, *words in [
                (("generate", "dungoen", *out), "'dungeon'"),
                (("generate", "dungeon"), "--out"),
                (("generate", "dungeon", "--out", "level.fbx"), ".glb or .obj"),
                (("generate", "dungeon", *out, "--set", "roms=3"), "'rooms'"),
                (("generate", "dungeon", *out, "--set", "rooms=1.5"), "whole number"),
                (("generate", "dungeon", *out, "--set", "style=cave"), "crypt"),
                (("generate", "dungeon", *out, "--set", "locks=19"), "locks fit"),
                (("generate", "dungeon", *out, "--fault", "pitt"), "'pit'"),
                (("generate", "dungeon", *out, "--fault", "missing-key", "--set", "locks=0"), "needs a lock"),
                (("check", "gen:dungeon"), "gen:KIND:SEED"),
                (("check", CELLAR, "--fault", "pit"), "gen:KIND:SEED")]:
            with self.subTest(arguments=arguments):
                self.assert_refused(arguments, *words)
        self.assertFalse((self.folder / "level.glb").exists())

    def test_bad_extras_name_their_node(self):
        for node, extras, word in [("door_red", {"needs": 3}, "`needs` must be a list"),
                                   ("door_red", {"keys": -1}, "`keys` must be"),
                                   ("key_red", {"grants": {"jump_hieght": 2}}, "jump_height"),
                                   ("spawn", {"shuts": "red"}, "closed, convex")]:
            with self.subTest(extras=extras):
                level = self.edited(lambda nodes, _: nodes[node]["extras"].update(extras))
                self.assert_refused(("check", level), "edited.glb", node, word)


main()
