// What real controllers have beyond their sizes, and routes that leave them room.
#include "agents/character/input_driver.h"
#include "level/profile/profile_keys.h"
#include "metrics/findings/motion.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

Report check_as(const std::vector<std::string>& settings, const SceneBuilder& scene) {
  return check(scene.build(), load_profile("jolt", settings), {.only = {"reach"}});
}

SceneBuilder hall_with_rise(double height) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, 5, 4}).block({5, 0, 0}, {10, height, 4}).spawn({1, 0, 2}).goal({9, height + 0.5, 2});
  return scene;
}

// Jolt itself passes a gate of 0.640 m and walks up 0.392 m.
TEST(RealBodies, PaddingCostsWidthAndARoundBaseRidesUpEdges) {
  const auto gate = [](double width) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {10, 3, 4}).wall_with_door(5, 0.2, 4, 3, 2, width, 2.5).spawn({1, 0, 2}).goal({9, 0.5, 2});
    return check_as({}, scene);
  };
  EXPECT_TRUE(passes(gate(0.65)));
  EXPECT_TRUE(fails_by(gate(0.62), "unreachable", CauseKind::TooNarrow, 0.62));
  const std::vector<std::string> walker{"body.player.jump_height=0", "body.player.leeway=0"};
  EXPECT_TRUE(passes(check_as(walker, hall_with_rise(0.385))));
  EXPECT_TRUE(fails_by(check_as(walker, hall_with_rise(0.41)), "unreachable", CauseKind::TooHigh, 0.41));
}

TEST(RealBodies, AreSimulatedAlikeHoweverOftenTheyAreConverted) {
  const Body once = as_simulated(load_profile("jolt", {}).player());
  EXPECT_DOUBLE_EQ(once.radius, 0.32);
  EXPECT_EQ(as_simulated(once), once);
}

TEST(RealBodies, StickToTheFloorAsFarAsTheirSnap) {
  const World world(hall_with_rise(0.45).build());
  for (const double snap : {0.1, 0.5}) {
    CharacterController controller(world, {}, {.floor_snap = snap});
    InputDriver driver(controller, standing_at({7, 0.45, 2}, 0.45));
    std::vector<BodyState> states;
    driver.keep_states(states);
    for (int tick = 0; tick < 60; ++tick) driver.apply({{-5, 0, 0}});
    EXPECT_EQ(std::ranges::all_of(states, &BodyState::is_standing), snap > 0.45);
    EXPECT_NEAR(driver.state().feet.y, 0, 0.01);
  }
}

TEST(RealBodies, ALedgeWithinTheLeewayIsUndecided) {
  EXPECT_TRUE(passes(check_as({}, hall_with_rise(1.05))));
  const Report near = check_as({}, hall_with_rise(1.2));
  ASSERT_EQ(near.verdict, Verdict::Inconclusive);
  EXPECT_EQ(near.doubts.front().kind, DoubtKind::Imprecise);
  EXPECT_TRUE(fails_by(check_as({}, hall_with_rise(1.55)), "unreachable", CauseKind::TooHigh, 1.55));
  EXPECT_TRUE(passes(check_as({"body.player.air_step=0.35"}, hall_with_rise(1.3))));
}

std::vector<BodyState> states_to_goal(const Level& level) {
  return play_controls(World(level), {}, target_of(audited_check(level), "goal").trail);
}

TEST(RoomyRoutes, TakeOffAndLandOverTheFloor) {
  SceneBuilder scene;
  scene.room({0, -6, 0}, {13, 5, 4}).block({0, -6, 0}, {5, 0, 4}).block({8, -6, 0}, {13, 0, 4});
  scene.volume(VolumeKind::Kill, "kill", {5, -6, 0}, {8, -3, 4}).spawn({1, 0, 2}).goal({12, 0.5, 2});
  for (const BodyState& state : states_to_goal(scene.build())) {
    EXPECT_FALSE(state.is_standing() && state.feet.x > 5 && state.feet.x < 8) << state.feet.x;
  }
}

TEST(RoomyRoutes, KeepAwayFromAKillVolume) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 2.2, 8}).volume(VolumeKind::Kill, "kill", {4, 0, 0}, {10, 2.2, 4});
  for (const BodyState& state : states_to_goal(scene.spawn({1, 0, 2}).goal({13, 0.5, 2}).build())) {
    EXPECT_FALSE(state.feet.x > 4 && state.feet.x < 10 && state.feet.z < 4 + 0.3 + 0.05) << state.feet.z;
  }
}

}  // namespace
}  // namespace levelproof::test
