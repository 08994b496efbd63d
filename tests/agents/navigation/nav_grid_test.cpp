// The short cuts that make a nav grid quick must not change what it says.
#include "agents/navigation/nav_grid.h"

#include "scenarios/shared/results.h"
#include "sim/navigation/free_heights.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

TEST(NavGrid, AFlierKnowsItsHeadroomOnEveryStoreyAndInTheShaftBetweenThem) {
  constexpr int storeys = 10;
  constexpr double storey_m = 4;
  constexpr double slab_m = 0.5;
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, storeys * storey_m - slab_m, 4});
  for (int i = 1; i < storeys; ++i) scene.block({0, i * storey_m - slab_m, 0}, {7, i * storey_m, 4});
  const World world(scene.build());
  const Body bat = default_bodies().at("bat");
  const RoomGraph rooms;
  const NavGrid grid(world, {}, bat, RoomIndex(rooms), {{{2, 21, 2}}});
  for (int i = 0; i < storeys; ++i) {
    for (const double x : {1.0, 6.0, 8.0}) {
      const int node = grid.node_near({x, i * storey_m + 1, 2}, 0.5);
      ASSERT_GE(node, 0);
      const bool is_in_shaft = x > 7;
      EXPECT_NEAR(grid[node].free.low, is_in_shaft ? 0 : i * storey_m, 0.01);
      EXPECT_NEAR(grid[node].free.high, (is_in_shaft ? storeys : i + 1) * storey_m - slab_m - height_of(bat), 0.01);
    }
  }
}

TEST(NavGrid, ItsPartsServeOnlyABodyOfTheSameShape) {
  const World world(SceneBuilder().room({0, 0, 0}, {10, 3, 4}).block({4, 0, 0}, {5, 3, 4}).build());
  const RoomGraph rooms;
  const Vec3 start{7, 0, 2};
  Body body;
  const NavGrid both(world, {}, body, RoomIndex(rooms), {{{2, 0, 2}, start}});
  body.speed /= 2;
  const NavGrid own(world, {}, body, RoomIndex(rooms), {{start}});
  const NavGrid part = both.parts_for(body, {start}).value();
  ASSERT_EQ(part.nodes().size(), own.nodes().size());
  for (int node = 0; node < std::ssize(own.nodes()); ++node) {
    EXPECT_EQ(part.node_near(own[node].feet, 0.1), node);
    EXPECT_EQ(mapped(part.edges_of(node), &NavEdge::to), mapped(own.edges_of(node), &NavEdge::to));
  }
  body.radius += 0.1;
  EXPECT_FALSE(both.parts_for(body, {start}));
}

TEST(SlotFinder, CallsNoPointWalledOffThatHasASlot) {
  for_each_seed(3, [](Random& random) {
    const World world(cluttered_room(random, 8, 25).build());
    std::vector<const Triangle*> triangles;
    world.gather(world.bounds(), {}, triangles);
    SlotFinder finder(capsule_of(Body{}));
    int walled_off = 0;
    for (int i = 0; i < 2000; ++i) {
      const Vec3 point{random.uniform(0, 8), 0, random.uniform(0, 8)};
      const double low = random.uniform(0, 2);
      const Heights wanted{low, low + random.uniform(0, 1)};
      if (!finder.is_walled_off(point, wanted, triangles)) continue;
      ++walled_off;
      for (const Slot& slot : finder.slots_at(point, triangles))
        EXPECT_TRUE(slot.high <= wanted.low + contact_tolerance_m || slot.low >= wanted.high - contact_tolerance_m);
    }
    EXPECT_GT(walled_off, 100);
  });
}

}  // namespace
}  // namespace levelproof::test
