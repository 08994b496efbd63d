"""The halls that the tests of Quake 3 maps start from, and a check that audits every route."""
from brush_audit import BrushAudit, mode_of
from harness import ProgramTest
from quake_maps import QuakeMap

ITEM = "item_quad_2"


def hall(item=(960, 128, 16), floor=0, **keys):
    return (QuakeMap().room((0, 0, floor), (1024, 256, 512)).entity("info_player_deathmatch", (64, 128, 24))
            .entity("item_quad", item, **keys))


def ledge():
    return hall((960, 128, 272)).block((768, 0, 0), (1024, 256, 256))


def pit():
    """512 units of lava. A jump clears 246."""
    return (hall(floor=-128).block((0, 0, -128), (256, 256, 0)).block((768, 0, -128), (1024, 256, 0))
            .block((256, 0, -128), (768, 256, -96), "lava"))


class QuakeCheck(ProgramTest):
    def report(self, level, *settings):
        options = [word for setting in settings for word in ("--set", setting)]
        report = self.json_of("check", self.write("map.bsp", level.data()), "--profile", "quake", "--only", "reach",
                              *options)
        audit = BrushAudit(level.data(), mode_of(report))
        for target in report["targets"]:
            self.assertIsNone(audit.fault_of(target) if "route" in target else None)
        return report

    def reached(self, level, *settings):
        return {target["name"]: target["reachable"] for target in self.report(level, *settings)["targets"]}[ITEM]

    def assert_verdict(self, verdict, level, *settings, saying=""):
        report = self.report(level, *settings)
        said = " ".join(each["message"] for each in report["findings"] + report["doubts"]) + str(report["notes"])
        self.assertEqual(report["verdict"], verdict, said)
        self.assertIn(saying, said)
