import json
import struct

from evolve_server import Server
from harness import ProgramTest, main
from scripted_designer import TASTES, alone, rounds_needed, with_taste_agent

QUICK = ("--without", "player", "--set", "city.size=100")
BOTS = ("--set", "city.size=100", "--set", "balance.matches=4", "--set", "balance.points=100")


class Served(ProgramTest):
    def serve(self, *arguments, folder="cities"):
        server = Server(self.folder / folder, *arguments)
        self.addCleanup(server.kill)
        return server

    def test_the_picks_are_the_parents_and_undo_takes_them_back(self):
        server = self.serve(*QUICK)
        first = server.view["maps"]
        second = server.change("/breed", picks=[7, 2])["maps"]
        self.assertEqual([city["origin"] for city in second], ["parent"] * 2 + ["child"] * 6 + ["novel"])
        self.assertEqual([city["figures"] for city in second[:2]], [first[6]["figures"], first[1]["figures"]])
        self.assertEqual(server.get("/generations/1")["choice"], {"by": "designer", "picks": [7, 2]})
        undone = server.change("/undo", to=1)
        self.assertEqual((undone["maps"], undone["generations"], undone["taste"]["lessons"]), (first, 1, 0))
        self.assertEqual(server.change("/breed", picks=[7, 2])["maps"], second)

    def test_an_undo_that_is_sent_twice_is_made_once_and_loses_nothing(self):
        server = self.serve(*QUICK)
        server.change("/breed", picks=[1, 2])
        third = server.change("/breed", picks=[3, 4])
        request = json.dumps({"revision": third["revision"], "to": 2})
        self.assertEqual([server.ask("/undo", request)[0] for _ in range(2)], [200, 409])
        server.view = server.get("/generations/last")
        server.change("/undo", to=1)
        self.assertEqual([server.change("/redo")["generations"] for _ in range(2)], [2, 3])
        self.assertEqual((server.view["maps"], server.view["can_redo"]), (third["maps"], False))

        server.change("/undo", to=1)
        self.assertFalse(server.change("/breed", picks=[8, 9])["can_redo"])
        self.assertEqual(self.serve(folder="cities/undone/3").view["maps"], third["maps"])

    def test_a_stale_tab_gets_the_map_that_it_shows_or_nothing(self):
        server = self.serve(*QUICK)
        stale = server.change("/breed", picks=[1, 2])
        paths = [f"/generations/{number}/5.glb?digest={stale['digests'][number - 1]}" for number in (1, 2)]
        first, second = (server.ask(path) for path in paths)
        server.change("/undo", to=1)
        self.assertEqual(server.ask(paths[1])[0], 409)
        server.change("/breed", picks=[3, 4])
        self.assertNotEqual(server.ask("/generations/2/5.glb"), second)
        self.assertEqual(server.ask(paths[0]), first)
        for path in paths[1], paths[1].replace("glb", "png"), f"/generations/2/5.glb?revision={stale['revision']}":
            self.assertEqual(server.ask(path)[0], 409, path)

    def test_a_tab_of_another_evolution_changes_nothing(self):
        stale, server = self.serve(*QUICK).view, self.serve(*QUICK, "--seed", 2, folder="other")
        request = {"revision": stale["revision"], "digest": stale["digests"][0], "picks": [1, 2]}
        self.assertEqual(stale["revision"], server.view["revision"])
        self.assertEqual(server.ask("/breed", json.dumps(request))[0], 409)

    def test_it_goes_on_after_being_killed_as_if_it_had_not_been(self):
        steady, killed = (self.serve(*QUICK, "--seed", "a <b> ü", folder=name) for name in ("steady", "killed"))
        for server in steady, killed:
            for picks in [1, 2], [3, 9], [4, 5]:
                server.change("/breed", picks=picks)
        killed.kill()
        revived = self.serve(folder="killed")
        self.assertEqual(revived.view, steady.view)
        self.assertEqual(revived.change("/taste"), steady.change("/taste"))
        self.assert_refused(["evolve", "--out", "killed", "--seed", "2"], "killed", "--seed a <b> ü")
        self.assert_refused(["evolve", "--out", "killed", "--set", "city.size=150"], "--set city.size=100")

    def test_an_export_is_made_again_from_its_record_and_has_the_figures_shown(self):
        server = self.serve(*BOTS)
        status, glb = server.ask("/generations/1/4.glb")
        self.assertEqual(status, 200)
        record = json.loads(glb[20:20 + struct.unpack("<I", glb[12:16])[0]])["asset"]["extras"]["levelproof"]
        rules = [word for rule in record["rules"].items() for word in ("--set", "=".join(rule))]
        self.json_of("generate", "city", "--seed", record["seed"], *rules, "--out", "again.glb")
        self.assertTrue((self.folder / "again.glb").read_bytes() == glb)
        metrics = self.json_of("check", "again.glb", "--only", "balance", *BOTS[2:])["metrics"]
        figures = server.view["maps"][3]["figures"]
        self.assertAlmostEqual(figures["exposure"], metrics["balance.exposure_percent"], 2)
        self.assertAlmostEqual(figures["fight_time"], metrics["balance.deathmatch.fight_time_s"], 2)

    def test_other_hosts_and_origins_are_refused(self):
        server = self.serve(*QUICK)
        self.assertEqual(server.address.hostname, "127.0.0.1")
        own = server.address.netloc
        request = json.dumps({"revision": 1, "picks": [1, 2]})
        for headers in ({"Host": "site.example"}, {"Host": "localhost.site.example"}, {"Origin": "null"},
                        {"Origin": "http://site.example"}, {"Origin": "http://127.0.0.1:1"},
                        {"Sec_Fetch_Site": "cross-site"}):
            with self.subTest(headers):
                self.assertEqual(server.ask("/generations/1/1.png", **headers)[0], 403)
                self.assertEqual(server.ask("/breed", request, **headers)[0], 403)
        self.assertEqual(server.ask("/breed", request, Content_Type="text/plain")[0], 400)
        self.assertEqual(server.get("/generations/last")["generations"], 1)
        self.assertEqual(server.ask("/", Host="localhost:8000")[0], 200)
        self.assertEqual(server.ask("/breed", request, Origin=f"http://{own}")[0], 200)

    def test_a_bad_or_stale_request_changes_nothing(self):
        server = self.serve(*QUICK)
        bad = [("/breed", {"picks": picks}) for picks in ([1, 1], [0, 1], [1, 10], [1], [1, 2.5], "12", None)]
        for path, request in [*bad, ("/breed", {}), ("/taste", {}), ("/undo", {"to": 1}), ("/undo", {"to": 0})]:
            self.assertEqual(server.ask(path, json.dumps({"revision": 1, **request}))[0], 400, request)
        self.assertEqual(server.ask("/breed", "{")[0], 400)
        self.assertEqual(server.ask("/breed", json.dumps({"revision": 0, "picks": [1, 2]}))[0], 409)
        for path in "/generations/2", "/generations/0/1.glb", "/generations/1/10.png":
            self.assertEqual(server.ask(path)[0], 400, path)
        self.assertEqual(server.get("/generations/last"), server.view)

    def test_two_servers_share_neither_a_port_nor_a_folder(self):
        first = self.serve(*QUICK)
        self.assert_refused(["evolve", "--out", "cities", "--port", first.address.port], "in use")
        second = self.serve()
        first.change("/breed", picks=[1, 2])
        with self.assertRaisesRegex(RuntimeError, "evolution.json: something else has changed it"):
            second.change("/breed", picks=[3, 4])
        self.assertEqual(self.serve().view, first.view)

    def test_the_taste_agent_saves_picks(self):
        # So few seeds cannot hold it to the third that bench/evolve_targets.py does.
        unaided, aided = (sum(rounds_needed(TASTES["garden"], seed, help_out) for seed in range(1, 7))
                          for help_out in (alone, with_taste_agent))
        self.assertLess(aided, unaided)


class Automatic(ProgramTest):
    def search(self, folder, *arguments):
        return self.json_of("evolve", "--auto", "--out", folder, *arguments)

    def test_it_beats_random_search_with_as_many_evaluations(self):
        mix = ("--without", "player", "--mix", "parks=max,height=max,low_cover=20:2")
        for seed in range(3):
            bred, drawn = (self.search(f"{seed}{flags}", *mix, "--seed", seed, *flags) for flags in ([], ["--random"]))
            self.assertEqual((bred["evaluations"], drawn["evaluations"]), (9 + 19 * 7,) * 2)
            self.assertEqual(bred["scores"], sorted(bred["scores"]))
            self.assertGreater(bred["best"]["score"], drawn["best"]["score"])

    def test_the_result_depends_on_neither_threads_nor_a_pause(self):
        self.search("paused", *BOTS, "--generations", 1, "--threads", 2)
        results = [self.search("paused", "--generations", 2, "--threads", 2),
                   self.search("whole", *BOTS, "--generations", 2, "--threads", 1)]
        files = [(self.folder / result.pop("file")).read_bytes() for result in results]
        self.assertEqual(results[0], results[1])
        self.assertTrue(files[0] == files[1])
        self.assertEqual(self.json_of("check", "whole/best.glb", "--only", "reach")["verdict"], "pass")

    def test_bad_options_are_refused(self):
        for arguments, word in ((["--mix", "fun=max"], "playability"), (["--mix", "parks"], "FIGURE=AIM"),
                                (["--mix", "parks=lots"], "max, min"), (["--mix", "parks=max:0"], "weight"),
                                (["--without", "player"], "player agent"), (["--without", "taste"], "taste"),
                                (["--set", "city.sise=100"], "'size'"), (["--set", "city.size=10"], "100 to 2000"),
                                (["--set", "balance.matches=0"], "--without player"), (["--port", 1], "--auto")):
            self.assert_refused(["evolve", "--auto", *arguments], word)
        self.assert_refused(["evolve", "--mix", "parks=max"], "--auto")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_damaged_or_newer_folder_is_refused_by_name(self):
        self.search("cities", *QUICK, "--mix", "parks=max", "--generations", 2)
        for name, old, new, cause in (("evolution.json", '"format": 1', '"format": 2', "its format is 2"),
                                      ("evolution.json", '"seed"', "seed", "damaged"),
                                      ("generation-002.json", '"genome":"', '"genome":"0', "digits"),
                                      ("generation-002.json", '"picks":[', '"picks":[1', "picks")):
            file = self.folder / "cities" / name
            text = file.read_text()
            file.write_text(text.replace(old, new))
            self.assert_refused(["evolve", "--auto", "--mix", "parks=max"], name, cause)
            file.write_text(text)


main()
