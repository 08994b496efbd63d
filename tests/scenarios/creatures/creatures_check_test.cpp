// The `creatures` check: fault and twin for each limit of each body, the tables, and whole dungeons.
#include <fmt/core.h>

#include "reports/report_json.h"
#include "scenarios/creatures/encounters.h"
#include "tests/support/checking.h"
#include "tests/support/creature_audit.h"
#include "tests/support/dungeons.h"
#include "tests/support/full_cast.h"

namespace levelproof::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

SceneBuilder hall() { return SceneBuilder().room({0, 0, 0}, {20, 5, 8}).spawn({1, 0, 1}).goal({3, 0.5, 1}); }

SceneBuilder with(SceneBuilder scene, MarkerKind kind, const std::string& body, const Vec3& position) {
  scene.marker(kind, fmt::format("{}_{}", name_of(kind), body), position).level().markers.back().body = body;
  return scene;
}

SceneBuilder objective(const SceneBuilder& scene, const std::string& body, const Vec3& goal = {17, 0.3, 4}) {
  return with(with(scene, MarkerKind::Spawn, body, {7, 0, 5}), MarkerKind::Goal, body, goal);
}

SceneBuilder doorway(double width, double height) { return hall().wall_with_door(10, 0.3, 8, 5, 3, width, height); }

Report creatures_report(const Level& level, const Profile& profile = {}) {
  return check(level, profile, {.only = {"creatures"}});
}

testing::AssertionResult gets_there(const Report& report, const std::string& body) {
  const TargetResult& goal = target_of(report, "goal_" + body);
  if (report.verdict == Verdict::Pass && goal.reachable == true && goal.trail.length > 5)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << body << ": " << passes(report).message();
}

Profile with_boss() {
  Profile profile;
  profile.bodies["boss"] = {.height = 3, .radius = 0.9};
  profile.bodies["beetle"] = {.moves = Locomotion::Crawl, .height = 0.5, .radius = 0.5, .length = 1.8};
  return profile;
}

TEST(CreatureReach, EachBodyNeedsItsOwnWidthAndHeight) {
  const Profile profile = with_boss();
  for_each_seed(1, [&](Random& random) {
    for (const std::string body : {"bat", "scorpion", "serpent", "mummy", "boss", "beetle"}) {
      SCOPED_TRACE(body);
      const Placement placement = Placement::random(random);
      const double width = 2 * profile.bodies.at(body).radius;
      const double height = height_of(profile.bodies.at(body));
      const auto report = [&](double wide, double high) {
        return creatures_report(objective(doorway(wide, high), body).build(placement), profile);
      };
      EXPECT_TRUE(gets_there(report(width + 0.04, 4), body));
      EXPECT_TRUE(gets_there(report(3, height + 0.04), body));
      const Report narrow = report(width - 0.04, 4);
      EXPECT_TRUE(fails_by(narrow, "unreachable", CauseKind::TooNarrow, width - 0.04));
      EXPECT_THAT(narrow.findings, Contains(testing::Field(&Finding::body, body)));
      EXPECT_TRUE(fails_by(report(3, height - 0.04), "unreachable", CauseKind::TooLow, height - 0.04));
    }
  });
}

TEST(CreatureReach, LedgesAndSlopesStopThoseOnTheGround) {
  for_each_seed(1, [](Random& random) {
    for (const auto& [body, step] : {std::pair{"scorpion", 0.3}, {"serpent", 0.2}, {"mummy", 0.3}}) {
      SCOPED_TRACE(body);
      const Placement placement = Placement::random(random);
      const auto ledge = [&, body = body](double height) {
        return creatures_report(
            objective(hall().block({12, 0, 0}, {20, height, 8}), body, {17, height + 0.3, 4}).build(placement));
      };
      EXPECT_TRUE(gets_there(ledge(step - 0.01), body));
      EXPECT_TRUE(fails_by(ledge(step + 0.04), "unreachable", CauseKind::TooHigh, step + 0.04));
      const auto slope = [&, body = body](double angle) {
        const double top = 12 + 2 / std::tan(radians(angle));
        const SceneBuilder scene =
            hall().quad({12, 0, 0}, {12, 0, 8}, {top, 2, 8}, {top, 2, 0}).block({top, 0, 0}, {20, 2, 8});
        return creatures_report(objective(scene, body, {18, 2.3, 4}).build(placement));
      };
      EXPECT_TRUE(gets_there(slope(42), body));
      EXPECT_TRUE(fails_by(slope(50), "unreachable", CauseKind::TooSteep, 50, 0.5));
    }
  });
}

TEST(CreatureReach, ADropLeadsOnlyDown) {
  for (const std::string body : {"scorpion", "serpent", "mummy"}) {
    SceneBuilder scene = hall().block({5, 0, 0}, {13, 2, 8});
    scene = with(with(scene, MarkerKind::Spawn, body, {9, 2, 5}), MarkerKind::Goal, body, {18, 0.3, 4});
    EXPECT_TRUE(gets_there(creatures_report(scene.build()), body));
  }
}

TEST(CreatureReach, ABatFindsAHatchInTheCeilingAndAGapInAGrille) {
  for_each_seed(1, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto hatch = [&](double size) {
      const SceneBuilder scene = hall()
                                     .block({0, 3, 0}, {12, 3.2, 8})
                                     .block({12 + size, 3, 0}, {20, 3.2, 8})
                                     .block({12, 3, 0}, {13, 3.2, 4})
                                     .block({12, 3, 4 + size}, {13, 3.2, 8});
      return creatures_report(objective(scene, "bat", {17, 4, 4}).build(placement));
    };
    EXPECT_TRUE(gets_there(hatch(0.56), "bat"));
    EXPECT_TRUE(fails_by(hatch(0.44), "unreachable", CauseKind::TooNarrow, 0.44));
    const auto grille = [&](int missing) {
      SceneBuilder scene = hall();
      for (int bar = 0; bar <= 20; ++bar) {
        if (bar != missing) scene.block({10, 0, 0.4 * bar - 0.025}, {10.05, 5, 0.4 * bar + 0.025});
      }
      return creatures_report(objective(scene, "bat").build(placement));
    };
    EXPECT_TRUE(gets_there(grille(3), "bat"));
    EXPECT_TRUE(fails_by(grille(-1), "unreachable", CauseKind::TooNarrow, 0.35));
  });
}

TEST(CreatureReach, ABatNeedsNoFloor) {
  const auto report = [](double width) {
    SceneBuilder scene = SceneBuilder().room({0, 0, 0}, {20, 5, 8}).wall_with_door(10, 0.3, 8, 5, 3, width, 4);
    scene.volume(VolumeKind::Kill, "kill_lava", {-1, -1, -1}, {21, 1, 9});
    return creatures_report(
        with(with(scene, MarkerKind::Spawn, "bat", {5, 3, 5}), MarkerKind::Goal, "bat", {17, 3, 4}).build());
  };
  EXPECT_TRUE(gets_there(report(0.53), "bat"));
  EXPECT_TRUE(fails_by(report(0.47), "unreachable", CauseKind::TooNarrow, 0.47));
}

TEST(CreatureReach, DoorsOpenIfTheyHaveAKeyAndLinksAreThePlayersAlone) {
  for (const std::string body : {"bat", "scorpion"}) {
    SceneBuilder scene = objective(doorway(2, 3).door("door_red", {9.9, 0, 1.9}, {10.1, 3.1, 4.1}), body);
    scene.named("door_red").locked = true;
    scene.marker(MarkerKind::Link, "link_a", {6, 0, 2})
        .marker(MarkerKind::Link, "link_b", {14, 0, 2})
        .named("link_b")
        .far_end = true;
    EXPECT_TRUE(fails_by(creatures_report(scene.build()), "unreachable", CauseKind::Locked, 0));
    EXPECT_TRUE(gets_there(creatures_report(scene.key("key_red", {2, 0.5, 2}).build()), body));
    EXPECT_TRUE(fails_by(creatures_report(objective(hall().block({10, 0, 0}, {10.2, 5, 8}), body).build()),
                         "unreachable", CauseKind::Sealed, 0));
  }
}

TEST(CreatureReach, AnotherSpawnMayBeTheOneThatGetsThere) {
  const SceneBuilder scene = objective(hall().block({10, 0, 0}, {10.2, 5, 8}), "scorpion");
  const Report report = creatures_report(with(scene, MarkerKind::Spawn, "scorpion", {13, 0, 2}).build());
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(target_of(report, "goal_scorpion").reachable, false);
  EXPECT_THAT(report.notes, Contains(HasSubstr("goal_scorpion is reached from")));
}

TEST(CreatureReach, OneObstacleIsOneFindingWithItsConsequences) {
  const auto report = [](SceneBuilder scene) {
    const auto add = [&](MarkerKind kind, const std::string& name, const Vec3& position) {
      scene.marker(kind, name, position).named(name).body = "scorpion";
    };
    add(MarkerKind::Spawn, "first", {7, 0, 5});
    add(MarkerKind::Spawn, "second", {8, 0, 2});
    add(MarkerKind::Goal, "near", {13, 0.3, 1});
    add(MarkerKind::Goal, "far", {18, 0.3, 7});
    return creatures_report(scene.build());
  };
  for (const SceneBuilder& scene :
       {doorway(0.65, 3), hall().block({10, 0, 0}, {10.2, 5, 8}), doorway(0.65, 3).block({16, 0, 0}, {20, 0.1, 8})}) {
    const Report one = report(scene);
    ASSERT_THAT(codes_of(one), ElementsAre("unreachable"));
    EXPECT_EQ(one.findings.front().subject, "near");
    EXPECT_THAT(one.findings.front().consequences, ElementsAre("far", "second"));
  }
  const SceneBuilder two_rooms = hall().block({10, 0, 0.65}, {10.2, 5, 7.35}).block({10, 0, 3.9}, {20, 5, 4.1});
  EXPECT_THAT(codes_of(report(two_rooms)), ElementsAre("unreachable", "unreachable"));
}

TEST(CreatureSpawns, ThoseThatOneDoorwayKeepsInShareAWarning) {
  for_each_seed(2, [](Random& random) {
    SceneBuilder scene =
        with(with(doorway(1.5, 4), MarkerKind::Spawn, "boss", {14, 0, 4}), MarkerKind::Spawn, "boss", {17, 0, 4});
    scene.level().markers.back().name = "twin";
    const Report report = creatures_report(scene.build(Placement::random(random)), with_boss());
    const Finding finding = finding_of(report, "creature-stuck");
    EXPECT_NEAR(finding.cause.value().measured, 1.5, 0.02);
    EXPECT_THAT(finding.consequences, ElementsAre("twin"));
  });
}

TEST(CreatureSpawns, AreBlockedOnlyWhereTheBodyDoesNotFit) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    for (const auto& [body, radius] : {std::pair{"bat", 0.25}, {"scorpion", 0.35}, {"serpent", 0.4}, {"mummy", 0.3}}) {
      SCOPED_TRACE(body);
      const auto at = [&, body = body](const Vec3& point) {
        return creatures_report(
            with(hall().block({14, 0, 2}, {17, 4, 6}), MarkerKind::Spawn, body, point).build(placement));
      };
      EXPECT_THAT(codes_of(at({9, 0, radius + 0.01})), IsEmpty());
      EXPECT_TRUE(fails_by(at({9, 0.1, radius - 0.05}), "spawn-blocked", CauseKind::TooNarrow, 2 * (radius - 0.05)));
      EXPECT_TRUE(fails_by(at({15.5, 1, 4}), "spawn-blocked", CauseKind::Sealed, 0));
    }
  });
}

TEST(CreatureSpawns, WhatIsPlacedOrAssumedOnlyWarns) {
  const Report placed = creatures_report(
      with(doorway(0.7, 3), MarkerKind::Goal, "serpent", {17, 0.3, 4}).block({0, 0, 7.9}, {1, 1, 8}).build());
  EXPECT_EQ(placed.verdict, Verdict::Pass);
  EXPECT_THAT(placed.notes, Contains(HasSubstr("were placed")));
  for (const char* body : {"bat", "scorpion", "serpent", "mummy"})
    EXPECT_GT(placed.metrics.at(fmt::format("creatures.{}.engaged", body)), 0);
  const Report enemy = creatures_report(with(hall(), MarkerKind::Spawn, "enemy", {9, 0, 0.1}).build());
  EXPECT_THAT(codes_of(enemy, Severity::Warning), ElementsAre("spawn-blocked"));
  EXPECT_THAT(enemy.notes, Contains(HasSubstr("run as a mummy")));
}

TEST(CreaturesCheck, ASerpentInANarrowDeadEndHasNoRoomToTurn) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto report = [&](double width) {
      const SceneBuilder scene =
          hall().block({6, 0, 0}, {20, 5, 4 - width / 2}).block({6, 0, 4 + width / 2}, {20, 5, 8});
      return creatures_report(with(scene, MarkerKind::Spawn, "serpent", {13, 0, 4}).build(placement));
    };
    const Report narrow = report(1.2);
    EXPECT_NEAR(finding_of(narrow, "no-room-to-turn").cause.value().measured, 1.2, 0.02);
    EXPECT_THAT(report(2.6).findings, IsEmpty());
  });
}

TEST(CreaturesCheck, PlacedSquadsDoNotJamInADoorway) {
  for_each_seed(1, [](Random& random) {
    for (const double width : {0.7, 0.8, 0.9, 1.0}) {
      const Report report = creatures_report(doorway(width, 2.2).build(Placement::random(random)));
      EXPECT_THAT(codes_of(report, Severity::Warning), testing::Not(Contains("creature-stuck"))) << width;
    }
  });
}

// The nav grid knows its width, but not that it is too long for the corner.
TEST(CreaturesCheck, ALongCrawlerSticksInANarrowCorner) {
  const auto report = [](double width) {
    const SceneBuilder scene = hall().block({0, 0, width}, {20 - width, 5, 8});
    Profile profile = with_boss();
    profile.bodies["beetle"].length = 3.2;
    return creatures_report(with(scene, MarkerKind::Spawn, "beetle", {20 - width / 2, 0, 5.5}).build(), profile);
  };
  EXPECT_THAT(codes_of(report(1.4), Severity::Warning), Contains("creature-stuck"));
  EXPECT_THAT(report(4).findings, IsEmpty());
}

std::vector<TightSpot> rows_of(const Report& report, const std::string& body, TightSpotKind kind) {
  std::vector<TightSpot> rows = report.tight_spots;
  std::erase_if(rows, [&](const TightSpot& row) { return row.body != body || row.kind != kind; });
  return rows;
}

TEST(TightSpots, NameEachLimitWithItsSize) {
  const auto report = [](const SceneBuilder& scene, const std::string& body) {
    return creatures_report(with(scene, MarkerKind::Spawn, body, {4, 0, 5}).build());
  };
  const auto sized = [](double measured, double needed) {
    return Contains(testing::AllOf(testing::Field(&TightSpot::measured, testing::DoubleNear(measured, 0.03)),
                                   testing::Field(&TightSpot::needed, testing::DoubleNear(needed, 0.01))));
  };
  const auto passage = [](double width) {
    return hall().block({9, 0, 0}, {14, 5, 3}).block({9, 0, 3 + width}, {14, 5, 8});
  };
  const Report shut = report(doorway(0.76, 3), "serpent");
  EXPECT_THAT(rows_of(shut, "serpent", TightSpotKind::NoPassage), sized(0.76, 0.8));
  EXPECT_NEAR(shut.metrics.at("creatures.serpent.level_used_percent"), 50, 3);
  EXPECT_THAT(rows_of(report(passage(1.3), "serpent"), "serpent", TightSpotKind::NoRoomToTurn), sized(1.3, 1.6));
  EXPECT_THAT(rows_of(report(passage(2), "serpent"), "serpent", TightSpotKind::TurnOneWay), sized(2, 2.4));
  EXPECT_THAT(rows_of(report(doorway(3, 2), "bat"), "bat", TightSpotKind::NoRoomToFly), sized(2, 3.35));
  const SceneBuilder columns = hall().block({12, 0, 3}, {12.5, 5, 3.5}).block({12, 0, 4.2}, {12.5, 5, 4.7});
  EXPECT_THAT(rows_of(report(columns, "serpent"), "serpent", TightSpotKind::DenseColumns), sized(0.7, 0.8));
  for (const char* body : {"bat", "serpent"}) EXPECT_THAT(report(hall(), body).tight_spots, IsEmpty());
}

TEST(CreaturesCheck, NavGridsAStoreyThatLiesFarAboveAnother) {
  SceneBuilder scene = SceneBuilder().room({0, 0, 0}, {24, 12, 8}).spawn({20, 0, 6}).goal({22, 0.5, 6});
  scene.quad({2, 0, 0}, {2, 0, 2}, {16, 7, 2}, {16, 7, 0}).block({16, 6.8, 0}, {24, 7, 8});
  const Level level = with(scene, MarkerKind::Spawn, "mummy", {18, 0, 6}).build();
  const Profile profile;
  Workspace workspace(level, profile, 1);
  const Population population(workspace);
  for (const double storey : {0, 7})
    EXPECT_GE(population.species().front().nav_grid.value().node_near({22, storey, 6}, 0.5), 0);
}

TEST(CreaturesCheck, IsTheSameAtAnyThreadCount) {
  Random random(1);
  const Level level = level_of(dungeon_request(random, {{"rooms", "8"}}));
  const auto text = [&](int threads) {
    Report report = check(level, {}, {.only = {"creatures"}, .threads = threads});
    EXPECT_FALSE(report.sorties.empty());
    report.timing.clear();
    return to_json(report);
  };
  EXPECT_EQ(text(1), text(3));
}

struct Tally {
  int chases = 0;
  int prompt = 0;
  int sorties = 0;
  int stuck = 0;
  long frames = 0;
  double deepest = -infinity;
  double longest_move = 0;

  void add(const CreatureAudit& audit) {
    frames += audit.frames();
    deepest = std::max(deepest, audit.deepest());
    longest_move = std::max(longest_move, audit.longest_move());
  }

  void add(const Sortie& sortie) {
    const bool is_chase = sortie.tactic == Tactic::Chase && sortie.has_route;
    chases += is_chase ? 1 : 0;
    prompt += is_chase && sortie.is_done && sortie.time <= 3 * sortie.shortest_time ? 1 : 0;
    sorties += sortie.has_route ? 1 : 0;
    stuck += sortie.ends_stuck ? 1 : 0;
  }
};

TEST(CreaturesCheck, EngagePromptlyAndStayOutOfSolidsInDungeons) {
  std::map<std::string, Tally> tallies;
  for_each_seed(2, [&](Random& random) {
    const Level level = level_of(dungeon_request(random));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Population population(workspace);
    for (const Species& species : population.species()) {
      EXPECT_THAT(species.blocked_spawns, IsEmpty());
      CreatureAudit audit(level);
      const auto watch = [&](const BodyState& player, const Squad& squad, int tick) {
        if (player.is_standing()) audit.look_at(capsule_of(profile.player()), player.feet);
        for (const Squad::Member& member : squad.members()) audit.look_at(*member.creature, tick == 0);
      };
      for (const std::vector<CreatureStart>& squad : species.squads()) {
        for (const EncounterResult& result : run_encounters(population, species, squad, watch))
          tallies[species.name].add(result.sortie);
      }
      tallies[species.name].add(audit);
    }
  });
  for (const auto& [body, tally] : tallies) {
    fmt::print(
        "{}: {} of {} chases are prompt, {} of {} sorties end stuck; {} frames, deepest {:.4f} m, longest move {:.2f} "
        "m\n",
        body, tally.prompt, tally.chases, tally.stuck, tally.sorties, tally.frames, tally.deepest, tally.longest_move);
    EXPECT_GE(tally.prompt, 0.95 * tally.chases);
    EXPECT_LT(tally.stuck, 0.01 * tally.sorties);
    EXPECT_LT(tally.deepest, 0.01);
    EXPECT_LT(tally.longest_move, 0.3);
  }
}

TEST(CreaturesCheck, AFullCastKeepsUpAndStaysOutOfSolids) {
  Tally tally;
  int hidden = 0;
  int ticks = 0;
  for_each_seed(1, [&](Random& random) {
    const Level level = with_full_cast(level_of(dungeon_request(random)));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Population population(workspace);
    FullCast cast(population);
    CreatureAudit audit(level);
    const double radius = hull_radius_of(profile.camera);
    for (int tick = 0; tick < 1800; ++tick, ++ticks) {
      cast.step();
      audit.look_at({radius, 2 * radius}, cast.camera().position - up(radius));
      hidden += cast.camera().hidden_ticks > 0 ? 1 : 0;
      for (const Squad& squad : cast.squads()) {
        for (const Squad::Member& member : squad.members()) audit.look_at(*member.creature, tick == 0);
      }
    }
    for (const Squad& squad : cast.squads()) {
      for (const Squad::Member& member : squad.members()) {
        ++tally.sorties;
        tally.stuck += distance(member.creature->feet(), cast.player().feet) > 25 ? 1 : 0;
      }
    }
    tally.add(audit);
  });
  fmt::print("{} of {} are left behind; {} frames, deepest {:.4f} m, longest move {:.2f} m; hidden in {:.2f}%\n",
             tally.stuck, tally.sorties, tally.frames, tally.deepest, tally.longest_move, 100.0 * hidden / ticks);
  EXPECT_EQ(tally.sorties % 19, 0);
  EXPECT_LT(tally.stuck, 0.01 * tally.sorties);
  EXPECT_LT(tally.deepest, 0.01);
  EXPECT_LT(tally.longest_move, 0.3);
}

}  // namespace
}  // namespace levelproof::test
