// Movers, one-way platforms, hurt volumes and crates, each with a fault and its twin.
#include "agents/character/input_driver.h"
#include "metrics/findings/motion.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// It goes by `way` and back, at 2 m/s.
void add_mover(SceneBuilder& scene, const std::string& name, const Vec3& min, const Vec3& max, const Vec3& way) {
  Level& level = scene.block(min, max).level();
  level.meshes.back().name = name;
  level.meshes.back().mover = static_cast<int>(level.movers.size());
  level.movers.push_back({.name = name, .keyframes = {{0, {}}, {length(way) / 2, way}, {length(way), {}}}});
}

void add_crate(SceneBuilder& scene, const Vec3& min, const Vec3& max) {
  Mesh& mesh = scene.block(min, max).level().meshes.back();
  mesh.name = "pushable_crate";
  mesh.is_pushable = true;
}

SceneBuilder river(double width) {
  SceneBuilder scene;
  scene.room({-5, -4, 0}, {width + 5, 5, 3}).block({-5, -4, 0}, {0, 0, 3}).block({width, -4, 0}, {width + 5, 0, 3});
  return scene.volume(VolumeKind::Kill, "kill_river", {0, -4, 0}, {width, -2, 3})
      .spawn({-4, 0, 1.5})
      .goal({width + 4, 0.5, 1.5});
}

std::vector<BodyState> run_to_goal(const Level& level, const Report& report, const Body& body = {}) {
  return play_controls(World(level), body, target_of(report, "goal").trail);
}

TEST(Movers, CarryTheBodyWhichKeepsTheirVelocity) {
  SceneBuilder scene = river(30);
  add_mover(scene, "ferry", {1, -0.3, 0}, {4, 0, 3}, {20, 0, 0});
  const World world(scene.build());
  CharacterController controller(world, {}, {.air_acceleration = 0});
  InputDriver driver(controller, controller.settle({2, 0, 1.5}).value());
  driver.wait(120);
  EXPECT_NEAR(driver.state().feet.x, 2 + 2 * 2, 0.04);
  driver.apply({.jump = true});
  driver.wait(30);
  EXPECT_NEAR(driver.state().velocity.x, 2, 1e-6);
  EXPECT_NEAR(driver.state().feet.x, 6 + 2 * 31 * tick_s, 0.04);
}

TEST(Movers, PushTheBodyAndCrushItAgainstAWall) {
  SceneBuilder scene;
  add_mover(scene.room({0, 0, 0}, {10, 4, 3}), "ram", {1, 0, 0}, {2, 3, 3}, {7.8, 0, 0});
  const World world(scene.build());
  CharacterController controller(world, {}, {});
  InputDriver driver(controller, controller.settle({4, 0, 1.5}).value());
  driver.wait(180);
  EXPECT_TRUE(driver.state().is_standing());
  EXPECT_NEAR(driver.state().feet.x, 2 + 6 + 0.3, 0.01);
  driver.wait(60);
  EXPECT_EQ(driver.state().fate, Fate::Killed);
}

TEST(Movers, AFerryMustComeNearEnough) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto with_way = [&](double way) {
      SceneBuilder scene = river(20);
      add_mover(scene, "ferry", {0.1, -0.3, 0.2}, {2.1, 0, 2.8}, {way, 0, 0});
      return scene.build(placement);
    };
    const Report twin = audited_check(with_way(16));
    ASSERT_TRUE(passes(twin));
    EXPECT_GT(std::ranges::count(run_to_goal(with_way(16), twin), 0, &BodyState::carrier), 300);
    const Report fault = audited_check(with_way(8));
    ASSERT_TRUE(fails_by(fault, "unreachable", CauseKind::TooFar, 9.9, 0.1));
    EXPECT_EQ(finding_of(fault, "unreachable").cause->objects.front(), "ferry");
  });
}

TEST(Movers, TwoFerriesMustMeet) {
  for_each_seed(1, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto with_far_at = [&](double x, double way) {
      SceneBuilder scene = river(28);
      add_mover(scene, "near", {0.1, -0.3, 0.2}, {2.1, 0, 2.8}, {11, 0, 0});
      add_mover(scene, "far", {x, -0.3, 0.2}, {x + 2, 0, 2.8}, {way, 0, 0});
      return audited_check(scene.build(placement));
    };
    EXPECT_TRUE(passes(with_far_at(25.9, -11)));
    EXPECT_TRUE(fails_by(with_far_at(14.9, 11), "unreachable", CauseKind::TooFar, 12.8, 0.05));
  });
}

TEST(Movers, ALiftMustRiseHighEnough) {
  const auto with_rise = [](double rise, bool spawns_aboard) {
    SceneBuilder scene;
    scene.room({0, -0.5, 0}, {12, 11, 3}).block({0, -0.5, 0}, {4, 0, 3}).block({6, -0.5, 0}, {12, 7, 3});
    add_mover(scene, "lift", {4, -0.3, 0}, {6, 0, 3}, up(rise));
    return audited_check(scene.spawn({spawns_aboard ? 5.0 : 1.0, 0, 1.5}).goal({11, 7.5, 1.5}).build());
  };
  EXPECT_TRUE(passes(with_rise(7, false)));
  EXPECT_TRUE(passes(with_rise(7, true)));
  EXPECT_TRUE(fails_by(with_rise(4, false), "unreachable", CauseKind::TooHigh, 3, 0.05));
}

TEST(Movers, ATurningBridgeIsRidden) {
  SceneBuilder scene;
  scene.room({-14, -4, -9}, {14, 5, 9}).block({-14, -4, -1}, {-8, 0, 1}).block({8, -4, -1}, {14, 0, 1});
  scene.volume(VolumeKind::Kill, "kill_pit", {-14, -4, -9}, {14, -2, 9}).spawn({-13, 0, 0}).goal({13, 0.5, 0});
  Level& level = scene.block({-7.5, -0.3, -1}, {-5.5, 0, 1}).level();
  level.meshes.back().mover = 0;
  level.movers.push_back({.name = "arm"});
  for (int quarter = 0; quarter <= 4; ++quarter) {
    const double half_angle = radians(45.0 * quarter);
    level.movers[0].keyframes.push_back({4.0 * quarter, {}, {0, std::sin(half_angle), 0, std::cos(half_angle)}});
  }
  EXPECT_TRUE(passes(audited_check(level)));
}

// The key lies beyond the ferry, so the later parts of the run begin at other times than they were found at.
TEST(Movers, AreWaitedForInALongerRun) {
  SceneBuilder scene = river(20).key("key_red", {24, 0.5, 1.5});
  scene.named("goal").position = {-4.5, 0.5, 1.5};
  scene.named("spawn").position = {-1, 0, 1.5};
  add_mover(scene.door("door_red", {-3, 0, 0}, {-2.8, 5, 3}), "ferry", {0.1, -0.3, 0.2}, {2.1, 0, 2.8}, {17, 0, 0});
  const Level level = scene.build();
  const Report report = check(level, {}, {.only = {"reach"}});
  ASSERT_TRUE(passes(report));
  const std::vector<BodyState> states = play_controls(World(level), {}, report.play);
  EXPECT_TRUE(states.back().is_alive());
  EXPECT_LT(states.back().feet.x, -3);
}

TEST(Movers, ACrusherIsPassedBetweenTwoBlows) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 2.5, 2}).spawn({1, 0, 1}).goal({11, 0.5, 1});
  add_mover(scene, "crusher", {5, 0.1, 0}, {7, 2.5, 2}, up(2.4));
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Movers, AHurdleIsHoppedDuringTheRide) {
  SceneBuilder scene = river(24).block({12, 0.1, 0}, {12.3, 0.6, 3});
  scene.volume(VolumeKind::Kill, "kill_spikes", {11.95, 0.6, 0}, {12.35, 0.65, 3});
  add_mover(scene, "ferry", {0.1, -0.3, 0.2}, {4.1, 0, 2.8}, {19.8, 0, 0});
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Movers, AKeyIsTakenDuringTheRide) {
  SceneBuilder scene = river(24).key("key_red", {12, 1, 1.5});
  scene.named("goal").position = {-4.5, 0.5, 1.5};
  scene.named("spawn").position = {-1, 0, 1.5};
  add_mover(scene.door("door_red", {-3, 0, 0}, {-2.8, 5, 3}), "ferry", {0.1, -0.3, 0.2}, {3.1, 0, 2.8}, {12, 0, 0});
  EXPECT_TRUE(passes(check(scene.build(), {}, {.only = {"reach"}})));
}

// The lift is the whole floor of its pit.
TEST(Movers, ALiftThatStrandsThePlayerIsNoPass) {
  const auto with_rise = [](double rise) {
    SceneBuilder scene;
    scene.room({0, -5.3, 0}, {9, 4, 3}).block({0, -5.3, 0}, {6, 0, 3}).spawn({1, 0, 1.5}).goal({4, 0.5, 1.5});
    add_mover(scene, "lift", {6, -5.3, 0}, {9, -5, 3}, up(rise));
    return audited_check(scene.build());
  };
  EXPECT_TRUE(passes(with_rise(5)));
  const Report fault = with_rise(2);
  ASSERT_EQ(fault.verdict, Verdict::Inconclusive);
  EXPECT_EQ(fault.doubts.front().subject, "lift");
}

// A low bar sweeps the whole floor of the pit, and turns back before it crushes anybody.
TEST(Movers, APitThatOneSweepsMayStillBeATrap) {
  const auto with_depth = [](double depth) {
    SceneBuilder scene;
    scene.room({0, -depth, 0}, {9, 4, 3}).block({0, -depth, 0}, {6, 0, 3}).spawn({1, 0, 1.5}).goal({4, 0.5, 1.5});
    add_mover(scene, "bar", {6, -depth, 0}, {6.1, 0.1 - depth, 3}, {2.9, 0, 0});
    return audited_check(scene.build(), {.severity = {{"trap", Severity::Error}}});
  };
  EXPECT_TRUE(passes(with_depth(0.8)));
  const Report fault = with_depth(4);
  ASSERT_EQ(fault.verdict, Verdict::Inconclusive);
  EXPECT_THAT(fault.doubts.back().message, HasSubstr("into the way of bar"));
}

// No route needs it, and it is the whole floor of a pit that the player cannot get into.
TEST(Movers, OneThatWouldStrandThePlayerIsHarmlessOutOfReach) {
  SceneBuilder scene;
  scene.room({0, -5.3, 0}, {9, 4, 3}).block({0, -5.3, 0}, {6, 0, 3}).block({5.8, 0, 0}, {6, 4, 3});
  add_mover(scene.spawn({1, 0, 1.5}).goal({4, 0.5, 1.5}), "lift", {6, -5.3, 0}, {9, -5, 3}, up(2));
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(Ladders, AreLeaptBetween) {
  const auto with_gap = [](double gap) {
    SceneBuilder scene = river(gap + 4);
    for (const double x : {1.0, 2 + gap}) scene.volume(VolumeKind::Ladder, "ladder", {x, 0, 1}, {x + 1, 2, 2});
    return audited_check(scene.build());
  };
  EXPECT_TRUE(passes(with_gap(5)));
  EXPECT_EQ(with_gap(12).verdict, Verdict::Fail);
}

SceneBuilder shaft_with_platforms(double pitch) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {4, 4 * pitch + 3, 4}).spawn({2, 0, 2});
  for (int i = 1; i <= 4; ++i)
    scene.block({0, i * pitch - 0.1, 0}, {4, i * pitch, 4}).level().meshes.back().is_one_way = true;
  return scene;
}

TEST(OneWayPlatforms, AreJumpedThroughFromBelow) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto with_pitch = [&](double pitch) {
      return audited_check(shaft_with_platforms(pitch).goal({2, 4 * pitch + 2.5, 2}).build(placement));
    };
    EXPECT_TRUE(passes(with_pitch(0.97)));
    EXPECT_TRUE(fails_by(with_pitch(1.15), "unreachable", CauseKind::TooHigh, 1.15));
  });
}

TEST(OneWayPlatforms, LetNobodyDownAgain) {
  const Report report = audited_check(shaft_with_platforms(0.9).goal({3, 0.1, 3}).build());
  EXPECT_THAT(codes_of(report), testing::Each("trap"));
  EXPECT_EQ(report.verdict, Verdict::Fail);
}

TEST(OneWayPlatforms, MaySlope) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 7, 3}).block({10, 0, 0}, {14, 3, 3}).spawn({1, 0, 1.5}).goal({13, 3.5, 1.5});
  scene.quad({3, 0, 0}, {3, 0, 3}, {10, 3, 3}, {10, 3, 0}).level().meshes.back().is_one_way = true;
  Profile profile;
  profile.player().jump_height = 0;
  EXPECT_TRUE(passes(audited_check(scene.build(), profile)));
}

TEST(OneWayPlatforms, ASteepOneLeadsOntoTheBlockThatItEndsAt) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto up_to = [&](double block, BodyShape shape) {
      SceneBuilder scene;
      scene.room({0, 0, 0}, {10, 7, 3}).block({6, 0, 0}, {10, block, 3}).spawn({1, 0, 1.5}).goal({9, block + 0.5, 1.5});
      scene.quad({3, 0, 0}, {3, 0, 3}, {6, 3, 3}, {6, 3, 0}).level().meshes.back().is_one_way = true;
      Profile profile;
      Body& body = profile.player();
      std::tie(body.shape, body.radius, body.step, body.jump_height, body.max_slope) =
          std::tuple(shape, 0.5, 0.2, 0, 55);
      return target_of(audited_check(scene.build(placement), profile), "goal").reachable;
    };
    for (const BodyShape shape : {BodyShape::Capsule, BodyShape::Box}) {
      EXPECT_EQ(up_to(3, shape), std::optional(true));
      EXPECT_EQ(up_to(3.5, shape), std::optional(false));
    }
  });
}

SceneBuilder gassed_hall(std::initializer_list<std::pair<double, double>> stretches) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {30, 3, 3}).spawn({1, 0, 1.5}).goal({29, 0.5, 1.5});
  for (const auto& [from, to] : stretches)
    scene.volume(VolumeKind::Hurt, "hurt_gas", {from, 0, 0}, {to, 3, 3}).level().volumes.back().damage = 50;
  return scene;
}

// 100 health lasts 2 s, which is 10 m, and the body is 0.6 m wide.
TEST(HurtVolumes, AreCrossedAsFarAsHealthLasts) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_TRUE(passes(audited_check(gassed_hall({{5, 14}}).build(placement))));
    const Report fault = audited_check(gassed_hall({{5, 16.5}}).build(placement));
    ASSERT_TRUE(fails_by(fault, "unreachable", CauseKind::TooFar, 12.1, 0.2));
    EXPECT_NEAR(finding_of(fault, "unreachable").cause->needed, 10, 0.01);
    EXPECT_THAT(finding_of(fault, "unreachable").cause->objects, ElementsAre("hurt_gas"));
    EXPECT_THAT(codes_of(fault, Severity::Warning), testing::IsEmpty());
  });
}

TEST(HurtVolumes, AddUpWhereTheyOverlap) {
  EXPECT_TRUE(passes(audited_check(gassed_hall({{5, 9}, {5, 9}}).build())));
  EXPECT_TRUE(
      fails_by(audited_check(gassed_hall({{5, 12}, {5, 12}}).build()), "unreachable", CauseKind::TooFar, 7.6, 0.2));
}

TEST(HurtVolumes, LetTheBodyHealBetweenThem) {
  EXPECT_TRUE(passes(audited_check(gassed_hall({{4, 12}, {14, 22}}).build())));
}

TEST(HurtVolumes, AreCrossedOverHurdles) {
  SceneBuilder scene = gassed_hall({{5, 17}}).block({8, 0, 0}, {8.5, 0.7, 3}).block({13, 0, 0}, {13.5, 0.7, 3});
  scene.level().volumes.back().damage = 10;
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(HurtVolumes, AreCrossedFurtherInASprint) {
  Profile profile;
  profile.player().sprint_speed = 9;
  EXPECT_TRUE(passes(audited_check(gassed_hall({{5, 20}}).build(), profile)));
}

SceneBuilder yard_with_ledge() {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 6, 8}).block({10, 0, 0}, {14, 1.7, 8}).spawn({1, 0, 1}).goal({13, 2.2, 4});
  add_crate(scene, {2, 0, 3.5}, {3, 0.9, 4.5});
  return scene;
}

TEST(Crates, SlideUprightUpToAWallOrAStep) {
  for (const double step : {0.1, 2.0}) {
    SceneBuilder scene;
    add_crate(scene.room({0, 0, 0}, {10, 4, 4}).block({7, 0, 0}, {10, step, 4}), {2, 0, 1.5}, {3, 1, 2.5});
    const World world(scene.build());
    CharacterController controller(world, {.loose_crate = 0}, {});
    InputDriver driver(controller, standing_at({1, 0, 2}, 0));
    for (int tick = 0; tick < 240; ++tick) driver.apply({{2, 0, 0}});
    EXPECT_LT(distance(driver.state().crate.offset(), {4, 0, 0}), 0.02);
    EXPECT_NEAR(driver.state().feet.x, 6 - 0.3, 0.02);
  }
}

TEST(Crates, FallOnceTheyArePushedOverAnEdge) {
  SceneBuilder scene;
  add_crate(scene.room({0, -3, 0}, {10, 4, 4}).block({0, -3, 0}, {5, 0, 4}), {2, 0, 1.5}, {3, 1, 2.5});
  const World world(scene.build());
  CharacterController controller(world, {.loose_crate = 0}, {});
  InputDriver driver(controller, standing_at({1, 0, 2}, 0));
  for (int tick = 0; tick < 240 && driver.state().crate.fall_speed == 0; ++tick) driver.apply({{2, 0, 0}});
  driver.wait(120);
  EXPECT_LT(distance(driver.state().crate.offset(), {3, -3, 0}), 0.05);
}

TEST(Crates, ArePushedToALedgeAndCanBePushedWhereTheyLoseTheGame) {
  for_each_seed(2, [](Random& random) {
    const Level level = yard_with_ledge().build(Placement::random(random));
    const Report report = audited_check(level);
    ASSERT_EQ(target_of(report, "goal").reachable, std::optional(true));
    EXPECT_EQ(std::ranges::count(target_of(report, "goal").trail.legs, 0, &Trail::Leg::pushed_crate), 1);
    ASSERT_THAT(codes_of(report), ElementsAre("soft-lock"));
    EXPECT_THAT(finding_of(report, "soft-lock").message, HasSubstr("push pushable_crate to"));
  });
}

// The others are too low to help, but can always be moved.
TEST(Crates, APushThatLosesTheGameIsNoPassAmongOtherCrates) {
  SceneBuilder scene = yard_with_ledge();
  for (const double x : {4.0, 6.0, 8.0}) add_crate(scene, {x, 0, 6}, {x + 0.5, 0.4, 6.5});
  const Report report = audited_check(scene.build());
  ASSERT_EQ(target_of(report, "goal").reachable, std::optional(true));
  EXPECT_NE(report.verdict, Verdict::Pass);
}

TEST(Crates, AreExaminedInALevelWithDoors) {
  const auto with_crate_at = [](double z) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {14, 2.2, 9}).spawn({1, 0, 1}).key("key_red", {3, 0.5, 1}).goal({13, 0.5, 4.5});
    scene.block({10, 0, 0}, {14, 2.2, 3.9})
        .block({10, 0, 5.1}, {14, 2.2, 9})
        .door("door_red", {10, 0, 3.9}, {10.2, 2.2, 5.1});
    scene.named("goal").position.x = 13.8;
    add_crate(scene, {4, 0, z - 0.5}, {6, 1.9, z + 0.5});
    scene.block({3, 0, 6}, {10, 0.1, 6.1});
    return check(scene.build(), {}, {.only = {"reach"}});
  };
  EXPECT_TRUE(passes(with_crate_at(7.5)));
  EXPECT_NE(with_crate_at(4.5).verdict, Verdict::Pass);
}

// The corridor lies in no line with the crate, nor along a wall. A crate that fits into it jams at its bend.
TEST(Crates, AreLinedUpWithAPassageThatTheyCouldBlock) {
  const auto with_size = [](double size) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {14, 2.2, 10}).spawn({1, 0, 1}).goal({13.4, 0.5, 9.5});
    scene.block({10, 0, 0}, {14, 2.2, 6}).block({10, 0, 7.3}, {12.7, 2.2, 10});
    add_crate(scene, {4, 0, 3}, {4 + size, 1.9, 3 + size});
    return check(scene.build(), {}, {.only = {"reach"}});
  };
  EXPECT_NE(with_size(1).verdict, Verdict::Pass);
  EXPECT_TRUE(passes(with_size(0.5)));
}

TEST(Crates, ArePushedOutOfADoorway) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 2.2, 9}).wall_with_door(6, 1, 9, 2.2, 4.5, 1.1, 2.1).spawn({1, 0, 1}).goal({13, 0.5, 1});
  add_crate(scene, {5.5, 0, 4}, {6.5, 1.5, 5});
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

}  // namespace
}  // namespace levelproof::test
