"""Quake 3 maps, alone and in archives."""
import io
import struct
import zipfile

from brush_audit import BrushAudit
from harness import main
from quake_checks import ITEM, QuakeCheck, hall, ledge, pit
from quake_maps import packed


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"maps/{name}.bsp", content)
    return data.getvalue()


class QuakeTest(QuakeCheck):
    def test_targets_have_their_class_and_index_and_the_maps_coordinates(self):
        level = hall().entity("light", (1, 2, 3)).entity("team_CTF_redflag", (500, 64, 16)).entity("item_botroam")
        report = self.report(level)
        self.assertEqual((report["verdict"], report["findings"]), ("pass", []))
        self.assertEqual([(target["name"], target["kind"], target["position"]) for target in report["targets"]],
                         [("info_player_deathmatch_1", "spawn", [64, 128, 24]), (ITEM, "item", [960, 128, 16]),
                          ("team_CTF_redflag_4", "goal", [500, 64, 16])])

    def test_player_clip_and_patches_stop_the_player_but_bot_clip_and_doors_do_not(self):
        wall = (500, 0, 0), (516, 256, 512)
        self.assertFalse(self.reached(hall().block(*wall, "clip")))
        self.assertTrue(self.reached(hall().block(*wall, "botclip")))
        curtain = [(500 + 100 * (y == 128), y, z) for z in (0, 256, 512) for y in (0, 128, 256)]
        self.assertIs(self.reached(hall().patch(curtain)), False)
        self.assertEqual(self.report(hall().entity("func_door", box=wall, angle=-1))["findings"], [])

    def test_the_player_crouches_under_41_units_and_not_under_39(self):
        self.assertTrue(self.reached(hall().block((500, 0, 41), (600, 256, 512))))
        self.assertIs(self.reached(hall().block((500, 0, 39), (600, 256, 512))), False)

    def test_an_item_drops_to_the_floor_unless_it_is_suspended(self):
        self.assertTrue(self.reached(hall((900, 128, 400))))
        self.assertIs(self.reached(hall((900, 128, 400), spawnflags=1)), False)
        # The origin is 24 up, a jump adds 45, and the reach is 36.
        self.assertTrue(self.reached(hall((900, 128, 103), spawnflags=1)))
        self.assertIs(self.reached(hall((900, 128, 108), spawnflags=1)), False)

    def test_pads_teleporters_and_lifts_lead_up_unless_they_are_off(self):
        self.assertIs(self.reached(ledge()), False)
        levels = {
            "pads": ledge().entity("trigger_push", box=((500, 96, 0), (564, 160, 8)), target="up")
                           .entity("target_position", (760, 128, 340), targetname="up"),
            "teleporters": ledge().entity("trigger_teleport", box=((500, 96, 0), (508, 160, 96)), target="up")
                                  .entity("misc_teleporter_dest", (800, 128, 280), targetname="up"),
            "movers": ledge().entity("func_plat", box=((672, 64, 248), (768, 192, 256)), height=248),
        }
        for key, level in levels.items():
            with self.subTest(key):
                self.assertEqual(self.report(level)["verdict"], "pass")
                self.assertIs(self.reached(level, f"import.{key}=false"), False)

    def test_lava_and_hurt_volumes_kill_and_a_bobbing_platform_crosses_them(self):
        self.assertIs(self.reached(pit()), False)
        self.assertTrue(self.reached(pit().entity("func_bobbing", box=((480, 96, -16), (544, 160, 0)), spawnflags=1,
                                                  height=180)))
        self.assertIs(self.reached(hall().entity("trigger_hurt", box=((300, 0, 0), (700, 256, 16)), dmg=100)), False)
        self.assertTrue(self.reached(hall().entity("trigger_hurt", box=((300, 0, 0), (700, 256, 16)), spawnflags=1)))

    def test_a_given_spawn_leaves_each_guess_with_its_own_item(self):
        for item, verdict in ((960, 64, 272), "inconclusive"), ((300, 64, 16), "pass"):
            level = hall((200, 128, 16)).block((768, 0, 0), (1024, 256, 256))
            level.entity("info_player_deathmatch", (128, 200, 24)).entity("item_of_a_mod", item)
            report = self.json_of("check", self.write("map.bsp", level.data()), "--profile", "quake", "--only", "reach",
                                  "--spawn", "64,64,24")
            self.assertEqual(report["verdict"], verdict)

    def test_a_route_keeps_its_turn_on_a_pad_at_the_foot_of_a_shaft(self):
        level = hall((128, 128, 400), floor=-256, spawnflags=1).block((0, 0, -256), (111, 256, 0))
        level.block((145, 0, -256), (1024, 256, 0)).block((111, 0, -256), (145, 111, 0))
        level.block((111, 145, -256), (145, 256, 0))
        level.entity("trigger_push", box=((111, 111, -256), (145, 145, -248)), target="up")
        route = self.report(level.entity("target_position", (128, 128, 400), targetname="up"))["targets"][1]["route"]
        self.assertLess(min(point[2] for leg in route["legs"] for point in leg), -230)

    def test_a_pad_is_entered_wherever_its_side_lies(self):
        # The squares of the search are 12 units wide, so one of these lies on a line between them.
        for x in range(500, 512):
            level = (ledge().entity("trigger_push", box=((x, -8, 0), (x + 64, 264, 96)), target="up")
                     .entity("target_position", (790, 128, 400), targetname="up"))
            self.assertTrue(self.reached(level), x)

    def test_a_door_that_starts_open_is_a_bridge_and_one_that_starts_shut_a_hatch(self):
        slab = (256, 64, -12), (768, 192, 0)
        self.assertTrue(self.reached(pit().entity("func_door", box=slab, angle=180, spawnflags=1)))
        cellar = hall((500, 128, -112), floor=-128).block((0, 0, -16), (256, 256, 0))
        self.assertTrue(self.reached(cellar.entity("func_door", box=((256, 0, -12), (1024, 256, 0)), angle=180)))

    def test_a_platform_is_left_in_the_middle_of_its_course(self):
        level = (hall((512, 128, 60), floor=-128, spawnflags=1).block((0, 0, -128), (128, 256, 0))
                 .block((128, 0, -128), (1024, 256, -96), "lava"))
        self.assertTrue(self.reached(level.entity("func_bobbing", box=((480, 96, -16), (544, 160, 0)), spawnflags=1,
                                                  height=350)))

    def test_water_is_swum(self):
        self.assertTrue(self.reached(ledge().block((0, 0, 0), (768, 256, 240), "water")))
        self.assertIs(self.reached(ledge().block((0, 0, 0), (768, 256, 220), "water")), False)

    def test_the_audit_finds_a_route_through_a_wall_or_the_air(self):
        def fault(level, *points):
            return BrushAudit(level.data()).fault_of({"name": ITEM, "kind": "item", "route": {"legs": [points]}})

        self.assertIsNone(fault(hall(), [64, 128, 0], [930, 128, 0]))
        self.assertIn("meets brush", fault(hall().block((500, 138, 0), (501, 256, 99)), [64, 128, 0], [930, 128, 0]))
        self.assertIn("no jump", fault(pit(), [64, 128, 0], [930, 128, 0]))
        self.assertIn("out of reach", fault(hall(), [64, 128, 0], [900, 128, 0]))

    def test_an_archive_gives_its_only_map_or_the_one_that_is_named(self):
        alone = self.json_of("inspect", self.write("MAP é.BSP", hall().data()))
        only = self.json_of("inspect", self.write("one.pk3", zipped(first=hall().data())))
        both = self.write("two.pk3", zipped(first=ledge().data(), Second=hall().data()))
        named = self.json_of("inspect", both, "--set", "import.map=second")
        self.assertEqual([alone["triangles"], only["triangles"], named["triangles"]], [72] * 3)
        self.assertEqual(alone["bounds"], [[-16, -16, -16], [1040, 272, 528]])
        self.assert_refused(["inspect", both], "two.pk3", "import.map", "first, second")
        self.assert_refused(["inspect", both, "--set", "import.map=third"], "no map 'third'")

    def test_a_finding_in_an_archive_replays(self):
        level = self.write("two.pk3", zipped(first=hall().data(), second=ledge().data()))
        report = self.json_of("check", level, "--set", "import.map=second", "--profile", "quake", "--only", "reach",
                              "--out", "out")
        self.assertTrue(self.json_of("replay", "out/report.json", report["findings"][0]["fingerprint"])["reproduced"])

    def test_broken_maps_are_refused_with_the_cause(self):
        def changed(lump, offset, form, *values):
            lumps = hall().patch([(0, 0, 0)] * 9).lumps()
            lumps[lump] = bytearray(lumps[lump])
            struct.pack_into(form, lumps[lump], offset, *values)
            return packed(lumps)

        whole = hall().data()
        for data, cause in ((whole[:100], "cut short"), (whole[:-9], "cut short"), (b"VBSP" + whole[4:], "IBSP"),
                            (whole[:4] + struct.pack("<i", 38) + whole[8:], "version 38"),
                            (changed(2, 0, "<f", float("nan")), "finite"), (changed(9, 0, "<i", 9999), "out of range"),
                            (changed(10, 0, "<f", float("inf")), "finite"), (changed(13, 96, "<i", 5), "patch of 5"),
                            (changed(8, 4, "<i", 2**30), "limit"), (changed(0, 0, "<c", b"x"), "entity 0"),
                            (hall().entity("func_door", model="*7").data(), "does not exist")):
            with self.subTest(cause):
                self.assert_refused(["inspect", self.write("bad.bsp", data)], "bad.bsp", cause)

    def test_broken_archives_and_bombs_are_refused(self):
        whole = zipped(first=hall().data())

        def stating(size):
            data = bytearray(whole)
            struct.pack_into("<I", data, whole.rindex(b"PK\1\2") + 24, size)
            return bytes(data)

        for data, cause in ((whole[:-30], "cut short"), (zipped(), "no .bsp"), (stating(2**31), "limit"),
                            (stating(200), "unpack")):
            with self.subTest(cause):
                self.assert_refused(["inspect", self.write("bad.pk3", data)], "bad.pk3", cause)


if __name__ == "__main__":
    main()
