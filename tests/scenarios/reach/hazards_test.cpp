// Fault/twin pairs for traps and for ways out of the world.
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;

// A floor of four blocks round a hole at (5, 2), in a room that has no floor of its own.
SceneBuilder floor_with_hole(double size_x, double size_z, double depth) {
  SceneBuilder scene;
  scene.room({0, -depth, 0}, {12, 3.5, 8}, false);
  scene.block({0, -depth, 0}, {5, 0, 8}).block({5 + size_x, -depth, 0}, {12, 0, 8});
  scene.block({5, -depth, 0}, {5 + size_x, 0, 2}).block({5, -depth, 2 + size_z}, {5 + size_x, 0, 8});
  scene.spawn({2, 0, 1}).goal({11, 0.5, 1});
  return scene;
}

SceneBuilder pit(double size, double depth) {
  SceneBuilder scene = floor_with_hole(size, size, depth);
  scene.block({0, -depth - 1, 0}, {12, -depth, 8});
  return scene;
}

// Sheets with T-junctions and an overlap, round a slot of the given width.
SceneBuilder patchwork(double slot) {
  SceneBuilder scene;
  const auto sheet = [&](double x0, double z0, double x1, double z1) {
    scene.quad({x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0});
  };
  scene.room({0, -1, 0}, {40, 3, 30}, false);
  sheet(0, 0, 20, 30);
  sheet(20, 0, 40, 9);
  sheet(20 + slot, 9, 40, 10);
  sheet(15, 10, 40, 30);
  return scene.spawn({2, 0, 1}).goal({38, 0.5, 28});
}

TEST(ReachHazards, APatchworkFloorIsOneFloorButItsHolesAreHoles) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Report whole = audited_check(patchwork(0).build(placement));
    EXPECT_TRUE(passes(whole));
    EXPECT_NEAR(whole.metrics.at("reach.area_m2"), 39.4 * 29.4, 15);
    const auto is_fine_at_seam = [&](const GroundPatch& patch) {
      return patch.size < 1 && distance(patch.centre, placement({20, 0, 9})) < 2;
    };
    EXPECT_TRUE(std::ranges::none_of(whole.ground, is_fine_at_seam));
    EXPECT_THAT(codes_of(audited_check(patchwork(0.7).build(placement))), ElementsAre("fall-out"));
  });
}

TEST(ReachHazards, Pit) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double size = random.uniform(0.8, 3);
    const double deep = random.uniform(1.15, 7);
    const Report fault = audited_check(pit(size, deep).build(placement));
    ASSERT_TRUE(fails_by(fault, "trap", CauseKind::TooHigh, deep));
    EXPECT_LT(distance(fault.findings[0].position, placement({5 + size / 2, -deep, 2 + size / 2})), 0.5);
    EXPECT_TRUE(passes(audited_check(pit(size, random.uniform(0.35, 1.02)).build(placement))));
  });
}

TEST(ReachHazards, ShaftBarelyWiderThanTheBodyIsATrap) {
  for_each_seed(10, [](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_THAT(codes_of(audited_check(pit(0.605 + square(random.uniform(0, 0.5)), 2).build(placement))),
                ElementsAre("trap"));
  });
}

TEST(ReachHazards, DyingIsNoTrap) {
  EXPECT_TRUE(passes(audited_check(pit(2, 9).build())));
  EXPECT_TRUE(passes(audited_check(pit(2, 3).volume(VolumeKind::Kill, "kill", {5, -3, 2}, {7, -2.8, 4}).build())));
}

testing::AssertionResult warns_of_a_trap(const Report& report) {
  if (codes_of(report, Severity::Warning) == std::vector<std::string>{"trap"}) return passes(report);
  return testing::AssertionFailure() << "no single trap warning; " << passes(report).message();
}

TEST(ReachHazards, ATrapInWhichThePlayerCanDieIsAWarning) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto with_lava = [&](const Vec3& min, const Vec3& max) {
      return audited_check(pit(4, 3).volume(VolumeKind::Kill, "kill", min, max).build(placement));
    };
    EXPECT_TRUE(warns_of_a_trap(with_lava({5, -3, 2}, {6, -2.8, 3})));
    EXPECT_TRUE(warns_of_a_trap(with_lava({5, -2, 2}, {5.2, -1, 6})));
    // Lava elsewhere, or under the pit's floor, is of no help.
    EXPECT_TRUE(fails_by(with_lava({1, 0, 6}, {2, 0.2, 7}), "trap", CauseKind::TooHigh, 3));
    EXPECT_TRUE(fails_by(with_lava({5, -4, 2}, {9, -3, 6}), "trap", CauseKind::TooHigh, 3));
  });
}

// The ledge is 3 m down the side of a shaft.
TEST(ReachHazards, SoIsALedgeOverAFatalDropOrTheVoid) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto with_ledge = [&](SceneBuilder scene) {
      return scene.block({5, -3.5, 2}, {6.5, -3, 6}).build(placement);
    };
    EXPECT_TRUE(warns_of_a_trap(audited_check(with_ledge(pit(4, 11.5)))));
    EXPECT_TRUE(warns_of_a_trap(audited_check(with_ledge(floor_with_hole(4, 4, 5)), {.open_edges = true})));
    // The player survives 7.5 m, and is then stuck for good.
    const Report report = audited_check(with_ledge(pit(4, 10.5)));
    ASSERT_THAT(codes_of(report), ElementsAre("trap"));
    EXPECT_NEAR(report.findings[0].position.y - placement.offset.y, -10.5, 0.01);
  });
}

TEST(ReachHazards, WhileTheGoalIsCutOffATrapHasNoWayToItsObstacle) {
  const auto with_pit = [](double depth) {
    return audited_check(pit(2, depth).wall_with_door(10, 0.2, 8, 3.5, 4, 0.4, 2.2).build());
  };
  EXPECT_THAT(codes_of(with_pit(2)), ElementsAre("unreachable", "trap"));
  EXPECT_THAT(codes_of(with_pit(0.8)), ElementsAre("unreachable"));
  // A drop towards the obstacle is the way on.
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 7, 4}).block({0, 0, 0}, {4, 3, 4}).wall_with_door(10, 0.2, 4, 7, 2, 0.4, 2.2);
  EXPECT_THAT(codes_of(audited_check(scene.spawn({2, 3, 2}).goal({13, 0.5, 2}).build())), ElementsAre("unreachable"));
}

TEST(ReachHazards, PitTooNarrowToEnterIsNoTrap) {
  for_each_seed(4, [](Random& random) {
    EXPECT_TRUE(passes(audited_check(pit(random.uniform(0.1, 0.57), 3).build(Placement::random(random)))));
  });
}

TEST(ReachHazards, FunnelWithNoFloorIsATrap) {
  for_each_seed(3, [](Random& random) {
    SceneBuilder scene = floor_with_hole(3, 3, 4);
    const std::array<Vec3, 4> rim{{{5, 0, 2}, {5, 0, 5}, {8, 0, 5}, {8, 0, 2}}};
    const Vec3 tip{6.5, -random.uniform(2.5, 4), 3.5};
    for (std::size_t i = 0; i < 4; ++i) scene.quad(rim[i], rim[(i + 1) % 4], tip, tip);
    const Placement placement = Placement::random(random);
    const Report report = audited_check(scene.build(placement));
    ASSERT_THAT(codes_of(report), ElementsAre("trap"));
    EXPECT_LT(distance(report.findings[0].position, placement(tip)), 1);
  });
}

TEST(ReachHazards, WithNoGoalATrapIsWhereNoSpawnIsReached) {
  SceneBuilder scene = pit(2, 2);
  scene.level().markers.back().kind = MarkerKind::Item;
  EXPECT_TRUE(fails_by(audited_check(scene.build()), "trap", CauseKind::TooHigh, 2));
}

TEST(ReachHazards, OneWayDropTowardsTheGoalIsNoTrap) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, 7, 4}).block({0, 0, 0}, {4, 3, 4}).spawn({2, 3, 2}).goal({9, 0.5, 2});
  EXPECT_TRUE(passes(audited_check(scene.build())));
}

TEST(ReachHazards, AGoalWithNoObstacleToRemoveHidesNoTrap) {
  SceneBuilder scene = pit(2, 2);
  scene.level().markers.back().position.y = 30;
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("unreachable", "trap"));
}

TEST(ReachHazards, SeamInTheFloor) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double depth = random.uniform(0.05, 1);
    const double wide = random.uniform(0.63, 1.5);
    const Report fault = audited_check(floor_with_hole(wide, 4, depth).build(placement));
    ASSERT_THAT(codes_of(fault), ElementsAre("fall-out"));
    EXPECT_LT(distance(fault.findings[0].position, placement({5 + wide / 2, 0, 4})), 2.8);
    EXPECT_TRUE(passes(audited_check(floor_with_hole(random.uniform(0.005, 0.57), 4, depth).build(placement))));
  });
}

TEST(ReachHazards, KillVolumeOrOpenEdgesExcuseAHole) {
  SceneBuilder caught = floor_with_hole(1, 1, 0.3);
  EXPECT_TRUE(passes(audited_check(caught.volume(VolumeKind::Kill, "kill", {-20, -4, -20}, {30, -3, 30}).build())));
  EXPECT_TRUE(passes(audited_check(floor_with_hole(1, 1, 0.3).build(), {.open_edges = true})));
}

// From the edge of the floor, a jump is 5 m lower after 7.8 m.
TEST(ReachHazards, AKillVolumeMustReachFurtherThanAJump) {
  for (const double margin : {3.0, 7.0, 9.5, 12.0, 40.0}) {
    SceneBuilder scene;
    scene.block({0, -1, 0}, {6, 0, 6}).spawn({1, 0, 1}).goal({5, 0.5, 5});
    scene.volume(VolumeKind::Kill, "kill", {-margin, -6, -margin}, {6 + margin, -5, 6 + margin});
    EXPECT_EQ(audited_check(scene.build()).verdict, margin < 7.8 ? Verdict::Fail : Verdict::Pass) << margin;
  }
}

TEST(ReachHazards, FenceThatCanBeJumped) {
  const auto yard = [](double fence, const Placement& placement) {
    SceneBuilder scene;
    const std::array<Vec3, 4> posts{{{0, 0, 0}, {0, 0, 6}, {8, 0, 6}, {8, 0, 0}}};
    scene.quad(posts[0], posts[1], posts[2], posts[3]);
    for (std::size_t i = 0; i < 4; ++i)
      scene.quad(posts[i], posts[(i + 1) % 4], posts[(i + 1) % 4] + up(fence), posts[i] + up(fence));
    return scene.spawn({2, 0, 2}).goal({6, 0.5, 4}).build(placement);
  };
  for_each_seed(4, [&](Random& random) {
    const Placement placement = Placement::random(random);
    EXPECT_THAT(codes_of(audited_check(yard(random.uniform(0.4, 1), placement))), ElementsAre("fall-out"));
    EXPECT_TRUE(passes(audited_check(yard(random.uniform(1.15, 3), placement))));
  });
}

TEST(ReachHazards, EachHoleIsAFinding) {
  SceneBuilder scene;
  scene.room({0, -0.3, 0}, {30, 3, 3}, false)
      .block({0, -0.3, 0}, {6, 0, 3})
      .block({7, -0.3, 0}, {22, 0, 3})
      .block({23, -0.3, 0}, {30, 0, 3});
  EXPECT_THAT(codes_of(audited_check(scene.spawn({2, 0, 1.5}).goal({28, 0.5, 1.5}).build())),
              ElementsAre("fall-out", "fall-out"));
}

}  // namespace
}  // namespace levelproof::test
