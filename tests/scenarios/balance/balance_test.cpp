#include "tests/support/yards.h"

namespace levelproof::test {
namespace {

using testing::HasSubstr;

bool raises(const Report& report, const std::string& code) {
  return std::ranges::count(report.findings, code, &Finding::code) > 0;
}

const Balance& balance_in(const Report& report) {
  if (!report.balance) throw std::logic_error("balance was not checked");
  return *report.balance;
}

TEST(Balance, SpawnsAreExposedOnlyInSightAndInRange) {
  for_each_seed(2, [](Random& random) {
    const Placement place = Placement::random(random);
    EXPECT_THAT(finding_of(weighed(yard(52, 6).build(place)), "spawn-exposed").message, HasSubstr("48.0 m"));
    EXPECT_FALSE(raises(weighed(yard(56, 6).build(place)), "spawn-exposed"));
    EXPECT_FALSE(raises(weighed(yard(30, 6).block({10, 0, 2}, {11, 2, 4}).build(place)), "spawn-exposed"));
    EXPECT_TRUE(raises(weighed(yard(30, 6).block({10, 0, 2}, {11, 1.2, 4}).build(place)), "spawn-exposed"));
  });
}

TEST(Balance, WaysAreUnfairJustPastTheLimit) {
  for_each_seed(3, [](Random& random) {
    const Placement place = Placement::random(random);
    EXPECT_FALSE(raises(weighed(yard(59, 10).goal({27, 0.5, 5}).build(place)), "unfair")) << "25 m and 30 m";
    const Report report = weighed(yard(59, 10).goal({26, 0.5, 5}).build(place));
    EXPECT_EQ(finding_of(report, "unfair").subject, "red");
    EXPECT_NEAR(balance_in(report).sides[0].ways[0].length.value_or(0), 24, 0.3);
    EXPECT_NEAR(balance_in(report).sides[1].ways[0].length.value_or(0), 31, 0.3);
  });
}

// A pad throws the player from x = 6 to x = 26, over a wall, in a parabola that is 8 m high and 26.7 m long.
TEST(Balance, AWayIncludesTheFlightFromAJumpPad) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {40, 14, 4}).block({15, 0, 0}, {17, 4, 4}).goal({30, 0.5, 2});
  scene.marker(MarkerKind::Spawn, "red", {2, 0, 2}).marker(MarkerKind::Spawn, "blue", {38, 0, 2});
  for (const char* team : {"red", "blue"}) scene.named(team).team = team;
  scene.volume(VolumeKind::Pad, "pad", {5.5, 0, 1.5}, {6.5, 0.2, 2.5}).level().volumes.back().apex = {16, 8.1, 2};
  const Report report = weighed(scene.build());
  EXPECT_NEAR(balance_in(report).sides[0].ways[0].length.value_or(0), 4 + 26.7 + 4, 1);
}

TEST(Balance, AGoalAtEachDoorIsFair) {
  SceneBuilder scene = yard(40, 6).goal({6, 0.5, 3});
  EXPECT_FALSE(raises(weighed(scene.marker(MarkerKind::Goal, "goal_2", {34, 0.5, 3}).build()), "unfair"));
}

TEST(Balance, SafetyFollowsTheFormula) {
  SceneBuilder scene = yard(104, 2.6).marker(MarkerKind::Item, "item_armour", {27, 0.5, 1.3});
  scene.named("item_armour").item_kind = "armour";
  Profile profile = quick_balance();
  profile.balance.values["armour"] = 4;
  const Report report = weighed(scene.build(), profile);
  const std::vector<Side>& sides = balance_in(report).sides;
  EXPECT_NEAR(sides[0].resource_safety, 4 * (75.0 - 25) / (75 + 25), 0.05);
  EXPECT_EQ(sides[1].resource_safety, 0);
  // Safety is over 0.35 for 32.5 m in front of a spawn, and on the 1.7 m behind it.
  EXPECT_NEAR(sides[0].safe_area / report.metrics.at("balance.area_m2"), 34.2 / 103.4, 0.01);
  EXPECT_THAT(finding_of(report, "unfair").message, HasSubstr("item_armour"));
}

TEST(Balance, OpenGroundIsFoundWhereTheCratesAreMissing) {
  for_each_seed(2, [](Random& random) {
    const Placement place = Placement::random(random);
    const auto crates_up_to = [&](int last_x) {
      SceneBuilder scene = yard(80, 20);
      for (int x = 10; x <= last_x; x += 15) scene.block({x - 1.0, 0, 9}, {x + 1.0, 1.2, 11});
      return weighed(scene.build(place));
    };
    EXPECT_FALSE(raises(crates_up_to(70), "no-cover"));
    EXPECT_LT(distance(finding_of(crates_up_to(40), "no-cover").position, place({66.5, 0, 10})), 2);
  });
}

TEST(Balance, ADoorwayIsAChokeWithItsWidthAndItsShareOfTheRoutes) {
  for_each_seed(3, [](Random& random) {
    const Placement place = Placement::random(random);
    const double width = random.uniform(1.2, 3);
    const Report report = weighed(yard(30, 14).wall_with_door(15, 0.4, 14, 4, 4, width, 2.5).build(place));
    ASSERT_EQ(balance_in(report).chokes.size(), 1);
    const Choke& choke = balance_in(report).chokes.front();
    EXPECT_LT(distance(choke.position, place({15, 0, 4})), 0.3);
    EXPECT_NEAR(choke.width, width, 0.02);
    EXPECT_EQ(choke.traffic, 1);
    EXPECT_TRUE(balance_in(weighed(yard(30, 14).build(place))).chokes.empty());
  });
}

// Rows of hedges of 2 m, between which little is seen, and a stair to a platform of the given height.
Level maze_with_platform(double height, const Placement& place) {
  SceneBuilder scene = yard(40, 30, 20);
  for (int row = 0; row < 7; ++row) {
    if (row != 3) scene.block({5.0 * row + 5, 0, row % 2 * 2.0}, {5.0 * row + 5.2, 2, 28 + row % 2 * 2.0});
  }
  constexpr int steps = 40;
  for (int step = 0; step < steps; ++step)
    scene.block({19.3, 0, 2 + 0.3 * step}, {20.7, height * (step + 1) / steps, 15});
  return scene.block({18.5, 0, 14}, {21.5, height, 17}).build(place);
}

TEST(Balance, ATowerOverAMazeDominatesAndALowPlatformDoesNot) {
  for_each_seed(2, [](Random& random) {
    const Placement place = Placement::random(random);
    Profile profile = quick_balance();
    profile.balance.points = 4000;
    const Finding finding = finding_of(weighed(maze_with_platform(8, place), profile), "dominant-spot");
    EXPECT_LT(distance(finding.position, place({20, 7, 14})), 9);
    EXPECT_FALSE(raises(weighed(maze_with_platform(0.2, place), profile), "dominant-spot"));
  });
}

TEST(Balance, WithNoTeamsItComparesTheSpawns) {
  SceneBuilder scene = yard(40, 6).goal({10, 0.5, 3});
  for (Marker& marker : scene.level().markers) marker.team.clear();
  const Report report = weighed(scene.build(), quick_balance(10));
  EXPECT_FALSE(balance_in(report).has_teams);
  EXPECT_EQ(finding_of(report, "unfair").subject, "spawn_red");
  EXPECT_EQ(report.metrics.at("balance.deathmatch.matches"), 10);
}

TEST(Balance, SpawnsOfAPoolOrOfAPartyAreNoRivals) {
  const SceneBuilder teams = yard(40, 6).goal({10, 0.5, 3});
  SceneBuilder duel = teams;
  for (Marker& marker : duel.level().markers) marker.team.clear();
  const auto warns = [](SceneBuilder scene, bool is_pool) {
    scene.level().has_spawn_pool = is_pool;
    const Report report = weighed(scene.build());
    return std::pair(raises(report, "spawn-exposed"), raises(report, "unfair"));
  };
  EXPECT_EQ(warns(duel, false), std::pair(true, true));
  EXPECT_EQ(warns(duel, true), std::pair(false, false));
  EXPECT_EQ(warns(teams, true), std::pair(true, true));
  EXPECT_EQ(warns(SceneBuilder(duel).key("key_red", {20, 0.5, 1}), false), std::pair(false, false));
  // Three who race for one goal are rivals, but with several goals nothing says who heads for which.
  SceneBuilder three = SceneBuilder(duel).spawn({30, 0, 1});
  EXPECT_EQ(warns(three, false), std::pair(true, true));
  EXPECT_EQ(warns(three.goal({6, 0.5, 5}), false), std::pair(true, false));
}

TEST(Balance, TeamsThatCannotMeetAreInconclusive) {
  const Report report = weighed(yard(40, 6).block({20, 0, 0}, {21, 4, 6}).build(), quick_balance(10));
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
}

TEST(Balance, TeamsThatDropFromTheirSpawnsMeetBelow) {
  SceneBuilder scene = yard(40, 10, 7).block({0, 0, 0}, {5, 2.5, 10}).block({35, 0, 0}, {40, 2.5, 10});
  for (Marker& spawn : scene.level().markers) spawn.position.y = 2.5;
  const Report report = weighed(scene.build(), quick_balance(40));
  EXPECT_EQ(report.verdict, Verdict::Pass);
  EXPECT_LT(report.metrics.at("balance.deathmatch.draws"), 10);
}

TEST(Balance, AGoalThatOneTeamCannotGetToIsUnfair) {
  SceneBuilder scene = yard(40, 10, 7).block({0, 0, 0}, {22, 2.5, 10}).goal({20, 3, 5});
  scene.named("spawn_red").position.y = 2.5;
  EXPECT_THAT(finding_of(weighed(scene.build()), "unfair").message, HasSubstr("no way to a goal was found for blue"));
}

TEST(Balance, AWallIsNoCoverFromItsOwnTop) {
  SceneBuilder scene = yard(40, 24, 8).block({0, 0, 0}, {40, 4, 3});
  team_spawn(scene, "red", {2, 4, 1.5});
  EXPECT_GT(weighed(scene.build()).metrics.at("balance.open_ground_percent"), 80);
}

TEST(Balance, TooFewMatchesCallNothingUnfairAndSaySo) {
  const Report report = weighed(yard(30, 10).block({5, 0, 3}, {6, 1.2, 7}).build(), quick_balance(4));
  EXPECT_FALSE(balance_in(report).contests.front().detectable_share);
  EXPECT_THAT(report.notes, testing::Contains(HasSubstr("too few")));
  for (const Finding& finding : report.findings) EXPECT_THAT(finding.message, testing::Not(HasSubstr("bots win")));
}

TEST(Balance, TheHeatMapsAddUp) {
  const Report report = weighed(yard(40, 10).build(), quick_balance(40));
  int kills = 0;
  int deaths = 0;
  for (const HeatCell& cell : balance_in(report).cells) {
    kills += cell.kills;
    deaths += cell.deaths;
  }
  EXPECT_EQ(kills, deaths);
  EXPECT_THAT(kills, testing::AllOf(testing::Ge(40 * 4), testing::Le(40 * 8)));
}

}  // namespace
}  // namespace levelproof::test
