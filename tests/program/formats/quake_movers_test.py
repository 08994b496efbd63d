"""Quake 3's doors, buttons and movers. The expected values are from the rules of the game's source."""
import math

from harness import main
from quake_checks import QuakeCheck, hall, ledge, pit

DOOR = (500, 0, 0), (516, 256, 512)
SHAFT = (672, 64, 248), (768, 192, 256)


def door(**keys):
    return hall().entity("func_door", box=DOOR, **{"angle": -1, **keys})


def with_button(level, x, **keys):
    return level.entity("func_button", box=((x, 0, 16), (x + 32, 8, 48)), angle=270, target="d", **keys)


class DoorsTest(QuakeCheck):
    def test_a_door_travels_its_length_and_two_units_less_its_lip(self):
        # The player crouches to 40 units, and is 30 wide.
        for angle, lip, verdict in ((-1, 472, "pass"), (-1, 476, "fail"), (90, 226, "pass"), (90, 230, "fail"),
                                    (0, 8, "fail"), (-2, 40, "pass"), (-2, 100, "fail")):
            with self.subTest(angle=angle, lip=lip):
                self.assert_verdict(verdict, door(angle=angle, lip=lip))

    def test_a_door_that_opens_too_little_blocks_whatever_fires_it(self):
        self.assert_verdict("fail", with_button(door(targetname="d", lip=496), 400))

    def test_a_door_that_slides_along_the_way_does_not_pass(self):
        self.assertNotEqual(self.report(door(angle=0, lip=-100))["verdict"], "pass")

    def test_a_named_door_stays_where_it_starts_unless_it_is_fired(self):
        self.assert_verdict("fail", door(targetname="d"), saying="func_door_3 never moves")
        self.assert_verdict("fail", door(targetname="d").entity("target_relay", targetname="r", target="d"))
        self.assert_verdict("pass", door(targetname="d", spawnflags=1))
        self.assert_verdict("pass", door(targetname="d", health=1))
        self.assert_verdict("pass", door(targetname="d").entity("func_timer", target="d", spawnflags=1))
        self.assert_verdict("fail", door(targetname="d").entity("func_timer", target="d"))
        self.assert_verdict("pass", door(targetname="d", wait=-1).entity("trigger_always", target="d"))
        self.assert_verdict("fail", door(targetname="d", wait=-1, spawnflags=1).entity("trigger_always", target="d"))

    def test_a_door_opens_only_if_some_opener_is_reached(self):
        self.assert_verdict("pass", with_button(door(targetname="d", wait=-1), 400))
        self.assert_verdict("fail", with_button(door(targetname="d"), 600), saying="func_button_4 is out of reach")
        self.assert_verdict("pass", with_button(with_button(door(targetname="d"), 600), 400))
        self.assert_verdict("fail", with_button(with_button(door(targetname="d"), 600), 700))
        level = door(targetname="d").entity("target_relay", targetname="r", target="d")
        self.assert_verdict("pass", level.entity("trigger_multiple", box=((400, 0, 0), (616, 256, 128)), target="r"))
        self.assert_verdict("pass", door(targetname="d", wait=-1).entity("item_health", (300, 64, 16), target="d"))

    def test_a_button_that_is_shot_must_be_in_sight(self):
        def high_button(x, wait):
            level = door(targetname="d", wait=wait)
            return level.entity("func_button", box=((x, 0, 400), (x + 32, 8, 432)), angle=270, target="d", health=1)

        self.assert_verdict("pass", high_button(400, -1))
        self.assert_verdict("inconclusive", high_button(600, -1), saying="func_button_4")
        self.assert_verdict("pass", high_button(400, 2))
        self.assert_verdict("inconclusive", high_button(600, 2), saying="func_door_3")

    def test_a_door_that_may_shut_too_soon_decides_nothing(self):
        both = with_button(with_button(door(targetname="d", wait=0.1, speed=5000), 16), 960)
        self.assert_verdict("inconclusive", both, saying='"wait" "-1"')
        self.assert_verdict("pass", with_button(door(targetname="d"), 16))
        level = door(targetname="d", spawnflags=1)
        level.entity("trigger_multiple", box=((100, 0, 0), (490, 256, 512)), target="d")
        self.assert_verdict("inconclusive", level, saying="may shut")
        self.assert_verdict("pass", with_button(door(targetname="d", spawnflags=1), 400))

    def test_the_first_door_of_a_team_works_the_rest(self):
        def pair(first, second):
            level = hall().entity("func_door", box=((300, 0, 0), (316, 16, 64)), angle=-1, team="t", **first)
            return level.entity("func_door", box=DOOR, angle=-1, team="t", **second)

        self.assert_verdict("fail", pair({"targetname": "d"}, {}))
        self.assert_verdict("pass", pair({}, {"targetname": "d"}))
        self.assert_verdict("pass", with_button(pair({"targetname": "d", "wait": -1}, {}), 400))

    def test_a_door_that_one_team_opens_stops_the_other(self):
        for team, verdict in (("red", "pass"), ("blue", "fail")):
            level = door(targetname="d")
            level.entity("trigger_multiple", box=((400, 0, 0), (616, 256, 128)), target="d", spawnflags=1)
            level.entities[1]["classname"] = f"team_CTF_{team}player"
            self.assert_verdict(verdict, level)

    def test_a_bridge_is_out_only_once_it_is_fired(self):
        def bridged():
            return pit().entity("func_door", box=((256, 64, -12), (768, 192, 0)), angle=180,
                                spawnflags=1, targetname="d", wait=-1)

        self.assert_verdict("pass", with_button(bridged(), 100))
        self.assertNotEqual(self.report(with_button(bridged(), 900))["verdict"], "pass")
        self.assert_verdict("fail", bridged())


class MoversTest(QuakeCheck):
    def test_a_named_lift_must_be_fired_from_aboard(self):
        def lift():
            return ledge().entity("func_plat", box=SHAFT, height=248, targetname="d")

        self.assert_verdict("fail", lift(), saying="func_plat_3 never moves")
        self.assert_verdict("pass", lift().entity("trigger_multiple", box=((680, 72, 8), (760, 184, 24)), target="d"))
        self.assert_verdict("inconclusive", with_button(lift(), 16), saying="from afar")

    def test_a_lift_takes_nobody_through_a_ceiling(self):
        level = ledge().entity("func_plat", box=SHAFT, height=248).block((600, 0, 120), (768, 256, 136))
        self.assertIsNot(self.reached(level), True)

    def test_what_lies_between_a_lifts_stops_fails_no_map(self):
        level = hall((900, 128, 216)).entity("func_plat", box=((672, 64, 432), (768, 192, 440)), height=432)
        # The shaft is open only at its foot, and to a niche halfway up.
        for low, high in (((768, 0, 0), (1024, 256, 200)), ((768, 0, 280), (1024, 256, 512)),
                          ((656, 0, 0), (768, 64, 512)),
                          ((656, 192, 0), (768, 256, 512)), ((656, 64, 100), (672, 192, 512))):
            level.block(low, high)
        self.assertIsNot(self.reached(level), False)

    def test_a_rising_lift_adds_nothing_to_a_jump(self):
        def lift(top):
            return ledge().entity("func_plat", box=((640, 64, top - 8), (768, 192, top)), height=top - 8, speed=400)
        self.assert_verdict("pass", lift(216))
        self.assertIs(self.reached(lift(152)), False)

    def test_a_teleporter_is_timed_to_drop_the_player_onto_a_mover(self):
        level = ledge().entity("func_bobbing", box=((400, 64, 248), (528, 192, 256)), spawnflags=1, height=232)
        level.entity("misc_teleporter_dest", (64, 128, 400), targetname="up")
        self.assertIs(self.reached(level), False)
        level.entity("trigger_teleport", box=((300, 0, 0), (332, 64, 64)), target="up")
        self.assertIs(self.reached(level), True)

    def test_each_mover_takes_as_long_as_in_the_game(self):
        arm = {"box": ((-8, -8, -99), (8, 8, 0))}
        for kind, keys, period in (("func_plat", {"box": SHAFT, "height": 200}, 2 * (1 + 2)),
                                   ("func_bobbing", {"box": SHAFT, "speed": 3}, 3),
                                   ("func_rotating", {**arm, "speed": -90}, 4),
                                   ("func_pendulum", arm, 2 * math.pi * math.sqrt(3 * 100 / 800))):
            level = self.write("map.bsp", hall().entity(kind, **keys).data())
            mover, = self.json_of("inspect", level)["movers"]
            self.assertAlmostEqual(mover["period_s"], period, 2)

    def test_a_train_moves_only_round_a_loop(self):
        def train(**last):
            level = pit().entity("func_train", (0, 0, 0), box=((260, 96, -16), (324, 160, 0)), target="a")
            level.entity("path_corner", (0, 0, 0), targetname="a", target="b")
            return level.entity("path_corner", (440, 0, 0), targetname="b", **last)

        self.assert_verdict("pass", train(target="a"))
        self.assert_verdict("fail", train(), saying="never moves")

    def test_what_turns_lets_the_player_by(self):
        for kind in ("func_rotating", "func_pendulum"):
            with self.subTest(kind):
                level = hall().entity(kind, (508, 128, 256), box=((-8, -128, -256), (8, 128, 256)))
                self.assert_verdict("pass", level)
                self.assert_verdict("pass", hall().entity(kind, (508, 128, 400), box=((-8, -32, -32), (8, 32, 32))))


if __name__ == "__main__":
    main()
