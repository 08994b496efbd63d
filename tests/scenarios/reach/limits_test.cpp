// Fault/twin pairs for each limit of the body, at random sizes, angles and places. The truth is the size built in.
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;

Profile without_jump() {
  Profile profile;
  profile.player().jump_height = 0;
  return profile;
}

struct Doorway {
  Placement placement;
  double thickness;
  double z;

  explicit Doorway(Random& random)
      : placement(Placement::random(random)),
        thickness(random.chance(0.3) ? 0 : random.uniform(0.05, 1.2)),
        z(random.uniform(1.5, 4.5)) {}

  [[nodiscard]] Level level(double width, double height) const {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {12, 3, 6}).wall_with_door(6, thickness, 6, 3, z, width, height);
    return scene.spawn({2, 0, 2}).goal({10, 0.5, 4}).build(placement);
  }
  [[nodiscard]] Vec3 centre() const { return placement({6, 0, z}); }
};

TEST(ReachLimits, DoorWidth) {
  for_each_seed(6, [](Random& random) {
    const Doorway door(random);
    const double narrow = random.uniform(0.25, 0.58);
    const Report fault = audited_check(door.level(narrow, 2.2));
    ASSERT_TRUE(fails_by(fault, "unreachable", CauseKind::TooNarrow, narrow));
    EXPECT_LT(distance(fault.findings[0].cause->position, door.centre()), 1);
    EXPECT_TRUE(passes(audited_check(door.level(random.uniform(0.61, 0.75), 2.2))));
  });
}

TEST(ReachLimits, DoorOf70CentimetresPassesAtAnyAngleAndOffset) {
  for_each_seed(24, [](Random& random) {
    const Report report = audited_check(Doorway(random).level(0.7, 2.2));
    EXPECT_TRUE(passes(report));
    EXPECT_THAT(codes_of(report, Severity::Warning), testing::Not(testing::Contains("marginal")));
  });
}

// A jump of 1 m and a step of 0.3 m.
TEST(ReachLimits, AStepInTheAirAddsToAJump) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    Profile profile;
    profile.player().steps_in_air = true;
    profile.player().shape = random.chance(0.5) ? BodyShape::Box : BodyShape::Capsule;
    const auto with_ledge = [&](double height) {
      SceneBuilder scene;
      scene.room({0, 0, 0}, {12, 6, 4}).block({6, 0, 0}, {12, height, 4}).spawn({2, 0, 2});
      return audited_check(scene.goal({11, height + 0.5, 2}).build(placement), profile);
    };
    EXPECT_TRUE(passes(with_ledge(random.uniform(1.15, 1.29))));
    const double high = random.uniform(1.33, 1.6);
    const Report report = with_ledge(high);
    ASSERT_TRUE(fails_by(report, "unreachable", CauseKind::TooHigh, high));
    EXPECT_NEAR(report.findings[0].cause->needed, 1.3, 1e-9);
    profile.player().steps_in_air = false;
    EXPECT_TRUE(fails_by(with_ledge(1.2), "unreachable", CauseKind::TooHigh, 1.2));
  });
}

// The box's feet travel 2.26 m up and 2.58 m down to 0.3 m below its take-off, and it is 0.6 m wide.
TEST(ReachLimits, AndCatchesTheFarSideOfAGap) {
  Profile profile;
  profile.player().steps_in_air = true;
  profile.player().shape = BodyShape::Box;
  const auto with_gap = [&](double width) {
    SceneBuilder scene;
    scene.room({0, -12, 0}, {16, 4, 3}).block({0, -12, 0}, {4, 0, 3}).block({4 + width, -12, 0}, {16, 0, 3});
    return audited_check(scene.spawn({2, 0, 1.5}).goal({15, 0.5, 1.5}).build(), profile);
  };
  EXPECT_TRUE(passes(with_gap(5.3)));
  const Report report = with_gap(5.7);
  ASSERT_TRUE(fails_by(report, "unreachable", CauseKind::TooFar, 5.7));
  EXPECT_NEAR(report.findings[0].cause->needed, 5.43, 0.01);
}

TEST(ReachLimits, DoorHeight) {
  for_each_seed(6, [](Random& random) {
    const Doorway door(random);
    const double low = random.uniform(0.8, 1.78);
    const Report fault = audited_check(door.level(1.2, low));
    ASSERT_TRUE(fails_by(fault, "unreachable", CauseKind::TooLow, low));
    EXPECT_LT(distance(fault.findings[0].cause->position, door.centre()), 1.2);
    EXPECT_TRUE(passes(audited_check(door.level(1.2, random.uniform(1.81, 2)))));
  });
}

TEST(ReachLimits, OtherBodySizes) {
  for_each_seed(4, [](Random& random) {
    const Doorway door(random);
    Profile profile;
    const double width = random.uniform(0.3, 1.7);
    profile.player().radius = width / 2;
    EXPECT_TRUE(fails_by(audited_check(door.level(width * 0.8, 2.2), profile), "unreachable", CauseKind::TooNarrow,
                         width * 0.8));
    EXPECT_TRUE(passes(audited_check(door.level(width + 0.05, 2.2), profile)));
  });
}

TEST(ReachLimits, PassingByUnder3CentimetresIsMarginal) {
  for_each_seed(4, [](Random& random) {
    const Doorway door(random);
    const double margin = random.uniform(0.008, 0.024);
    for (const auto& [level, kind, size] :
         {std::tuple{door.level(0.6 + margin, 2.2), CauseKind::TooNarrow, 0.6 + margin},
          {door.level(1.2, 1.8 + margin), CauseKind::TooLow, 1.8 + margin}}) {
      const Report report = audited_check(level);
      ASSERT_TRUE(passes(report));
      EXPECT_EQ(finding_of(report, "marginal").cause->kind, kind);
      EXPECT_NEAR(finding_of(report, "marginal").cause->measured, size, 0.005);
    }
    EXPECT_THAT(codes_of(audited_check(door.level(0.64, 1.84)), Severity::Warning),
                testing::Not(testing::Contains("marginal")));
  });
}

TEST(ReachLimits, TightDoorIsNotMarginalBesideARoomyOne) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 3, 8}).wall_with_door(6, 0.2, 6, 3, 2, 0.62, 2.2).spawn({2, 0, 2}).goal({10, 0.5, 2});
  EXPECT_THAT(codes_of(audited_check(scene.build()), Severity::Warning), testing::Not(testing::Contains("marginal")));
}

Level ledge(double height, const Placement& placement) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, height + 4, 4}).block({6, 0, 0}, {12, height, 4});
  return scene.spawn({2, 0, 2}).goal({10, height + 0.5, 2}).build(placement);
}

TEST(ReachLimits, LedgeForAJumper) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double high = random.uniform(1.15, 4);
    const Report fault = audited_check(ledge(high, placement));
    ASSERT_TRUE(fails_by(fault, "unreachable", CauseKind::TooHigh, high));
    EXPECT_NEAR(dot(fault.findings[0].cause->position - placement({}), placement({1, 0, 0}) - placement({})), 6, 0.35);
    EXPECT_TRUE(passes(audited_check(ledge(random.uniform(0.35, 1.04), placement))));
  });
}

Level stairs(double riser, double tread, const Placement& placement) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 5 * riser + 3, 3});
  for (int i = 0; i < 5; ++i) scene.block({4 + i * tread, i * riser, 0}, {12, (i + 1) * riser, 3});
  return scene.spawn({2, 0, 1.5}).goal({11, 5 * riser + 0.5, 1.5}).build(placement);
}

TEST(ReachLimits, StairsForAController) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double tread = random.uniform(0.25, 0.9);
    const double tall = random.uniform(0.32, 0.9);
    EXPECT_TRUE(fails_by(audited_check(stairs(tall, tread, placement), without_jump()), "unreachable",
                         CauseKind::TooHigh, tall));
    EXPECT_TRUE(passes(audited_check(stairs(random.uniform(0.1, 0.3), tread, placement), without_jump())));
  });
}

TEST(ReachLimits, RiserOfExactlyAStepPassesAsMarginal) {
  const Report report = audited_check(stairs(0.3, 0.4, {0.5, {1500, 100, -900}}), without_jump());
  ASSERT_TRUE(passes(report));
  EXPECT_EQ(finding_of(report, "marginal").cause->kind, CauseKind::TooHigh);
}

Level ramp(double slope_deg, double height, const Placement& placement) {
  const double top = 4 + height / std::tan(radians(slope_deg));
  SceneBuilder scene;
  scene.room({0, 0, 0}, {top + 4, height + 3, 3}).block({top, 0, 0}, {top + 4, height, 3});
  scene.quad({4, 0, 0}, {4, 0, 3}, {top, height, 3}, {top, height, 0});
  return scene.spawn({1, 0, 1.5}).goal({top + 3, height + 0.5, 1.5}).build(placement);
}

TEST(ReachLimits, Slope) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Profile profile = random.chance(0.5) ? without_jump() : Profile{};
    const double steep = random.uniform(48, 70);
    EXPECT_TRUE(
        fails_by(audited_check(ramp(steep, 3, placement), profile), "unreachable", CauseKind::TooSteep, steep, 0.06));
    EXPECT_TRUE(passes(audited_check(ramp(random.uniform(15, 44.5), 3, placement), profile)));
  });
}

TEST(ReachLimits, SlantedRiserIsAStep) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double slope = random.uniform(50, 80);
    EXPECT_TRUE(passes(audited_check(ramp(slope, 0.26, placement), without_jump())));
    EXPECT_THAT(codes_of(audited_check(ramp(slope, 0.7, placement), without_jump())), ElementsAre("unreachable"));
  });
}

// The floors are blocks of their own, and the walls are stacked flush on them.
Level gap(double width, double ceiling, const Placement& placement) {
  const double end = 12 + width;
  SceneBuilder scene;
  scene.room({0, -5, 0}, {end, ceiling, 3}).block({0, -5, 0}, {6, 0, 3}).block({6 + width, -5, 0}, {end, 0, 3});
  scene.block({0, -5, -1}, {end, 0, 0.2}).block({0, 0, -1}, {end, ceiling, 0.2});
  scene.volume(VolumeKind::Kill, "kill", {6, -5, 0}, {6 + width, -2, 3});
  return scene.spawn({1, 0, 1.5}).goal({end - 1, 0.5, 1.5}).build(placement);
}

// A 1 m jump at 5 m/s lasts 0.90 s, so the feet travel 4.52 m. The round base adds up to 0.21 m at each edge.
TEST(ReachLimits, Gap) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double wide = random.uniform(5.2, 9);
    EXPECT_TRUE(fails_by(audited_check(gap(wide, 4, placement)), "unreachable", CauseKind::TooFar, wide));
    EXPECT_TRUE(passes(audited_check(gap(random.uniform(0.8, 4.6), 4, placement))));
  });
}

TEST(ReachLimits, CeilingEndsTheRise) {
  for_each_seed(3, {80, 151, 266}, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double width = random.uniform(3, 4.2);
    const double ceiling = random.uniform(1.85, 2);
    const Report fault = audited_check(gap(width, ceiling, placement));
    ASSERT_THAT(codes_of(fault), ElementsAre("unreachable"));
    EXPECT_THAT(fault.findings[0].cause->kind, testing::AnyOf(CauseKind::TooLow, CauseKind::TooFar));
    EXPECT_TRUE(passes(audited_check(gap(width, 3.2, placement))));
  });
}

TEST(ReachLimits, FatalDropIsNoRoute) {
  const auto cliff = [](double height) {
    SceneBuilder scene;
    scene.room({0, 0, 0}, {10, height + 4, 3}).block({0, 0, 0}, {4, height, 3});
    return scene.spawn({2, height, 1.5}).goal({9, 0.5, 1.5}).build({0.4, {}});
  };
  EXPECT_TRUE(fails_by(audited_check(cliff(12)), "unreachable", CauseKind::TooHigh, 12));
  EXPECT_TRUE(passes(audited_check(cliff(7.9))));
}

// Feet 1 m up, a body of 1.8 m and a reach of 0.5 m touch 3.3 m.
TEST(ReachLimits, ItemInTheAir) {
  const auto hung = [](double height) {
    SceneBuilder scene;
    return scene.room({0, 0, 0}, {8, 7, 8}).spawn({1, 0, 1}).goal({5, height, 5}).build();
  };
  EXPECT_TRUE(passes(audited_check(hung(3.25))));
  const Report fault = audited_check(hung(3.6));
  ASSERT_THAT(codes_of(fault), ElementsAre("unreachable"));
  EXPECT_EQ(fault.findings[0].cause->kind, CauseKind::TooHigh);
}

TEST(ReachLimits, TheCauseIsTheLeastEasing) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 3, 8})
      .block({5.9, 0, 0}, {6.1, 3, 2})
      .block({5.9, 0, 2.3}, {6.1, 3, 6})
      .block({5.9, 0, 6.52}, {6.1, 3, 8});
  const Report report = audited_check(scene.spawn({2, 0, 2}).goal({10, 0.5, 2}).build());
  EXPECT_TRUE(fails_by(report, "unreachable", CauseKind::TooNarrow, 0.52));
}

TEST(ReachLimits, ObstaclesOfTwoKindsAreNotCalledSealed) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 3, 4}).wall_with_door(4, 0.2, 4, 3, 2, 0.5, 2.2).wall_with_door(9, 0.2, 4, 3, 2, 1.2, 1.5);
  EXPECT_TRUE(fails_by(audited_check(scene.spawn({2, 0, 2}).goal({12, 0.5, 2}).build()), "unreachable",
                       CauseKind::TooNarrow, 0.5));
}

TEST(ReachLimits, CauseIsFoundOnALargeLevel) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {90, 3, 90}).wall_with_door(6, 0.2, 6, 3, 3, 0.45, 2.2).block({0, 0, 6}, {6.1, 3, 6.2});
  for (int x = 10; x < 85; x += 5) {
    for (int z = 10; z < 85; z += 5) scene.block({x + 0.0, 0, z + 0.0}, {x + 1.0, 3, z + 1.0});
  }
  EXPECT_TRUE(
      fails_by(check(scene.spawn({88, 0, 88}).goal({2, 0.5, 2}).build()), "unreachable", CauseKind::TooNarrow, 0.45));
}

TEST(ReachLimits, ExactFitIsNeverCalledUnreachable) {
  Random random(1);
  const Report report = audited_check(Doorway(random).level(0.5999, 2.2));
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  EXPECT_EQ(target_of(report, "goal").reachable, std::nullopt);
}

}  // namespace
}  // namespace levelproof::test
