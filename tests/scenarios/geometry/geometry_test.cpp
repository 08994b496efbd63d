// Each flaw beside its sound twin, turned and moved at random.
#include "level/mesh/polygon.h"
#include "reports/text/terminal.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

SceneBuilder furnished(SceneBuilder scene) {
  scene.level().materials = {
      {"stone"}, {"cloth"}, {.name = "leaf", .double_sided = true}, {.name = "water", .transparent = true}};
  return scene.spawn({1, 0, 1}).goal({1, 0.5, 5});
}

SceneBuilder hall() { return furnished(SceneBuilder().room({0, 0, 0}, {12, 4, 8})); }

// A hall whose floor ends at x = 8, over a pit.
SceneBuilder hall_with_pit() {
  return furnished(SceneBuilder().room({0, -3, 0}, {12, 4, 8}).block({0, -3, 0}, {8, 0, 8}));
}

Mesh& last(SceneBuilder& scene) { return scene.level().meshes.back(); }

SceneBuilder painted(SceneBuilder scene, int material) {
  last(scene).material = material;
  return scene;
}

SceneBuilder undrawn(SceneBuilder scene) {
  last(scene).drawn = last(scene).surface.stops_sight = false;
  return scene;
}

SceneBuilder ghostly(SceneBuilder scene) {
  last(scene).surface.stops_bodies = false;
  return scene;
}

SceneBuilder inside_out(SceneBuilder scene) {
  flip_winding(last(scene).shape);
  return scene;
}

void expect_flaw(const SceneBuilder& scene, const std::string& code, const Vec3& place, double range = 1.5) {
  for_each_seed(2, [&](Random& random) {
    const Placement placement = Placement::random(random);
    const Report report = check(scene.build(placement), {}, {.only = {"geometry"}});
    ASSERT_THAT(codes_of(report, Severity::Warning), ElementsAre(code)) << terminal_summary(report);
    EXPECT_LT(distance(report.findings[0].position, placement(place)), range);
    EXPECT_TRUE(passes(report));
  });
}

void expect_sound(const SceneBuilder& scene, const std::string& what) {
  for_each_seed(2, [&](Random& random) {
    const Report report = check(scene.build(Placement::random(random)), {}, {.only = {"geometry"}});
    EXPECT_TRUE(report.findings.empty() && passes(report)) << what << "\n" << terminal_summary(report);
  });
}

TEST(Geometry, ZFighting) {
  const auto rug = [](double top) { return hall().block({4, -0.1, 3}, {6, top, 5}); };
  expect_flaw(painted(rug(0), 1), "z-fighting", {5, 0, 4});
  expect_flaw(painted(rug(0.0006), 1), "z-fighting", {5, 0, 4});
  expect_flaw(painted(hall().block({5, 1, -0.1}, {5.3, 1.3, 0}), 1), "z-fighting", {5.15, 1.15, 0}, 0.2);
  expect_sound(painted(rug(0.003), 1), "3 mm above");
  expect_sound(rug(0), "one material");
  expect_sound(painted(rug(0), 1).block({3.9, 0, 2.9}, {6.1, 1.5, 5.1}), "hidden under a block");
  expect_sound(painted(hall().block({4, 0, 3}, {5, 1, 4}).block({5, 0, 3}, {6, 1, 4}), 1), "a flush join");
}

TEST(Geometry, InvisibleWall) {
  expect_flaw(undrawn(hall().block({6, 0, 0}, {6.2, 4, 8})), "invisible-wall", {6, 1, 4});
  expect_flaw(undrawn(hall().block({5, 0, 3}, {6, 0.7, 4})), "invisible-wall", {5.5, 0.5, 3.5});
  expect_flaw(undrawn(hall().wall_with_door(6, 0.2, 8, 4, 4, 0.8, 2.2).block({5.9, 0, 3.6}, {6.1, 2.2, 4.4})),
              "invisible-wall", {5.9, 1, 4});
  expect_sound(undrawn(ghostly(hall().block({5.25, 0, 3.25}, {5.75, 2, 3.75})).block({5, 0, 3}, {6, 2.2, 4})),
               "a loose box round a statue");
  SceneBuilder railing = hall();
  for (int post = 0; post < 20; ++post) railing.block({6, 0, 0.4 * post}, {6.1, 1.2, 0.4 * post + 0.1});
  expect_sound(undrawn(railing.block({5.98, 0, 0}, {6.12, 4, 8})), "over a railing");
  expect_sound(undrawn(hall().block({6, 0, 0}, {6.1, 0.9, 8}).block({5.95, 0, 0}, {6.2, 4, 8})), "over a fence");
  expect_sound(undrawn(hall_with_pit().block({8, -3, 0}, {8.2, 4, 8})), "along a brink");
  expect_sound(undrawn(hall().block({0, 0, 7.85}, {12, 4, 8})), "smoothing a wall");
  expect_sound(undrawn(hall().quad({4, 0, 0}, {4, 0, 2}, {8, 1, 2}, {8, 1, 0})), "a ramp");
}

TEST(Geometry, GhostFloor) {
  const SceneBuilder boards = ghostly(hall_with_pit().block({8, -0.1, 3}, {10, 0, 5}));
  expect_flaw(boards, "ghost-floor", {9, 0, 4});
  expect_sound(undrawn(SceneBuilder(boards).block({8, -0.2, 3}, {10, -0.05, 5})), "with a collider under it");
  expect_sound(painted(boards, 3), "water");
  expect_sound(ghostly(hall().block({4, 0, 3}, {6, 0.8, 5})), "a table that is not solid");
  expect_sound(ghostly(hall().block({4, 0, 3}, {6, 0.02, 5})), "a rug");
}

TEST(Geometry, ModuleOverlap) {
  const auto slabs = [](double overlap) {
    return hall().block({3, 0, 2}, {7, 0.2, 6}).block({7 - overlap, 0, 2}, {11 - overlap, 0.2, 6});
  };
  expect_flaw(slabs(1.5), "module-overlap", {6.25, 0.2, 4}, 0.1);
  expect_flaw(hall().block({4, 0, 3}, {4.3, 3, 6}).block({4, 0, 3}, {4.3, 3, 6}), "module-overlap", {4.15, 1.5, 4.5},
              0.1);
  expect_flaw(hall().block({4, 0, 3}, {5, 1, 4}).block({4.01, 0, 3}, {5.01, 1, 4}), "module-overlap", {4.5, 0.5, 3.5},
              0.1);
  expect_sound(hall().block({4, 0, 3}, {7, 0.1, 6}).block({4.2, 0.1, 3.2}, {6.8, 0.12, 5.8}), "a rug on a dais");
  expect_sound(slabs(0), "flush");
  expect_sound(slabs(0.3), "a trim");
  expect_sound(hall().block({4, 0, 3}, {8, 3, 3.4}).block({4, 0, 3}, {4.4, 3, 7}), "walls that cross at a corner");
  expect_sound(hall().block({4, 0, 2}, {10, 0.2, 6}).block({5, 0, 2}, {10, 0.4, 6}).block({6, 0, 2}, {10, 0.6, 6}),
               "stairs of boxes");
  expect_sound(hall().block({4, -1, 3}, {5, 5, 4}), "a column through floor and ceiling");
}

TEST(Geometry, FloatingProp) {
  expect_flaw(hall().block({4, 0.15, 3}, {4.8, 0.95, 3.8}), "floating-prop", {4.4, 0.15, 3.4}, 0.01);
  expect_flaw(hall().block({4, 1, 3}, {5, 1.6, 4}).block({4.2, 1.6, 3.2}, {4.8, 2.2, 3.8}), "floating-prop",
              {4.5, 1, 3.5}, 0.01);
  expect_flaw(hall().block({4, 0.1, 3}, {6, 0.7, 5}), "floating-prop", {5, 0.1, 4}, 0.01);
  expect_sound(hall().block({4, 0, 3}, {5, 0.6, 4}).block({4.2, 0.6, 3.2}, {4.8, 1.2, 3.8}), "a stack");
  expect_sound(hall().block({4, -0.3, 3}, {5, 0.6, 4}), "sunk into the floor");
  expect_sound(hall().block({4, 2, 0}, {5, 2.1, 0.4}), "a shelf");
  expect_sound(hall().block({4, 3, 3}, {4.05, 4, 3.05}).block({3.8, 2.7, 2.8}, {4.2, 3, 3.2}), "a lamp on a cord");
  expect_sound(hall_with_pit().block({9, -0.2, 3}, {10.5, 0, 4.5}), "a platform");
}

TEST(Geometry, BackFace) {
  const SceneBuilder sheet = hall().quad({6, 0, 3}, {6, 0, 5}, {6, 2, 5}, {6, 2, 3});
  expect_flaw(inside_out(hall().block({5, 0, 3}, {5.4, 0.4, 3.4})), "back-face", {5.2, 0.2, 3.2}, 0.4);
  expect_flaw(sheet, "back-face", {6, 1, 4});
  expect_sound(painted(sheet, 2), "double-sided");
  expect_sound(inside_out(SceneBuilder(sheet).quad({6, 0, 3}, {6, 0, 5}, {6, 2, 5}, {6, 2, 3})),
               "a face for each side");
  expect_sound(ghostly(hall().block({4, 0, 2}, {8, 2.5, 6})), "a bush that the player is in");
}

TEST(Geometry, DoorToNowhere) {
  const auto with_door = [](SceneBuilder scene, double x) {
    return scene.door("door_a", {x - 0.1, 0, 3.4}, {x, 2.2, 4.6});
  };
  SceneBuilder open_end = furnished(SceneBuilder().room({0, 0, 0}, {14, 4, 8}, false).block({0, -1, 0}, {6.1, 0, 8}));
  expect_flaw(with_door(hall(), 12), "door-to-nowhere", {11.95, 0, 4}, 0.01);
  expect_flaw(with_door(open_end.wall_with_door(6, 0.2, 8, 4, 4, 1.2, 2.2), 6), "door-to-nowhere", {5.95, 0, 4}, 0.01);
  expect_sound(with_door(hall().wall_with_door(6, 0.2, 8, 4, 4, 1.2, 2.2), 6), "between two rooms");
  expect_sound(with_door(hall_with_pit().wall_with_door(7.9, 0.2, 8, 4, 4, 1.2, 2.2), 7.95),
               "over a drop that is survived");
}

TEST(Geometry, WhatCannotBeReachedIsNotSeen) {
  expect_sound(inside_out(hall().block({6, 0, 0}, {6.2, 4, 8}).block({9, 1, 3}, {10, 2, 4})), "behind a wall");
  SceneBuilder locked =
      hall().wall_with_door(6, 0.2, 8, 4, 4, 1.2, 2.2).door("door_red", {5.95, 0, 3.4}, {6.05, 2.2, 4.6});
  expect_flaw(locked.key("key_red", {3, 0.5, 3}).block({9, 1, 1}, {10, 2, 2}), "floating-prop", {9.5, 1, 1.5});
}

TEST(Geometry, WithNoSpawnIsNoPass) {
  EXPECT_EQ(check(SceneBuilder().room({0, 0, 0}, {6, 3, 6}).build(), {}, {.only = {"geometry"}}).verdict,
            Verdict::Inconclusive);
  const Report empty = check({}, {}, {.only = {"geometry"}});
  EXPECT_EQ(empty.checks.at("geometry"), Verdict::NotChecked);
  EXPECT_THAT(empty.findings, IsEmpty());
}

}  // namespace
}  // namespace levelproof::test
