// Keys, doors, switches, triggers and abilities, played by the body.
#include <fmt/core.h>

#include "level/scene.h"
#include "reports/text/terminal.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Rooms of 6 m in a row along x, with a doorway between each two.
SceneBuilder row_of_rooms(int count) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {6.0 * count, 3, 6}).spawn({2, 0, 2}).goal({6.0 * count - 2, 0.5, 4});
  for (int wall = 1; wall < count; ++wall) scene.wall_with_door(6.0 * wall, 0.3, 6, 3, 3, 2, 2.2);
  return scene;
}

SceneBuilder& hang(SceneBuilder& scene, const std::string& name, int wall) {
  return scene.door(name, {6.0 * wall - 0.05, 0, 2}, {6.0 * wall + 0.05, 2.2, 4});
}

// The spawn is on a ledge 2.5 m high, and the goal is behind door_red on the floor below.
SceneBuilder ledge_over_door() {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {18, 6, 6}).block({0, 0, 0}, {6, 2.5, 6}).wall_with_door(12, 0.3, 6, 6, 3, 2, 2.2);
  return hang(scene.spawn({3, 2.5, 3}).goal({16, 0.5, 3}), "door_red", 2);
}

std::vector<std::string> words_of(const std::vector<Step>& steps) {
  std::vector<std::string> words;
  words.reserve(steps.size());
  for (const Step& step : steps) words.push_back(step.subject.empty() ? step.action : step.action + " " + step.subject);
  return words;
}

std::vector<std::string> order_of(const Report& report) {
  std::vector<Step> steps;
  for (const int step : report.order_of_play) steps.push_back(report.steps[step]);
  return words_of(steps);
}

std::vector<std::string> soft_lock_of(const Report& report) {
  EXPECT_THAT(codes_of(report), ElementsAre("soft-lock")) << terminal_summary(report);
  return words_of(finding_of(report, "soft-lock").actions);
}

testing::AssertionResult is_locked_out(const Report& report, const std::string& why) {
  const auto is_it = [&](const Finding& f) {
    return f.code == "unreachable" && f.subject == "goal" && f.cause->kind == CauseKind::Locked &&
           f.message.find(why) != std::string::npos;
  };
  return std::ranges::any_of(report.findings, is_it) ? testing::AssertionSuccess()
                                                     : testing::AssertionFailure() << terminal_summary(report);
}

TEST(Keys, AreFetchedInOrderAndPlayedInOneRun) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene = row_of_rooms(3).key("key_red", {1, 0.5, 5}).key("key_blue", {10, 0.5, 1});
    const Report report = audited_check(hang(hang(scene, "door_red", 1), "door_blue", 2).build(placement));
    ASSERT_TRUE(passes(report));
    EXPECT_THAT(order_of(report), ElementsAre("take key_red", "open door_red", "take key_blue", "open door_blue"));
    EXPECT_LT(distance(report.play.legs.front().points.front(), placement({2, 0, 2})), 0.01);
    EXPECT_LT(distance(report.play.legs.back().points.back(), placement({16, 0, 4})), 0.9);

    std::swap(scene.named("key_red").position, scene.named("key_blue").position);
    const Report swapped = audited_check(scene.build(placement));
    EXPECT_TRUE(is_locked_out(swapped, "key_red is out of reach"));
    EXPECT_THAT(terminal_summary(swapped),
                testing::HasSubstr("key_red is out of reach, because it lies behind the door"));
  });
}

TEST(Keys, ThirtyInARowArePlayed) {
  SceneBuilder scene = row_of_rooms(31);
  for (int i = 1; i <= 30; ++i)
    hang(scene.key(fmt::format("key_{}", i), {6.0 * i - 3, 0.5, 5}), fmt::format("door_{}", i), i);
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(report.order_of_play.size(), 60U);
}

TEST(Keys, OneThatIsSpentOpensOneDoor) {
  SceneBuilder scene = row_of_rooms(3).key("key_small", {1, 0.5, 5});
  hang(hang(scene, "door_small_1", 1), "door_small_2", 2);
  EXPECT_TRUE(passes(audited_check(scene.build())));
  scene.named("key_small").consumable = true;
  EXPECT_TRUE(is_locked_out(audited_check(scene.build()), "key_small is spent"));
  scene.key("key_small_2", {9, 0.5, 5}).named("key_small_2").consumable = true;
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Keys, OneThatCanBeWastedIsASoftLock) {
  for_each_seed(2, [](Random& random) {
    SceneBuilder scene = row_of_rooms(3).key("key_small", {9, 0.5, 5}).marker(MarkerKind::Item, "item", {2, 0.5, 2});
    scene.named("spawn").position = {9, 0, 2};
    scene.named("key_small").consumable = true;
    const Report report =
        audited_check(hang(hang(scene, "door_small_1", 1), "door_small_2", 2).build(Placement::random(random)));
    EXPECT_THAT(soft_lock_of(report), ElementsAre("take key_small", "open door_small_1"));
    EXPECT_EQ(target_of(report, "item").reachable, true);
    EXPECT_TRUE(passes(audited_check(scene.key("key_small_2", {1, 0.5, 5}).build())));
  });
}

TEST(Keys, OneThatCanBeLeftAboveADropIsASoftLock) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene = ledge_over_door().key("key_red", {1, 3, 1});
    const Report report = audited_check(scene.build(placement));
    EXPECT_THAT(soft_lock_of(report), ElementsAre("drop"));
    EXPECT_NEAR(finding_of(report, "soft-lock").position.y, placement({}).y, 0.01);
    EXPECT_TRUE(
        passes(audited_check(scene.quad({6, 2.5, 0}, {6, 2.5, 1.5}, {10, 0, 1.5}, {10, 0, 0}).build(placement))));
  });
}

// With every door open this is one floor, so the drop is found only by a solver with the door shut.
TEST(Keys, ADropIntoARoomWhoseWayBackIsLockedIsASoftLock) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {16, 6, 8})
      .block({0, 0, 0}, {6, 2.5, 8})
      .block({6, 0, 2}, {12, 6, 2.2})
      .block({11.8, 2.2, 0}, {12, 6, 2});
  scene.quad({6, 2.5, 0}, {6, 2.5, 2}, {10, 0, 2}, {10, 0, 0}).door("door_red", {11.85, 0, 0}, {11.95, 2.2, 2});
  scene.spawn({3, 2.5, 4}).goal({1, 3, 7}).key("key_red", {1, 3, 1});
  EXPECT_THAT(soft_lock_of(audited_check(scene.build())), ElementsAre("drop"));
  scene.named("key_red").position = {14, 0.5, 6};
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Keys, OneThatCannotBePassedIsNotMissed) {
  const auto with_corridor = [](double width) {
    SceneBuilder scene = ledge_over_door().key("key_red", {4, 3.5, 3});
    scene.named("spawn").position.x = 1;
    return audited_check(
        scene.block({2, 2.5, 0}, {6, 6, 3 - width / 2}).block({2, 2.5, 3 + width / 2}, {6, 6, 6}).build());
  };
  EXPECT_TRUE(passes(with_corridor(1)));
  EXPECT_THAT(soft_lock_of(with_corridor(4)), ElementsAre("drop"));
}

// The ledge has two corridors to its edge, and the key fills only the nearer.
TEST(Keys, OneThatAnotherWayGetsRoundIsNotTakenForGranted) {
  for (const double z : {0.5, 5.5}) {
    SceneBuilder scene = ledge_over_door().key("key_red", {4, 3.5, z}).block({2, 2.5, 1}, {6, 6, 5});
    scene.named("spawn").position = {1, 2.5, z};
    EXPECT_NE(audited_check(scene.build()).verdict, Verdict::Pass) << z;
  }
}

TEST(Keys, OneInMidAirIsJumpedFor) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 5, 6}).wall_with_door(6, 0.3, 6, 5, 3, 2, 2.2).spawn({2, 0, 2}).goal({10, 0.5, 4});
  EXPECT_TRUE(passes(audited_check(hang(scene, "door_red", 1).key("key_red", {3, 3.1, 4}).build())));
}

TEST(Keys, BehindAOneWayLinkAreLeftBehindByIt) {
  SceneBuilder scene = row_of_rooms(3).block({5.9, 0, 2}, {6.1, 3, 4}).key("key_red", {1, 0.5, 1});
  hang(scene, "door_red", 2)
      .marker(MarkerKind::Link, "link_a", {4, 0, 5})
      .marker(MarkerKind::Link, "link_b", {8, 0, 1});
  scene.named("link_b").far_end = true;
  EXPECT_TRUE(passes(audited_check(scene.build())));
  scene.named("link_a").one_way = true;
  EXPECT_THAT(soft_lock_of(audited_check(scene.build())), ElementsAre("go"));
}

TEST(Doors, ATrapBehindOneIsATrapAndItsRouteOpensIt) {
  SceneBuilder scene;
  scene.room({0, -2, 0}, {12, 3, 6}).block({0, -2, 0}, {10, 0, 6}).wall_with_door(6, 0.3, 6, 3, 3, 2, 2.2);
  const Report report =
      audited_check(hang(scene, "door_red", 1).spawn({2, 0, 2}).goal({4, 0.5, 4}).key("key_red", {1, 0.5, 5}).build());
  ASSERT_TRUE(fails_by(report, "trap", CauseKind::TooHigh, 2));
  EXPECT_THAT(finding_of(report, "trap").trail.legs.front().open_doors, IsEmpty());
  scene.named("key_red").position = {8, 0.5, 1};
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("unreachable"));
}

TEST(Doors, MayOpenOnAHoleInTheWorld) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 3, 6}, false).block({0, -1, 0}, {6.1, 0, 6}).wall_with_door(6, 0.3, 6, 3, 3, 2, 2.2);
  hang(scene, "door_red", 1).spawn({2, 0, 2}).goal({4, 0.5, 4}).key("key_red", {1, 0.5, 5});
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("fall-out"));
}

TEST(Doors, TwoNarrowLeavesMustBothOpen) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 3, 6}).wall_with_door(6, 0.3, 6, 3, 3, 1, 2.2).spawn({2, 0, 2}).goal({10, 0.5, 4});
  scene.door("door_red_1", {5.95, 0, 2.5}, {6.05, 2.2, 3}).door("door_red_2", {5.95, 0, 3}, {6.05, 2.2, 3.5});
  const Report report = audited_check(scene.key("key_red", {1, 0.5, 5}).build({0.7, {}}));
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(report.order_of_play.size(), 3U);
}

TEST(Doors, OfACupboardHideWhatIsInIt) {
  SceneBuilder scene = row_of_rooms(1).block({5.6, 0, 0}, {6, 1, 6}).block({5.6, 1.5, 0}, {6, 3, 6});
  scene.door("door_red", {5.6, 1, 0}, {5.65, 1.5, 6}).key("key_red", {1, 0.5, 5}).named("goal").position = {5.8, 1.2,
                                                                                                            3};
  EXPECT_THAT(order_of(audited_check(scene.build())), ElementsAre("take key_red", "open door_red"));
  scene.named("key_red").position = {5.8, 1.2, 1};
  EXPECT_EQ(target_of(audited_check(scene.build()), "goal").reachable, false);
}

TEST(Doors, AHatchIsFloorUntilItOpens) {
  SceneBuilder scene;
  scene.room({0, -3, 0}, {12, 3, 2}).block({0, -0.2, 0}, {5, 0, 2}).block({7, -0.2, 0}, {12, 0, 2});
  scene.door("door_red", {5, -0.2, 0}, {7, 0, 2}).spawn({1, 0, 1}).key("key_red", {11, 0.5, 1}).goal({1, -2.5, 1});
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(passes(report));
  EXPECT_THAT(order_of(report), ElementsAre("take key_red", "open door_red"));
}

// The landing lies beyond the door's surroundings, so only the solver that must confirm a failure finds it.
TEST(Doors, ALongLeapThroughOneIsFound) {
  SceneBuilder scene;
  scene.room({0, -9, 0}, {20, 4, 4})
      .block({0, -9, 0}, {6.2, 0, 4})
      .wall_with_door(6, 0.3, 4, 4, 2, 2, 3.5)
      .block({13.5, -9, 0}, {20, -7, 4});
  scene.volume(VolumeKind::Kill, "kill", {6.2, -9, 0}, {13.5, -8, 4}).door("door_red", {5.95, 0, 1}, {6.05, 3.5, 3});
  EXPECT_TRUE(passes(audited_check(scene.spawn({2, 0, 2}).key("key_red", {1, 0.5, 1}).goal({18, -6.5, 2}).build())));
}

// A kill volume lies under the leap. The landing, at `landing`, has no way back to the key of door_blue.
SceneBuilder leap_to_a_locked_door(double landing, double depth) {
  SceneBuilder scene;
  scene.room({0, -9, 0}, {24, 4, 4}).block({0, -9, 0}, {6.2, 0, 4}).wall_with_door(6, 0.3, 4, 4, 2, 2, 3.5);
  scene.block({landing, -9, 0}, {24, -depth, 4}).volume(VolumeKind::Kill, "kill", {6.2, -9, 0}, {landing, -8, 4});
  scene.door("door_red", {5.95, 0, 1}, {6.05, 3.5, 3}).door("door_blue", {20, -depth, 0}, {20.1, 4, 4});
  scene.spawn({2, 0, 2}).key("key_red", {4, 0.5, 2}).key("key_blue", {0.5, 0.5, 0.5}).goal({23, 0.5 - depth, 2});
  // The safe way: a link, in a cupboard that takes the blue key.
  scene.door("door_blue_2", {0, 0, 2.8}, {1.5, 4, 2.9}).block({1.4, 0, 2.8}, {1.5, 4, 4});
  scene.marker(MarkerKind::Link, "a", {0.4, 0, 3.6}).marker(MarkerKind::Link, "b", {18, -depth, 2});
  scene.named("a").one_way = scene.named("b").far_end = true;
  return scene;
}

TEST(Doors, ALongLeapThroughOneCanBeASoftLock) {
  EXPECT_THAT(soft_lock_of(audited_check(leap_to_a_locked_door(13.5, 7).build())),
              ElementsAre("take key_red", "open door_red", "drop"));
  EXPECT_TRUE(passes(audited_check(leap_to_a_locked_door(17, 7).build())));
}

TEST(Doors, SoCanALeapThroughTwo) {
  SceneBuilder scene = leap_to_a_locked_door(9.5, 2).door("door_gate", {8, -8, 0}, {8.1, 4, 4});
  scene.marker(MarkerKind::Switch, "lever", {4, 1, 0.2}).named("door_gate").needs = {"lever"};
  EXPECT_THAT(soft_lock_of(audited_check(scene.build())), testing::Contains("press lever"));
}

TEST(Doors, AndALeapThroughOneWithAnAbility) {
  SceneBuilder scene = leap_to_a_locked_door(15, 2);
  EXPECT_TRUE(passes(audited_check(scene.build())));
  scene.key("key_boots", {4, 0.5, 0.5}).named("key_boots").grants = {{"speed", 9}};
  EXPECT_THAT(soft_lock_of(audited_check(scene.build())), testing::Contains("take key_boots"));
}

// Whoever opens the hatch from the goal's side has left the blue key on the other.
TEST(Doors, AHatchThatCutsTheFloorInTwoIsNoPass) {
  const auto with_hatch = [](double length) {
    SceneBuilder scene;
    scene.room({0, -12, 0}, {20, 3, 2}).block({0, -0.2, 0}, {4, 0, 2}).block({4 + length, -0.2, 0}, {20, 0, 2});
    scene.door("door_red", {4, -0.2, 0}, {4 + length, 0, 2}).door("door_blue", {17, 0, 0}, {17.1, 3, 2});
    scene.spawn({15, 0, 1}).key("key_red", {14, 0.5, 1}).key("key_blue", {1, 0.5, 1}).goal({19, 0.5, 1});
    return check(scene.build(), {}, {.only = {"reach"}}).verdict;
  };
  EXPECT_EQ(with_hatch(2), Verdict::Pass);
  EXPECT_NE(with_hatch(8), Verdict::Pass);
}

TEST(Needs, ASwitchOpensADoorFromAfar) {
  SceneBuilder scene = row_of_rooms(2).marker(MarkerKind::Switch, "Lever.001", {1, 1, 5});
  hang(scene, "door_gate", 1).named("door_gate").needs = {"lever"};
  EXPECT_THAT(order_of(audited_check(scene.build())), ElementsAre("press Lever.001"));
  scene.named("Lever.001").position.x = 9;
  EXPECT_TRUE(is_locked_out(audited_check(scene.build()), "Lever.001 is out of reach"));
  scene.named("door_gate").needs = {"leaver"};
  EXPECT_TRUE(is_locked_out(check(scene.build()), "there is no leaver"));
}

TEST(Needs, SeveralKeys) {
  SceneBuilder scene =
      row_of_rooms(2).key("key_gem_1", {1, 0.5, 5}).key("key_gem_2", {4, 0.5, 5}).key("key_red", {4, 0.5, 1});
  Marker& door = hang(scene, "door_gem", 1).named("door_gem");
  door.keys = 2;
  door.needs = {"key_red"};
  EXPECT_THAT(order_of(audited_check(scene.build())),
              UnorderedElementsAre("take key_gem_1", "take key_gem_2", "take key_red", "open door_gem"));
  door.keys = 3;
  EXPECT_TRUE(is_locked_out(audited_check(scene.build()), "it takes 3 of key_gem, and the level has 2"));
}

TEST(Needs, ARoomIsClearedIfEveryEnemyCanBeAttacked) {
  // The second enemy is behind a wall, which has a slit too narrow to pass.
  const auto with_slit = [](double width, double range) {
    SceneBuilder scene = row_of_rooms(2)
                             .wall_with_door(1, 0.1, 6, 3, 3, width, 3)
                             .volume(VolumeKind::Room, "room_a", {0, 0, 0}, {6, 3, 6});
    scene.marker(MarkerKind::Spawn, "spawn_enemy_1", {4, 0, 5}).marker(MarkerKind::Spawn, "spawn_enemy_2", {0.2, 0, 3});
    scene.named("spawn_enemy_1").body = scene.named("spawn_enemy_2").body = "enemy";
    hang(scene, "door_out", 1).named("door_out").needs = {"room_a"};
    Profile profile;
    profile.player().attack_range = range;
    return audited_check(scene.build(), profile);
  };
  EXPECT_THAT(order_of(with_slit(0.3, 50)), UnorderedElementsAre("defeat spawn_enemy_1", "defeat spawn_enemy_2"));
  EXPECT_TRUE(passes(with_slit(0.004, 50)));
  EXPECT_TRUE(is_locked_out(with_slit(0, 50), "spawn_enemy_2 cannot be attacked"));
  EXPECT_TRUE(is_locked_out(with_slit(0.3, 1.2), "spawn_enemy_2 cannot be attacked"));
}

TEST(Triggers, ShutADoorBehindThePlayer) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene = row_of_rooms(3).key("key_red", {1, 0.5, 5}).trigger({8, 0, 0}, {8.5, 3, 6}, "door_back");
    hang(hang(scene, "door_back", 1), "door_red", 2);
    const Report report = audited_check(scene.build(placement));
    EXPECT_THAT(soft_lock_of(report), ElementsAre("trip trigger"));
    EXPECT_THAT(order_of(report), ElementsAre("take key_red", "trip trigger", "open door_red"));
    scene.named("key_red").position.x = 10;
    EXPECT_TRUE(passes(audited_check(scene.build(placement))));
  });
}

TEST(Triggers, OneThatCannotBeAvoidedShutsTheWayAhead) {
  const auto with_depth = [](double depth) {
    SceneBuilder scene = row_of_rooms(2).trigger({3.5, 0, 0}, {4, 3, depth}, "ahead");
    return audited_check(hang(scene, "door_ahead", 1).build());
  };
  EXPECT_TRUE(is_locked_out(with_depth(6), "is shut by trigger"));
  EXPECT_THAT(soft_lock_of(with_depth(3)), ElementsAre("trip trigger"));
}

TEST(Triggers, AnArenaOpensAgainOnceItIsCleared) {
  SceneBuilder scene = row_of_rooms(3)
                           .volume(VolumeKind::Room, "room_arena", {6, 0, 0}, {12, 3, 6})
                           .trigger({7.5, 0, 0}, {11, 3, 6}, "arena");
  hang(hang(scene, "door_arena_1", 1), "door_arena_2", 2)
      .marker(MarkerKind::Spawn, "spawn_enemy", {9, 0, 5})
      .named("spawn_enemy")
      .body = "enemy";
  EXPECT_TRUE(is_locked_out(audited_check(scene.build()), "is shut by trigger"));
  scene.named("trigger").until = {"room_arena"};
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Triggers, OneThatFillsARoomShutsThePlayerIn) {
  SceneBuilder scene = row_of_rooms(2)
                           .trigger({7, 0, 0}, {12, 3, 6}, "cell")
                           .block({6.1, 0, 0}, {7, 3, 2})
                           .block({6.1, 0, 4}, {7, 3, 6});
  EXPECT_TRUE(passes(audited_check(hang(scene, "door_cell", 1).build())));
  scene.named("goal").position.x = 4;
  EXPECT_THAT(soft_lock_of(audited_check(scene.build())), ElementsAre("trip trigger"));
  scene.marker(MarkerKind::Switch, "lever", {11, 1, 3}).named("trigger").until = {"lever"};
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Triggers, AWideOneIsCrossed) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {30, 3, 20}).spawn({2, 0, 2}).goal({28, 0.5, 18}).door("door_a", {26, 0, 0}, {26.1, 3, 20});
  scene.trigger({4, 0, 0}, {25, 3, 20}, "a").marker(MarkerKind::Switch, "lever", {15, 1, 10}).named("trigger").until = {
      "lever"};
  EXPECT_THAT(order_of(audited_check(scene.build())), ElementsAre("trip trigger", "press lever"));
  EXPECT_TRUE(passes(check(scene.build(), {}, {.only = {"reach"}})));
}

TEST(Triggers, APressurePlateIsTripped) {
  SceneBuilder scene = row_of_rooms(2).trigger({2, 0, 4}, {3, 0.05, 5}, "ahead");
  EXPECT_THAT(soft_lock_of(audited_check(hang(scene, "door_ahead", 1).build())), ElementsAre("trip trigger"));
}

TEST(Triggers, OneThatAJumpEntersFromBelowIsNoPass) {
  const auto with_underside_at = [](double height) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {18, 7, 6}).wall_with_door(12, 0.3, 6, 7, 3, 2, 2.2).spawn({2, 0, 2}).goal({16, 0.5, 3});
    return audited_check(hang(scene, "door_gate", 2).trigger({0, height, 0}, {11.8, 7, 6}, "door_gate").build())
        .verdict;
  };
  EXPECT_NE(with_underside_at(2.5), Verdict::Pass);
  EXPECT_EQ(with_underside_at(3), Verdict::Pass);
}

TEST(Doors, ALockedOneWithNoMeshIsNoPass) {
  SceneBuilder scene = row_of_rooms(2).marker(MarkerKind::Door, "door_red", {6, 0, 3});
  scene.named("door_red").locked = true;
  EXPECT_EQ(check(scene.build()).verdict, Verdict::Inconclusive);
}

TEST(Doors, AHingeIsPartOfItsDoorButADoorInAGroupIsNot) {
  const auto doors_under = [](const std::string& parent, const std::string& child) {
    Scene scene{{{.name = parent},
                 {.name = child, .parent = 0},
                 {.name = "leaf", .parent = 1, .parts = {{box_shape({{}, {1, 2, 0.1}})}}},
                 {.name = "key_red"}}};
    const Level level = assemble_level(std::move(scene), {});
    return level.markers.at(level.meshes.at(0).door).name;
  };
  EXPECT_EQ(doors_under("door_red", "door_hinge"), "door_red");
  EXPECT_EQ(doors_under("door_group", "door_red"), "door_red");
}

TEST(Abilities, AHigherJumpGetsOntoALedge) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    SceneBuilder scene;
    scene.room({0, 0, 0}, {12, 7, 6})
        .block({6, 0, 0}, {12, 1.8, 6})
        .spawn({2, 0, 2})
        .goal({11, 2.3, 3})
        .key("key_boots", {1, 0.5, 5});
    scene.named("key_boots").grants = {{"jump_height", 2}};
    const Report report = audited_check(scene.build(placement));
    EXPECT_TRUE(passes(report));
    EXPECT_THAT(order_of(report), ElementsAre("take key_boots"));
    scene.named("key_boots").grants = {{"jump_height", 1.3}};
    EXPECT_TRUE(fails_by(audited_check(scene.build(placement)), "unreachable", CauseKind::TooHigh, 1.8));
  });
}

TEST(Abilities, APitThatNeedsOneIsASoftLock) {
  SceneBuilder scene;
  scene.room({0, -1.8, 0}, {12, 5, 6})
      .block({0, -1.8, 0}, {9, 0, 6})
      .spawn({2, 0, 2})
      .goal({4, 0.5, 1})
      .key("key_boots", {1, 0.5, 5});
  scene.named("key_boots").grants = {{"jump_height", 2}};
  const Report report = audited_check(scene.build());
  EXPECT_THAT(soft_lock_of(report), ElementsAre("drop"));
  EXPECT_THAT(finding_of(report, "soft-lock").message, HasSubstr("key_boots"));
  scene.named("key_boots").position = {11, -1.3, 3};
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Abilities, OnlySomeSettingsCanBeGranted) {
  SceneBuilder scene = row_of_rooms(1).key("key_potion", {1, 0.5, 5});
  scene.named("key_potion").grants = {{"radius", 0.1}};
  EXPECT_THROW((void)check(scene.build()), InputError);
}

TEST(Spawns, ASecondOneBehindALockedDoorIsCutOff) {
  SceneBuilder scene = row_of_rooms(2).key("key_red", {1, 0.5, 5}).marker(MarkerKind::Spawn, "spawn_2", {9, 0, 2});
  hang(scene, "door_red", 1).named("goal").position = {4, 0.5, 1};
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(fails_by(report, "unreachable", CauseKind::Locked, 0));
  EXPECT_EQ(report.findings[0].subject, "spawn_2");
}

}  // namespace
}  // namespace levelproof::test
