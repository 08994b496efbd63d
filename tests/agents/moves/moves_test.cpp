// Boxes, crouching, swimming, ladders, jump pads and teleporters. Each sound level has a twin that is just too hard.
#include "metrics/findings/motion.h"
#include "tests/support/bullet_referee.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;

Profile with(const std::function<void(Body&)>& change) {
  Profile profile;
  change(profile.player());
  return profile;
}

Profile box_player() {
  return with([](Body& body) { body.shape = BodyShape::Box; });
}

std::optional<bool> goal_is_reached(const Level& level, const Profile& profile = {}) {
  return target_of(audited_check(level, profile), "goal").reachable;
}

SceneBuilder two_rooms(double door_width, double door_height) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {8, 3, 4})
      .wall_with_door(4, 1, 4, 3, 2, door_width, door_height)
      .spawn({1, 0, 2})
      .goal({7, 0.5, 2});
  return scene;
}

// The goal is on a block at the far end.
SceneBuilder cliff(double height) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 12, 4}).block({8, 0, 0}, {12, height, 4}).spawn({1, 0, 2}).goal({11.5, height + 0.5, 2});
  return scene;
}

// The goal is beyond a pit that kills.
SceneBuilder chasm(double width) {
  SceneBuilder scene;
  scene.room({0, -3, 0}, {width + 10, 10, 4})
      .block({0, -3, 0}, {5, 0, 4})
      .block({width + 5, -3, 0}, {width + 10, 0, 4});
  scene.volume(VolumeKind::Kill, "kill", {5, -3, 0}, {width + 5, -2, 4}).spawn({1, 0, 2}).goal({width + 9, 0.5, 2});
  return scene;
}

SceneBuilder& add_pad(SceneBuilder& scene, const Vec3& min, const Vec3& max, const Vec3& launch) {
  scene.volume(VolumeKind::Pad, "pad", min, max).level().volumes.back().launch = launch;
  return scene;
}

SceneBuilder& add_teleporter(SceneBuilder& scene, const Box& zone, const Vec3& exit) {
  scene.level().markers.push_back({.name = "in",
                                   .kind = MarkerKind::Link,
                                   .position = zone.centre(),
                                   .id = "t",
                                   .one_way = true,
                                   .zone = box_shape(zone)});
  scene.level().markers.push_back(
      {.name = "out", .kind = MarkerKind::Link, .position = exit, .id = "t", .far_end = true});
  return scene;
}

TEST(BoxBody, BlockedHeightsMatchAPlainTestOfEachHeight) {
  for_each_seed(3, [](Random& random) {
    const auto point = [&] { return Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)}; };
    const Capsule box{0.3, 0.8, true};
    for (int i = 0; i < 300; ++i) {
      const Triangle triangle = make_triangle(point(), point(), point());
      const Vec3 feet = point();
      const double apart = separation(triangle, {feet + up(0.4), {{{1, 0, 0}, up(1), {0, 0, -1}}}, {0.3, 0.4, 0.3}});
      const BlockedHeights blocked = blocked_heights(triangle, box, feet.x, feet.z);
      EXPECT_EQ(blocked.low < feet.y && feet.y < blocked.high, apart < 0);
      EXPECT_NEAR(nearest_contact(triangle, box, feet).gap, apart, 1e-9);
    }
  });
}

TEST(BoxBody, NeverSinksIntoClutter) {
  for_each_seed(4, [](Random& random) {
    const Level level = cluttered_room(random, 7, 16).build(Placement::random(random));
    const World world(level);
    const BulletReferee referee(level, world.bounds().centre());
    CharacterController controller(world, {}, box_player().player());
    std::optional<BodyState> state;
    while (!state)
      state = controller.settle(world.bounds().centre() + Vec3{random.uniform(-2, 2), 0, random.uniform(-2, 2)});
    Input input;
    for (int tick = 0; tick < 1500; ++tick) {
      if (tick % 30 == 0) input.velocity = heading_of(random.uniform(0, 7)) * 5;
      input.jump = random.chance(0.02);
      state = controller.step(*state, input);
      ASSERT_LT(referee.depth(capsule_of(controller.body()), state->feet), 0.002) << tick;
    }
  });
}

TEST(BoxBody, NeedsItsDiagonalInADoorThatIsTurned) {
  const Placement turned{radians(45)};
  EXPECT_TRUE(passes(audited_check(two_rooms(0.65, 2.1).build(), box_player())));
  EXPECT_TRUE(
      fails_by(audited_check(two_rooms(0.55, 2.1).build(), box_player()), "unreachable", CauseKind::TooNarrow, 0.55));
  // 0.6 m times the root of 2 is 0.85 m.
  EXPECT_EQ(goal_is_reached(two_rooms(0.9, 2.1).build(turned), box_player()), true);
  EXPECT_TRUE(fails_by(audited_check(two_rooms(0.8, 2.1).build(turned), box_player()), "unreachable",
                       CauseKind::TooNarrow, 0.8));
  EXPECT_EQ(goal_is_reached(two_rooms(0.8, 2.1).build(turned)), true);
}

TEST(BoxBody, GetsUpExactlyItsJumpAndOverAGapByItsWidth) {
  EXPECT_EQ(goal_is_reached(cliff(0.98).build(), box_player()), true);
  EXPECT_TRUE(fails_by(audited_check(cliff(1.03).build(), box_player()), "unreachable", CauseKind::TooHigh, 1.03));
  // 5 m/s for twice the root of 2 / 9.8 s is 4.52 m, and the box is 0.6 m wide.
  EXPECT_EQ(goal_is_reached(chasm(5).build(), box_player()), true);
  EXPECT_TRUE(fails_by(audited_check(chasm(5.3).build(), box_player()), "unreachable", CauseKind::TooFar, 5.3));
}

TEST(BoxBody, FindsNoLedgeOnTheSeamsOfAWall) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 12, 4}).spawn({1, 0, 2}).goal({11, 3.5, 2});
  for (int course = 0; course < 6; ++course) scene.block({8, 0.5 * course, 0}, {12, 0.5 * (course + 1), 4});
  EXPECT_TRUE(fails_by(audited_check(scene.build(), box_player()), "unreachable", CauseKind::TooHigh, 3));
}

TEST(Crouching, GetsUnderWhatIsAboveItsCrouch) {
  const Profile crouching = with([](Body& body) { body.crouch_height = 1.1; });
  for_each_seed(2, [&](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_EQ(goal_is_reached(two_rooms(1, 1.2).build(placement)), false);
    EXPECT_TRUE(passes(audited_check(two_rooms(1, 1.2).build(placement), crouching)));
    const Report report = audited_check(two_rooms(1, 1).build(placement), crouching);
    EXPECT_TRUE(fails_by(report, "unreachable", CauseKind::TooLow, 1));
    EXPECT_DOUBLE_EQ(finding_of(report, "unreachable").cause->needed, 1.1);
  });
}

TEST(Crouching, StillReachesAsHighAsItStands) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {6, 6, 4}).spawn({1, 0, 2}).goal({4, 3.2, 2});
  EXPECT_EQ(goal_is_reached(scene.build(), with([](Body& body) { body.crouch_height = 0.8; })), true);
}

// The pool is 6 m deep, and its far bank is this far above the water.
SceneBuilder moat(double bank) {
  SceneBuilder scene;
  scene.room({0, -6, 0}, {20, 5, 4}).block({0, -6, 0}, {4, 0.1, 4}).block({16, -6, 0}, {20, bank, 4});
  scene.volume(VolumeKind::Water, "water", {4, -6, 0}, {16, 0, 4}).spawn({1, 0.1, 2}).goal({19.5, bank + 0.5, 2});
  return scene;
}

TEST(Swimming, CrossesAMoatAndGetsOutAStepAboveIt) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_TRUE(passes(audited_check(moat(0.3).build(placement))));
    EXPECT_EQ(goal_is_reached(moat(0.7).build(placement)), false);
    EXPECT_EQ(goal_is_reached(moat(0.3).build(placement), with([](Body& body) { body.swim_speed = 0; })), false);
  });
}

TEST(Swimming, DivesUnderAWallAndToWhatFloats) {
  SceneBuilder scene = moat(0.1);
  scene.block({9, -3, 0}, {10, 5, 4}).block({12, -6, 0}, {13, -2.5, 4}).marker(MarkerKind::Item, "item", {6, -2.5, 1});
  EXPECT_TRUE(passes(audited_check(scene.build())));
  EXPECT_TRUE(passes(audited_check(scene.build(), box_player())));
}

TEST(Swimming, APoolWithHighBanksIsATrap) {
  SceneBuilder scene;
  scene.room({0, -6, 0}, {12, 5, 4})
      .block({0, -6, 0}, {6, 1, 4})
      .volume(VolumeKind::Water, "water", {6, -6, 0}, {12, 0, 4});
  EXPECT_THAT(codes_of(audited_check(scene.spawn({1, 1, 2}).goal({4, 1.5, 2}).build())), ElementsAre("trap"));
}

TEST(Swimming, WaterBreaksAFatalFall) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, 25, 4}).block({0, 0, 0}, {4, 20, 4}).spawn({1, 20, 2}).goal({9, 0.5, 2});
  EXPECT_EQ(goal_is_reached(scene.build()), false);
  EXPECT_TRUE(passes(audited_check(scene.volume(VolumeKind::Water, "water", {4, 0, 0}, {10, 2, 4}).build())));
}

TEST(Ladders, LeadUpAsFarAsTheyGoAndALeapMore) {
  const auto ladder = [](double top) {
    return cliff(7).volume(VolumeKind::Ladder, "ladder", {7.8, 0, 1.7}, {8, top, 2.3});
  };
  for_each_seed(2, [&](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_TRUE(passes(audited_check(ladder(7).build(placement))));
    EXPECT_EQ(goal_is_reached(ladder(6).build(placement)), true);
    EXPECT_EQ(goal_is_reached(ladder(5.4).build(placement)), false);
    EXPECT_EQ(goal_is_reached(ladder(7).build(placement), with([](Body& body) { body.climb_speed = 0; })), false);
  });
}

TEST(JumpPads, ThrowAsHighAsTheirSpeedAllows) {
  // 12 m/s rises 7.35 m, from the pad's top at 0.2 m.
  const auto level = [](double height, const Placement& placement) {
    SceneBuilder scene = cliff(height);
    return add_pad(scene, {5.5, 0, 1.5}, {6.5, 0.2, 2.5}, up(12)).build(placement);
  };
  for_each_seed(2, [&](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_TRUE(passes(audited_check(level(7.2, placement))));
    EXPECT_EQ(goal_is_reached(level(8.2, placement)), false);
    EXPECT_EQ(goal_is_reached(level(7.2, placement), with([](Body& body) { body.rides = false; })), false);
  });
}

TEST(JumpPads, ThrowFurtherThanThePlayerRunsAndThroughTheirApex) {
  const auto level = [](double width) {
    SceneBuilder scene = chasm(width);
    add_pad(scene, {3.5, 0, 1.5}, {4.5, 0.2, 2.5}, {}).level().volumes.back().apex = {20, 5.1, 2};
    return scene.marker(MarkerKind::Item, "item", {20, 6, 2}).build();
  };
  // It comes down 32 m from the pad.
  EXPECT_EQ(goal_is_reached(level(28)), true);
  const Report report = audited_check(level(36));
  EXPECT_EQ(target_of(report, "goal").reachable, false);
  EXPECT_EQ(target_of(report, "item").reachable, true);
}

TEST(JumpPads, AreTheWayOutOfAPit) {
  SceneBuilder scene;
  scene.room({0, -4, 0}, {10, 8, 4}).block({0, -4, 0}, {6, 0, 4}).spawn({1, 0, 2}).goal({4, 0.5, 2});
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("trap"));
  EXPECT_TRUE(passes(audited_check(add_pad(scene, {7, -4, 1.5}, {8, -3.8, 2.5}, up(10)).build())));
}

TEST(JumpPads, DoNotThrowOnTheFarSideOfAWallThatTheyReachThrough) {
  SceneBuilder scene = two_rooms(0, 0);
  EXPECT_EQ(goal_is_reached(add_pad(scene, {3, 0, 1.5}, {5.5, 0.2, 2.5}, up(5)).build()), false);
}

TEST(JumpPads, MakeNoTrapOfTheInsideOfASolidThatTheySinkInto) {
  SceneBuilder scene = cliff(4);
  EXPECT_TRUE(passes(audited_check(add_pad(scene, {7, 0, 1.5}, {9, 0.2, 2.5}, up(12)).build())));
}

TEST(Teleporters, LeadThroughAWallInOneRunThatPlaysAgain) {
  SceneBuilder scene = two_rooms(0, 0);
  const Level level = add_teleporter(scene, {{2.5, 0, 0}, {3, 2, 1}}, {5.5, 0.8, 2}).build();
  const Report report = audited_check(level);
  ASSERT_TRUE(passes(report));
  const Trail& trail = target_of(report, "goal").trail;
  ASSERT_EQ(trail.legs.size(), 2);
  EXPECT_LT(trail.length, 5);  // the teleport itself would add 2.6 m
  EXPECT_EQ(play_controls(World(level), {}, trail).back().feet, trail.legs.back().points.back());
}

TEST(Teleporters, CannotBeWalkedThrough) {
  SceneBuilder scene = two_rooms(1, 2.1);
  EXPECT_EQ(goal_is_reached(add_teleporter(scene, {{3.9, 0, 1}, {4.1, 3, 3}}, {1, 0, 1}).build()), false);
}

}  // namespace
}  // namespace levelproof::test
