// The potentially visible set against rays, and the `portals` check.
#include <fmt/core.h>

#include <set>

#include "scenarios/shared/camera_places.h"
#include "sim/visibility/pvs.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"
#include "tests/support/two_rooms.h"

namespace levelproof::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

Report portals_report(const Level& level) { return check(with_rooms(level), {}, {.only = {"portals"}}); }

TEST(LruCache, DropsWhatWasUsedLongestAgo) {
  LruCache<int, int> cache(2);
  std::vector<int> made;
  for (const int key : {1, 2, 1, 3, 1, 2}) EXPECT_EQ(cache.get(key, [&] { return made.emplace_back(key); }), key);
  EXPECT_THAT(made, ElementsAre(1, 2, 3, 2));
  EXPECT_EQ(cache.size(), 2U);
}

TEST(Pvs, DrawsWhatTheGateShowsAndNotWhatTheWallHides) {
  SceneBuilder builder = walled_rooms().block({10, 0, 2.8}, {10.4, 1, 3.2}).block({10, 0, 5.5}, {10.4, 1, 5.9});
  const int in_line = static_cast<int>(builder.level().meshes.size()) - 2;
  const Level level = with_rooms(builder.door("door_red", {6.15, 0, 2.2}, {6.25, 2.3, 3.8}).build());
  const Pose pose{{1, 1.5, 3}, {1, 0, 0}};
  const DrawnScene scene(level, all_doors_open(level));
  const PortalGraph graph(scene, all_doors_open(level));
  const std::vector<Actor> actors{{{{9, 0, 2.8}, {9.4, 1, 3.2}}, {1}}, {{{9, 0, 5.5}, {9.4, 1, 5.9}}, {1}}};
  const VisibleSet set = Pvs(scene, &graph).cast(pose, {}, actors);
  EXPECT_THAT(set.meshes, testing::AllOf(Contains(in_line), Not(Contains(in_line + 1))));
  EXPECT_THAT(set.actors, ElementsAre(0));
  const VisibleSet by_frustum = Pvs(scene, nullptr).cast(pose, {}, actors);
  EXPECT_THAT(by_frustum.meshes, Contains(in_line + 1));
  EXPECT_FALSE(by_frustum.is_by_portals);

  const DrawnScene shut_scene(level, {});
  const PortalGraph shut_graph(shut_scene, {});
  EXPECT_THAT(Pvs(shut_scene, &shut_graph).cast(pose, {}).meshes, Not(Contains(in_line)));
}

// From anywhere that the camera gets to, in any direction. A tiny cache must give the same.
TEST(Pvs, NeverDropsWhatARaySeesInDungeons) {
  constexpr int views = 1000;
  constexpr int rays = 400;
  std::vector<double> shares;
  int dropped = 0;
  for_each_seed(2, [&](Random& random) {
    const Level level = level_of(dungeon_request(random));
    const Profile profile;
    Workspace workspace(level, profile, 1);
    CameraPlaces places(workspace);
    const std::vector<Vec3> heads = places.heads(0.5);
    const DrawnScene scene(level, all_doors_open(level));
    const PortalGraph graph(scene, all_doors_open(level));
    Pvs pvs(scene, &graph);
    Pvs forgetful(scene, &graph, 2);
    Pvs frustum(scene, nullptr);
    for (int view = 0; view < views; ++view) {
      const Vec3& head = random.pick(heads);
      const Vec3 eye =
          places.towards(head, head + Vec3{random.uniform(-1, 1), random.uniform(0, 2), random.uniform(-1, 1)});
      const double bearing = random.uniform(0, 2 * std::numbers::pi);
      const Pose pose = Pose::of(eye, bearing, random.uniform(-0.7, 0.7));
      const std::vector<int> meshes = pvs.cast(pose, {}).meshes;
      ASSERT_EQ(forgetful.cast(pose, {}).meshes, meshes);
      const std::set<int> drawn(meshes.begin(), meshes.end());
      for (int ray = 0; ray < rays; ++ray) {
        const double x = random.uniform(-1, 1);
        const std::optional<Sighting> hit = scene.look(eye, Frustum(pose, {}).ray(x, random.uniform(-1, 1)));
        if (!hit || drawn.contains(hit->mesh)) continue;
        ++dropped;
        ADD_FAILURE() << level.meshes[hit->mesh].name << " from " << eye.x << " " << eye.y << " " << eye.z << " at "
                      << hit->point.x << " " << hit->point.y << " " << hit->point.z;
        break;
      }
      shares.push_back(1.0 * meshes.size() / frustum.cast(pose, {}).meshes.size());
    }
    EXPECT_LE(forgetful.cached(), 2U);
  });
  std::ranges::sort(shares);
  fmt::print("{} views, {} drop a mesh; the median draws {:.3f} of the frustum's\n", shares.size(), dropped,
             shares[shares.size() / 2]);
  EXPECT_LE(shares[shares.size() / 2], 1.0 / 3);
}

TEST(PortalsCheck, FindsASlitOrAHoleOfOverOneCentimetre) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double z = random.uniform(4.7, 5.7);
    const double y = random.uniform(0.3, 2.5);
    const auto report = [&](double width, double height) {
      return portals_report(two_rooms()
                                .volume(VolumeKind::Portal, "portal_main", {6.1, 0, 2.3}, {6.3, 2.2, 3.7})
                                .block({6, 0, 4.5}, {6.4, 3, z})
                                .block({6, 0, z + width}, {6.4, 3, 6})
                                .block({6, 0, z}, {6.4, y, z + width})
                                .block({6, y + height, z}, {6.4, 3, z + width})
                                .build(placement));
    };
    for (const auto& [width, height] : {std::pair{0.013, 0.4}, {0.02, 0.02}, {0.25, 0.013}}) {
      const Report fault = report(width, height);
      ASSERT_THAT(codes_of(fault), ElementsAre("portal-missing"));
      EXPECT_LT(distance(fault.findings[0].position, placement({6.2, y + height / 2, z + width / 2})), 0.3);
      EXPECT_THAT(fault.findings[0].message, testing::HasSubstr(fmt::format("{:.2f} m wide", std::min(width, height))));
    }
    EXPECT_THAT(report(0.008, 0.4).findings, IsEmpty());
  });
}

// The wall is two leaves, each with a slot. The slots do not face each other, so they line up only at a slant.
TEST(PortalsCheck, FindsASlitThatShowsOnlyAtASlant) {
  const auto report = [](double second_slot) {
    return portals_report(two_rooms()
                              .volume(VolumeKind::Portal, "portal_main", {6.1, 0, 2.3}, {6.3, 2.2, 3.7})
                              .block({6, 0, 4.5}, {6.02, 3, 5})
                              .block({6, 0, 5.04}, {6.02, 3, 6})
                              .block({6.19, 0, 4.5}, {6.21, 3, 5.1})
                              .block({6.19, 0, 5.1 + second_slot}, {6.21, 3, 6})
                              .build());
  };
  EXPECT_THAT(finding_of(report(0.04), "portal-missing").message, testing::HasSubstr("0.04 m wide"));
  EXPECT_THAT(report(0).findings, IsEmpty());
}

TEST(PortalsCheck, APortalMustCoverItsOpening) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto report = [&](double x, double top) {
      return portals_report(two_rooms()
                                .block({6, 0, 4.5}, {6.4, 3, 6})
                                .volume(VolumeKind::Portal, "portal_main", {x, 0, 2.3}, {x + 0.22, top, 3.7})
                                .build(placement));
    };
    for (const double x : {6.0, 6.09, 6.18}) EXPECT_TRUE(passes(report(x, 2.2)));
    EXPECT_THAT(finding_of(report(6.09, 2.1), "portal-missing").message,
                testing::HasSubstr("past the edge of portal_main"));
  });
}

TEST(PortalsCheck, ANicheThatReachesIntoTheNextVolumePopsUnlessItsMeshNamesTheRoom) {
  SceneBuilder scene = two_rooms().volume(VolumeKind::Portal, "portal_main", {6.1, 0, 2.3}, {6.3, 2.2, 3.7});
  Level level = scene.block({6, 0, 4.5}, {6.4, 1, 6}).block({6.35, 1, 4.5}, {6.4, 3, 6}).build();
  EXPECT_THAT(codes_of(portals_report(level)), ElementsAre("portal-missing"));
  level.meshes.back().room = 0;
  EXPECT_THAT(portals_report(level).findings, IsEmpty());
}

TEST(PortalsCheck, RoomsNeedNotReachIntoTheWall) {
  for (const double inset : {0.0, 0.15, 0.3}) {
    SceneBuilder scene = walled_rooms();
    scene.level().volumes[0].shape = box_shape(Box{{0, 0, 0}, {6, 3, 6}}.grown({-inset, 0, -inset}));
    scene.level().volumes[1].shape = box_shape(Box{{6.4, 0, 0}, {12.4, 3, 6}}.grown({-inset, 0, -inset}));
    const Report report = portals_report(scene.build({1, {}}));
    EXPECT_TRUE(passes(report)) << inset;
    EXPECT_THAT(report.findings, IsEmpty());
  }
}

TEST(PortalsCheck, TheCameraLooksOverAWallThatTheHeadDoesNot) {
  const auto report = [](double height) {
    return portals_report(SceneBuilder()
                              .block({0, -1, 0}, {12, 0, 6})
                              .block({6, 0, 0}, {6.2, height, 6})
                              .block({10, 0, 2}, {11, 1.9, 4})
                              .spawn({2, 0, 2})
                              .goal({4, 0.5, 4})
                              .volume(VolumeKind::Room, "room_a", {0, 0, 0}, {6.1, 6, 6})
                              .volume(VolumeKind::Room, "room_b", {6.1, 0, 0}, {12, 6, 6})
                              .build());
  };
  EXPECT_THAT(codes_of(report(2), Severity::Warning), Contains("portal-missing"));
  EXPECT_THAT(report(6).findings, IsEmpty());
}

TEST(PortalsCheck, APortalOnAWallIsBlocked) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    for (const double x : {5.8, 6.05}) {
      const Report report = portals_report(
          walled_rooms().volume(VolumeKind::Portal, "portal_side", {x, 0, 0.3}, {6.25, 2, 1.5}).build(placement));
      ASSERT_THAT(codes_of(report, Severity::Warning), ElementsAre("portal-blocked"));
      EXPECT_EQ(report.findings[0].subject, "portal_side");
    }
    EXPECT_THAT(portals_report(walled_rooms().build(placement)).findings, IsEmpty());
  });
}

TEST(PortalsCheck, NeedsDeclaredRoomsAndOnlyWarnsWithoutPortals) {
  const Level bare = SceneBuilder().room({0, 0, 0}, {8, 3, 8}).spawn({1, 0, 1}).goal({6, 0.5, 6}).build();
  EXPECT_EQ(portals_report(bare).checks.at("portals"), Verdict::NotChecked);
  const Report report = portals_report(two_rooms().block({6, 0, 4.5}, {6.4, 3, 6}).build());
  EXPECT_EQ(report.verdict, Verdict::Pass);
  EXPECT_THAT(codes_of(report, Severity::Warning), ElementsAre("portal-missing"));
}

TEST(PortalsCheck, DungeonsAreCleanUntilAPortalIsTakenOut) {
  for_each_seed(1, [](Random& random) {
    Level level = level_of(dungeon_request(random));
    const Report clean = portals_report(level);
    EXPECT_TRUE(passes(clean));
    EXPECT_THAT(clean.findings, IsEmpty());
    RoomGraph& graph = level.room_graph.value();
    const auto portal = graph.portals.begin() + random.below(static_cast<int>(graph.portals.size()));
    const Vec3 threshold = threshold_of(*portal);
    graph.portals.erase(portal);
    complete(graph);
    EXPECT_LT(horizontal_distance(finding_of(portals_report(level), "portal-missing").position, threshold), 1.5);
  });
}

}  // namespace
}  // namespace levelproof::test
