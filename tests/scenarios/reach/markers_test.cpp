// Spawns, targets, doors, links and requirements.
#include "reports/images/storeys.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

SceneBuilder hall() { return SceneBuilder().room({0, 0, 0}, {12, 3, 6}); }

SceneBuilder two_rooms(double door_width) {
  return hall().wall_with_door(6, 0.2, 6, 3, 3, door_width, 2.2).spawn({2, 0, 2}).goal({10, 0.5, 4});
}

TEST(Spawns, SettleFromAboveOrFromAStepBelow) {
  for (const double y : {-0.29, 0.0, 0.9, 2.5})
    EXPECT_TRUE(passes(audited_check(hall().spawn({2, y, 2}).goal({9, 0.5, 2}).build()))) << y;
}

TEST(Spawns, AreBlockedWhereTheBodyDoesNotFit) {
  const auto with = [](const Vec3& min, const Vec3& max) {
    return audited_check(hall().block(min, max).spawn({2, 0, 2}).goal({9, 0.5, 2}).build());
  };
  EXPECT_TRUE(fails_by(with({1, -1, 1}, {3, 2.5, 3}), "spawn-blocked", CauseKind::Sealed, 0));
  EXPECT_TRUE(fails_by(with({1, 0, 1}, {3, 2.5, 3}), "spawn-blocked", CauseKind::Sealed, 0));
  EXPECT_TRUE(fails_by(with({1, 1.5, 1}, {3, 2.5, 3}), "spawn-blocked", CauseKind::TooLow, 1.5));
  EXPECT_TRUE(fails_by(with({2.2, 0, 1}, {3, 2.5, 3}), "spawn-blocked", CauseKind::TooNarrow, 0.4));
  EXPECT_TRUE(passes(with({2.31, 0, 1}, {3, 2.5, 3})));
}

TEST(Spawns, RoomInsideAClosedShellIsNotSolid) {
  EXPECT_TRUE(passes(audited_check(hall().block({-1, -1, -1}, {13, 4, 7}).spawn({2, 0, 2}).goal({9, 0.5, 2}).build())));
}

TEST(Spawns, OverNothingFallOut) {
  EXPECT_THAT(codes_of(audited_check(hall().spawn({20, 0, 2}).goal({9, 0.5, 2}).build())), ElementsAre("fall-out"));
}

TEST(Spawns, OverlapWithinABodysWidth) {
  const auto apart = [](double gap) {
    return audited_check(hall().spawn({2, 0, 2}).marker(MarkerKind::Spawn, "spawn_2", {2 + gap, 0, 2}).build());
  };
  EXPECT_TRUE(fails_by(apart(0.5), "spawn-overlap", CauseKind::TooNarrow, 0.5));
  EXPECT_TRUE(passes(apart(0.6)));
}

// The body's centre keeps 0.3 m from each wall: 7.3 x 5.4 m in the larger room, and 3.3 x 5.4 m in the other.
TEST(Spawns, WithNoneTheLargestRegionIsUsedAndIslandsAreListed) {
  const Report report = check(hall().wall_with_door(4, 0.2, 6, 3, 3, 0, 0).block({-1, 3, -1}, {13, 3.3, 7}).build());
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  EXPECT_LT(distance(report.guessed_spawn.value(), {8, 0, 3}), 2);
  EXPECT_NEAR(report.metrics.at("reach.area_m2"), 7.3 * 5.4, 2);
  ASSERT_EQ(report.islands.size(), 2U);
  EXPECT_NEAR(report.islands[1].area, 3.3 * 5.4, 1.5);
}

TEST(Targets, NothingToReachIsNoPass) {
  EXPECT_EQ(check(hall().spawn({2, 0, 2}).build()).verdict, Verdict::Inconclusive);
  EXPECT_EQ(check({}).verdict, Verdict::Inconclusive);
}

TEST(Targets, MustBeInSight) {
  for_each_seed(4, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto item_at = [&](double x) {
      return audited_check(
          hall().wall_with_door(6, 0, 6, 3, 3, 0, 0).spawn({2, 0, 2}).goal({x, 1, 3}).build(placement));
    };
    EXPECT_TRUE(fails_by(item_at(random.uniform(6.05, 6.45)), "unreachable", CauseKind::Sealed, 0));
    EXPECT_TRUE(passes(item_at(random.uniform(5.55, 6))));
  });
}

TEST(Targets, ThatShowOnlyThroughASlitAreNotCalledUnreachable) {
  for_each_seed(6, [](Random& random) {
    SceneBuilder scene = hall();
    scene.wall_with_door(6, 0, 6, 3, 3, random.uniform(0.002, 0.02), 2).spawn({2, 0, 2}).goal({6.3, 1, 3.1});
    EXPECT_NE(target_of(audited_check(scene.build(Placement::random(random))), "goal").reachable, false);
  });
}

TEST(Targets, InASecretNeedNotBeReached) {
  SceneBuilder scene = two_rooms(0).marker(MarkerKind::Item, "item", {4, 0.5, 4});
  const Report report = audited_check(scene.volume(VolumeKind::Secret, "secret", {7, 0, 0}, {12, 3, 6}).build());
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(target_of(report, "goal").reachable, false);
}

TEST(Targets, RoomsMustBeEntered) {
  const auto with_door = [](double width) {
    SceneBuilder scene = two_rooms(width).volume(VolumeKind::Room, "room_b", {6, 0, 0}, {12, 3, 6});
    scene.level().markers.pop_back();
    return audited_check(scene.build({1, {}}), {.require = {{{MarkerKind::Goal, 0}}}});
  };
  EXPECT_TRUE(passes(with_door(1)));
  EXPECT_EQ(finding_of(with_door(0), "unreachable").subject, "room_b");
}

TEST(Requirements, CountMarkersAndLockedDoors) {
  const Level level = two_rooms(2).build();
  Profile profile;
  profile.require = {{{MarkerKind::Goal, 1}}, {}};
  EXPECT_TRUE(passes(check(level, profile)));
  profile.require = {{{MarkerKind::Item, 1}}, {"red"}};
  EXPECT_THAT(codes_of(check(level, profile)), ElementsAre("missing-marker", "missing-marker"));
}

TEST(Doors, OpenOnTouchUnlessLocked) {
  SceneBuilder scene = two_rooms(2).marker(MarkerKind::Door, "door_red", {6, 1, 3}).block({5.95, 0, 2}, {6.05, 2.2, 4});
  scene.level().meshes.back().door = 2;
  scene.named("door_red").id = "red";
  const Report open = check(scene.build());
  EXPECT_TRUE(passes(open));
  EXPECT_THAT(codes_of(open, Severity::Warning), ElementsAre("door-without-key"));

  scene.level().markers[2].locked = true;
  EXPECT_TRUE(fails_by(check(scene.build()), "unreachable", CauseKind::Locked, 0));
  EXPECT_TRUE(passes(audited_check(scene.key("key_red", {3, 0.5, 3}).build())));
}

TEST(Links, LeadBothWaysUnlessOneWay) {
  SceneBuilder scene =
      two_rooms(0).marker(MarkerKind::Link, "link_a", {1, 0, 5}).marker(MarkerKind::Link, "link_b", {8, 0, 1});
  std::vector<Marker>& markers = scene.level().markers;
  markers[3].far_end = true;
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(passes(report));
  EXPECT_EQ(target_of(report, "goal").trail.legs.size(), 2U);

  markers[1].position = {4, 0.5, 1};
  EXPECT_TRUE(passes(audited_check(scene.build())));
  markers[2].one_way = true;
  const Report one_way = audited_check(scene.build());
  EXPECT_THAT(codes_of(one_way), ElementsAre("trap"));
  EXPECT_THAT(one_way.findings[0].message, testing::HasSubstr("one-way link"));
}

TEST(Links, LadderEndsMayLieAgainstAWallAndOverTheDrop) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {12, 7, 6}).block({6, 0, 0}, {12, 3, 6}).spawn({2, 0, 2}).goal({10, 3.5, 4});
  scene.marker(MarkerKind::Link, "link_a", {5.9, 0, 3})
      .marker(MarkerKind::Link, "link_b", {5.6, 3, 3})
      .level()
      .markers[3]
      .far_end = true;
  const Report report = audited_check(scene.build());
  EXPECT_TRUE(passes(report));
  EXPECT_THAT(report.notes, IsEmpty());
}

TEST(Targets, MayHangBeyondTheLastSolid) {
  EXPECT_TRUE(
      passes(audited_check(SceneBuilder().block({0, -1, 0}, {12, 0, 12}).spawn({2, 0, 2}).goal({15.5, 1, 6}).build(),
                           {.open_edges = true})));
}

TEST(Spawns, AtEyeHeightUnderAThinRoofAreIndoors) {
  EXPECT_TRUE(
      passes(audited_check(SceneBuilder().room({0, 0, 0}, {8, 2, 4}).spawn({2, 1.7, 2}).goal({6, 0.5, 2}).build())));
}

TEST(Navmesh, ShutsADoorThatFinerCellsKeep) {
  const Report coarse = check(two_rooms(0.9).build({0.5, {}}));
  EXPECT_TRUE(passes(coarse));
  EXPECT_LT(distance(finding_of(coarse, "navmesh-mismatch").position, Placement{0.5, {}}({6, 0, 3})), 0.5);
  EXPECT_THAT(check(two_rooms(0.9).build({0.5, {}}), {.navmesh_cell_size = 0.05}).findings, IsEmpty());
  EXPECT_THAT(check(two_rooms(2.4).build({0.5, {}})).findings, IsEmpty());
}

// Recast rounds heights up to its 0.1 m cells, so a ledge from 0.01 to 0.36 m is three cells high.
TEST(Navmesh, OpensAStepThatTheBodyCannotTake) {
  SceneBuilder scene =
      hall().block({0, 0, 0}, {6, 0.01, 6}).block({6, 0, 0}, {12, 0.36, 6}).spawn({2, 0, 2}).goal({10, 0.9, 4});
  Profile profile;
  profile.player().jump_height = 0;
  const Report report = check(scene.build(), profile);
  EXPECT_THAT(codes_of(report), ElementsAre("unreachable"));
  EXPECT_THAT(codes_of(report, Severity::Warning), ElementsAre("navmesh-mismatch"));
}

TEST(Severity, OverridesChangeTheVerdict) {
  EXPECT_TRUE(passes(check(two_rooms(0.5).build(), {.severity = {{"unreachable", Severity::Warning}}})));
  EXPECT_THAT(check(two_rooms(0.7).build(), {.severity = {{"navmesh-mismatch", Severity::Off}}}).findings, IsEmpty());
  EXPECT_EQ(check(two_rooms(0.7).build(), {.severity = {{"navmesh-mismatch", Severity::Error}}}).verdict,
            Verdict::Fail);
}

TEST(Fingerprint, SurvivesAnUnrelatedChange) {
  const std::string plain = check(two_rooms(0.5).build()).findings.at(0).fingerprint;
  EXPECT_EQ(check(two_rooms(0.5).block({2000, 0, 0}, {2001, 1, 1}).build()).findings.at(0).fingerprint, plain);
  EXPECT_NE(check(two_rooms(0.5).build({0, {9, 0, 0}})).findings.at(0).fingerprint, plain);
}

TEST(Storeys, SplitOnlyWhereGroundOverlaps) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {14, 7, 6})
      .quad({2, 0, 0}, {2, 0, 2}, {8, 3, 2}, {8, 3, 0})
      .spawn({1, 0, 4})
      .goal({12, 3.5, 4});
  EXPECT_EQ(find_storeys(check(SceneBuilder(scene).block({2, 0, 0}, {14, 0.2, 2}).build())).size(), 1U);
  const std::vector<Storey> storeys = find_storeys(check(scene.block({8, 2.8, 0}, {14, 3, 6}).build()));
  ASSERT_EQ(storeys.size(), 2U);
  EXPECT_TRUE(storeys[0].holds(0) && storeys[1].holds(3));
}

}  // namespace
}  // namespace levelproof::test
