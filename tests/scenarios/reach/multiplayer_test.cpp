// Several spawns, teams, and the volumes and links that act on one team.
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

SceneBuilder& add(SceneBuilder& scene, MarkerKind kind, const std::string& team, const Vec3& position) {
  const std::string name = std::string(name_of(kind)) + "_" + team;
  scene.marker(kind, name, position).named(name).team = team;
  return scene;
}

// A hall with a balcony 2 m high at each end. Each has a spawn and an item, and can only be left.
SceneBuilder balconies() {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {20, 6, 6}).block({0, 0, 0}, {3, 2, 6}).block({17, 0, 0}, {20, 2, 6});
  scene.spawn({1, 2, 2}).marker(MarkerKind::Item, "item_1", {0.5, 3, 5});
  return scene.marker(MarkerKind::Spawn, "spawn_2", {19, 2, 2}).marker(MarkerKind::Item, "item_2", {19.5, 3, 5});
}

// Two rooms side by side, with a doorway of that width between them.
SceneBuilder two_rooms(double width) {
  return SceneBuilder().room({0, 0, 0}, {12, 3, 6}).wall_with_door(6, 0.2, 6, 3, 3, width, 2.2);
}

TEST(SeveralSpawns, AnyOneIsEnoughForAnItem) {
  for (const bool has_goal : {false, true}) {
    SceneBuilder scene = balconies();
    if (has_goal) scene.goal({10, 0.5, 3});
    const Report report = audited_check(scene.build());
    EXPECT_TRUE(passes(report));
    EXPECT_THAT(report.findings, IsEmpty());
    EXPECT_LT(distance(target_of(report, "item_2").trail.legs.front().points.front(), {19, 2, 2}), 0.01);
    EXPECT_EQ(target_of(report, "spawn_2").reachable, true);
    EXPECT_TRUE(report.islands.empty());
    std::erase_if(scene.level().markers, [](const Marker& marker) { return marker.name == "spawn_2"; });
    EXPECT_EQ(finding_of(audited_check(scene.build()), "unreachable").subject, "item_2");
  }
}

TEST(SeveralSpawns, EachMustGetToAGoalWhicheverComesFirst) {
  for (const bool is_first : {false, true}) {
    const auto with_doorway = [&](double width) {
      SceneBuilder scene = two_rooms(width).spawn({2, 0, 2}).marker(MarkerKind::Spawn, "spawn_2", {9, 0, 2});
      return audited_check(scene.goal({is_first ? 10.0 : 4.0, 0.5, 4}).build());
    };
    const Report report = with_doorway(0.5);
    ASSERT_TRUE(fails_by(report, "unreachable", CauseKind::TooNarrow, 0.5));
    EXPECT_EQ(report.findings[0].subject, is_first ? "spawn" : "spawn_2");
    EXPECT_EQ(target_of(report, "goal").reachable, true);
    EXPECT_EQ(target_of(report, report.findings[0].subject).reachable, false);
    EXPECT_TRUE(passes(with_doorway(1)));
  }
}

TEST(SeveralSpawns, MayEachHaveAGoalOfTheirOwn) {
  SceneBuilder scene = two_rooms(0).spawn({2, 0, 2}).marker(MarkerKind::Spawn, "spawn_2", {9, 0, 2}).goal({4, 0.5, 4});
  EXPECT_TRUE(passes(audited_check(scene.marker(MarkerKind::Goal, "goal_2", {10, 0.5, 4}).build())));
}

TEST(SeveralSpawns, WithNoGoalEachMustGetToTheMainGround) {
  SceneBuilder scene = balconies();
  const Report report = audited_check(scene.block({2.8, 2, 0}, {3, 6, 6}).build());
  EXPECT_THAT(codes_of(report), ElementsAre("unreachable"));
  EXPECT_EQ(report.findings[0].subject, "spawn");
}

// The floor below is larger than the platform that the game is played on.
TEST(SeveralSpawns, AVastPitIsNotTheMainGround) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {20, 7, 20}).block({0, 0, 0}, {6, 3, 6}).spawn({2, 3, 2});
  EXPECT_TRUE(fails_by(audited_check(scene.marker(MarkerKind::Spawn, "spawn_2", {4, 3, 4}).build()), "trap",
                       CauseKind::TooHigh, 3));
}

TEST(SeveralSpawns, MayFaceEachOtherAcrossAChasm) {
  SceneBuilder scene;
  scene.room({0, -12, 0}, {20, 4, 6}).block({0, -12, 0}, {6, 0, 6}).block({16, -12, 0}, {20, 0, 6}).spawn({2, 0, 2});
  const Report report = audited_check(scene.marker(MarkerKind::Spawn, "spawn_2", {18, 0, 2}).build());
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(finding_of(report, "unreachable").subject, "spawn_2");
}

TEST(SeveralSpawns, OnBalconiesAreNoSoftLockInALevelWithDoors) {
  SceneBuilder scene = balconies().wall_with_door(10, 0.3, 6, 6, 3, 2, 2.2).key("key_red", {8, 0.5, 1});
  scene.door("door_red", {9.95, 0, 2}, {10.05, 2.2, 4}).marker(MarkerKind::Key, "key_red_2", {12, 0.5, 1});
  scene.named("key_red_2").id = "red";
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(SeveralSpawns, DoubledInAPoolAreOneWarning) {
  SceneBuilder scene = two_rooms(2).spawn({2, 0, 2}).goal({4, 0.5, 4});
  for (const char* name : {"spawn_2", "spawn_3", "spawn_4"}) scene.marker(MarkerKind::Spawn, name, {2, 0, 2.1});
  EXPECT_EQ(codes_of(audited_check(scene.build())).size(), 3U);
  scene.level().has_spawn_pool = true;
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(passes(report));
  EXPECT_THAT(codes_of(report, Severity::Warning), ElementsAre("spawn-overlap"));
  EXPECT_THAT(report.findings[0].message, HasSubstr("spawn_3, spawn_4"));
}

// Red spawns in the left room and blue in the right one.
SceneBuilder bases(double doorway, double red_goal_x, double blue_goal_x) {
  SceneBuilder scene = two_rooms(doorway);
  add(add(scene, MarkerKind::Spawn, "red", {1, 0, 1}), MarkerKind::Spawn, "blue", {11, 0, 1});
  return add(add(scene, MarkerKind::Goal, "red", {red_goal_x, 0.5, 5}), MarkerKind::Goal, "blue",
             {blue_goal_x, 0.5, 5});
}

TEST(Teams, MustGetToTheirOwnGoal) {
  EXPECT_THAT(audited_check(bases(2, 10, 2).build()).findings, IsEmpty());
  EXPECT_THAT(codes_of(audited_check(bases(0, 10, 2).build())), ElementsAre("unreachable", "unreachable"));
}

TEST(Teams, MustGetToEachOthersOnlyIfTheyAreFlags) {
  SceneBuilder scene = bases(0, 2, 10);
  const Report race = audited_check(scene.build());
  EXPECT_TRUE(passes(race));
  EXPECT_THAT(codes_of(race, Severity::Warning), ElementsAre("unreachable", "unreachable"));
  scene.level().has_spawn_pool = true;
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("unreachable", "unreachable"));
}

TEST(Teams, AreTrappedWhereOnlyTheOthersGoalIsLeft) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 6, 6}).block({0, 0, 0}, {5, 2, 6});
  add(add(scene, MarkerKind::Spawn, "red", {1, 2, 1}), MarkerKind::Goal, "red", {1, 2.5, 5});
  add(add(scene, MarkerKind::Spawn, "blue", {11, 0, 1}), MarkerKind::Goal, "blue", {11, 0.5, 5});
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(fails_by(report, "trap", CauseKind::TooHigh, 2));
  EXPECT_THAT(finding_of(report, "trap").message, HasSubstr("team red"));
}

Report reach_of(const Level& level) { return check(level, {}, {.only = {"reach"}, .threads = 1}); }

TEST(TeamVolumes, KillOnlyTheirTeam) {
  const auto with_spawn_of = [](const std::string& team) {
    SceneBuilder scene = two_rooms(2).volume(VolumeKind::Kill, "kill", {5, 0, 0}, {7, 3, 6}).goal({10, 0.5, 4});
    scene.level().volumes.back().team = "blue";
    return reach_of(add(scene, MarkerKind::Spawn, team, {2, 0, 2}).build());
  };
  EXPECT_TRUE(passes(with_spawn_of("red")));
  EXPECT_TRUE(passes(with_spawn_of("")));
  EXPECT_THAT(codes_of(with_spawn_of("blue")), ElementsAre("unreachable"));
}

TEST(TeamVolumes, LetOneTeamFetchAnItemAndCutTheOtherOffFromTheGoal) {
  SceneBuilder scene = two_rooms(2).volume(VolumeKind::Kill, "kill", {5, 0, 0}, {7, 3, 6}).goal({4, 0.5, 4});
  scene.level().volumes.back().team = "blue";
  add(add(scene, MarkerKind::Spawn, "blue", {1, 0, 1}), MarkerKind::Spawn, "red", {3, 0, 1});
  const Report report = reach_of(scene.marker(MarkerKind::Item, "item", {10, 0.5, 4}).build());
  EXPECT_TRUE(passes(report));
  EXPECT_LT(distance(target_of(report, "item").trail.legs.front().points.front(), {3, 0, 1}), 0.01);
  // Each room has 5.3 x 5.4 m for the body's centre, and the doorway 0.8 x 1.4 m.
  EXPECT_NEAR(report.metrics.at("reach.area_m2"), 2 * 5.3 * 5.4 + 0.8 * 1.4, 3);
  EXPECT_TRUE(report.islands.empty());
  scene.named("goal").position.x = 10;
  const Report cut_off = reach_of(scene.build());
  EXPECT_THAT(codes_of(cut_off), ElementsAre("unreachable"));
  EXPECT_EQ(cut_off.findings[0].subject, "spawn_blue");
}

TEST(TeamVolumes, PadsAndLinksCarryOnlyTheirTeam) {
  const auto is_reached = [](SceneBuilder scene, const std::string& team) {
    scene.room({0, 0, 0}, {10, 9, 4}).block({7, 0, 0}, {10, 4, 4}).goal({9, 4.5, 2});
    const Report report = reach_of(add(scene, MarkerKind::Spawn, team, {1, 0, 2}).build());
    // The recording plays the route again, in the team's own world.
    if (report.verdict == Verdict::Pass) {
      EXPECT_GT(report.recordings.at(0).tracks.at(0).frames.back().position.y, 3);
    }
    return target_of(report, "goal").reachable;
  };
  SceneBuilder pad = SceneBuilder().volume(VolumeKind::Pad, "pad", {5, 0, 1.5}, {6, 0.2, 2.5});
  pad.level().volumes.back().launch = up(10);
  pad.level().volumes.back().team = "blue";
  SceneBuilder link = SceneBuilder().marker(MarkerKind::Link, "a", {4, 0, 2}).marker(MarkerKind::Link, "b", {8, 4, 1});
  link.named("b").far_end = true;
  link.named("a").team = link.named("b").team = "blue";
  SceneBuilder teleporter = link;
  teleporter.named("a").zone = pad.level().volumes.back().shape;
  for (const SceneBuilder& scene : {pad, link, teleporter}) {
    EXPECT_EQ(is_reached(scene, "blue"), true);
    EXPECT_EQ(is_reached(scene, "red"), false);
  }
}

}  // namespace
}  // namespace levelproof::test
