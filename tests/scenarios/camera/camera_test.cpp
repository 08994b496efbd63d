// The camera rigs, and their check.
#include <fmt/core.h>

#include "reports/text/terminal.h"
#include "scenarios/camera/camera_check.h"
#include "scenarios/shared/tour.h"
#include "tests/support/bullet_referee.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

SceneBuilder hall() { return SceneBuilder().room({0, 0, 0}, {30, 5, 16}).spawn({2, 0, 8}).goal({28, 0.5, 8}); }

Report camera_report(const Level& level, const Camera& camera = {}) {
  return check(level, {.camera = camera}, {.only = {"camera"}});
}

std::vector<BodyState> run_along(const World& world, const std::vector<Vec3>& corners) {
  CharacterController controller(world, {}, {});
  const BodyState start = controller.settle(corners.front()).value();
  InputDriver driver(controller, start);
  for (const Vec3& corner : corners) EXPECT_TRUE(driver.walk_towards(corner));
  return replay(controller, Route::Leg{start, driver.inputs()});
}

TEST(CameraRig, KeepsItsAltitudeDistanceAndAngleInTheOpen) {
  const World world(hall().build());
  for (const Rig kind : {Rig::Planned, Rig::SpringArm}) {
    CameraRig rig(world, {}, {.rig = kind, .distance = 4, .altitude = 3, .angle = 25}, {});
    const CameraState last = simulate_camera(rig, run_along(world, {{8, 0, 8}, {24, 0, 8}})).back();
    EXPECT_LT(distance(last.position, {20, 3, 8}), 0.15);
    EXPECT_NEAR(degrees(std::asin(-last.facing.y)), 25, 1e-6);
  }
}

// The player turns sharply round a column.
TEST(CameraRig, PlannedOneGoesRoundWhatASpringArmSnapsPast) {
  const World world(hall().block({14, 0, 7}, {15, 5, 8}).build());
  const std::vector<BodyState> run = run_along(world, {{8, 0, 8.4}, {15.4, 0, 8.4}, {15.4, 0, 6.6}, {9, 0, 6.6}});
  const auto longest_move = [&](Rig kind) {
    CameraRig rig(world, {}, {.rig = kind}, {});
    const std::vector<CameraState> frames = simulate_camera(rig, run);
    double longest = 0;
    for (std::size_t i = 1; i < frames.size(); ++i)
      longest = std::max(longest, distance(frames[i - 1].position, frames[i].position));
    return longest;
  };
  EXPECT_LE(longest_move(Rig::Planned), Camera{}.max_speed * tick_s + 1e-9);
  EXPECT_GT(longest_move(Rig::SpringArm), 1);
}

TEST(CameraRig, RisesLessThanThePlayerJumps) {
  const World world(hall().build());
  CharacterController controller(world, {}, {});
  std::vector<Input> inputs(90);
  inputs[10].jump = true;
  CameraRig rig(world, {}, {}, {});
  const std::vector<CameraState> frames =
      simulate_camera(rig, replay(controller, Route::Leg{controller.settle({15, 0, 8}).value(), inputs}));
  const double top = std::ranges::max(frames, {}, [](const CameraState& frame) { return frame.position.y; }).position.y;
  EXPECT_THAT(top - Camera{}.altitude, testing::AllOf(testing::Gt(0.2), testing::Lt(0.75)));
}

TEST(Stations, ComeInTheOrderOfTheirCostWhichIsAtLeastTheWayThere) {
  for_each_seed(4, [](Random& random) {
    Stations stations({}, 3, {});
    const Vec3 camera{random.uniform(-5, 5), random.uniform(0, 3), random.uniform(-5, 5)};
    stations.begin({}, camera, random.uniform(-4, 4), random.uniform(-9, 9));
    double last = 0;
    int count = 0;
    for (; const auto next = stations.next_below(infinity); ++count) {
      const auto& [cost, station] = *next;
      ASSERT_GE(cost, std::exchange(last, cost));
      ASSERT_GE(cost, distance(camera, heading_of(station.bearing) * station.distance + up(station.altitude)));
    }
    EXPECT_EQ(count, 24 * 7 * 4);
  });
}

TEST(SphereProbe, FindsAWayThroughAWindowOnlyIfItFits) {
  for (const double width : {1.4, 0.35}) {
    const World world(SceneBuilder()
                          .room({0, 0, 0}, {6, 3, 4})
                          .wall_with_door(3, 0.2, 4, 3, 1, width, 2.6)
                          .block({2.9, 0, 0}, {3.1, 1.2, 4})
                          .build());
    SphereProbe probe(world, {}, 0.2);
    Vec3 at{1.5, 0.6, 3};
    const std::vector<Vec3> way = probe.find_path(at, {4.5, 0.6, 3});
    EXPECT_EQ(way.empty(), width < 0.4);
    EXPECT_LE(way.size(), 4U);
    for (const Vec3& corner : way) EXPECT_TRUE(probe.can_go(std::exchange(at, corner), corner));
  }
}

// In a cell of 2.8 m, the head and the camera are at most 2.3 * sqrt(2) m apart.
TEST(CameraCheck, CrampedOnlyWhereNoPlaceIsInRange) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto cell = [&](double size) {
      return SceneBuilder().room({0, 0, 0}, {size, 3, size}).spawn({1, 0, 1}).goal({2, 0.5, 2}).build(placement);
    };
    EXPECT_THAT(codes_of(camera_report(cell(2.8), {.min_distance = 3.5}), Severity::Warning),
                ElementsAre("camera-cramped"));
    EXPECT_THAT(camera_report(cell(9), {.min_distance = 3.5}).findings, IsEmpty());
  });
}

TEST(CameraCheck, ANearPlaneWiderThanThePassageClips) {
  const Level passage = SceneBuilder().room({0, 0, 0}, {12, 3, 0.8}).spawn({1, 0, 0.4}).goal({11, 0.5, 0.4}).build();
  EXPECT_THAT(codes_of(camera_report(passage, {.rig = Rig::FirstPerson, .near_plane = 0.4})), Contains("camera-clip"));
  EXPECT_TRUE(passes(camera_report(passage, {.rig = Rig::FirstPerson})));
  EXPECT_TRUE(passes(camera_report(passage)));
}

TEST(CameraCheck, APlayerThinnerThanTheCameraDoesNotDragItIntoAWall) {
  const SceneBuilder scene = hall().block({8, 0, 0}, {22, 5, 7.85}).block({8, 0, 8.15}, {22, 5, 16});
  Profile profile;
  profile.player().radius = 0.12;
  EXPECT_THAT(codes_of(check(scene.build(), profile, {.only = {"camera"}})), IsEmpty());
}

TEST(CameraCheck, CurtainsBlindASpringArmAndPostsShakeIt) {
  SceneBuilder curtained = hall().block({15, 0, 0}, {15.05, 5, 16});
  curtained.level().meshes.back().surface.stops_bodies = false;
  EXPECT_THAT(codes_of(camera_report(curtained.build(), {.rig = Rig::SpringArm}), Severity::Warning),
              Contains("camera-blind"));
  SceneBuilder beamed = SceneBuilder().room({0, 0, 0}, {30, 4, 2}).spawn({1, 0, 1}).goal({29, 0.5, 1});
  EXPECT_THAT(codes_of(camera_report(beamed.build(), {.rig = Rig::SpringArm}), Severity::Warning),
              testing::Not(Contains("camera-blind")));
  for (int beam = 1; beam < 12; ++beam) beamed.block({2.4 * beam, 1.9, 0}, {2.4 * beam + 0.1, 4, 2});
  EXPECT_THAT(codes_of(camera_report(beamed.build(), {.rig = Rig::SpringArm}), Severity::Warning),
              Contains("camera-jitter"));
}

// Bullet audits every frame of the camera and of the player.
TEST(CameraCheck, StaysOutOfSolidsAndKeepsSightInDungeons) {
  double frames = 0;
  double hidden = 0;
  double deepest = -infinity;
  for_each_seed(2, [&](Random& random) {
    Level level = level_of(dungeon_request(random));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    const Tour tour = make_tour(workspace);
    CameraRig rig(workspace.world(), tour.setup.doors, profile.camera, profile.player());
    std::erase_if(level.meshes, [](const Mesh& mesh) { return mesh.door >= 0; });
    const BulletReferee referee(level, {});
    const double radius = hull_radius_of(profile.camera);
    for (const std::vector<BodyState>& leg : tour.legs) {
      for (const BodyState& state : leg)
        deepest = std::max(deepest, referee.depth(capsule_of(profile.player()), state.feet));
      for (const CameraState& frame : simulate_camera(rig, leg)) {
        deepest = std::max(deepest, referee.depth({radius, 2 * radius}, frame.position - up(radius)));
        hidden += frame.hidden_ticks > 0 ? 1 : 0;
        ++frames;
      }
    }
  });
  fmt::print("{} frames, hidden in {:.3f}%, deepest {:.4f} m\n", frames, 100 * hidden / frames, deepest);
  EXPECT_LT(deepest, 0.01);
  EXPECT_LT(hidden / frames, 0.01);
}

}  // namespace
}  // namespace levelproof::test
